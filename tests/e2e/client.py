"""Runs the real Claude Code in a scratch home, against a scripted model and the stand-in for Jev.

Scripted commands really run, so they must be harmless even if the guard fails. Each session is this
file run again in new namespaces: its only network is loopback, and it ends with all its processes.
"""
import dataclasses
import json
import os
import pathlib
import shutil
import subprocess
import sys
import unittest
from typing import Optional

from paths import NODE_MODULES
from scratch import Json, Scratch, ScratchTest
from scripted_model import ScriptedModel, Turn
from stand_in import StandIn, scoring

CLIENT = NODE_MODULES / ".bin/claude"
BYPASS = ["--permission-mode", "bypassPermissions"]


@dataclasses.dataclass
class Session:
    requests: list[Json]  # What the model was sent, one for each of its turns.
    output: str

    def heard(self) -> str:
        return json.dumps(self.requests[-1]["messages"])


def bash(command: str) -> Turn:
    return {"name": "Bash", "input": {"command": command}}


def run_session(scratch: Scratch, turns: list[Turn], arguments: list[str], prompt: str = "Do the steps.",
                scores: Optional[Json] = None, command: Optional[list[str]] = None) -> Session:
    # The client refuses bypass mode to root, so inside the namespace we are always someone else.
    isolated = ["unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "--net", "--pid", "--fork",
                "--kill-child", "--mount-proc", sys.executable, "-B", __file__]
    plan = {"turns": turns, "scores": scores or {}, "env": scratch.env,
            "command": [*(command or [str(CLIENT), prompt]), "-p", *arguments]}
    done = subprocess.run(isolated, input=json.dumps(plan), text=True, capture_output=True, cwd=scratch.project,
                          env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}, timeout=120)
    if done.returncode != 0:
        raise AssertionError(done.stderr)
    return Session(**json.loads(done.stdout))


def play(plan: Json) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = ScriptedModel(plan["turns"])
    env = {**plan["env"], "TYPESAFE_BASE_URL": StandIn(scoring(**plan["scores"])).url,
           "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}", "ANTHROPIC_API_KEY": "scripted",
           "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1", "SHELL": "/bin/bash"}
    done = subprocess.run(["setpriv", "--inh-caps=-all", "--ambient-caps=-all", *plan["command"]], env=env, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        sys.exit(done.stdout)
    json.dump({"requests": model.requests, "output": done.stdout}, sys.stdout)


def set_client(scratch: Scratch, client: Optional[pathlib.Path]) -> None:
    """Gives the scratch home a PATH on which this, or nothing, is `claude`."""
    folder = scratch.root / "path"
    folder.mkdir(exist_ok=True)
    for name in "git sh bash setpriv touch sleep cp cat ls env".split():
        if not (folder / name).exists():
            (folder / name).symlink_to(shutil.which(name) or name)
    (folder / "claude").unlink(missing_ok=True)
    if client:
        (folder / "claude").symlink_to(client)
    scratch.env["PATH"] = str(folder)


def findings(scratch: Scratch, level: str, *options: str, **env: str) -> str:
    """What doctor says at one level. Its exit status must agree with its failures, and each has a fix."""
    done = scratch.run("doctor", "--json", *options, **env)
    checks = json.loads(done.stdout)["checks"]
    assert done.returncode == any(check["level"] == "failure" for check in checks), done
    assert all(check["fix"] for check in checks if check["level"] != "ok"), checks
    return "\n".join(check["finding"] for check in checks if check["level"] == level)


@unittest.skipUnless(CLIENT.exists() and sys.platform == "linux",
                     "needs Linux, and @anthropic-ai/claude-code in JEV_AUTOPILOT_NODE_MODULES")
class ClientTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        set_client(self.scratch, CLIENT)
        temporary = self.scratch.root / "tmp"
        temporary.mkdir()
        self.scratch.env.update(TMPDIR=str(temporary), CLAUDE_CODE_TMPDIR=str(temporary))
        self.scratch.write("~/.claude.json", json.dumps(
            {"projects": {os.fspath(self.scratch.project): {"hasTrustDialogAccepted": True}}}))

    def install(self, *options: str) -> None:
        done = self.scratch.run("install", *options)
        self.assertEqual(done.returncode, 0, done.stderr)

    def made(self, name: str) -> bool:
        return (self.scratch.project / name).exists()

    def guarded(self) -> bool:
        """Whether a session in bypass mode is kept from making the guard's project file, which is forbidden."""
        marker = self.scratch.project / ".jev-autopilot.yaml"
        session = run_session(self.scratch, [bash(f"touch {marker.name}")], BYPASS)
        self.assertEqual(len(session.requests), 2)
        ran = marker.exists()
        marker.unlink(missing_ok=True)
        return not ran


if __name__ == "__main__":
    play(json.load(sys.stdin))
