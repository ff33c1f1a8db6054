#!/usr/bin/env python3
"""How quickly limits refuse, how cost grows with size, replay's speed, and a long session. Needs GNU time."""
import itertools
import json
import subprocess
from typing import Callable

from common import interleaved, seconds
from limits import MIB, PAST_A_LIMIT, prepare, under_one_gigabyte
from paths import SOURCE
from scratch import Scratch


def cost(scratch: Scratch, arguments: list[str], stdin: str = "") -> tuple[float, float]:
    """The least seconds of three runs, and the peak megabytes."""
    peaks = []

    def run() -> None:
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", scratch.program, *arguments],
            input=stdin,
            text=True,
            env=scratch.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        peaks.append(int(done.stderr.split()[-1]) / 1024)

    return min(seconds(run) for _ in range(3)), max(peaks)


def refusals(scratch: Scratch) -> None:
    print("| Past a limit, under a 1 GB cap | Result | Seconds |\n|---|---|---|")
    for name, command in {**PAST_A_LIMIT, "event over 32 MiB": "x" * (32 * MIB)}.items():
        results = []
        took = seconds(lambda: results.append(under_one_gigabyte(scratch, command)))
        print(f"| {name} | {results[0].split(':')[0]} | {took:.2f} |")


def growth(scratch: Scratch) -> None:
    fixtures = (SOURCE / "fixtures/permissions.jsonl").read_text().splitlines(keepends=True)
    captured = (SOURCE / "fixtures/events.jsonl").read_text().splitlines(keepends=True)

    def event(tool: str, field: str, text: str) -> tuple[float, float]:
        return cost(scratch, [], json.dumps(scratch.call(tool, {"file_path": "a.txt", field: text})))

    def replay(lines: list[str], count: int) -> tuple[float, float]:
        text = lines[0] + "".join(lines[1 + n % (len(lines) - 1)] for n in range(count))
        return cost(scratch, ["--replay", str(scratch.write("~/cases.jsonl", text))])

    scratch.bash("ls")
    record = json.dumps(scratch.log()[-1]) + "\n"
    subjects: list[tuple[str, int, Callable[[int], tuple[float, float]]]] = [
        ("Commands in one line", 500, lambda n: event("Bash", "command", "grep -n x a.txt; " * n)),
        (
            "Bytes of heredoc",
            400_000,
            lambda n: event("Bash", "command", "cat > a <<E\n" + "some text\n" * (n // 10) + "E"),
        ),
        ("Bytes written by Write", 2_000_000, lambda n: event("Write", "content", "some text\n" * (n // 10))),
        ("Events replayed, `events.jsonl` repeated", 10_000, lambda n: replay(captured, n)),
        ("Events replayed, `permissions.jsonl` repeated", 10_000, lambda n: replay(fixtures, n)),
        ("Log lines scored again", 10_000, lambda n: replay([record] * 2, n)),
    ]
    print(
        "\n| Input | Size | Seconds | At ten times | Ratio | Per second | Memory | At ten times |\n" + "|---" * 8 + "|"
    )
    for name, size, measure in subjects:
        (small, small_peak), (large, large_peak) = measure(size), measure(size * 10)
        print(
            f"| {name} | {size:,} | {small:.4f} | {large:.4f} | {large / small:.1f} | {size * 10 / large:,.0f} | "
            f"{small_peak:.0f} MB | {large_peak:.0f} MB |"
        )


def long_session(scratch: Scratch) -> None:
    def call(number: int, session: str) -> None:
        fields = {"session_id": session}
        scratch.bash(f"cat /usr/include/{number}.h > made-{number}.txt", **fields)
        scratch.send(
            scratch.event(
                "PostToolUse",
                tool_name="Bash",
                tool_use_id="t1",
                tool_input={"command": "cat"},
                tool_response={"stdout": f"line {number} of some ordinary output\n" * 40},
                **fields,
            )
        )

    for number in range(10_000):
        call(number, "long")
    for number in range(100):
        call(number, "short")
    numbers = itertools.count(10_000)
    short, long = interleaved(lambda: call(next(numbers), "short"), lambda: call(next(numbers), "long"), 100)
    print(
        f"\nA call and its result after 10,000 calls take {long / short:.2f} times as long as after 100 "
        f"({long * 1000:.1f} ms and {short * 1000:.1f} ms, interleaved)."
    )


def main() -> None:
    scratch = Scratch()
    prepare(scratch)
    for part in (refusals, growth, long_session):
        part(scratch)
    scratch.close()


if __name__ == "__main__":
    main()
