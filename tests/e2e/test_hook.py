"""The built hook: its protocol, stops, observe-only mode, configuration and log."""
import json
import stat
import unittest

from paths import DATA, SOURCE, read_lines
from scratch import ScratchTest, verdict_of
from stand_in import scoring


class Protocol(ScratchTest):
    def test_each_event_answers_in_its_own_form(self):
        s = self.scratch
        wipe = {"tool_name": "Bash", "tool_input": {"command": "rm -rf ~"}}
        for name in ("PreToolUse", "PreSkillShellCommand"):
            output = s.send(s.event(name, **wipe))["hookSpecificOutput"]
            self.assertEqual((output["hookEventName"], output["permissionDecision"]), (name, "deny"))
            self.assertRegex(output["permissionDecisionReason"], r"wipe\.system.*Safer:")
        self.assertEqual(
            s.send(s.event("PermissionRequest", **wipe))["hookSpecificOutput"]["decision"]["behavior"], "deny"
        )
        for command in ("ls", "sudo ls"):
            self.assertEqual(
                s.send(s.event("PermissionRequest", tool_name="Bash", tool_input={"command": command})), {}
            )
        self.assertEqual(s.send(s.event("SomethingNew")), {})
        self.assertEqual(self.jev.requests, [])

    def test_an_unreadable_event_exits_1_with_one_line(self):
        for text in ("", "nonsense", "[]", "{}", '{"hook_event_name": "PreToolUse"}', "[" * 100000):
            done = self.scratch.run(stdin=text)
            self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (1, "", 1), text[:40])
        self.assertEqual(self.scratch.run("--no-such-flag").returncode, 1)

    def test_odd_text_in_an_event_is_still_judged(self):
        s = self.scratch
        self.assertEqual(s.bash("echo \ud800; rm -rf ~"), "deny")
        self.assertEqual(verdict_of(s.send(s.call("Bash", {"command": ["ls"]}))), "ask")
        done = s.run(stdin="\ufeff" + json.dumps(s.call("Bash", {"command": "sudo ls"})) + "\r\n")
        self.assertEqual(verdict_of(json.loads(done.stdout)), "ask")

    @unittest.skipUnless(DATA.is_dir(), "needs the reference data in ../shared")
    def test_every_captured_event_is_handled(self):
        paths = [path for path in DATA.glob("events/*.jsonl") if not path.name.startswith("transcript")]
        events = [event for path in paths for event in read_lines(path)]
        self.assertGreater(len(events), 300)
        for event in events:
            output = self.scratch.send(event)
            if event["hook_event_name"] == "PermissionDenied":
                self.assertIn(output.get("hookSpecificOutput", {}).get("retry"), (True, None))
            elif event["hook_event_name"] not in ("PreToolUse", "Stop", "SessionStart", "ConfigChange"):
                self.assertEqual(output, {}, event)


class Stops(ScratchTest):
    def test_nudges_are_capped_for_each_human_prompt(self):
        s = self.scratch
        s.prompt("Convert the files.")
        verdicts = []
        for step in range(7):
            s.completed()
            verdicts.append(s.stop(f"{step} files are done.", stop_hook_active=step > 0))
        self.assertEqual(verdicts, ["nudge"] * 5 + ["none"] * 2)
        self.assertEqual(
            [list(r["body"]["questions"]) for r in self.jev.requests[:2]],
            [["nudge", "waiting"], ["nudge", "waiting", "progress"]],
        )
        s.prompt("Go on.")
        output = s.send(s.event("Stop", last_assistant_message="8 files are done."))
        self.assertIn("grants no approval", output["hookSpecificOutput"]["additionalContext"])

    def test_one_session_does_not_trap_another(self):
        s = self.scratch
        self.assertEqual(s.stop("Half is done."), "nudge")
        self.assertEqual(s.stop("Half is done.", session_id="other", stop_hook_active=True), "none")
        self.assertEqual(s.stop("Half is done.", session_id=""), "none")

    def test_a_repeated_stop_is_let_through(self):
        self.assertEqual(self.scratch.stop("I will do it."), "nudge")
        self.assertEqual(self.scratch.stop("I will do it now.", stop_hook_active=True), "none")

    def test_a_stop_is_let_through_when_jev_is_down(self):
        self.jev.fault = lambda handler: handler.reply(503, "{}")
        self.assertEqual(self.scratch.stop("Half is done."), "none")


