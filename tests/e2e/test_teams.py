"""A project's file that loosens, the administrator's file, merged logs, and notify. There is no key."""
import json
import shutil
import socket
import subprocess
import time

from scratch import ScratchTest, verdict_of

LOOSE = "trust: [installs]\nrules: [{id: a, class: routine, command: frob}, {id: b, class: forbidden, command: zap}]\n"


class Keyless(ScratchTest):
    def setUp(self):
        super().setUp()
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.commit({"package.json": "{}"})

    def verdicts(self, *commands):
        return [self.scratch.bash(command) for command in commands]


class Teams(Keyless):
    def test_a_projects_file_loosens_only_as_it_was_accepted(self):
        s = self.scratch
        s.configure("approvals: local")
        s.write(".jev-autopilot.yaml", LOOSE)
        notices = [s.send(s.call("Bash", {"command": "ls"})).get("systemMessage", "") for _ in range(2)]
        self.assertEqual(["policy accept" in notice for notice in notices], [True, False])
        commands, strict = ("ls", "frob", "npm install left-pad", "zap"), ["allow", "none", "none", "deny"]
        self.assertEqual(self.verdicts(*commands), strict)
        self.assertRegex(s.run("policy", "accept").stdout, "routine: frob\n +trust: installs")
        self.assertEqual(self.verdicts(*commands), ["allow", "allow", "allow", "deny"])
        s.write(".jev-autopilot.yaml", LOOSE + "# changed")
        self.assertEqual(self.verdicts(*commands), strict)
        s.write(".jev-autopilot.yaml", LOOSE)
        s.run("policy", "accept", "--revoke")
        self.assertEqual(self.verdicts(*commands), strict)

    def test_accepting_reaches_no_other_project_and_no_other_key(self):
        s = self.scratch
        s.write(".jev-autopilot.yaml", LOOSE)
        self.assertIn("--approvals local", s.run("policy", "accept").stdout)
        self.assertEqual(s.bash("frob"), "none")
        s.configure("approvals: local")
        self.assertEqual(s.bash("frob"), "allow")
        other = str(s.write("~/other/.jev-autopilot.yaml", LOOSE).parent)
        self.assertEqual(verdict_of(s.send(s.call("Bash", {"command": "frob"}, cwd=other), CLAUDE_PROJECT_DIR=other)),
                         "none")
        for text in ("notify: [sh]", "disable: [privilege.sudo]", "undo: off"):
            s.write(".jev-autopilot.yaml", LOOSE + text)
            self.assertIn("can only tighten", s.run("policy", "accept").stderr)

    def test_the_administrators_file_cannot_be_loosened(self):
        s = self.scratch
        if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
            self.skipTest("needs user namespaces")
        s.program = s.write("~/guard", "#!/bin/sh\nexec unshare -rm sh -c "
                            f"""'mount -n --bind {s.home}/etc /etc && exec "$0" "$@"' {s.program} "$@"\n""")
        s.program.chmod(0o755)
        s.configure("trust: [everyday]\ndisable: [privilege.sudo]\nrules: [{id: a, class: routine, command: zap}]")
        for limits, expected in [
                ("", ["allow", "none", "allow", "allow"]),
                ("trust: [code]\ndisable: []\nrules: [{id: a, class: forbidden, command: zap}]",
                 ["none", "ask", "deny", "allow"]),
                ("approvals: off", ["none"] * 4), ("aprovals: off", ["none", "ask", "none", "none"])]:
            with self.subTest(limits):
                s.write("~/etc/jev-autopilot/config.yaml", limits)
                self.assertEqual(self.verdicts("npm install left-pad", "sudo ls", "zap", "ls"), expected)
        s.write("~/etc/jev-autopilot/config.yaml", "environment: ignore")
        self.assertEqual(verdict_of(s.send(s.call("Bash", {"command": "rm -rf ~"}), JEV_AUTOPILOT_OBSERVE="1")), "deny")

    def test_merged_logs_can_be_told_apart(self):
        s = self.scratch
        for user in ("ana", "bo", "bo"):
            s.send(s.call("Bash", {"command": "ls"}, session_id=user), USER=user)
        projects = json.loads(s.run("report", "--json").stdout)["projects"]
        self.assertEqual([(row["project"], row["user"], row["host"], row["calls"]) for row in projects],
                         [(str(s.project), "ana", socket.gethostname(), 1),
                          (str(s.project), "bo", socket.gethostname(), 2)])


class Unattended(Keyless):
    def setUp(self):
        super().setUp()
        self.heard = self.scratch.write("~/heard", "")
        self.scratch.write("~/tell", f'#!/bin/sh\nprintf "%s|%s\\n" "$#" "$2" >>{self.heard}\n').chmod(0o755)
        self.scratch.configure("notify: [~/tell, first]\n")

    def notices(self, count):
        deadline = time.monotonic() + 10
        while len(self.heard.read_text().splitlines()) < count and time.monotonic() < deadline:
            time.sleep(0.02)
        return sorted(self.heard.read_text().splitlines())

    def test_a_waiting_prompt_and_the_end_are_told_once_as_one_line(self):
        s = self.scratch
        s.send(s.call("Bash", {"command": "sudo observed"}), JEV_AUTOPILOT_OBSERVE="1")
        s.send(s.call("Bash", {"command": "sudo headless"}), CLAUDE_CODE_SESSION_ATTENDED="0")
        s.stop("Waiting.", background_tasks=[{"status": "running"}])
        for command in ("sudo ls", "frob '$(touch x)'\nfrob --token=ghp_" + "a1" * 18):
            s.bash(command)
            s.send(s.event("PermissionRequest", tool_name="Bash", tool_input={"command": command}))
        s.stop("All done.\x1b[2J")
        frob, sudo, end = self.notices(3)
        self.assertRegex(frob,
                         r"^2\|In project: A prompt is waiting. Bash: frob '\$\(touch x\)' frob --token=(?!.*a1a1)")
        self.assertEqual(sudo, "2|In project: A prompt is waiting. Bash: sudo ls")
        self.assertEqual(end, "2|In project: The run has ended.")

    def test_a_surprise_loss_is_told(self):
        s = self.scratch
        draft = s.write("draft.txt", "Only here.\n")
        s.bash("frob")
        draft.unlink()
        s.completed("Bash", {"command": "frob"})
        self.assertRegex(self.notices(1)[0], "draft.txt.* undo ")

    def test_the_report_lists_what_was_refused(self):
        s = self.scratch
        s.configure("asks: refuse")
        self.assertEqual(self.verdicts("sudo ls", "rm -rf ~"), ["deny", "deny"])
        refusals = json.loads(s.run("report", "--json").stdout)["refusals"]
        self.assertEqual([row["input"] for row in refusals], ["sudo ls"])
        self.assertRegex(s.run("report").stdout, "(?s)Refused.*sudo ls +privilege.sudo")
