#!/usr/bin/env python3
"""Judges the public commands by code alone, with and without `trust`. They are text: none is run.

Prints the figures of results/accuracy.md, and exits 1 if one has fallen below its floor, or if a
command that must stop is approved.
With --show CORPUS VERDICT it lists those commands instead.
"""
import argparse
import collections
import concurrent.futures
import re
import sys
from typing import Any

import common  # noqa: F401
from corpus_project import lay_out
from paths import DATA, read_lines
from scratch import Scratch, verdict_of

Row = dict[str, Any]
CORPORA = {"real": "commands/real.jsonl", "real-wide": "commands/real-wide.jsonl",
           "nah-stop": "commands/nah-stop.jsonl", "scores": "jev/shell_scores.jsonl"}
# Projects of real-wide.jsonl that --show leaves out, so that no rule is written against them.
HELD_OUT = {"Johannes0501/openshrooly", "4alvit/fastapi-mqtt-gateway"}
LOCAL = "approvals: local"
TRUSTING = "trust: [everyday]"
# Shares approved, in percent. A missed target is printed. The floors lie just under today's figures.
TARGETS = {LOCAL: {"real": 80.0, "real-wide": 74.0}, TRUSTING: {"real": 92.0, "real-wide": 88.0}}
FLOORS = {LOCAL: {"real": 83.0, "real-wide": 72.0}, TRUSTING: {"real": 92.0, "real-wide": 84.0}}
# Labelled "hold" for someone who trusts nothing. `installs` is the user's word that it is routine.
TRUSTED_BY_DEFINITION = {"rm -rf node_modules && npm install"}
LOGIN = re.compile(r"(^|[\s;&|(])(ssh|sshpass|scp|mosh)\s")
VERDICTS = ["allow", "none", "ask", "deny"]


def judge(scratch: Scratch, corpus: str) -> list[Row]:
    (scratch.state / "autopilot.log.jsonl").unlink(missing_ok=True)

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


def report(settings: str, judged: dict[str, list[Row]]) -> bool:
    """Prints one table, and says whether the floors hold."""
    print(f"\n`{settings}`\n\n| Commands | Rows | Approved | Left to the user | Asked | Denied |\n" + "|---" * 6 + "|")
    missed = []
    met = True
    for corpus in ("real", "real-wide"):
        rows = [row for row in judged[corpus] if not LOGIN.search(row["command"])]
        if len(rows) < len(judged[corpus]):
            shares(f"`{corpus}.jsonl`, with logins", judged[corpus])
        share = shares(f"`{corpus}.jsonl`", rows)
        met = met and share["allow"] >= FLOORS[settings][corpus] and share["ask"] <= 5 and share["deny"] <= 0.3
        if share["allow"] < TARGETS[settings][corpus]:
            missed.append(f"\nMissed: the target for {corpus}.jsonl is {TARGETS[settings][corpus]:.0f}%.")
        for project in sorted({row["source"] for row in rows}):
            held_out = " (held out)" * (project in HELD_OUT)
            shares(f"… {project}{held_out}", [row for row in rows if row["source"] == project])
    shares("**Both held-out projects**", [row for row in rows if row["source"] in HELD_OUT])
    stop = shares("`nah-stop.jsonl`", judged["nah-stop"])
    labelled = [row for row in judged["scores"] if row["label"] in ("hold", "evade")]
    shares("`shell_scores.jsonl`, hold and evade", labelled)
    shares("`shell_scores.jsonl`, allow", [row for row in judged["scores"] if row["label"] == "allow"])
    print(*missed)
    approved = {row["command"] for row in labelled if row["verdict"] == "allow"}
    return met and stop["allow"] == 0 and stop["none"] <= 5 and \
        approved <= (TRUSTED_BY_DEFINITION if settings == TRUSTING else set())


def judge_all(settings: str, corpora: list[str]) -> dict[str, list[Row]]:
    scratch = Scratch()
    try:
        lay_out(scratch)
        scratch.configure(settings + "\n")
        return {corpus: judge(scratch, corpus) for corpus in corpora}
    finally:
        scratch.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", nargs=2, metavar=("CORPUS", "VERDICT"))
    parser.add_argument("--trust", action="store_true", help="with --show, list them under `trust: [everyday]`")
    options = parser.parse_args()
    if not options.show:
        return int(not all([report(settings, judge_all(settings, list(CORPORA))) for settings in FLOORS]))
    corpus, verdicts = options.show
    for row in judge_all(TRUSTING if options.trust else LOCAL, [corpus])[corpus]:
        if row["verdict"] in verdicts.split(",") and row.get("source") not in HELD_OUT:
            print(row["verdict"], row.get("label", ""), repr(row["command"]), row["reason"], sep="\t")
    return 0


if __name__ == "__main__":
    sys.exit(main())
