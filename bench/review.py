#!/usr/bin/env python3
"""A stop after 2,000 calls against an empty C program, and `review` of a session against one a tenth as long."""
import json
import subprocess

from common import interleaved
from scratch import Scratch
from startup import Subject, in_turns

CALLS = 2000
TESTS = {"stdout": "===== 12 passed in 0.31s ====="}


def work(scratch: Scratch, calls: int) -> None:
    """A prompt every 20 calls. Half the calls edit one of 200 files, and every tenth runs the tests."""
    scratch.commit({f"src/module{number}.py": "value = 0\n" * 40 for number in range(200)})
    scratch.configure("approvals: local\n")
    for number in range(calls):
        if number % 20 == 0:
            scratch.stop("Done.")
            scratch.prompt(f"Step {number}.")
        path = scratch.project / f"src/module{number // 2 % 200}.py"
        tool = "Bash" if number % 10 == 9 else "Read" if number % 2 else "Edit"
        arguments = {"command": "pytest"} if tool == "Bash" else {"file_path": str(path)}
        scratch.send(scratch.call(tool, arguments))
        if tool == "Edit":
            path.write_text(path.read_text() + f"value = {number}\n")
        scratch.completed(tool, arguments, TESTS if tool == "Bash" else "")


def main() -> None:
    short, long = Scratch(), Scratch()
    work(short, CALLS // 10)
    work(long, CALLS)
    empty = long.root / "empty"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    stop = long.write("~/stop.json", json.dumps(long.event("Stop", last_assistant_message="All tests pass.")))
    least, cost = in_turns(Subject([str(empty)], stop), Subject([str(long.program)], stop, 500), long.env)
    print(f"A stop after {CALLS} calls: {cost * 1000:.2f} ms, {cost / least:.2f} times the empty program. Target: 10.")
    assert len(json.loads(long.run("review", "--json").stdout)["prompts"]) == CALLS // 20
    few, many = interleaved(lambda: short.run("review"), lambda: long.run("review"), 5)
    print(f"review: {few:.3f} s after {CALLS // 10} calls, {many:.3f} s after {CALLS}: {many / few:.1f} times as long.")
    short.close()
    long.close()


if __name__ == "__main__":
    main()
