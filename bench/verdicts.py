#!/usr/bin/env python3
"""Compares this build with another: the verdict and rule of every fixture and every public command.

The commands are judged with and without `trust`. They are text: none is run. Exits 1 if anything differs,
so a change that means to keep the verdicts can prove it, and one that means to correct some can list them.
"""
import argparse
import json
import pathlib
import subprocess
import sys

import common  # noqa: F401
from corpus import CORPORA, HELD_OUT, LOCAL, TRUSTING, Row, judge
from corpus_project import lay_out
from paths import DATA, PROGRAM, SOURCE
from scratch import Scratch


def replayed(program: pathlib.Path, fixtures: pathlib.Path) -> list[Row]:
    files = sorted(str(path) for path in fixtures.glob("*.jsonl"))
    output = subprocess.run([str(program), "--replay", *files, "--json"], capture_output=True, text=True).stdout
    rows = [json.loads(line) for line in output.splitlines()]
    return [{"rule": "", "reason": "", **row, "command": row.get("input", "")} for row in rows if "verdict" in row]


def record(program: pathlib.Path, fixtures: pathlib.Path) -> list[Row]:
    rows = replayed(program, fixtures)
    for settings in (LOCAL, TRUSTING) if DATA.exists() else ():
        scratch = Scratch()
        scratch.program = program
        try:
            lay_out(scratch)
            scratch.configure(settings + "\n")
            for corpus in CORPORA:
                rows += [{**row, "reason": row["reason"].replace(str(scratch.root), "")}
                         for row in judge(scratch, corpus)]
        finally:
            scratch.close()
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=pathlib.Path, help="the file of recorded verdicts")
    parser.add_argument("--write", type=pathlib.Path, metavar="PROGRAM", help="record that program's verdicts")
    parser.add_argument("--fixtures", type=pathlib.Path, default=SOURCE / "fixtures")
    parser.add_argument("--reasons", action="store_true", help="compare the wording too")
    options = parser.parse_args()
    if options.write:
        options.record.write_text(json.dumps(record(options.write.resolve(), options.fixtures)))
        return 0
    before, now = json.loads(options.record.read_text()), record(PROGRAM, options.fixtures)
    keys = ["verdict", "rule"] + ["reason"] * options.reasons
    changed = [(old, new) for old, new in zip(before, now, strict=True) if any(old[key] != new[key] for key in keys)]
    for old, new in changed:
        print("(held out)" if new.get("source") in HELD_OUT else repr(new["command"][:300]))
        for row in (old, new):
            print("   ", row["verdict"], row["rule"], "" if new.get("source") in HELD_OUT else row["reason"][:200])
    print(f"{len(changed)} of {len(now)} differ")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
