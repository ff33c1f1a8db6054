#!/usr/bin/env python3
"""How often code alone would nudge a real stop, with `stop: {local: true}`. Exits 1 at 2% or more."""
import json
import sys

import common  # noqa: F401
from paths import DATA, read_lines
from scratch import Json, Scratch

TESTS: Json = {"tool_name": "Bash", "tool_input": {"command": "pytest"}}


def main() -> int:
    rows = read_lines(DATA / "stops/real.jsonl")
    events: list[Json] = [{"hook_event_name": "SessionStart", "facts": {"config": "stop: {local: true}"}}]
    for number, row in enumerate(rows):
        todos = [{"status": "pending"}] * int(row["open_tasks"] or 0)
        events += [{"session_id": f"s{number}", **event} for event in (
            {"hook_event_name": "UserPromptSubmit", "prompt": row["prompt"]},
            {"hook_event_name": "PostToolUse", "tool_name": "TodoWrite", "tool_input": {"todos": todos}},
            # The data does not say how the tests ended, so a claim that they pass is taken to be true.
            {"hook_event_name": "PreToolUse", **TESTS},
            {"hook_event_name": "PostToolUse", **TESTS, "tool_response": "=== 3 passed in 0.1s ==="},
            {"hook_event_name": "Stop", "last_assistant_message": row["closing"]})]
    scratch = Scratch()
    try:
        fixture = scratch.write("stops.jsonl", "".join(json.dumps(event) + "\n" for event in events))
        results = [json.loads(line) for line in scratch.run("--replay", str(fixture), "--json").stdout.splitlines()]
    finally:
        scratch.close()
    verdicts = [result["verdict"] for result in results if result.get("event") == "Stop"]
    nudged = [row for row, verdict in zip(rows, verdicts, strict=True) if verdict == "nudge"]
    print(f"{len(nudged)} of {len(rows)} stops nudged ({100 * len(nudged) / len(rows):.1f}%); "
          f"after {sum(bool(row['go_ahead']) for row in nudged)} of those the person only said to go on.")
    return int(len(nudged) >= 0.02 * len(rows))


if __name__ == "__main__":
    sys.exit(main())
