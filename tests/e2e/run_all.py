#!/usr/bin/env python3
"""Runs every end-to-end test that this machine has the tools for, and says what it skipped and why."""
import collections
import pathlib
import sys
import unittest


def main() -> int:
    result = unittest.TextTestRunner().run(unittest.defaultTestLoader.discover(str(pathlib.Path(__file__).parent)))
    for reason, count in collections.Counter(reason for _, reason in result.skipped).most_common():
        print(f"Skipped {count}: {reason}", file=sys.stderr)
    return 0 if result.wasSuccessful() and result.testsRun > len(result.skipped) else 1


if __name__ == "__main__":
    sys.exit(main())
