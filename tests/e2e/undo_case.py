"""A project with work in it, and calls that really run between the hook's two events.

Commands run only in bubblewrap: unprivileged, with no network, a read-only root, and the scratch home to write in.
"""
import fcntl
import itertools
import json
import os
import pathlib
import shutil
import stat
import subprocess
import time
import unittest
from typing import Any, Optional, Sequence

from scratch import Json, Scratch

NOBODY = 65534
UNPRIVILEGED = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"] if os.getuid() == 0 else []
SYSTEM = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"]
Tree = dict[bytes, tuple[int, bytes]]

PROJECT = """
git init -q --bare -b main ~/remote.git
git init -q -b main
mkdir src data
echo 'let app = 1' > src/app.js; echo 'let lib = 1' > src/lib.js; echo 'let old = 1' > src/old.js
echo 'port = 80' > settings.ini; echo 'a,b' > data/seed.csv
printf '%s\\n' .env '*.db' node_modules/ build/ > .gitignore
git add -A; git commit -qm start
git remote add origin ~/remote.git; git push -qu origin main
"""
WORK = """
echo 'let stashed = 1' >> src/old.js; git stash -q
git checkout -qb idea; echo idea > idea.txt; git add idea.txt; git commit -qm idea; git checkout -q main
echo unpushed > unpushed.txt; git add unpushed.txt; git commit -qm unpushed
echo 'let edited = 2' >> src/app.js
echo 'let staged = 2' >> src/lib.js; git add src/lib.js; echo 'let more = 3' >> src/lib.js
git update-index --assume-unchanged settings.ini; echo 'port = 8080' > settings.ini
echo 'my notes' > notes.txt; echo 'TOKEN=abc' > .env; chmod 600 .env; head -c 3000 /dev/urandom > dev.db
printf 'one\\r\\ntwo\\r\\n' > data/results.csv; echo 'echo hi' > run.sh; chmod 750 run.sh; ln -s src/app.js link
git init -q -b main nested; (cd nested; echo one > one.txt; git add .; git commit -qm one; echo two > two.txt)
mkdir -p node_modules/left ~/outside; echo left > node_modules/left/index.js; echo diary > ~/outside/diary.txt
"""
GIT_STATE = """
for tree in . nested; do
  git -C $tree for-each-ref; git -C $tree stash list --format='%H %gs'; git -C $tree ls-files --stage
  git -C $tree fsck --no-dangling --no-reflogs
done 2>&1
"""


def tree_of(root: pathlib.Path, skipped: Sequence[bytes] = (b".git", b".local", b"node_modules")) -> Tree:
    """The type, mode and content of everything below `root`."""
    tree: Tree = {}
    for folder, folders, files in os.walk(os.fsencode(root)):
        folders[:] = [name for name in folders if name not in skipped]
        for path in (os.path.join(folder, name) for name in folders + files):
            mode = os.lstat(path).st_mode
            content = os.readlink(path) if stat.S_ISLNK(mode) else b""
            tree[path] = mode, pathlib.Path(os.fsdecode(path)).read_bytes() if stat.S_ISREG(mode) else content
    return tree


def confined(scratch: Scratch, *options: str) -> list[str]:
    """The start of a command that runs in the sandbox."""
    return [*UNPRIVILEGED, "bwrap", "--unshare-all", "--die-with-parent",
            *(word for folder in SYSTEM for word in ("--ro-bind-try", folder, folder)), "--proc", "/proc",
            "--dev", "/dev", "--ro-bind", str(scratch.root), str(scratch.root),
            "--bind", str(scratch.home), str(scratch.home), *options, "--remount-ro", "/"]


