#!/usr/bin/env python3
"""What it costs to judge the delete of one path, against `git status -- PATH`, in a large repository."""
import subprocess

from common import interleaved
from scratch import Scratch


def measure(files: int) -> None:
    scratch = Scratch()
    try:
        sources = {f"src/{number // 100}/{number}.c": str(number) for number in range(files)}
        scratch.commit({**sources, ".gitignore": "node_modules/\n"})
        for number in range(files // 10):
            scratch.write(f"node_modules/{number // 20}/{number}.js")
        scratch.git("status")
        scratch.configure("approvals: local\nundo: off\n")
        for path in "src/7/700.c", "src/7", "node_modules":
            assert scratch.bash(f"rm -rf {path}") == "allow"
            hook, git = interleaved(
                lambda: scratch.bash(f"rm -rf {path}"),
                lambda: subprocess.run(["git", "status", "--", path], cwd=scratch.project, env=scratch.env,
                                       capture_output=True, check=True), 60)
            print(f"| {files:,} | `{path}` | {1000 * hook:.1f} ms | {1000 * git:.1f} ms | {hook / git:.2f} |")
    finally:
        scratch.close()


if __name__ == "__main__":
    print("| Files | Path | The whole hook | `git status -- PATH` | Ratio |\n|---|---|---|---|---|")
    measure(5_000)
    measure(50_000)
