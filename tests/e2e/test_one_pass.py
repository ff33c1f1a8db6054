"""A call is decided once, and every reader gets the same account of its protection."""
import json

from scratch import ScratchTest


class OnePass(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.commit({"gen.py": "print(1)\n"})

    def with_gap(self, approvals):
        self.scratch.configure(f"trust: [everyday]\napprovals: {approvals}\nundo: {{max_file_mb: 1}}\n")
        self.scratch.write("large.dat", "x" * (2 << 20))

    def test_a_gap_costs_no_second_request(self):
        self.with_gap("jev")
        self.scratch.bash("python3 gen.py")
        self.assertEqual(len(self.jev.requests), 1)

    def test_explain_sees_the_gap_that_the_hook_does(self):
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.with_gap("local")
        explained = json.loads(self.scratch.run("explain", "--json", "python3 gen.py").stdout)
        self.assertFalse((self.scratch.state / "checkpoints").exists())
        self.assertEqual((explained["verdict"], self.scratch.bash("python3 gen.py")), ("none", "none"))
        self.assertEqual(explained["reason"], self.scratch.log()[-1]["reason"])

    def test_disabling_a_rule_fails_no_other_rules_examples(self):
        for rule in ("secret.file", "github.api-change", "guard.claude-settings"):
            self.scratch.configure(f"disable: [{rule}]\n")
            self.assertEqual(self.scratch.run("policy", "check").returncode, 0, rule)

    def test_a_log_line_names_the_call_and_its_checkpoint(self):
        self.scratch.bash("touch new.txt")
        self.scratch.write("new.txt")
        self.scratch.completed()
        listed = json.loads(self.scratch.run("undo", "--list", "--json").stdout)
        self.assertEqual((self.scratch.log()[0]["call"], self.scratch.log()[0]["checkpoint"]), ("t1", listed[0]["id"]))

    def test_a_call_that_is_refused_leaves_no_open_checkpoint(self):
        self.scratch.configure("asks: refuse\n")
        self.scratch.write("notes.txt")
        self.assertEqual(self.scratch.bash("rm notes.txt"), "deny")
        (self.scratch.project / "notes.txt").unlink()
        self.assertEqual(json.loads(self.scratch.run("undo", "--list", "--json").stdout), [])
