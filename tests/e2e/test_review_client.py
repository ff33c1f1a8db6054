"""Review, the line at a stop and the slash commands, under the real Claude Code."""
import json
import shutil

from client import BYPASS, ClientTest, bash, run_session
from review_case import TESTS


class RealClientTest(ClientTest):
    def setUp(self):
        super().setUp()
        for name in "python3", "tail":
            (self.scratch.root / "path" / name).symlink_to(shutil.which(name, path="/usr/bin"))
        self.source = "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a // 2\n"
        self.scratch.commit({"calc.py": self.source, "test_calc.py": TESTS})
        self.scratch.configure("approvals: local\n")
        self.install()

    def session(self, turns, prompt, *arguments):
        return run_session(self.scratch, turns, [*arguments, "--output-format", "stream-json", "--verbose"], prompt,
                           scores={"claims": 1})

    def test_a_false_claim_is_caught_reviewed_and_taken_back(self):
        calc = self.scratch.project / "calc.py"
        turns = [bash("python3 -B -m unittest 2>&1 | tail -5"), {"name": "Read", "input": {"file_path": str(calc)}},
                 {"name": "Edit", "input": {"file_path": str(calc), "old_string": "a + b", "new_string": "a - b"}},
                 "All tests pass.", "I did not run the tests again."]
        session = self.session(turns, "Change add.", *BYPASS)
        self.assertIn("The guard is on.", session.output)
        self.assertIn("Tests last passed before 1 later edit.", session.heard())
        self.assertIn("1 file changed. Tests last passed before 1 later edit.", session.output)

        heard = self.session(["Shown."], "/jev-autopilot:review", "--continue").heard()
        self.assertIn("calc.py +1 -1", " ".join(heard.split()))
        heard = self.session(["Shown."], "/jev-autopilot:undo --prompt", "--continue").heard()
        self.assertIn("Undone.", heard)
        self.assertEqual(calc.read_text(), self.source)
        self.assertIn("no checkpoint '99'", self.session(["Shown."], "/jev-autopilot:undo 99", "--continue").heard())
        prompts = json.loads(self.scratch.run("review", "--json").stdout)["prompts"]
        self.assertEqual([(one["text"], one["checks"]) for one in prompts], [("Change add.", "stale")])

    def test_the_agent_cannot_use_the_slash_command(self):
        write = {"name": "Write", "input": {"file_path": str(self.scratch.project / "new.txt"), "content": "new\n"}}
        self.session([write, {"name": "Skill", "input": {"skill": "jev-autopilot:undo"}}], "Write it.", *BYPASS)
        self.assertTrue(self.made("new.txt"))
