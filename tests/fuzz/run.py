#!/usr/bin/env python3
"""Builds the three fuzzers in build-fuzz/ and runs them side by side for SECONDS, seeded from the fixtures."""
import argparse
import json
import os
import pathlib
import re
import runpy
import subprocess
import sys

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = SOURCE / "build-fuzz"
TASK_FILES = {
    "Makefile": "make",
    "justfile": "just",
    "package.json": "npm",
    "mise.toml": "mise",
    "scripts/test.sh": ".",
}


def seeds() -> dict[str, list[str]]:
    lines = [line for path in sorted(SOURCE.glob("fixtures/*.jsonl")) for line in path.read_text().splitlines()]
    events = [json.loads(line) for line in lines]
    commands = [command for event in events if (command := event.get("tool_input", {}).get("command"))]
    files = {name: text for event in events for name, text in event.get("facts", {}).get("files", {}).items()}
    tasks = [
        command.replace("scripts/", "") + "\0" + files[name]
        for name, program in TASK_FILES.items()
        for command in commands
        if command.startswith(program)
    ]
    cases = runpy.run_path(str(SOURCE / "tests/e2e/task_files.py"))
    for command, name in (("make clean", "MAKEFILES"), ("just clean", "JUSTFILES"), ("mise run clean", "MISE_FILES")):
        tasks += [f"{command}\0{text}" for text in cases[name]]
    examples = re.findall(r"```yaml\n(.*?)```", "".join(path.read_text() for path in SOURCE.glob("docs/*.md")), re.S)
    packs = [path.read_text()[:3000]
             for path in [*SOURCE.glob("policy/rules/*.yaml"), *SOURCE.glob("effects/packs/*.yaml")]]
    return {"shell": commands, "event": commands + tasks + lines[::8], "rules": examples + packs}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int)
    parser.add_argument("--quick-build", action="store_true", help="build without optimising, for a short run")
    arguments = parser.parse_args()
    seconds = arguments.seconds
    subprocess.run(
        [
            "cmake",
            "-S",
            SOURCE,
            "-B",
            BUILD,
            "-DCMAKE_CXX_COMPILER=clang++",
            "-DCMAKE_BUILD_TYPE=Fuzz",
            "-DJEV_AUTOPILOT_FUZZ=ON",
            "-DJEV_AUTOPILOT_STATIC=OFF",
            "-DCMAKE_CXX_FLAGS=" + ("-O0" if arguments.quick_build else "-O1"),
        ],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    subprocess.run(
        ["cmake", "--build", BUILD, "--parallel", str(os.cpu_count()), "--target", "fuzzers"],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    running = {}
    for name, inputs in seeds().items():
        corpus = BUILD / "corpus" / name
        corpus.mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(inputs):
            (corpus / f"seed-{number}").write_text(text)
        with open(BUILD / f"{name}.log", "w") as log:
            running[name] = subprocess.Popen(
                [
                    BUILD / f"fuzz-{name}",
                    corpus,
                    f"-max_total_time={seconds}",
                    "-max_len=2048",
                    "-seed=1",
                    "-entropic_scale_per_exec_time=1",
                    "-timeout=60",
                    f"-artifact_prefix={BUILD}/{name}-",
                ],
                stderr=log,
            )
    for name, process in running.items():
        status = process.wait()
        report = (BUILD / f"{name}.log").read_text(errors="replace").splitlines()
        print(f"fuzz-{name}:", "\n".join(report[-60:] if status else report[-1:]))
    return int(any(process.returncode for process in running.values()))


if __name__ == "__main__":
    sys.exit(main())
