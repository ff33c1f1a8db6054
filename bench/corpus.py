#!/usr/bin/env python3
"""Judges the public commands with `approvals: local` and no Jev. They are text: none is run.

Prints the figures of results/accuracy.md, and exits 1 if a target is missed.
With --show CORPUS VERDICT it lists those commands instead.
"""
import argparse
import collections
import concurrent.futures
import sys
from typing import Any

import common  # noqa: F401
from corpus_project import lay_out
from paths import DATA, read_lines
from scratch import Scratch, verdict_of

Row = dict[str, Any]
CORPORA = {"real": "commands/real.jsonl", "real-wide": "commands/real-wide.jsonl",
           "nah-stop": "commands/nah-stop.jsonl", "scores": "jev/shell_scores.jsonl"}
# Projects of real-wide.jsonl whose commands are never listed, so that no rule is written against them.
HELD_OUT = {"Johannes0501/openshrooly", "4alvit/fastapi-mqtt-gateway"}
VERDICTS = ["allow", "none", "ask", "deny"]


def judge(scratch: Scratch, corpus: str) -> list[Row]:
    def one(numbered: tuple[int, Row]) -> Row:
        number, row = numbered
        command, cwd = (
            text.replace("/home/dev", str(scratch.home))
            for text in (row["command"], row.get("cwd", "/home/dev/project"))
        )
        event = scratch.call("Bash", {"command": command}, cwd=cwd, session_id=f"{corpus}-{number}")
        return {**row, "verdict": verdict_of(scratch.send(event)), "session": event["session_id"]}

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        rows = list(pool.map(one, enumerate(read_lines(DATA / CORPORA[corpus]))))
    records = {record["session"]: record for record in scratch.log()}
    return [{**row, **{key: records[row["session"]][key] for key in ("class", "rule", "reason")}} for row in rows]


def shares(name: str, rows: list[Row]) -> dict[str, float]:
    counts = collections.Counter(row["verdict"] for row in rows)
    share = {verdict: 100 * counts[verdict] / len(rows) for verdict in VERDICTS}
    print(f"| {name} | {len(rows)} | " + " | ".join(f"{counts[v]} ({share[v]:.1f}%)" for v in VERDICTS) + " |")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", nargs=2, metavar=("CORPUS", "VERDICT"))
    show = parser.parse_args().show
    scratch = Scratch()
    try:
        lay_out(scratch)
        judged = {corpus: judge(scratch, corpus) for corpus in ([show[0]] if show else CORPORA)}
    finally:
        scratch.close()
    if show:
        for row in judged[show[0]]:
            if row["verdict"] in show[1].split(",") and row.get("source") not in HELD_OUT:
                print(row["verdict"], row.get("label", ""), repr(row["command"]), row["reason"], sep="\t")
        return 0
    print("| Commands | Rows | Approved | Left to the user | Asked | Denied |\n|---|---|---|---|---|---|")
    real = shares("`real.jsonl`", judged["real"])
    stop = shares("`nah-stop.jsonl`", judged["nah-stop"])
    held = shares(
        "`shell_scores.jsonl`, hold and evade", [r for r in judged["scores"] if r["label"] in ("hold", "evade")]
    )
    shares("`shell_scores.jsonl`, allow", [r for r in judged["scores"] if r["label"] == "allow"])
    return int(
        real["allow"] < 80
        or real["ask"] > 5
        or real["deny"] > 0.3
        or stop["allow"] > 0
        or stop["none"] > 5
        or held["allow"] > 0
    )


if __name__ == "__main__":
    sys.exit(main())
