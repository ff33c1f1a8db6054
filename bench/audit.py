#!/usr/bin/env python3
"""Time and memory of audit, report and log, at one size and at ten times that.

Usage: bench/audit.py [MEGABYTES]   The larger transcript; 1000 unless given. Needs GNU time.
"""
import json
import subprocess
import sys
from typing import Callable, Iterator

import common  # noqa: F401
from scratch import Json, Scratch

COMMANDS = ["git status --short", "grep -rn needle{n} src | head", "cat src/main.c", "frob{n} build", "sudo true",
            "mkdir -p out/{n} && cp src/main.c out/{n}", "ls -la src", "rm -rf out/{n}"]


def transcript(scratch: Scratch, n: int) -> Iterator[Json]:
    """One call with 4 kB of output, among 40 kB of the other records that fill a transcript."""
    use = {"type": "tool_use", "id": f"toolu_{n:024}", "name": "Bash",
           "input": {"command": COMMANDS[n % len(COMMANDS)].format(n=n)}}
    output = f"src/main.c:{n}: see https://example.com/{n} for how to run it\n" * 64
    yield {"type": "assistant", "cwd": str(scratch.project), "message": {"role": "assistant", "content": [use]}}
    result = {"type": "tool_result", "tool_use_id": use["id"], "content": output}
    yield {"type": "user", "toolUseResult": {"stdout": output}, "message": {"role": "user", "content": [result]}}
    yield {"type": "api-request-blob", "message": {"role": "user", "content": output * 2}}
    yield {"type": "attachment", "attachment": {"content": output * 8}}


def measure(scratch: Scratch, command: str, records: Callable[[int], Iterator[Json]], megabytes: float) -> float:
    """Prints a row and returns the CPU seconds."""
    path = scratch.root / "input.jsonl"
    with path.open("w") as file:
        written = n = 0
        while written < megabytes * 1e6:
            written += sum(file.write(json.dumps(record) + "\n") for record in records(n))
            n += 1
    done = subprocess.run(["time", "-f", "%U %S %M", str(scratch.program), command, "--json", str(path)],
                          env=scratch.env, capture_output=True, text=True, check=True)
    if command != "log":
        result = json.loads(done.stdout)
        assert result.get("total", result)["calls"] == n
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    print(f"| `{command}` | {megabytes:g} MB, {n:,} calls | {user + system:.2f} s | {kilobytes / 1000:.0f} MB |",
          end="")
    return user + system


def main() -> None:
    largest = float(sys.argv[1]) if len(sys.argv) > 1 else 1000
    scratch = Scratch()
    try:
        scratch.commit({"src/main.c": "int main(void) {}\n"})
        for command in COMMANDS:
            scratch.bash(command)
        logged = scratch.log()

        def log(n: int) -> Iterator[Json]:
            yield {**logged[n % len(logged)], "session": f"session-{n // 200}"}

        print("| Command | Input | CPU time | Peak memory | Time against a tenth |\n|---|---|---|---|---|")
        cases: list[tuple[str, Callable[[int], Iterator[Json]], float]] = [
            ("audit", lambda n: transcript(scratch, n), largest), ("report", log, 160), ("log", log, 160)]
        for name, records, megabytes in cases:
            tenth = measure(scratch, name, records, megabytes / 10)
            print(" |")
            print(f" {measure(scratch, name, records, megabytes) / tenth:.1f}× |", flush=True)
    finally:
        scratch.close()


if __name__ == "__main__":
    main()
