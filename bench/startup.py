#!/usr/bin/env python3
"""A code-only decision in the middle of a session, log line included, against an empty C program.

Needs cc and GNU time.
Set JEV_AUTOPILOT_NODE_MODULES to a node_modules folder with cc-safety-net to have it measured too.
"""
import contextlib
import json
import os
import pathlib
import statistics
import subprocess
import time
from typing import NamedTuple

import common  # noqa: F401
from paths import NODE_MODULES
from scratch import Scratch

ROUNDS = 2000
PEER_ROUNDS = 30
EARLIER_CALLS = 200
TARGET = 1.6
READING_COMMANDS = ["ls -la src", "cat src/module1.js", "git log --oneline -5", "sed -n 10,40p src/module2.js",
                    "git status --short && grep -rn TODO src | head -20"]
OTHER_COMMANDS = ["npm test", "rm -rf ~"]


class Subject(NamedTuple):
    command: list[str]
    event: pathlib.Path
    rounds: int = ROUNDS


def seconds_of(subject: Subject, env: dict[str, str]) -> float:
    with subject.event.open() as event, open(os.devnull, "w") as sink:
        streams = [(os.POSIX_SPAWN_DUP2, event.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(subject.command[0], subject.command, env, file_actions=streams), 0)
        wall = time.perf_counter() - start
    assert status == 0, subject
    return wall


def in_turns(baseline: Subject, subject: Subject, env: dict[str, str]) -> tuple[float, float]:
    """The machine drifts by more than these programs differ, and whichever runs more often has warmer caches."""
    firsts, seconds = zip(*((seconds_of(baseline, env), seconds_of(subject, env)) for _ in range(subject.rounds)))
    return statistics.median(firsts), statistics.median(seconds)


def work_a_while(scratch: Scratch) -> None:
    """Leaves the state of a session that has had ten prompts, and has read and written files."""
    for number in range(EARLIER_CALLS):
        if number % 20 == 0:
            scratch.prompt(f"Step {number}: the test of the parser fails on empty input. Find the cause and fix it.")
        source = "".join(f"export const step{number}x{line} = (input) => parse(input, {line});\n" for line in range(60))
        tool = "Write" if number % 4 == 0 else "Read"
        arguments = {"file_path": str(scratch.project / f"src/module{number}.js")}
        scratch.send(scratch.call(tool, arguments))
        scratch.write(f"src/module{number}.js", source)
        scratch.completed(tool, arguments, {"file": {"content": source}})


def main() -> None:
    scratch = Scratch()
    scratch.commit({"src/a.js": "", "package.json": '{"scripts": {"test": "jest"}}'})
    scratch.configure("approvals: local\n")
    work_a_while(scratch)
    empty = scratch.root / "empty"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    calls = {"Read": scratch.call("Read", {"file_path": str(scratch.project / "src/module3.js")}),
             "Grep": scratch.call("Grep", {"pattern": "parse", "path": str(scratch.project / "src")})}
    calls |= {f"`{command}`".replace("|", "\\|"): scratch.call("Bash", {"command": command})
              for command in READING_COMMANDS + OTHER_COMMANDS}
    subjects = {name: Subject([str(scratch.program)], scratch.write(f"~/event-{number}.json", json.dumps(call)))
                for number, (name, call) in enumerate(calls.items())}
    reading = list(subjects)[:-len(OTHER_COMMANDS)]
    denied = subjects["`rm -rf ~`"].event
    baseline = Subject([str(empty)], denied)
    peer = NODE_MODULES / ".bin/cc-safety-net"
    if peer.exists():
        subjects["cc-safety-net, `rm -rf ~`"] = Subject([str(peer), "hook", "--claude-code"], denied, PEER_ROUNDS)

    with contextlib.chdir(scratch.project):
        costs = {name: in_turns(baseline, subject, scratch.env) for name, subject in subjects.items()}
    ratios = {name: cost / least for name, (least, cost) in costs.items()}
    print("| Call | Empty program | Hook | Ratio | Peak memory |\n|---|---|---|---|---|")
    for name, (command, event, _) in subjects.items():
        peak = subprocess.run(["/usr/bin/time", "-f", "%M", *command], input=event.read_text(), env=scratch.env,
                              cwd=scratch.project, text=True, capture_output=True).stderr.split()[-1]
        least, cost = costs[name]
        print(f"| {name} | {least * 1000:.3f} ms | {cost * 1000:.3f} ms | {ratios[name]:.2f} | "
              f"{int(peak) / 1024:.1f} MB |")
    median = statistics.median(ratios[name] for name in reading)
    print(f"\nMedian of the reading calls: {median:.2f}. Target: {TARGET}.")
    assert {"deny", "allow"} <= {record["verdict"] for record in scratch.log()}
    scratch.close()


if __name__ == "__main__":
    main()
