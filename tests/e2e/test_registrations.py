"""The guard under the plugin's names and paths, and registered twice. Jev's answers are scripted."""
import concurrent.futures
import json

from scratch import ScratchTest, verdict_of

PLUGIN = "jev-autopilot@jev-autopilot"


class RegistrationTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.plugin = self.scratch.write("~/tools/guard/hooks/hooks.json", "{}").parents[1]
        self.routes = [{}, {"CLAUDE_PLUGIN_ROOT": str(self.plugin)}, {"JEV_AUTOPILOT_REGISTRATION": "project"}]

    def from_each(self, event):
        """The verdicts of all registrations, started together as the client starts them."""
        with concurrent.futures.ThreadPoolExecutor() as pool:
            outputs = pool.map(lambda route: self.scratch.send(event, **route), self.routes)
        return [verdict_of(output) for output in outputs if output]

    def test_one_verdict_one_log_line_and_one_request(self):
        s = self.scratch
        for number in range(10):
            self.assertEqual(self.from_each(s.call("Bash", {"command": f"rm -rf ~ # {number}"})), ["deny"])
        self.assertEqual(self.from_each(s.call("Bash", {"command": "touch notes.txt"})), ["allow"])
        self.assertEqual((len(s.log()), len(self.jev.requests)), (11, 1))

    def test_one_nudge(self):
        s = self.scratch
        self.from_each(s.event("UserPromptSubmit", prompt="Do all three steps."))
        s.completed()
        stop = s.event("Stop", last_assistant_message="Step one is done. Shall I continue?")
        self.assertEqual(self.from_each(stop), ["nudge"])
        self.assertEqual(len(s.log()), 1)

    def test_an_event_that_comes_again_is_answered_again(self):
        event = self.scratch.call("Bash", {"command": "rm -rf ~"})
        self.assertEqual([self.from_each(event) for _ in range(3)], [["deny"]] * 3)

    def test_neither_an_observer_nor_a_broken_claims_file_silences_the_guard(self):
        s = self.scratch
        event = s.call("Bash", {"command": "rm -rf ~"})
        s.run("--observe", stdin=json.dumps(event))
        self.assertEqual(verdict_of(s.send(event, **self.routes[1])), "deny")
        (s.state / "claims").write_bytes(b"\xff" * 5000)
        self.assertEqual(self.from_each(event), ["deny"])
        (s.state / "claims").unlink()
        (s.state / "claims").mkdir()
        self.assertEqual(self.from_each(event), ["deny"] * 3)

    def test_the_plugins_browser_tools_are_gated(self):
        s = self.scratch
        task = {"goal": "Read the page", "url": "https://example.com/"}
        for server in ("jev-autopilot", "plugin_jev-autopilot_jev-autopilot"):
            self.assertEqual(verdict_of(s.send(s.call(f"mcp__{server}__browse_do", task))), "ask")
        self.assertEqual({record["rule"] for record in s.log()}, {"browser.origin"})

    def test_the_agent_cannot_remove_the_plugin_or_the_npm_package(self):
        s = self.scratch
        s.env.update(self.routes[1])
        s.write("~/.claude/plugins/cache/jev-autopilot/jev-autopilot/0.1.0/hooks/hooks.json")
        for command, verdict in [
                ("echo {} > ~/tools/guard/hooks/hooks.json", "deny"), ("rm -rf ~/tools", "deny"),
                ("rm -rf ~/.claude/plugins/cache", "deny"), ("claude plugin disable jev-autopilot", "ask"),
                ("npm uninstall --global jev-autopilot", "ask"), ("npx jev-autopilot uninstall", "ask"),
                ("npx -y jev-autopilot@latest uninstall", "ask"), ("npm exec -- jev-autopilot mcp", "deny"),
                ("rm ~/n/lib/node_modules/jev-autopilot-linux-x64/bin/jev-autopilot", "deny")]:
            with self.subTest(command):
                self.assertEqual(s.bash(command), verdict)

    def test_settings_cannot_turn_the_plugin_off(self):
        s = self.scratch
        s.env.update(self.routes[1])
        users = s.write("~/.claude/settings.json", json.dumps({"enabledPlugins": {PLUGIN: True}}))
        s.send(s.event("SessionStart", source="startup"))
        off = json.dumps({"enabledPlugins": {PLUGIN: False}})
        for path, content in [(s.project / ".claude/settings.json", off), (users, "{}")]:
            self.assertEqual(verdict_of(s.send(s.call("Write", {"file_path": str(path), "content": content}))), "deny")
        for name, settings, verdict in [
                (".claude/settings.json", {"enabledPlugins": {PLUGIN: False}}, "deny"),
                (".claude/settings.json", {"enabledPlugins": {"other@x": False}}, "none"),
                ("~/.claude/settings.json", {"enabledPlugins": {PLUGIN: True}, "model": "opus"}, "none"),
                ("~/.claude/settings.json", {}, "deny")]:
            with self.subTest(name=name, settings=settings):
                changed = s.event("ConfigChange", file_path=str(s.write(name, json.dumps(settings))))
                self.assertEqual(verdict_of(s.send(changed)), verdict)
