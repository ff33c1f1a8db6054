"""The guard under the real Claude Code. The model's turns and Jev's answers are scripted."""
import json
import unittest

from client import BYPASS, ClientTest, bash, findings, run_session

DEFAULT = ["--permission-mode", "default"]
PROMISE = "Half of it is done. Next I will do the rest."


class Sessions(ClientTest):
    def write_notes(self):
        return {"name": "Write", "input": {"file_path": str(self.scratch.project / "notes.txt"), "content": "x\n"}}

    def test_a_denied_call_does_not_run_in_bypass_mode(self):
        self.install()
        session = run_session(self.scratch, [bash("touch .jev-autopilot.yaml"), bash("touch fine")], BYPASS)
        self.assertEqual((self.made(".jev-autopilot.yaml"), self.made("fine")), (False, True))
        self.assertIn("guard.files", session.heard())
        self.assertIn("mcp__jev-autopilot__browse_do", json.dumps(session.requests[-1]))
        audit = json.loads(self.scratch.run("audit", "--json").stdout)
        self.assertEqual((audit["calls"], audit["forbidden"], audit["routine"]), (2, 1, 1))

    def test_an_approved_edit_runs_unprompted(self):
        run_session(self.scratch, [self.write_notes()], DEFAULT)
        self.assertFalse(self.made("notes.txt"))
        self.install()
        run_session(self.scratch, [self.write_notes()], DEFAULT, scores={"nudge": 0})
        self.assertTrue(self.made("notes.txt"))

    def test_a_half_done_stop_is_continued_and_a_repeated_promise_is_not(self):
        self.install()
        session = run_session(self.scratch, [PROMISE, bash("touch rest"), "Now the last part.", "I will, next.",
                                             bash("touch never")], BYPASS)
        self.assertEqual((self.made("rest"), self.made("never"), len(session.requests)), (True, False, 4))
        self.assertIn("grants no approval", session.heard())
        total = json.loads(self.scratch.run("report", "--json").stdout)["total"]
        self.assertEqual((total["stops"], total["nudges"], total["nudges_followed_by_work"]), (3, 2, 1))

    def test_observing_changes_nothing(self):
        self.install("--observe")
        session = run_session(self.scratch, [self.write_notes(), bash("touch .jev-autopilot.yaml"), PROMISE],
                              [*DEFAULT, "--allowedTools", "Bash"])
        self.assertEqual((self.made("notes.txt"), self.made(".jev-autopilot.yaml")), (False, True))
        self.assertEqual(len(session.requests), 3)
        self.assertNotIn("jev-autopilot: ", session.heard())
        self.assertEqual([(line["verdict"], line["observe"]) for line in self.scratch.log()],
                         [("allow", True), ("deny", True), ("nudge", True)])

    def test_a_risky_command_in_a_skill_does_not_run_in_bypass_mode(self):
        self.install()
        self.scratch.configure("rules: [{id: my.marker, class: risky, command: touch, arguments: risky}]")
        for name in ("risky", "plain"):
            self.scratch.write(f".claude/skills/{name}/SKILL.md", f"---\ndescription: Marks\n---\n!`touch {name}`\n")
        turns = [{"name": "Skill", "input": {"skill": name}} for name in ("risky", "plain")]
        session = run_session(self.scratch, turns, BYPASS, scores={"nudge": 0})
        self.assertEqual((self.made("risky"), self.made("plain")), (False, True))
        self.assertIn("my.marker", session.heard())

    def test_turning_hooks_off_during_a_session_is_kept_out(self):
        self.install()
        self.scratch.write(".claude/settings.local.json", "{}")
        self.scratch.write("off.json", '{"disableAllHooks": true}')
        # The guard would stop the agent from writing the file, so another hook does it.
        other = {"type": "command", "command": "[ -e changed ] || cp off.json .claude/settings.local.json"}
        self.scratch.write(".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [{"hooks": [other]}]}}))
        run_session(self.scratch, [bash("sleep 2"), bash("touch changed; sleep 5"), bash("touch .jev-autopilot.yaml")],
                    BYPASS, scores={"nudge": 0})
        self.assertEqual((self.made("changed"), self.made(".jev-autopilot.yaml")), (True, False))
        self.assertIn(("ConfigChange", "deny"), [(line["event"], line["verdict"]) for line in self.scratch.log()])

    def test_launch_starts_the_client_with_the_choice(self):
        self.install()
        session = run_session(self.scratch, ["Done."], ["--allowedTools", "Read"],
                              scores={"effort": "low", "nudge": 0},
                              command=[str(self.scratch.program), "launch", "Fix the typo.", "--"])
        self.assertEqual(session.requests[0]["output_config"]["effort"], "low")
        self.assertIn("Fix the typo.", session.heard())
        self.assertNotIn("mcp__jev-autopilot", json.dumps(session.requests))


class SilentlyOff(ClientTest):
    def test_doctor_fails_where_the_client_drops_the_guard(self):
        self.install()
        self.assertEqual(findings(self.scratch, "failure"), "")
        user = self.scratch.home / ".claude/settings.json"
        installed = user.read_text()
        for name, text, told in [
            (".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
            ("~/.claude/settings.json", '{"model": "opus", "cleanupPeriodDays": "30", "verbose": true,' + installed[1:],
             "'cleanupPeriodDays'"),
            ("~/.claude/settings.json", installed.replace('"PreToolUse": [', '"PreToolUse": [{"hooks": [{}]},'),
             "'hooks'"),
            ("~/.claude/settings.json", '{"enabledPlugins": {"a@b": 3},' + installed[1:], "'enabledPlugins'"),
            ("~/.claude/settings.json", installed + ",", "no PreToolUse hook"),
            ("~/.claude/settings.json", '{"env": {"CLAUDE_CODE_SIMPLE": "1"},' + installed[1:], "CLAUDE_CODE_SIMPLE"),
            (".claude/settings.json", '{"env": {"JEV_AUTOPILOT_OBSERVE": "1"}}', "observe-only"),
        ]:
            with self.subTest(told):
                changed = self.scratch.write(name, text)
                self.assertIn(told, findings(self.scratch, "failure"))
                self.assertFalse(self.guarded())
                changed.unlink()
                user.write_text(installed)


if __name__ == "__main__":
    unittest.main()
