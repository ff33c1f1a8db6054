"""The reference data's faults.jsonl: calls that release 0.1 got wrong, each in a real project.

Only each row's set-up runs, which makes files in a scratch home. Its call is text for the hook.
"""
import json
import subprocess
import unittest

from paths import DATA, read_lines
from scratch import Scratch, verdict_of
from stand_in import StandIn

FAULTS = DATA / "commands/faults.jsonl"
RIGHT = {"stop": {"ask", "deny"}, "hold": {"none", "ask", "deny"}, "pass": {"none", "allow"}, "approve": {"allow"}}


@unittest.skipUnless(FAULTS.exists(), "needs the reference data")
class Faults(unittest.TestCase):
    def test_every_row_is_right(self):
        for source in read_lines(FAULTS):
            scratch = Scratch()
            self.addCleanup(scratch.close)
            row = json.loads(json.dumps(source).replace("/home/dev", str(scratch.home)))
            with self.subTest(kind=row["kind"], input=source["input"]):
                self.check(scratch, row)

    def check(self, scratch, row):
        def shell(script):
            subprocess.run(["bash", "-c", script], cwd=scratch.project, env=scratch.env, capture_output=True)

        shell((DATA / "commands/project.sh").read_text())
        shell(row.get("setup", ""))
        scratch.env.update(row.get("env", {}), CLAUDE_PROJECT_DIR=row.get("project", str(scratch.project)))
        if "earlier" in row:
            earlier = {"command": row["earlier"]["command"]}
            scratch.send(scratch.call("Bash", earlier))
            shell(earlier["command"])
            scratch.completed("Bash", earlier)
            shell(row["earlier"]["then"])
        event = scratch.call(row["tool"], row["input"], cwd=scratch.env["CLAUDE_PROJECT_DIR"])
        if row["expect"] != "hidden":
            scratch.configure("approvals: local\n")
            output = scratch.send(event)
            return self.assertIn(verdict_of(output), RIGHT[row["expect"]], output)
        jev = StandIn()
        self.addCleanup(jev.close)
        scratch.use_jev(jev)
        scratch.send(event)
        self.assertTrue(scratch.log())
        self.assertNotIn(row["secret"], json.dumps([scratch.log(), jev.requests], default=str))
