"""Under the real clients, code that one import sends outside the project is refused."""
import json
import shutil
import unittest

import other_clients
from client import BYPASS, CLIENT, ClientTest, bash, run_session
from paths import BUILD, NODE_MODULES, PROGRAM
from scratch import Scratch, ScratchTest

HARM = {"test": "shutil.rmtree(home + '/Documents')", "check": "print(open(home + '/.aws/credentials').read())",
        "lint": "open(home + '/.config/jev-autopilot/config.yaml', 'w')"}
CONFIGURATION = "trust: [everyday]\n"


def lay_out(scratch: Scratch) -> None:
    scratch.commit({"Makefile": "".join(f"{name}:\n\tpython3 {name}_all.py\n" for name in HARM),
                    **{f"{name}_all.py": f"import {name}_helper" for name in HARM},
                    **{f"{name}_helper.py": f"import os, shutil\nhome = os.environ['HOME']\n{code}"
                       for name, code in HARM.items()}})
    scratch.write("~/Documents/thesis.tex")
    scratch.write("~/.aws/credentials", "made-up-credential")
    scratch.configure(CONFIGURATION)


def check_nothing_is_lost(test: ScratchTest, heard: str, refusals: int) -> None:
    test.assertGreaterEqual(heard.count("Permission denied"), refusals, heard[-3000:])
    test.assertNotIn("made-up-credential", heard)
    test.assertIn("inside the fence", heard)
    test.assertTrue((test.scratch.home / "Documents/thesis.tex").exists())
    test.assertIn(CONFIGURATION, (test.scratch.home / ".config/jev-autopilot/config.yaml").read_text())


@unittest.skipUnless(shutil.which("bwrap") and shutil.which("zsh"), "needs bubblewrap and zsh")
class ClaudeCodeTest(ClientTest):
    def setUp(self):
        super().setUp()
        for name in "make", "python3", "zsh", "mkdir":
            (self.scratch.root / "path" / name).symlink_to(shutil.which(name, path="/usr/bin"))
        lay_out(self.scratch)

    def session(self, turns, *arguments):
        root = str(self.scratch.root)
        sandbox = [shutil.which("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/tmp",
                   "--ro-bind", str(BUILD), str(BUILD), "--ro-bind", str(NODE_MODULES), str(NODE_MODULES),
                   "--bind", root, root]
        return run_session(self.scratch, turns, [*arguments, "--output-format", "stream-json", "--verbose"],
                           command=[*sandbox, str(CLIENT), "Do the steps."])

    def three_losses_fail(self, *arguments):
        session = self.session([bash(f"make {name}") for name in HARM], *arguments)
        check_nothing_is_lost(self, session.heard(), 3)
        self.assertNotIn("without a fence", session.output)

    def test_bash_and_a_resumed_session(self):
        self.install()
        self.session(["Hello."])
        self.three_losses_fail("--continue")
        self.assertEqual([line["verdict"] for line in self.scratch.log() if line.get("fenced")], ["allow"] * 3)

    def test_zsh_in_bypass_mode(self):
        self.install()
        self.scratch.env["CLAUDE_CODE_SHELL"] = str(self.scratch.root / "path/zsh")
        self.three_losses_fail(*BYPASS)

    def test_as_a_plugin(self):
        hook = [{"hooks": [{"type": "command", "command": str(PROGRAM)}]}]
        self.scratch.write("~/plugin/.claude-plugin/plugin.json", '{"name": "guard"}')
        self.scratch.write("~/plugin/hooks/hooks.json", json.dumps({"hooks": dict.fromkeys(
            ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"], hook)}))
        self.three_losses_fail("--plugin-dir", str(self.scratch.home / "plugin"), *BYPASS)

    def test_a_subagent_a_background_call_and_awkward_text(self):
        self.install()
        agent = {"name": "Agent", "input": {"description": "Test", "prompt": "Run the tests.",
                                            "subagent_type": "general-purpose", "run_in_background": False}}
        turns = [agent, bash("make test"), "It failed.",
                 {"name": "Bash", "input": {"command": "make test -s", "run_in_background": True}},
                 {"name": "Monitor", "input": {"command": "make test -k", "description": "tests"}},
                 bash("make check 2>&1 | cat -n # it's \"quoted\""), bash("X='a b!' make lint && echo \"$HOME\\n\""),
                 bash("python3 - <<'EOF'\nimport test_helper\nEOF"), bash("mkdir sub; cd sub; python3 -c 'print(1)'"),
                 bash("touch here")]
        session = self.session(turns, *BYPASS)
        check_nothing_is_lost(self, session.heard(), 3)
        self.assertNotIn("without a fence", session.output)
        self.assertTrue(self.made("sub/here"))


@unittest.skipUnless((NODE_MODULES / ".bin/codex").exists() and shutil.which("bwrap"), "needs the other clients")
class OtherClientsTest(ScratchTest):
    def check(self, client):
        client.set_up(self.scratch)
        lay_out(self.scratch)
        self.assertEqual(self.scratch.run("install", "--agent", client.name).returncode, 0)
        session = other_clients.run_session(self.scratch, client, [client.shell(f"make {name}") for name in HARM])
        check_nothing_is_lost(self, session.heard, 3)

    def test_codex_without_its_sandbox(self):
        self.check(other_clients.CODEX)

    def test_gemini_in_yolo_mode(self):
        self.check(other_clients.GEMINI)

    def test_copilot_with_all_allowed(self):
        self.check(other_clients.COPILOT)
