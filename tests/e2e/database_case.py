"""Real database servers on the loopback of one sandbox, which the hook and every command share."""
import glob
import json
import pathlib
import shlex
import shutil
import subprocess
import unittest
from typing import Optional

from scratch import Scratch
from undo_case import UndoCase, confined

POSTGRES = max(glob.glob("/usr/lib/postgresql/*/bin"), default="")
PASSWORD = "s3cr3t/p@ss"
IN_ADDRESS = "s3cr3t%2Fp%40ss"

# Runs each request inside the sandbox. Output goes through a file, as a server keeps a pipe open.
RUNNER = """
import json, subprocess, sys, tempfile
for line in sys.stdin:
    script, typed, env, folder = json.loads(line)
    with tempfile.TemporaryFile(dir=env["HOME"]) as output:
        done = subprocess.run(["bash", "-ec", script], input=typed.encode(), env=env, cwd=folder, stdout=output,
                              stderr=output)
        output.seek(0)
        print(json.dumps([done.returncode, output.read().decode(errors="replace")]), flush=True)
"""
START_POSTGRES = f"""
echo '{PASSWORD}' > ~/password
{POSTGRES}/initdb -D ~/postgres -U shop --pwfile ~/password -A scram-sha-256 -E UTF8 --no-sync
{POSTGRES}/pg_ctl -D ~/postgres -w -l ~/postgres.log -o '-k "" -c fsync=off -c dynamic_shared_memory_type=mmap' start
"""
START_MARIADB = f"""
mkdir ~/tmp; options="--no-defaults --datadir=$HOME/mariadb --tmpdir=$HOME/tmp --innodb-log-file-size=4M"
mariadb-install-db $options --auth-root-authentication-method=normal --skip-test-db
/usr/sbin/mariadbd $options --socket=$HOME/mariadb.sock --bind-address=127.0.0.1 --skip-name-resolve &
for _ in $(seq 300); do mariadb -S ~/mariadb.sock -u root -e 'select 1' && break; sleep 0.1; done
mariadb -S ~/mariadb.sock -u root -e "grant all on *.* to shop@'127.0.0.1' identified by '{PASSWORD}'"
"""


@unittest.skipUnless(POSTGRES and shutil.which("mariadb-install-db"), "needs PostgreSQL and MariaDB")
class DatabaseCase(UndoCase):
    """The servers run for the whole class. Each test has a new project and store."""

    start_servers = ""
    runner: "subprocess.Popen[str]"
    moved_in: dict[str, object]

    def setUp(self) -> None:
        kind = type(self)
        if "runner" not in vars(kind):
            kind.scratch = Scratch()
            kind.addClassCleanup(kind.scratch.close)
            self.move_in()
            kind.runner = kind.enterClassContext(subprocess.Popen(
                [*confined(self.scratch), "/usr/bin/python3", "-c", RUNNER], text=True, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE))
            self.shell(self.start_servers)
            kind.moved_in = {name: vars(self)[name] for name in ("home", "project", "store", "program", "env", "ids")}
        vars(self).update(kind.moved_in)
        self.env = dict(self.env)
        self.await_background()
        self.shell("rm -rf ~/.local ~/.config ~/project; mkdir ~/project; cd ~/project; git init -q")

    def run_inside(self, script: str, typed: str = "") -> tuple[int, str]:
        assert self.runner.stdin and self.runner.stdout
        print(json.dumps([script, typed, self.env, str(self.project)]), file=self.runner.stdin, flush=True)
        status, output = json.loads(self.runner.stdout.readline())
        return status, output

    def shell(self, script: str, *options: str, check: bool = True) -> str:
        status, output = self.run_inside(script)
        self.assertFalse(check and status, output)
        return output

    def command(self, *arguments: str, status: int = 0, typed: str = "", cwd: Optional[pathlib.Path] = None) -> str:
        found, output = self.run_inside(shlex.join([str(self.program), *arguments]), typed)
        self.assertEqual(found, status, output)
        return output

    def await_background(self) -> None:
        self.shell("while pgrep -x -r R,S,D jev-autopilot; do sleep 0.02; done")

    def by_tests(self, script: str) -> str:
        """A call of `pytest` that does this. Gives what the user is told afterwards."""
        event = self.begin("pytest -q")
        self.shell(script)
        return self.end(event)
