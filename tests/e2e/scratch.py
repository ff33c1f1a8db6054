"""A scratch home with a git project in it, and the built hook run there."""
import contextlib
import json
import os
import pathlib
import select
import shutil
import subprocess
import tempfile
import unittest
from typing import Any, Optional, Union

from paths import PROGRAM, read_lines
from stand_in import StandIn

Json = dict[str, Any]
# Short, as the relay's socket needs. The guard does not take a home in /tmp to be disposable.
SCRATCH_ROOT = pathlib.Path("/tmp").resolve()


class Scratch:
    """Without `use_jev` there is no key, so no request can leave."""

    def __init__(self, parent: pathlib.Path = SCRATCH_ROOT) -> None:
        self.root = pathlib.Path(tempfile.mkdtemp(dir=parent, prefix="jev-"))
        self.home = self.root / "dev"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        self.state = self.home / ".local/state/jev-autopilot"
        self.program = PROGRAM
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"],
                    "CLAUDE_PROJECT_DIR": str(self.project), "GIT_CEILING_DIRECTORIES": str(self.root),
                    "TYPESAFE_BASE_URL": "http://127.0.0.1:9"}

    def close(self) -> None:
        for pid in self.relays():
            os.kill(pid, 9)
        shutil.rmtree(self.root, ignore_errors=True)

    def relays(self) -> list[int]:
        found = subprocess.run(["pgrep", "-f", f"relay --serve {self.root}/"], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def write(self, name: str, content: Union[str, bytes] = "x\n") -> pathlib.Path:
        path = self.home / name[2:] if name.startswith("~/") else self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, text: Union[str, bytes]) -> None:
        self.write("~/.config/jev-autopilot/config.yaml", text)

    def use_jev(self, jev: StandIn) -> None:
        self.env.update(TYPESAFE_BASE_URL=jev.url, TYPESAFE_API_KEY="stand-in-key-0123456789")

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *arguments],
                       cwd=self.project, env=self.env, check=True, capture_output=True)

    def commit(self, files: dict[str, str]) -> None:
        """Commits the files on main, and has the remote hold that commit."""
        for name, content in files.items():
            self.write(name, content)
        self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "start")
        self.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def run(self, *arguments: str, stdin: str = "", **env: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([str(self.program), *arguments], input=stdin, capture_output=True, text=True,
                              cwd=self.project, env={**self.env, **env}, timeout=120)

    def on_terminal(self, *arguments: str, typed: str) -> str:
        """What the program shows to a person who types these short answers."""
        person, terminal = os.openpty()
        os.write(person, typed.encode())
        with subprocess.Popen([str(self.program), *arguments], stdin=terminal, stdout=terminal, stderr=terminal,
                              cwd=self.project, env=self.env):
            os.close(terminal)
            shown = b""
            # Linux reports the end of a terminal as an error.
            with contextlib.suppress(OSError):
                while select.select([person], [], [], 60)[0] and (part := os.read(person, 4096)):
                    shown += part
            os.close(person)
        return shown.decode()

    def event(self, name: str, **fields: Any) -> Json:
        return {"hook_event_name": name, "session_id": "s1", "cwd": str(self.project),
                "permission_mode": "default", "model": "agent-model", **fields}

    def call(self, tool: str, tool_input: Json, **fields: Any) -> Json:
        return self.event("PreToolUse", tool_name=tool, tool_input=tool_input, tool_use_id="t1", **fields)

    def send(self, event: Json, **env: str) -> Json:
        """What the hook prints; empty for silence."""
        done = self.run(stdin=json.dumps(event), **env)
        if done.returncode != 0 or done.stderr:
            raise AssertionError(f"exit {done.returncode}: {done.stderr}")
        output: Json = json.loads(done.stdout) if done.stdout else {}
        return output

    def bash(self, command: str, **fields: Any) -> str:
        return verdict_of(self.send(self.call("Bash", {"command": command}, **fields)))

    def start_session(self) -> None:
        self.send(self.event("SessionStart", source="startup"))

    def prompt(self, text: str, **fields: Any) -> None:
        self.send(self.event("UserPromptSubmit", prompt=text, **fields))

    def completed(self, tool: str = "Bash", tool_input: Optional[Json] = None, output: Any = "") -> None:
        self.send(self.event("PostToolUse", tool_name=tool, tool_input=tool_input or {"command": "ls"},
                             tool_use_id="t1", tool_response=output))

    def stop(self, message: str, **fields: Any) -> str:
        return verdict_of(self.send(self.event("Stop", last_assistant_message=message, **fields)))

    def log(self) -> list[Json]:
        return read_lines(self.state / "autopilot.log.jsonl")


def verdict_of(output: Json) -> str:
    specific = output.get("hookSpecificOutput", {})
    if "additionalContext" in specific:
        return "nudge"
    if output.get("decision") == "block":
        return "deny"
    return str(specific.get("permissionDecision") or specific.get("decision", {}).get("behavior", "none"))


class ScratchTest(unittest.TestCase):
    """Each test has a scratch home, and a stand-in for Jev that gives the most permissive answers."""

    def setUp(self) -> None:
        self.scratch = Scratch()
        self.addCleanup(self.scratch.close)
        self.jev = StandIn()
        self.addCleanup(self.jev.close)
        self.scratch.use_jev(self.jev)
