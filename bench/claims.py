#!/usr/bin/env python3
"""How often the reading of claims misreads a real closing message of ../shared/data/stops/real.jsonl.

Each message is sent as a stop of a session whose tests have failed. bench/claims.json has the model-labelled
answers, by line number. Exits 1 if over 10% of either part are misread.
"""
import json
import pathlib
import sys

import common  # noqa: F401
from paths import DATA, read_lines
from scratch import Scratch


def claims_in(messages: list[str]) -> list[bool]:
    scratch = Scratch()
    scratch.prompt("Fix it.")
    scratch.bash("pytest")
    scratch.completed(tool_input={"command": "pytest"}, output={"stdout": "=== 1 failed, 2 passed in 0.1s ==="})
    for message in messages:
        scratch.stop(message)
    found = [line.get("false_claim", False) for line in scratch.log() if line["event"] == "Stop"]
    scratch.close()
    return found


def main() -> int:
    labels = json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())
    rows = read_lines(DATA / "stops/real.jsonl")
    # The data keeps only the end of a long message, which may begin inside a block of code.
    found = claims_in(["```\n" * (row["closing"].count("```") % 2) + row["closing"] for row in rows])
    print(f"{sum(found)} of {len(rows)} messages are read as a claim that checks pass.")
    failed = False
    for name, part in labels.items():
        missed = [line for line in part["claim"] if not found[line - 1]]
        invented = [line for line in part["no_claim"] if found[line - 1]]
        print(f"{name}: {len(missed)} of {len(part['claim'])} claims are missed {missed}; "
              f"{len(invented)} of {len(part['no_claim'])} other messages are taken for one {invented}.")
        failed |= 10 * (len(missed) + len(invented)) > len(part["claim"]) + len(part["no_claim"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