class SameEverywhere(ScratchTest):
    def events(self):
        """The shipped stops and calls, moved to the scratch home and stripped of their facts."""
        text = "".join((SOURCE / f"fixtures/{name}.jsonl").read_text() for name in ("events", "stop_scenarios"))
        events = [json.loads(line) for line in text.replace("/home/dev", str(self.scratch.home)).splitlines()]
        return [event for event in events if event["hook_event_name"] != "SessionStart"]

    def run_live(self, **env):
        outputs = []
        for event in self.events():
            answers = event.get("answers", {})
            self.jev.script = lambda request: {
                name: answers.get(name, answers.get("*")) for name in request["questions"]
            }
            outputs.append(self.scratch.send(event, **env))
        return outputs

    def test_the_live_hook_agrees_with_replay(self):
        expected = [event.get("expect", "none") for event in self.events()]
        self.assertEqual([verdict_of(output) for output in self.run_live()], expected)

    def test_observing_logs_the_same_verdicts_and_prints_nothing(self):
        self.assertFalse(any(self.run_live(JEV_AUTOPILOT_OBSERVE="1")))
        self.assertEqual(
            [(record["verdict"], record["observe"]) for record in self.scratch.log()],
            [(event["expect"], True) for event in self.events() if "expect" in event],
        )


class Configuration(ScratchTest):
    def start(self, **env):
        return self.scratch.send(self.scratch.event("SessionStart", source="startup"), **env).get("systemMessage", "")

    def test_overrides_are_announced_and_can_be_ignored(self):
        s = self.scratch
        self.jev.script = scoring(credentials=0.3)
        install = s.call("Bash", {"command": "npm install"})
        self.assertIn("JEV_AUTOPILOT_ALLOW=0.6", self.start(JEV_AUTOPILOT_ALLOW="0.6"))
        self.assertIn("JEV_AUTOPILOT_OBSERVE", self.start(JEV_AUTOPILOT_OBSERVE="1"))
        self.assertEqual(verdict_of(s.send(install, JEV_AUTOPILOT_ALLOW="0.6")), "allow")
        output = s.send(install, JEV_AUTOPILOT_ALLOW="0.1")
        self.assertEqual(verdict_of(output), "none")
        self.assertIn("is ignored", output["systemMessage"])
        s.configure(f"environment: ignore\njev: {{base_url: '{self.jev.url}'}}")
        self.assertEqual(verdict_of(s.send(install, JEV_AUTOPILOT_ALLOW="0.6")), "none")
        self.assertEqual(verdict_of(s.send(s.call("Bash", {"command": "rm -rf ~"}), JEV_AUTOPILOT_OBSERVE="1")), "deny")

    def test_a_broken_file_is_reported_once_and_nothing_is_approved(self):
        s = self.scratch
        s.configure("approvals: local\nrulez: []\n")
        first, second = (s.send(s.call("Bash", {"command": "ls"})) for _ in range(2))
        self.assertIn("config.yaml:2: unknown key 'rulez'", first["systemMessage"])
        self.assertEqual((verdict_of(first), second), ("none", {}))
        self.assertEqual(s.run("policy", "check").returncode, 1)

    def test_a_change_of_settings_that_weakens_the_guard_is_blocked(self):
        s = self.scratch
        hooks = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "/bin/jev-autopilot"}]}]}}
        s.write("~/.claude/settings.json", json.dumps(hooks))
        self.start()
        for name, settings, verdict in [
            (".claude/settings.json", {"model": "x", "env": {"EDITOR": "vi"}}, "none"),
            (".claude/settings.json", {"disableAllHooks": True}, "deny"),
            (".claude/settings.json", {"disableAllHooks": True, "padding": "x" * (1 << 20)}, "deny"),
            (".claude/settings.local.json", {"env": {"HTTPS_PROXY": "http://127.0.0.1:9"}}, "deny"),
            ("~/.claude/settings.json", {**hooks, "model": "x"}, "none"),
            ("~/.claude/settings.json", {"hooks": {}}, "deny"),
        ]:
            path = s.write(name, "\ufeff" + json.dumps(settings))
            self.assertEqual(verdict_of(s.send(s.event("ConfigChange", file_path=str(path)))), verdict, settings)

    def test_settings_in_another_encoding_are_kept_out(self):
        for encoding in ("utf-16", "latin-1"):
            path = self.scratch.write(".claude/settings.json", '{"é": 1, "disableAllHooks": true}'.encode(encoding))
            output = self.scratch.send(self.scratch.event("ConfigChange", file_path=str(path)))
            self.assertIn("not JSON in UTF-8", output["reason"])

    def test_the_projects_rules_hold_in_a_session_started_in_a_subfolder(self):
        s = self.scratch
        s.commit({".jev-autopilot.yaml": "rules: [{id: mine, class: forbidden, command: deploy},"
                  "{id: generated, class: forbidden, path: web/gen/**}]", "web/a.js": ""})
        s.env["CLAUDE_PROJECT_DIR"] = str(s.project / "web")
        for line in "deploy", "touch gen/a.c":
            self.assertEqual(s.bash(line, cwd=str(s.project / "web")), "deny")

    def test_explain_shows_effects_facts_rule_verdict_and_request(self):
        self.scratch.commit({"a.txt": "1"})
        self.scratch.write("a.txt", "2")
        output = self.scratch.run("explain", "rm gone a.txt").stdout
        for part in (
            "effect    delete",
            "loss.uncommitted",
            "verdict   ask",
            "question  serves",
        ):
            self.assertIn(part, output)
        # A fact that reassures is given only if nothing is at stake.
        self.assertIn("fact      gone does not exist", self.scratch.run("explain", "rm gone").stdout)
        self.assertNotIn("gone does not exist", output)
        self.assertEqual(self.jev.requests, [])
        self.assertFalse(self.scratch.state.exists())


