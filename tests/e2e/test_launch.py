"""launch, with scripted answers and a `claude` that prints its arguments."""
import json
import pathlib
import unittest

from client import set_client
from scratch import ScratchTest
from stand_in import scoring

SERVERS = {"db": {"command": "db-mcp", "args": ["postgres://me:hunter2@db/x"], "env": {"TOKEN": "hunter2"}},
           "tickets": {"type": "http", "url": "https://tickets.example/mcp?k=hunter2"}}


class Launch(ScratchTest):
    def setUp(self):
        super().setUp()
        client = self.scratch.write("~/claude", "#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
        client.chmod(0o755)
        set_client(self.scratch, client)
        self.scratch.write("~/.claude.json", json.dumps({"mcpServers": SERVERS}))
        self.jev.script = scoring(effort="high", server_0=0.9, server_1=0.3)

    def started(self, *arguments, **env):
        done = self.scratch.run("launch", *arguments, **env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.splitlines()

    def test_one_request_chooses_effort_and_servers(self):
        self.scratch.write(".mcp.json", '{"enableAllProjectMcpServers": true, "mcpServers": {"a": {"command": "x"}}}')
        words = self.started("Fix $(it)")
        config = pathlib.Path(words.pop(3))
        self.assertEqual(words, ["--effort", "high", "--mcp-config", "--strict-mcp-config", "Fix $(it)"])
        self.assertEqual(json.loads(config.read_text()), {"mcpServers": {"db": SERVERS["db"]}})
        self.assertEqual((config.stat().st_mode & 0o77, len(self.jev.requests)), (0, 1))
        self.assertNotIn("hunter2", json.dumps(self.jev.requests))

    def test_a_projects_server_needs_trust_in_the_project_itself(self):
        s = self.scratch
        s.write(".mcp.json", '{"mcpServers": {"a": {"command": "x"}}}')
        s.write(".claude/settings.json", '{"enableAllProjectMcpServers": true}')
        for folder, offered in [(s.home, False), (s.project, True)]:
            s.write("~/.claude.json", json.dumps({"projects": {str(folder): {"hasTrustDialogAccepted": True}}}))
            self.started("Fix")
            self.assertEqual("server_0" in self.jev.requests[-1]["body"]["questions"], offered)

    def test_the_users_flags_win(self):
        self.assertNotIn("--effort", self.started("Fix", "--", "--effort=low"))
        self.assertEqual(self.started("Fix", "--", "--mcp-config", "mine"),
                         ["--effort", "high", "--mcp-config", "mine", "--", "Fix"])
        self.assertNotIn("--mcp-config", self.started("Fix", "--", "--setting-sources", "project"))
        self.assertEqual(self.started("--", "--resume", "x"), ["--resume", "x"])

    def test_otherwise_claude_starts_unchanged(self):
        self.assertEqual(self.started("Fix", TYPESAFE_API_KEY=""), ["Fix"])
        self.assertEqual(self.started("Fix", JEV_AUTOPILOT_OBSERVE="1"), ["Fix"])
        self.scratch.run("install", "--observe")
        self.assertEqual((self.started("Fix"), self.jev.requests), (["Fix"], []))
        self.scratch.run("uninstall")
        settings = self.scratch.write(".claude/settings.json", '{"env": {"JEV_AUTOPILOT_OBSERVE": "true"}}')
        self.assertEqual(self.started("Fix"), ["Fix"])
        settings.unlink()
        unsure = {"type": "choice", "choice": "low", "probabilities": {"low": 0.69, "high": 0.31}, "confidence": 0.9}
        self.jev.script = scoring(effort=unsure, server_0=0.31)
        self.assertIn("unsure of low", self.started("--dry-run", "Fix")[0])
        self.assertEqual(self.started("Fix"), ["Fix"])
        self.jev.fault = lambda handler: handler.reply(200, "{")
        self.assertEqual(self.started("Fix"), ["Fix"])

    def test_a_dry_run_prints_the_command(self):
        self.assertRegex(self.started("--dry-run", "Fix it")[-1], "^claude --effort high .* 'Fix it'$")
        self.assertFalse((self.scratch.state / "launch").exists())


if __name__ == "__main__":
    unittest.main()
