#!/usr/bin/env python3
"""Both hooks of an opaque call, against a shadow repository's `git add -A && git write-tree` before and after.

Every file is pushed. Each call edits one file, between its hooks. Needs cc, for the least that a scan can cost.
"""
import fcntl
import itertools
import json
import pathlib
import random
import statistics
import subprocess
import sys
import time
from typing import Callable

from common import seconds
from scratch import Json, Scratch

ROUNDS = 21
FILES_IN_FOLDER = 10
LSTAT_EACH = b"""
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
int main(void) {
  struct stat status;
  for (char path[4096]; fgets(path, sizeof path, stdin);) lstat(strtok(path, "\\n"), &status);
}"""


def fill(scratch: Scratch, count: int) -> list[pathlib.Path]:
    chance = random.Random(count)
    names = [f"packages/package-{n // 1000}/src/module-{n // FILES_IN_FOLDER}/component-{n}.ts" for n in range(count)]
    scratch.commit({name: f"export const value = '{chance.randbytes(500).hex()}'\n" for name in names})
    scratch.git("repack", "-adq", "--window=0")
    # A tracking ref alone is no proof of a push, and the whole history would be saved.
    scratch.git("clone", "-q", "--bare", ".", str(scratch.root / "remote.git"))
    scratch.git("remote", "add", "origin", str(scratch.root / "remote.git"))
    scratch.git("remote", "set-head", "origin", "main")
    return [scratch.project / name for name in names]


def first_checkpoint(scratch: Scratch) -> tuple[float, float]:
    """The seconds for which the session waits, and those until the work in the background is done."""
    store = scratch.state / "checkpoints/v1"
    start = time.perf_counter()
    waited = seconds(lambda: scratch.send(scratch.event("SessionStart", source="startup")))
    while not any(store.glob("projects/*")):
        time.sleep(0.01)
    with next(store.glob("marks/*")).open() as mark:
        fcntl.flock(mark, fcntl.LOCK_EX)
    return waited, time.perf_counter() - start


def megabytes(folder: pathlib.Path) -> float:
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6


def measure(count: int) -> dict[str, str]:
    scratch = Scratch()
    files = fill(scratch, count)
    shadow = scratch.root / "shadow"
    subprocess.run(["git", "init", "-q", "--bare", shadow], check=True)
    lstat_each = scratch.root / "lstat-each"
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", lstat_each], input=LSTAT_EACH, check=True)
    listed = "".join(f"{file.relative_to(scratch.project)}\n" for file in files).encode()
    numbers = itertools.count()

    def shadow_checkpoint() -> None:
        for command in ["add", "-A"], ["write-tree"]:
            subprocess.run(["git", f"--git-dir={shadow}", "--work-tree=.", *command], cwd=scratch.project,
                           env=scratch.env, check=True, stdout=subprocess.DEVNULL)

    def scan() -> None:
        subprocess.run([lstat_each], input=listed, cwd=scratch.project, check=True)

    def around_an_edit(before: Callable[[], object], after: Callable[[], object]) -> float:
        taken = seconds(before)
        with files[0].open("a") as file:
            file.write("edit\n")
        return taken + seconds(after)

    def hooks(tool: str, arguments: Json) -> float:
        event = {**scratch.call(tool, arguments), "tool_use_id": str(next(numbers))}
        return around_an_edit(lambda: scratch.send(event),
                              lambda: scratch.send({**event, "hook_event_name": "PostToolUse"}))

    first_shadow = seconds(shadow_checkpoint)
    waited, first = first_checkpoint(scratch)
    subprocess.run(["sync"], check=True)
    rounds = [(around_an_edit(shadow_checkpoint, shadow_checkpoint), hooks("Bash", {"command": "some-tool"}),
               hooks("Edit", {"file_path": str(files[0])}), around_an_edit(scan, scan)) for _ in range(ROUNDS)]
    theirs, opaque, edit, least = (float(statistics.median(times)) for times in zip(*rounds))
    assert len(json.loads(scratch.run("undo", "--list", "--json").stdout)) == 2 * ROUNDS

    def against_shadow(time: float) -> str:
        return f"{time * 1000:.1f} ms ({time / theirs:.2f})"

    results = {"Shadow repository, before and after": against_shadow(theirs),
               "Both hooks of an opaque call": against_shadow(opaque),
               "Only an `lstat` of each file, before and after": against_shadow(least),
               "Both hooks of an `Edit`": against_shadow(edit),
               "SessionStart holds the session for": f"{waited * 1000:.0f} ms",
               "First checkpoint, in the background": f"{first:.2f} s",
               "The shadow repository's first": f"{first_shadow:.2f} s",
               "The store": f"{megabytes(scratch.state / 'checkpoints'):.1f} MB",
               "The shadow repository": f"{megabytes(shadow):.0f} MB"}
    scratch.close()
    return results


def main() -> None:
    counts = [int(count) for count in sys.argv[1:]] or [5_000, 50_000]
    columns = [measure(count) for count in counts]
    print("| |", " | ".join(f"{count:,} files" for count in counts), "|\n|---|" + "---|" * len(counts))
    for row in columns[0]:
        print(f"| {row} |", " | ".join(column[row] for column in columns), "|")


if __name__ == "__main__":
    main()
