"""A user's rules hold as they were meant, also beside a slip of the hand."""
from scratch import ScratchTest

DEPLOY = "  - {id: my.deploy, class: forbidden, command: deploy}\n"


class OwnRules(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.commit({"data/deep/x": "x", "src/data/y": "y", "src/a": "a"})

    def test_a_fault_elsewhere_in_the_file_lifts_no_deny(self):
        for name in ("~/.config/jev-autopilot/config.yaml", ".jev-autopilot.yaml"):
            for text in ("aprovals: off\nrules:\n", "rules:\n  - {id: my.typo, clas: risky, command: x}\n"):
                with self.subTest(name=name, text=text):
                    file = self.scratch.write(name, text + DEPLOY)
                    self.assertEqual([self.scratch.bash(line) for line in ("deploy", "ls")], ["deny", "none"])
                    file.unlink()
        self.scratch.configure("Asks: x\nasks: refuse\n")
        self.assertEqual(self.scratch.bash("sudo ls"), "deny")

    def test_a_rule_on_a_folder_covers_what_is_in_it(self):
        lines = ("cat data/deep/x", "echo > data/new", "cat src/data/y", "cat src/a")
        for path, verdicts in [("data/", "deny deny deny allow"), ("./data", "deny deny allow allow"),
                               ("data", "deny deny deny allow"), ("dev", "allow allow allow allow")]:
            with self.subTest(path):
                self.scratch.configure(f"approvals: local\nrules: [{{id: my.data, class: forbidden, path: {path}}}]")
                self.assertEqual([self.scratch.bash(line) for line in lines], verdicts.split())

    def test_a_file_that_ends_in_yml_is_pointed_out(self):
        for name in ("~/.config/jev-autopilot/config.yml", ".jev-autopilot.yml"):
            file = self.scratch.write(name, "rules:\n" + DEPLOY)
            for said in (self.scratch.run("policy", "check").stdout, self.scratch.run("doctor").stdout,
                         self.scratch.send(self.scratch.event("SessionStart", source="startup"))["systemMessage"]):
                self.assertIn(f"{file} is not read", " ".join(said.split()))

    def test_allow_does_not_take_a_site_for_a_program(self):
        done = self.scratch.run("allow", "docs.example.org")
        self.assertEqual(done.returncode, 1)
        self.assertIn("give its address", " ".join(done.stderr.split()))

    def test_explain_says_why_a_routine_call_is_not_approved(self):
        self.assertIn("In auto mode", self.scratch.run("explain", "--mode", "auto", "touch a").stdout)
        self.scratch.configure("approvals: off\n")
        self.assertIn("Approvals are off", self.scratch.run("explain", "touch a").stdout)

    def test_explain_takes_any_letter_case_and_asks_for_quotes(self):
        self.assertRegex(self.scratch.run("explain", "--tool", "bash", "rm -rf ~").stdout, "verdict +deny")
        self.assertIn("in quotes", self.scratch.run("explain", "rm", "-rf", "data").stderr)
