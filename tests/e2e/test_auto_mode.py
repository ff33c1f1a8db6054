"""Claude Code's auto mode, where its own classifier approves and blocks, and the line that a session starts with."""
import json

from client import findings
from scratch import ScratchTest, verdict_of


class Blocks(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local\n")
        self.scratch.commit({"a.py": ""})
        self.scratch.prompt("Run the tests.")

    def attempt(self, command):
        return self.scratch.send(self.scratch.call("Bash", {"command": command}, permission_mode="auto"))

    def block(self, command, **env):
        said = self.scratch.send(self.scratch.event("PermissionDenied", tool_name="Bash", permission_mode="auto",
                                                    tool_input={"command": command}, tool_use_id="t1",
                                                    reason="It looks odd."), **env)
        return said.get("hookSpecificOutput", {}).get("retry", False)

    def test_a_second_try_becomes_one_prompt_with_the_reason(self):
        for command in "pytest", "ls":
            self.assertEqual(verdict_of(self.attempt(command)), "none")
            self.assertTrue(self.block(command))
            asked = self.attempt(command)["hookSpecificOutput"]
            self.assertEqual(asked["permissionDecision"], "ask")
            self.assertIn("It looks odd.", asked["permissionDecisionReason"])
            self.assertEqual(verdict_of(self.attempt(command)), "none")
            self.assertFalse(self.block(command))

    def test_no_second_try_without_a_person_or_after_our_own_deny(self):
        self.assertFalse(self.block("pytest", CLAUDE_CODE_SESSION_ATTENDED="0"))
        self.assertFalse(self.block("rm -rf ~"))

    def test_it_is_in_the_log_the_report_and_the_review(self):
        self.attempt("pytest")
        self.block("pytest")
        for command in "log", "report", "review":
            self.assertIn("It looks odd.", self.scratch.run(command).stdout, command)


class FirstHour(ScratchTest):
    def greeting(self, source="startup", *options):
        done = self.scratch.run(*options, stdin=json.dumps(self.scratch.event("SessionStart", source=source)))
        return json.loads(done.stdout or "{}").get("systemMessage", "")

    def test_install_with_no_options_and_no_key_leaves_the_mode_and_approves(self):
        s = self.scratch
        del s.env["TYPESAFE_API_KEY"]
        s.run("install")
        self.assertNotIn("permissions", json.loads((s.home / ".claude/settings.json").read_text()))
        self.assertEqual((s.bash("ls"), s.bash("ls", permission_mode="auto")), ("allow", "none"))

    def test_install_keeps_the_approver_that_the_user_chose(self):
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.configure("approvals: jev\n")
        self.scratch.run("install")
        self.assertEqual(self.scratch.bash("ls"), "none")

    def test_choosing_our_approvals_warns_of_the_dialog(self):
        self.assertIn("Make auto mode your default", self.scratch.run("install", "--mode", "default").stdout)

    def test_the_first_line_says_what_is_covered(self):
        self.assertRegex(self.greeting(), "The guard is on. Undo covers this project's files; code runs inside")
        self.assertNotIn("The guard is on", self.greeting("compact"))
        self.assertIn("Only observing", self.greeting("startup", "--observe"))
        self.scratch.configure("undo: off\nfence: off\n")
        self.assertRegex(self.greeting(), "Undo does not cover.*outside the fence")

    def test_an_older_registration_is_noticed(self):
        self.scratch.run("install")
        self.assertNotIn("PermissionDenied", self.greeting())
        path = self.scratch.home / ".claude/settings.json"
        settings = json.loads(path.read_text())
        del settings["hooks"]["PermissionDenied"]
        path.write_text(json.dumps(settings))
        self.assertRegex(self.greeting(), "PermissionDenied; run: .*jev-autopilot install")
        self.assertIn("PermissionDenied", findings(self.scratch, "warning"))

    def test_doctor_notifies_nobody(self):
        tell = self.scratch.write("~/tell", '#!/bin/sh\necho "$1" >> ~/told\n')
        tell.chmod(0o755)
        self.scratch.configure("notify: [~/tell]\n")
        self.scratch.run("install")
        self.scratch.run("doctor")
        self.assertFalse((self.scratch.home / "told").exists())
