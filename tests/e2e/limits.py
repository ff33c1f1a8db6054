"""Calls past each stated limit, and the hook under a memory cap."""
import json
import resource
import subprocess

from scratch import Scratch, verdict_of

MIB = 1 << 20
PAST_A_LIMIT = {
    "command over 4 MiB": "echo " + "x" * (4 * MIB),
    "nesting over 64": "echo " + "$(echo " * 70 + ")" * 70,
    "100,000 open subshells": "( " * 100_000,
    "braces of 2^40 words": "echo " + "{a,b}" * 40,
    "a range of 10^12": "echo {1..1000000000000}",
    "globs through a loop of links": "ls " + "loop/*/" * 40,
    "a variable doubled 60 times": "x=rm; " + "x=$x$x; " * 60 + "$x",
    "10^8 loop rounds": "".join(f"for {name} in {{1..100}}; do " for name in "abcd") + "ls $a$b$c$d" + "; done" * 4,
    "2^40 function calls": "f0() { ls; }; " + "".join(f"f{n + 1}() {{ f{n}; f{n}; }}; " for n in range(40)) + "f40",
    "eval 1,000 deep": "eval " * 1000 + "ls",
    "400,000 commands": "ls a;" * 400_000,
    "100,000 paths": "cat" + " a/b/c.txt" * 100_000,
    "a make variable doubled 60 times": "make -f doubled.mk",
}


def prepare(scratch: Scratch) -> None:
    scratch.configure("approvals: local")
    scratch.write("doubled.mk", "A := x\n" + "A := $(A)$(A)\n" * 60)
    (scratch.project / "loop").mkdir()
    for name in "abcdefgh":
        (scratch.project / "loop" / name).symlink_to("..")


def under_one_gigabyte(scratch: Scratch, command: str) -> str:
    """The verdict, or the line on standard error."""
    done = subprocess.run(
        [scratch.program],
        input=json.dumps(scratch.call("Bash", {"command": command})),
        text=True,
        capture_output=True,
        env=scratch.env,
        timeout=100,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
    )
    return (
        f"exit {done.returncode}: {done.stderr.strip()}"
        if done.returncode
        else verdict_of(json.loads(done.stdout or "{}"))
    )
