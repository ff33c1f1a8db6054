#!/usr/bin/env python3
"""What entering the fence adds to a shell call, as a multiple of an empty C program.

The shell is started as Claude Code starts it, with and without the lines that the guard gives it. The call's `make` is
the empty program.
"""
import contextlib
import pathlib
import shutil
import subprocess

import common  # noqa: F401
from paths import BUILD
from scratch import Scratch
from startup import Subject, in_turns


def main() -> None:
    scratch = Scratch(BUILD)  # A home inside /tmp would need a rule for each of its neighbours there, twice.
    scratch.commit({"Makefile": "test:\n\tpython3 run.py\n", "run.py": ""})
    scratch.configure("trust: [everyday]\n")
    for name in ".aws/credentials", ".ssh/id", "Documents/a", "Downloads/a", ".config/gh/hosts.yml", ".bashrc":
        scratch.write(f"~/{name}", "")
    empty = scratch.write("~/bin/make")
    subprocess.run(["cc", "-O2", "-x", "c", "-", "-o", empty], input=b"int main(void) { return 0; }", check=True)
    lines = scratch.root / "env.sh"
    scratch.env.update(CLAUDE_ENV_FILE=str(lines), PATH=f"{empty.parent}:{scratch.env['PATH']}")
    scratch.start_session()
    assert scratch.bash("make test") == "allow" and scratch.log()[-1]["fenced"]

    def shell(start: str) -> Subject:
        line = f"true && {start}\n: && eval 'make test' < /dev/null && pwd -P >| claude-1-cwd"
        return Subject([shutil.which("bash") or "bash", "-c", line], pathlib.Path("/dev/null"), 1000)

    with contextlib.chdir(scratch.project):
        least, plain = in_turns(Subject([str(empty)], pathlib.Path("/dev/null")), shell(":"), scratch.env)
        unfenced, fenced = in_turns(shell(":"), shell(lines.read_text()), scratch.env)
    assert any(scratch.state.rglob("*.used")), "The shell did not enter the fence."
    added = (fenced / unfenced - 1) * plain / least
    print(f"Empty program {least * 1000:.2f} ms, the call {unfenced * 1000:.2f} ms, fenced {fenced * 1000:.2f} ms.")
    print(f"The fence adds {added:.2f} times the empty program. Target: 3.")
    scratch.close()


if __name__ == "__main__":
    main()
