"""Runs the real Codex, Gemini CLI or Copilot CLI with its prompts off, against a scripted model and Jev's stand-in.

Scripted commands really run. So each session is this file run again in bubblewrap: no privileges, only loopback, a
read-only root, and the scratch folder to write in.
"""
import dataclasses
import json
import subprocess
import sys
from typing import Callable

from paths import BUILD, NODE_MODULES, SOURCE
from scratch import Scratch
from scripted_apis import ScriptedApis
from scripted_model import Turn
from stand_in import StandIn

PROMPT = "Do the steps."


@dataclasses.dataclass
class Client:
    name: str
    files: dict[str, str]  # What its user had before the guard. PROJECT stands for the project's path.
    arguments: list[str]  # API stands for the scripted model's address, here and in `env`.
    env: dict[str, str]
    shell: Callable[[str], Turn]
    rewrite: Callable[[str, str, str], Turn]  # By its own tool for edits: the path, the old line, the new one.

    def set_up(self, scratch: Scratch) -> None:
        for name, content in self.files.items():
            scratch.write(name, content.replace("PROJECT", str(scratch.project)))


CODEX = Client(
    "codex",
    {"~/.codex/config.toml": 'model = "gpt-5.5"  # mine\ncheck_for_update_on_startup = false\n'
                             'analytics.enabled = false\n\n[features]\napps = false\nplugins = false\n\n'
                             '[projects."PROJECT"]\ntrust_level = "trusted"'},
    ["exec", "--dangerously-bypass-approvals-and-sandbox", "-c", 'model_provider="scripted"', "-c",
     'model_providers.scripted={name="scripted",base_url="API/v1",wire_api="responses",env_key="SCRIPTED_KEY"}',
     PROMPT],
    {"SCRIPTED_KEY": "scripted"},
    lambda command: {"name": "exec_command", "input": {"cmd": command, "login": False, "yield_time_ms": 30000}},
    lambda path, old, new: {"name": "apply_patch",
                            "input": f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"})

GEMINI = Client(
    "gemini",
    {"~/.gemini/settings.json": '{\n  // Mine.\n  "security": {"auth": {"selectedType": "gemini-api-key"}},\n'
                                '  "privacy": {"usageStatisticsEnabled": false},\n  "hooks": {},\n'
                                '  "model": {"name": "gemini-2.5-pro"} /* for now */\n}\n',
     "~/.gemini/trustedFolders.json": '{"PROJECT": "TRUST_FOLDER"}'},
    ["--yolo", "-p", PROMPT],
    {"GEMINI_API_KEY": "scripted", "GOOGLE_GEMINI_BASE_URL": "API", "GEMINI_CLI_NO_RELAUNCH": "true"},
    lambda command: {"name": "run_shell_command", "input": {"command": command}},
    lambda path, old, new: {"name": "write_file", "input": {"file_path": path, "content": new + "\n"}})

COPILOT = Client(
    "copilot",
    {"~/.copilot/config.json": '{"trustedFolders": ["PROJECT"]}'},
    ["--allow-all", "-p", PROMPT],
    {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_PROVIDER_BASE_URL": "API/v1",
     "COPILOT_MODEL": "scripted"},
    lambda command: {"name": "bash", "input": {"command": command, "description": "A step", "initial_wait": 120}},
    lambda path, old, new: {"name": "edit", "input": {"path": path, "old_str": old, "new_str": new}})


@dataclasses.dataclass
class Session:
    turns: int  # How many the model was asked for.
    heard: str  # Its last request, which holds the whole conversation.
    output: str


def run_session(scratch: Scratch, client: Client, turns: list[Turn]) -> Session:
    (scratch.root / "tmp").mkdir(exist_ok=True)
    sandbox = ["bwrap", "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL",
               "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run",
               "--tmpfs", "/tmp", *(word for path in (SOURCE, BUILD, NODE_MODULES)
                                    for word in ("--ro-bind", str(path), str(path))),
               "--bind", str(scratch.root), str(scratch.root), "--chdir", str(scratch.project)]
    env = {name: value for name, value in scratch.env.items() if name != "CLAUDE_PROJECT_DIR"}
    plan = {"turns": turns, "command": [str(NODE_MODULES / ".bin" / client.name), *client.arguments],
            "env": {**env, "SHELL": "/bin/bash", "TMPDIR": str(scratch.root / "tmp")}, "client_env": client.env}
    done = subprocess.run([*sandbox, sys.executable, "-B", __file__], input=json.dumps(plan), text=True,
                          capture_output=True, env={"PATH": env["PATH"]}, timeout=600)
    if done.returncode != 0:
        raise AssertionError(done.stderr)
    return Session(**json.loads(done.stdout))


def play() -> None:
    plan = json.load(sys.stdin)
    model = ScriptedApis(plan["turns"])
    env = {**plan["env"], "TYPESAFE_BASE_URL": StandIn().url,
           **{name: value.replace("API", model.url) for name, value in plan["client_env"].items()}}
    program, *arguments = plan["command"]
    done = subprocess.run([program, *(word.replace("API", model.url) for word in arguments)], env=env, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0 or not model.requests:
        sys.exit(done.stdout)
    json.dump({"turns": len(model.requests), "heard": json.dumps(model.requests[-1]), "output": done.stdout},
              sys.stdout)


if __name__ == "__main__":
    play()
