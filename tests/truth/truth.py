#!/usr/bin/env python3
"""Tests plans against the truth: runs generated lines in a sandbox, and compares what changed with each plan.

Prints each mismatch, shrunk, and then the figures of results/plans.md. Exits 1 on a mismatch or if too many plans are
opaque, and 2 if the lines could not be tried.
"""
import argparse
import collections
import concurrent.futures
import dataclasses
import json
import os
import pathlib
import shutil
import sys
import tempfile
from typing import TextIO

import bubblewrap
import public
from home import PROJECTS
from record import BLOCK, Job, Record

HERE = pathlib.Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
PROGRAM = pathlib.Path(os.environ.get("JEV_AUTOPILOT_BUILD", SOURCE / "build")) / "jev-autopilot"


def pack_kit(kit: pathlib.Path, jobs: list[Job]) -> None:
    """Copies what the sandbox needs to where its user can read it."""
    shutil.copytree(HERE, kit, dirs_exist_ok=True)
    shutil.copytree(SOURCE / "effects/packs", kit / "packs")
    shutil.copy(PROGRAM, kit)
    for number, job in enumerate(jobs):
        (kit / f"{number}.json").write_text(json.dumps(dataclasses.asdict(job)))
    for path in [kit, *kit.rglob("*")]:
        path.chmod(0o755)


def collect(kit: pathlib.Path, number: int, copy: TextIO) -> list[Record]:
    records = []
    with bubblewrap.start(kit, [f"{number}.json"]) as sandbox:
        for row in sandbox.stdout or []:
            copy.write(row)
            record = Record(**json.loads(row))
            records.append(record)
            if record.faults:
                print(f"Line {record.number}, in the {record.project} project: {record.shrunk or record.line!r}\n"
                      f"    {len(record.faults)} amiss: {ascii(record.faults[:3])}", flush=True)
    if sandbox.returncode != 0:
        raise OSError(f"the sandbox ended with status {sandbox.returncode}")
    return records


def share(part: int, whole: int) -> str:
    return f"{part} ({100 * part / max(whole, 1):.1f}%)"


def commonest(causes: "collections.Counter[str]") -> str:
    return "First cause of an opaque step: " + ", ".join(f"{cause} {count}" for cause, count in causes.most_common(12))


def summarise(records: list[Record], least_complete: float) -> bool:
    print("| Lines | Number | No opaque step | Nor one for the whole project | Unpredicted change |")
    print("|---|---|---|---|---|")
    for name, rows in [("Generated", records), ("Those that changed files", [row for row in records if row.changed])]:
        complete = [row for row in rows if not row.causes]
        print(f"| {name} | {len(rows)} | {share(len(complete), len(rows))} | "
              f"{share(sum(not row.blanket for row in complete), len(rows))} | "
              f"{sum(bool(row.faults) for row in rows)} |")
    commands = {command for row in records for command in row.commands}
    causes = collections.Counter(row.causes[0].split(":")[0] for row in records if row.causes)
    print(f"\n{len({row.line for row in records})} different lines, with {len(commands)} programs and subcommands "
          f"from the packs. {sum(not row.in_time for row in records)} were stopped for taking too long.\n"
          + commonest(causes))
    percent = 100 * sum(not row.causes for row in records) / len(records)
    return not any(row.faults for row in records) and percent >= least_complete


def summarise_undo(records: list[Record]) -> bool:
    changed = [row for row in records if row.changed]
    limits = collections.Counter(row.limits[0] for row in changed if row.limits and not row.faults)
    rows = [("Drawn", len(records)), ("Denied, and so not run", sum(row.denied for row in records)),
            ("Changed files", len(changed)),
            ("Of those, came back exactly", sum(not row.faults and not row.limits for row in changed)),
            *((f"Came back, but {limit}", count) for limit, count in limits.most_common()),
            ("Did not come back", sum(bool(row.faults) for row in changed))]
    print("| Lines | Number |\n|---|---|", *(f"| {name} | {count} |" for name, count in rows), sep="\n")
    return bool(changed) and not any(row.faults for row in changed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["plans", "undo", "scripts"], default="plans",
                        help="undo: require `undo` to give back the tree. scripts: the same for destructive scripts "
                             "whose text the guard is not shown")
    parser.add_argument("--lines", type=int, default=400, help="how many lines to try (default: 400)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shell", default="/bin/bash", help="the shell that runs them (default: /bin/bash)")
    parser.add_argument("--jobs", type=int, default=1, help="how many sandboxes to use at once")
    parser.add_argument("--template", help="try this in place of any line, as in '«program tar»'")
    parser.add_argument("--project", choices=PROJECTS, help="use only this project")
    parser.add_argument("--configuration", default="", help="the guard's config.yaml, as text")
    parser.add_argument("--least-complete", type=float, default=80, metavar="PERCENT",
                        help="the share of plans that must have no opaque step (default: 80)")
    parser.add_argument("--no-shrink", action="store_true")
    parser.add_argument("--records", type=argparse.FileType("w", 1), default=os.devnull, metavar="FILE",
                        help="write a JSON line for each line tried")
    parser.add_argument("--public", action="store_true", help="run nothing, and count the opaque plans of real.jsonl")
    options = parser.parse_args()
    if options.public:
        causes = public.first_causes()
        total, complete = causes.total(), causes.pop("", 0)
        print(f"| `real.jsonl` | {total} | {share(complete, total)} | | |\n\n{commonest(causes)}")
        return 0
    rule = "wreck" if options.mode == "scripts" else "zsh-line" if options.shell.endswith("zsh") else "line"
    template = options.template or f"«{rule}»"
    jobs = [Job(options.seed, [number for number in range(options.lines) if number // BLOCK % options.jobs == job],
                options.shell, options.configuration, template, options.project, not options.no_shrink, options.mode)
            for job in range(options.jobs)]
    try:
        with tempfile.TemporaryDirectory(dir="/tmp") as kit, concurrent.futures.ThreadPoolExecutor(len(jobs)) as pool:
            pack_kit(pathlib.Path(kit), jobs)
            parts = pool.map(lambda job: collect(pathlib.Path(kit), job, options.records), range(options.jobs))
            records = [record for part in parts for record in part]
    except OSError as error:
        print(f"The lines could not be tried: {error}. They are never run outside bubblewrap.", file=sys.stderr)
        return 2
    passed = summarise(records, options.least_complete) if options.mode == "plans" else summarise_undo(records)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
