#!/usr/bin/env python3
"""A code-only decision, log line included, against an empty C program. Needs cc and GNU time.

Set JEV_AUTOPILOT_NODE_MODULES to a node_modules folder with cc-safety-net to have it measured too.
"""
import contextlib
import json
import os
import pathlib
import statistics
import subprocess
import time
from typing import NamedTuple, Sequence

import common  # noqa: F401
from paths import NODE_MODULES
from scratch import Scratch

ROUNDS = 5000
PEER_ROUNDS = 30
COMMANDS = {"denied": "rm -rf ~", "approved": "git status --short && grep -rn TODO src | head -20",
            "approved, through package.json": "npm test"}


class Subject(NamedTuple):
    command: list[str]
    event: pathlib.Path
    rounds: int = ROUNDS


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost_of(subject: Subject, env: dict[str, str]) -> Cost:
    with subject.event.open() as event, open(os.devnull, "w") as sink:
        streams = [(os.POSIX_SPAWN_DUP2, event.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(subject.command[0], subject.command, env, file_actions=streams), 0)
        wall = time.perf_counter() - start
    assert status == 0, subject
    return Cost(wall, usage.ru_utime + usage.ru_stime)


def median_of(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def in_turns(baseline: Subject, subject: Subject, env: dict[str, str]) -> tuple[Cost, Cost]:
    """The machine drifts by more than these programs differ, and whichever runs more often has warmer caches."""
    firsts, seconds = zip(*((cost_of(baseline, env), cost_of(subject, env)) for _ in range(subject.rounds)))
    return median_of(firsts), median_of(seconds)


def main() -> None:
    scratch = Scratch()
    scratch.commit({"src/a.js": "", "package.json": '{"scripts": {"test": "jest"}}'})
    scratch.configure("approvals: local\n")
    scratch.prompt("Fix the failing test.")
    empty = scratch.root / "empty"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    events = {name: scratch.write(f"~/event-{number}.json", json.dumps(scratch.call("Bash", {"command": command})))
              for number, (name, command) in enumerate(COMMANDS.items())}
    baseline = Subject([str(empty)], events["denied"])
    subjects = {"The empty program itself": baseline}
    subjects |= {f"jev-autopilot, {name}": Subject([str(scratch.program)], event) for name, event in events.items()}
    peer = NODE_MODULES / ".bin/cc-safety-net"
    if peer.exists():
        subjects["cc-safety-net, denied"] = Subject([str(peer), "hook", "--claude-code"], events["denied"], PEER_ROUNDS)

    with contextlib.chdir(scratch.project):
        costs = {name: in_turns(baseline, subject, scratch.env) for name, subject in subjects.items()}
    print("| Program | Wall time | Ratio | CPU ratio | Peak memory |\n|---|---|---|---|---|")
    for name, (command, event, _) in subjects.items():
        peak = subprocess.run(["/usr/bin/time", "-f", "%M", *command], input=event.read_text(), env=scratch.env,
                              cwd=scratch.project, text=True, capture_output=True).stderr.split()[-1]
        least, cost = costs[name]
        print(f"| {name} | {cost.wall * 1000:.2f} ms | {cost.wall / least.wall:.2f} | {cost.cpu / least.cpu:.2f} | "
              f"{int(peak) / 1024:.1f} MB |")
    assert {record["verdict"] for record in scratch.log()} == {"deny", "allow"}
    scratch.close()


if __name__ == "__main__":
    main()
