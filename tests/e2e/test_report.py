"""log and report, on a log that the hook wrote from scripted answers."""
import json
import shutil
import subprocess
import unittest

from scratch import ScratchTest

HOSTILE = "sudo echo '<script>alert(1)</script>\x1b[2J'"


class Report(ScratchTest):
    def setUp(self):
        super().setUp()
        scratch = self.scratch
        scratch.prompt("Do it.")
        for command in (HOSTILE, "sudo true", "rm -rf ~", "mkdir src"):
            scratch.bash(command)
        scratch.stop("Two tests still fail. Shall I continue?")
        scratch.completed()
        scratch.stop("Next I will do the rest.", stop_hook_active=True)
        scratch.stop("I will, next.", stop_hook_active=True)
        for name in ("PreToolUse", "PermissionRequest"):
            scratch.send(scratch.event(name, tool_name="Bash", tool_input={"command": "rm -rf ~"}, session_id="s2",
                                       model="other"), JEV_AUTOPILOT_OBSERVE="1")
        self.log = scratch.state / "autopilot.log.jsonl"

    def report(self, *logs):
        return json.loads(self.scratch.run("report", "--json", *map(str, logs)).stdout)

    def test_counts(self):
        report = self.report()
        keys = "calls prompts_saved asked denied stops asked_to_continue nudges nudges_followed_by_work".split()
        self.assertEqual([[model[key] for key in keys] for model in report["models"]],
                         [[4, 1, 2, 1, 3, 1, 2, 1], [1, 0, 0, 1, 0, 0, 0, 0]])
        self.assertEqual([(row["session"], row["calls"]) for row in report["sessions"]], [("s2", 1), ("s1", 4)])
        self.assertEqual([row["times"] for row in report["total"]["risky_attempts"] if "sudo" in row["rule"]], [2])
        self.assertEqual((report["total"]["answers"], report["total"]["input_tokens"]),
                         (len(self.jev.requests), sum(request["bytes"] // 4 for request in self.jev.requests)))

    def test_a_log_saved_elsewhere_or_rotated_gives_the_same(self):
        clean, lines = self.report(), self.log.read_text().splitlines()
        self.assertEqual(self.report(self.scratch.write("é x.jsonl", "\ufeff" + "\r\n\r\n".join(lines))), clean)
        older = self.scratch.write(f"{self.log}.1", "\n".join(lines[:5]) + "\n")
        self.log.write_text("\n".join(lines[5:]) + "\n")
        self.assertEqual((self.report(), self.report(self.log, older, self.log)), (clean, clean))
        self.assertEqual([json.loads(line) for line in self.scratch.run("log", "-n6", "--json").stdout.splitlines()],
                         [json.loads(line) for line in lines[-6:]])

    def test_browser_records_are_counted_apart(self):
        self.log.write_text(self.log.read_text() + '{"format": 1, "event": "BrowserTask", "tokens": 70}\n')
        report = self.report()
        self.assertEqual((report["browser"], report["skipped_lines"]), ({"tasks": 1, "tokens": 70}, 0))

    def test_bad_input_is_named(self):
        self.log.write_text('{"cut\n' + self.log.read_text())
        self.assertEqual(self.report()["skipped_at"], [f"{self.log}:1"])
        self.assertIn("not a decision log", self.scratch.run("report", str(self.scratch.write("x", "{}"))).stderr)
        self.assertIn("not a decision log", self.scratch.run("log", "x").stderr)
        self.assertIn("Skipped 1 unreadable line", self.scratch.run("log").stderr)
        for log in (self.log, self.scratch.write("other.jsonl.1")):
            self.assertEqual(self.scratch.run("report", "--html", str(log)).returncode, 1)

    def test_logged_text_stays_text(self):
        for command in ("log", "report"):
            shown = self.scratch.run(command).stdout
            self.assertIn("<script>", shown)
            self.assertNotIn("\x1b", shown)
        self.scratch.run("report", "--html", "page.html")
        page = (self.scratch.project / "page.html").read_text()
        self.assertIn("&lt;script&gt;", page)
        self.assertNotRegex(page, "<script|src=|href=|\x1b")

    @unittest.skipUnless(shutil.which("timeout"), "needs timeout")
    def test_follow_goes_on_after_a_rotation(self):
        with subprocess.Popen(["timeout", "20", self.scratch.program, "log", "-f", "-n1"], env=self.scratch.env,
                              stdout=subprocess.PIPE, text=True) as follower:
            self.assertIn("observed only", follower.stdout.readline())
            self.scratch.bash("sudo before")
            self.log.rename(f"{self.log}.1")
            self.scratch.bash("sudo after")
            self.assertRegex(follower.stdout.readline() + follower.stdout.readline(), "(?s)before.*after")
            follower.terminate()


if __name__ == "__main__":
    unittest.main()
