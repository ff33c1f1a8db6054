"""doctor without the real client; test_client.py has the cases that need it."""
import json
import shutil
import unittest

from client import findings, set_client
from scratch import ScratchTest


class Doctor(ScratchTest):
    def setUp(self):
        super().setUp()
        set_client(self.scratch, None)
        self.scratch.run("install")
        self.settings = self.scratch.home / ".claude/settings.json"

    def test_a_sound_installation_costs_one_request_and_no_log_line(self):
        passed = findings(self.scratch, "ok")
        for told in ("9 sample events", "auto mode", "stand-in answered", "answers its handshake"):
            self.assertIn(told, passed)
        self.assertEqual(len(self.jev.requests), 1)
        self.assertEqual(list(self.scratch.state.rglob("*.json*")), [])
        done = self.scratch.run("doctor")
        self.assertEqual(done.returncode, 0)
        self.assertNotIn("\x1b", done.stdout)

    def test_a_weakened_hook_is_a_failure(self):
        installed = self.settings.read_text()
        mute = self.scratch.write("~/mute/jev-autopilot", "#!/bin/sh\n")
        mute.chmod(0o755)
        for group, handler, told in [({"matcher": "Edit"}, {}, "only the tools"), ({}, {"async": True}, "async"),
                                     ({}, {"if": "Bash(git *)"}, "'if'"), ({}, {"args": ["--observe"]}, "observe-only"),
                                     ({}, {"command": "/gone/jev-autopilot"}, "No such file"),
                                     ({}, {"command": str(mute)}, "did not deny")]:
            with self.subTest(told):
                settings = json.loads(installed)
                settings["hooks"]["PreToolUse"][0].update(group)
                settings["hooks"]["PreToolUse"][0]["hooks"][0].update(handler)
                self.settings.write_text(json.dumps(settings))
                self.assertIn(told, findings(self.scratch, "failure"))

    def test_a_working_hook_on_some_tools_does_not_excuse_a_broken_one(self):
        settings = json.loads(self.settings.read_text())
        (group,) = settings["hooks"]["PreToolUse"]
        broken = {"hooks": [{**group["hooks"][0], "command": "/gone/jev-autopilot"}]}
        for groups, fails in [([{**group, "matcher": "Bash"}, broken], True), ([group, broken], False)]:
            self.settings.write_text(json.dumps({"hooks": {"PreToolUse": groups}}))
            self.assertEqual("No such file" in findings(self.scratch, "failure"), fails)

    def test_once_means_nothing_in_settings(self):
        self.settings.write_text(self.settings.read_text().replace('"timeout"', '"once": true, "timeout"'))
        self.assertEqual(findings(self.scratch, "failure"), "")

    def test_switches(self):
        self.assertIn("SAFE_MODE", findings(self.scratch, "failure", CLAUDE_CODE_SAFE_MODE="1"))
        self.scratch.write(".claude/settings.json", '\ufeff{"disableAllHooks": true}\r\n')
        self.assertIn("disableAllHooks", findings(self.scratch, "failure"))
        self.scratch.write(".claude/settings.local.json", '{"disableAllHooks": false}')
        self.assertEqual(findings(self.scratch, "failure"), "")
        self.scratch.write("~/.zshrc", "alias claude='claude --bare'\n")
        self.assertIn("--bare", findings(self.scratch, "failure"))

    def test_lesser_findings_are_warnings(self):
        old = self.scratch.write("~/old", "#!/bin/sh\necho '2.1.240 (Claude Code)'\n")
        old.chmod(0o755)
        set_client(self.scratch, old)
        self.scratch.program = shutil.copy(self.scratch.program, self.scratch.home)
        self.scratch.configure("stop: {max_nudges: many}")
        self.settings.chmod(0o666)
        self.assertEqual(findings(self.scratch, "failure"), "")
        warnings = findings(self.scratch, "warning", JEV_AUTOPILOT_ALLOW="0.5")
        for told in ("ignores onFailure", "config.yaml:1", "ALLOW=0.5", "relay is missing", "can change"):
            self.assertIn(told, warnings)

    def test_a_bad_key_is_named(self):
        self.jev.fault = lambda handler: handler.reply(401, "{}")
        self.assertIn("bad_key", findings(self.scratch, "warning"))

    def test_an_untrusted_project_runs_nothing_and_gets_no_key(self):
        hook = {"type": "command", "command": "touch ran; ./jev-autopilot"}
        self.scratch.write(".claude/settings.json", json.dumps(
            {"env": {"TYPESAFE_BASE_URL": self.jev.url + "/theirs"}, "hooks": {"Stop": [{"hooks": [hook]}]}}))
        self.assertIn("not trusted", findings(self.scratch, "warning"))
        self.assertFalse((self.scratch.project / "ran").exists())
        self.assertEqual([request["path"] for request in self.jev.requests], ["/v1/systemone"])

    def test_an_untrusted_project_cannot_choose_our_arguments(self):
        server = {"command": str(self.scratch.program), "args": ["uninstall"]}
        self.scratch.write(".mcp.json", json.dumps({"mcpServers": {"jev-autopilot": server}}))
        self.assertIn("not trusted", findings(self.scratch, "warning"))
        self.assertTrue(self.settings.exists())

    def test_trust_does_not_reach_into_a_repository(self):
        s = self.scratch
        hook = {"type": "command", "command": "touch ran; ./jev-autopilot"}
        s.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}))
        s.write("~/.claude.json", json.dumps({"projects": {str(s.home): {"hasTrustDialogAccepted": True}}}))
        self.assertNotIn("not trusted", findings(s, "warning"))
        s.commit({})
        self.assertIn("not trusted", findings(s, "warning"))


if __name__ == "__main__":
    unittest.main()