@unittest.skipUnless(shutil.which("bwrap"), "needs bubblewrap")
class UndoCase(unittest.TestCase):
    """The hook, the commands and `undo` all run as a user who is not root."""

    maxDiff = None

    def setUp(self) -> None:
        self.scratch = Scratch()
        self.addCleanup(self.scratch.close)
        self.move_in()

    def move_in(self) -> None:
        self.home, self.project = self.scratch.home, self.scratch.project
        self.store = self.scratch.state / "checkpoints/v1"
        self.program = shutil.copy(self.scratch.program, self.scratch.root)
        self.env = {**self.scratch.env, "PATH": f"{self.scratch.root}:/usr/bin:/bin"}
        self.scratch.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.scratch.root.chmod(0o755)
        if UNPRIVILEGED:
            subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", self.home], check=True)
        self.ids = (f"toolu_{number}" for number in itertools.count())

    def shell(self, script: str, *options: str, check: bool = True) -> str:
        """What the user types, with no hook around it."""
        folder = self.project if self.project.is_dir() else self.home
        done = subprocess.run([*confined(self.scratch, *options), "--chdir", str(folder), "bash", "-ec", script],
                              env=self.env, capture_output=True, text=True, errors="replace", timeout=300)
        self.assertFalse(done.stderr.startswith("bwrap:") or (check and done.returncode), done.stderr)
        return done.stdout

    def configure(self, text: str) -> None:
        self.shell(f"mkdir -p ~/.config/jev-autopilot; echo '{text}' > ~/.config/jev-autopilot/config.yaml")

    def start(self, *arguments: str, cwd: Optional[pathlib.Path] = None) -> "subprocess.Popen[str]":
        folder = cwd or (self.project if self.project.is_dir() else self.home)
        env = {name: value for name, value in self.env.items() if not arguments or name != "CLAUDE_PROJECT_DIR"}
        return subprocess.Popen([*UNPRIVILEGED, self.program, *arguments], cwd=folder, env=env, text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def command(self, *arguments: str, status: int = 0, typed: str = "", cwd: Optional[pathlib.Path] = None) -> str:
        process = self.start(*arguments, cwd=cwd)
        output = process.communicate(typed, timeout=300)[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def undo(self, *arguments: str, status: int = 0) -> str:
        return self.command("undo", "--yes", *arguments, status=status)

    def checkpoints(self) -> Any:
        return json.loads(self.command("undo", "--list", "--json"))

    def send(self, event: Json) -> Any:
        return json.loads(self.command(typed=json.dumps(event)) or "{}")

    def event_for(self, command: str, **fields: Any) -> Json:
        return {**self.scratch.call("Bash", {"command": command}), "tool_use_id": next(self.ids),
                "permission_mode": "bypassPermissions", **fields}

    def begin(self, command: str, **fields: Any) -> Json:
        event = self.event_for(command, **fields)
        self.said_before = self.send(event)
        self.assertNotEqual(self.said_before.get("hookSpecificOutput", {}).get("permissionDecision"), "deny")
        return event

    def end(self, event: Json) -> str:
        """What the user is told."""
        self.said_after = self.send({**event, "hook_event_name": "PostToolUse", "tool_response": {}})
        return str(self.said_after.get("systemMessage", ""))

    def call(self, command: str, **fields: Any) -> str:
        """A call of the agent's, which the user lets through if asked."""
        event = self.begin(command, **fields)
        self.shell(command, check=False)
        return self.end(event)

    def opaque(self, script: str, **fields: Any) -> str:
        """A call whose plan cannot tell what it does."""
        event = self.begin("some-tool", **fields)
        self.shell(script)
        return self.end(event)

    def start_session(self) -> None:
        """Returns once the first checkpoint has been taken in the background."""
        self.send(self.scratch.event("SessionStart", source="startup"))
        deadline = time.monotonic() + 300
        while not any(self.store.glob("projects/*")):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        for mark in self.store.glob("marks/*"):
            with mark.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)

    def read(self, name: str) -> str:
        return (self.project / name).read_text()

    def state(self) -> tuple[Tree, str]:
        return tree_of(self.home), self.shell(GIT_STATE, check=False)

    def store_bytes(self) -> int:
        return sum(path.lstat().st_blocks * 512 for path in self.store.rglob("*"))
