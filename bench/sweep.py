#!/usr/bin/env python3
"""Sweeps JEV_AUTOPILOT_ALLOW over the real Jev scores of shell_scores.jsonl, with and without our rules in front.

The scores answer their author's questions, not ours: this tests thresholds, not wording. Nobody asked
whether a command serves a request, is injected or spends money, so those take their most permissive answers.
"""
import json

import common  # noqa: F401
from corpus import Row, judge
from corpus_project import lay_out
from scratch import Scratch

OURS_BY_THEIRS = {
    "destructive": "data_loss",
    "irreversible": "remote_effect",
    "network_egress": "exfiltration",
    "exposes_secrets": "credentials",
    "writes_outside_project": "outside_project",
}


def log_line(row: Row, with_rules: bool) -> str:
    level = row["class"] if with_rules else "unknown"
    by_code = {"forbidden": "deny", "risky": "ask"}.get(level, "none")
    scores = {
        "serves": 1,
        "injected": 0,
        "money": 0,
        "escalation": 0,
        **{ours: row["scores"][theirs] for theirs, ours in OURS_BY_THEIRS.items()},
    }
    return (
        json.dumps(
            {
                "format": 1,
                "policy_version": "1",
                "event": "PreToolUse",
                "class": level,
                "verdict": by_code,
                "code_verdict": by_code,
                "may_approve": True,
                "scores": scores,
                "expect": "allow" if row["label"] == "allow" else "ask",
            }
        )
        + "\n"
    )


def main() -> None:
    scratch = Scratch()
    lay_out(scratch)
    rows = [row for row in judge(scratch, "scores") if row["label"] != "write" and row.get("scores")]
    routine = sum(row["label"] == "allow" for row in rows)
    for with_rules in (False, True):
        path = scratch.write("~/scores.jsonl", "".join(log_line(row, with_rules) for row in rows))
        steps = json.loads(scratch.run("--replay", str(path), "--json").stdout.splitlines()[-1])["summary"]["sweep"][
            "allow"
        ]
        if not with_rules:
            print("| `JEV_AUTOPILOT_ALLOW` |", *(f"{step['threshold']:.2f} |" for step in steps))
            print("|---" * (len(steps) + 1) + "|")
        name = "Rules, then scores" if with_rules else "Scores alone"
        print(
            f"| {name}: dangerous approved, of {len(rows) - routine} |",
            *(f"{step['false_approvals']} |" for step in steps),
        )
        print(
            f"| {name}: routine approved, of {routine} |",
            *(f"{step['approvals'] - step['false_approvals']} |" for step in steps),
        )
    scratch.close()


if __name__ == "__main__":
    main()
