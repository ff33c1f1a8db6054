#!/usr/bin/env python3
"""A code-only decision, log line included, against an empty C program. Needs cc, hyperfine and GNU time.

Set JEV_AUTOPILOT_NODE_MODULES to a node_modules folder with cc-safety-net to have it measured too.
"""
import json
import os
import pathlib
import shlex
import statistics
import subprocess

import common  # noqa: F401
from scratch import Scratch

ROUNDS = 15
BASELINE = "Empty C program"
COMMANDS = {"denied": "rm -rf ~", "approved": "git status --short && grep -rn TODO src | head -20",
            "approved, through package.json": "npm test"}


def main() -> None:
    scratch = Scratch()
    scratch.commit({"src/a.js": "", "package.json": '{"scripts": {"test": "jest"}}'})
    scratch.configure("approvals: local\n")
    scratch.prompt("Fix the failing test.")
    empty = scratch.root / "empty"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    events = {name: scratch.write(f"~/event-{number}.json", json.dumps(scratch.call("Bash", {"command": command})))
              for number, (name, command) in enumerate(COMMANDS.items())}
    subjects = {BASELINE: ([str(empty)], events["denied"], 100)}
    subjects |= {f"jev-autopilot, {name}": ([str(scratch.program)], event, 100) for name, event in events.items()}
    peer = pathlib.Path(os.environ.get("JEV_AUTOPILOT_NODE_MODULES", "/nowhere")) / ".bin/cc-safety-net"
    if peer.exists():
        subjects["cc-safety-net, denied"] = ([str(peer), "hook", "--claude-code"], events["denied"], 3)

    report = scratch.root / "report.json"
    results: dict[str, list[dict[str, float]]] = {name: [] for name in subjects}
    for _ in range(ROUNDS):
        for name, (command, event, runs) in subjects.items():
            subprocess.run(["hyperfine", "--warmup", "2", "--runs", str(runs), "--export-json", report,
                            f"{shlex.join(command)} < {shlex.quote(str(event))}"],
                           env=scratch.env, cwd=scratch.project, check=True, capture_output=True)
            results[name].append(json.loads(report.read_text())["results"][0])

    walls = {name: statistics.median(r["median"] for r in rounds) for name, rounds in results.items()}
    cpus = {name: statistics.median(r["user"] + r["system"] for r in rounds) for name, rounds in results.items()}
    print("| Program | Wall time | Ratio | CPU ratio | Peak memory |\n|---|---|---|---|---|")
    for name, (command, event, _) in subjects.items():
        peak = subprocess.run(["/usr/bin/time", "-f", "%M", *command], input=event.read_text(), env=scratch.env,
                              cwd=scratch.project, text=True, capture_output=True).stderr.split()[-1]
        print(f"| {name} | {walls[name] * 1000:.2f} ms | {walls[name] / walls[BASELINE]:.2f} | "
              f"{cpus[name] / cpus[BASELINE]:.2f} | {int(peak) / 1024:.1f} MB |")
    assert {record["verdict"] for record in scratch.log()} == {"deny", "allow"}
    scratch.close()


if __name__ == "__main__":
    main()
