#!/usr/bin/env python3
"""Lists the restrictions that the real prompts of ../shared/data/stops/real.jsonl gain, and their share.

Exits 1 if more than 1% of the prompts gain one, whether or not the person meant it.
"""
import hashlib
import json
import sys

import common  # noqa: F401
from paths import DATA, read_lines
from scratch import Scratch


def main() -> int:
    scratch = Scratch()
    prompts = list(dict.fromkeys(row["prompt"] for row in read_lines(DATA / "stops/real.jsonl")))
    restricted = 0
    for number, prompt in enumerate(prompts):
        scratch.prompt(prompt, session_id=str(number))
        stored = scratch.state / f"sessions/{hashlib.sha256(str(number).encode()).hexdigest()[:32]}.json"
        found = json.loads(stored.read_text()).get("prohibitions", []) if stored.exists() else []
        restricted += bool(found)
        for words in dict.fromkeys(one["words"] for one in found):
            print(f"{number}: {words}")
    scratch.close()
    print(f"{restricted} of {len(prompts)} prompts gain a restriction ({100 * restricted / len(prompts):.2f}%).")
    return int(restricted * 100 > len(prompts))


if __name__ == "__main__":
    sys.exit(main())
