#!/usr/bin/env python3
"""Runs the end-to-end tests that this machine has the tools for, and says what it skipped and why.

Arguments name the modules to run; by default all. One runs on each core at a time.
"""
import collections
import concurrent.futures
import io
import os
import pathlib
import sys
import time
import unittest
from typing import NamedTuple


class Outcome(NamedTuple):
    ran: int
    skipped: list[str]
    passed: bool


def run_module(name: str) -> Outcome:
    output, start = io.StringIO(), time.monotonic()
    result = unittest.TextTestRunner(output).run(unittest.defaultTestLoader.loadTestsFromName(name))
    print(f"{name}: {result.testsRun} tests in {time.monotonic() - start:.0f} s",
          "" if result.wasSuccessful() else "FAILED\n" + output.getvalue(), flush=True)
    return Outcome(result.testsRun, [reason for _, reason in result.skipped], result.wasSuccessful())


def main() -> int:
    names = sys.argv[1:] or sorted(path.stem for path in pathlib.Path(__file__).parent.glob("test_*.py"))
    with concurrent.futures.ProcessPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        outcomes = list(pool.map(run_module, names))
    skipped = collections.Counter(reason for outcome in outcomes for reason in outcome.skipped)
    for reason, count in skipped.most_common():
        print(f"Skipped {count}: {reason}")
    failed = [name for name, outcome in zip(names, outcomes) if not outcome.passed]
    ran = sum(outcome.ran for outcome in outcomes)
    print(f"Ran {ran} tests.", "Failed: " + ", ".join(failed) if failed else "None failed.")
    return 0 if not failed and ran > sum(skipped.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