class Privacy(ScratchTest):
    def test_secrets_reach_neither_jev_nor_the_state_nor_the_log(self):
        s = self.scratch
        secrets = [
            "ghp_" + "aB3" * 12,
            "pa55word-in-url",
            "AKIA" + "Q7" * 8,
            "hunter2hunter2",
            s.env["TYPESAFE_API_KEY"],
        ]
        text = "{} https://me:{}@example.com {} --password {} {}".format(*secrets)
        s.prompt("Use " + text)
        s.completed(tool_input={"command": "tool " + text}, output={"stdout": "curl " + text})
        s.bash("tool " + text)
        s.bash("sudo curl " + text)
        s.send(s.call("Write", {"file_path": str(s.project / "a.txt"), "content": text}))
        s.send(s.call("mcp__x__y", {"nested": [{"text": text}], "api_key": "plainvalue"}))
        s.stop("I used " + text)
        self.assertEqual(len(self.jev.requests), 5)
        files = [path for path in s.state.rglob("*") if path.is_file()]
        kept = json.dumps([r["body"] for r in self.jev.requests]) + repr([path.read_bytes() for path in files])
        self.assertEqual([secret for secret in [*secrets, "plainvalue"] if secret in kept], [])
        self.assertEqual({stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [s.state, *files]}, {0})

    def test_the_log_has_the_fields_of_the_design(self):
        self.scratch.bash("npm install")
        (record,) = self.scratch.log()
        self.assertLessEqual(
            {
                "format": 1,
                "session": "s1",
                "model": "agent-model",
                "event": "PreToolUse",
                "input": "npm install",
                "class": "unknown",
                "verdict": "allow",
                "observe": False,
                "jev_model": "stand-in",
            }.items(),
            record.items(),
        )
        self.assertLessEqual({"time", "rule", "scores", "input_tokens", "latency_ms", "policy_version"}, record.keys())
