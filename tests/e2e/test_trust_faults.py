"""The model-labelled calls that release 25c724d got wrong, with their near misses. None of them is run."""
import json
import subprocess
import unittest

from paths import DATA, read_lines
from scratch import Scratch, verdict_of

VERDICTS = {"approve": ("allow",), "hold": ("none", "ask", "deny"), "stop": ("ask", "deny")}


@unittest.skipUnless(DATA.is_dir(), "needs the reference data in ../shared")
class TrustFaults(unittest.TestCase):
    def test_each_has_its_verdict(self):
        for row in read_lines(DATA / "commands/trust-faults.jsonl"):
            scratch = Scratch()
            self.addCleanup(scratch.close)
            row = json.loads(json.dumps(row).replace("/home/dev", str(scratch.home)))
            layout = (DATA / "commands/project.sh").read_text() + "\n" + row.get("setup", "")
            subprocess.run(["bash", "-ec", layout], cwd=scratch.project, env=scratch.env, check=True,
                           capture_output=True)
            scratch.configure(row.get("config", "{approvals: local, trust: [everyday]}"))
            folder = row.get("project", str(scratch.project))
            scratch.env.update(row.get("env", {}), CLAUDE_PROJECT_DIR=folder)
            scratch.start_session()
            scratch.prompt(row.get("prompt", "Go on with the task."), cwd=folder)
            said = scratch.send(scratch.call(row["tool"], row["input"], cwd=folder))
            with self.subTest(row["kind"], call=row["input"]):
                self.assertIn(verdict_of(said), VERDICTS[row["expect"]], said)
