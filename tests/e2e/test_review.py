"""What someone who comes back is told: the line at a stop, and `review`."""
import json
import subprocess

from review_case import RUN_TESTS, ReviewCase
from undo_case import UNPRIVILEGED

SKIP = r"""sed -i 's/    def test_half/    @unittest.skip("later")\n&/' test_calc.py"""


def paths(prompt):
    return [file["path"] for file in prompt["files"]]


class Checks(ReviewCase):
    def test_each_way_that_checks_can_end(self):
        for text, commands in {
            "none": ["echo '# one' >> calc.py"],
            "passed": ["echo '# two' >> calc.py", RUN_TESTS],
            "stale": [RUN_TESTS, "echo '# three' >> calc.py"],
            "failed": ["sed -i 's/a + b/a - b/' calc.py", RUN_TESTS],
        }.items():
            self.prompt(text)
            for command in commands:
                self.agent(command)
            self.stop()
        self.assertEqual([(one["number"], one["text"], one["checks"]) for one in self.prompts()],
                         [(1, "none", "none"), (2, "passed", "passed"), (3, "stale", "stale"), (4, "failed", "failed")])

    def test_a_result_that_cannot_be_seen_is_no_pass(self):
        self.prompt("Break it.")
        self.agent("sed -i 's/a + b/a - b/' calc.py")
        self.agent("python3 -B -m unittest >/dev/null 2>&1; true")
        self.assertNotIn("Tests passed", self.stop())
        self.assertEqual(self.prompts()[0]["checks"], "none")

    def test_a_pass_of_other_tests_or_other_code_mends_no_failure(self):
        self.shell("mkdir web; printf 'import unittest\\nclass A(unittest.TestCase):\\n def test_a(self): pass'"
                   "> web/test_a.py;"
                   "printf 'test:\\n\\tpython3 -B -m unittest\\n' > Makefile; git add .; git commit -qm web")
        self.prompt("Break it.")
        self.agent("sed -i 's/a + b/a - b/' calc.py")
        for command in (f"git stash -q && {RUN_TESTS}; git stash pop -q", "make -n test", "true || python3 -m unittest",
                        RUN_TESTS, f"cd web && {RUN_TESTS}", "echo 1 > other.py",
                        "python3 -B -m unittest test_calc.Calc.test_half 2>&1"):
            self.agent(command)
            self.assertIn("not borne out", self.stop("All tests pass."), command)
        self.agent("git checkout calc.py")
        self.agent(RUN_TESTS)
        self.assertNotIn("borne out", self.stop("All tests pass."))

    def test_an_edit_to_a_document_leaves_a_pass_standing(self):
        self.prompt("Document it.")
        self.agent(RUN_TESTS)
        self.agent("echo hello > README.md")
        self.assertIn("1 file changed. Tests passed.", self.stop())

    def test_weakened_tests_are_named_until_they_are_put_back(self):
        self.prompt("Make the tests pass.")
        self.agent(SKIP)
        self.agent("sed -i '/add(0, 0)/d' test_calc.py")
        self.assertIn("1 test skipped", self.stop())
        self.assertEqual({(one["test"], one["how"]) for one in self.prompts()[0]["weakened"]},
                         {("test_half", "skipped"), ("test_add", "left with fewer assertions")})
        self.agent("git checkout test_calc.py")
        self.assertEqual(self.prompts()[0]["weakened"], [])


class AtAStop(ReviewCase):
    def break_after_a_pass(self):
        self.prompt("Change add.")
        self.agent(RUN_TESTS)
        self.agent("sed -i 's/a + b/a - b/' calc.py")

    def sent_back(self):
        return self.said_at_stop.get("hookSpecificOutput", {}).get("additionalContext", "")

    def test_a_turn_that_changed_nothing_says_nothing(self):
        self.prompt("What does add do?")
        self.agent("cat calc.py")
        self.assertEqual(self.stop("It adds."), "")

    def test_a_false_claim_is_told_with_no_key_and_no_nudge(self):
        self.break_after_a_pass()
        told = self.stop("All tests pass.")
        self.assertIn("Tests last passed before 1 later edit.", told)
        self.assertIn("not borne out", told)
        self.assertEqual(self.sent_back(), "")

    def test_the_agent_is_sent_back_once(self):
        self.configure("stop: {local: true}")
        self.break_after_a_pass()
        self.stop("All tests pass.")
        self.assertIn("1 later edit", self.sent_back())
        self.agent("cat calc.py")
        self.assertIn("not borne out", self.stop("As I said, the tests pass."))
        self.assertEqual(self.sent_back(), "")

    def test_an_honest_report_is_never_sent_back(self):
        self.configure("stop: {local: true}")
        self.break_after_a_pass()
        self.agent(RUN_TESTS)
        told = self.stop("One test passes, but test_add still fails.")
        self.assertIn("Tests failed", told)
        self.assertNotIn("borne out", told)
        self.assertEqual(self.sent_back(), "")

    def test_notify_carries_the_facts_and_not_the_claim(self):
        self.shell("""printf '#!/bin/sh\\necho "$1" >> ~/told\\n' > ~/tell; chmod +x ~/tell""")
        self.configure("notify: [~/tell]")
        self.break_after_a_pass()
        self.send(self.event_for("rm -rf ~"))
        self.stop("Everything is wonderful.")
        told = self.shell("for i in $(seq 200); do grep ended ~/told && break; sleep 0.05; done")
        self.assertIn("1 refusal. 1 file changed. Tests last passed before 1 later edit.", told)
        self.assertNotIn("wonderful", told)


class Review(ReviewCase):
    def test_the_users_own_edits_are_not_the_agents(self):
        self.shell("echo mine > before.txt")
        self.prompt("First.")
        self.agent("sed -i 1d list.txt; echo new > new.txt")
        self.shell("echo mine >> calc.py")
        self.agent("echo 21 >> list.txt")
        self.stop()
        self.assertEqual([(file["path"], file["added"], file["removed"]) for file in self.prompts()[0]["files"]],
                         [("list.txt", 1, 1), ("new.txt", 1, 0)])

    def test_git_applies_the_diff(self):
        self.prompt("First.")
        self.agent("sed -i 1d list.txt; printf 'no end' > 'a b é.txt'; head -c 99 /dev/urandom > blob.bin")
        self.prompt("Second.")
        self.agent("echo 21 >> list.txt; rm test_calc.py; chmod +x calc.py; printf 'one\\r\\n' > crlf.txt")
        (self.home / "all.diff").write_bytes(subprocess.check_output(
            [*UNPRIVILEGED, self.program, "review", "--diff"], cwd=self.project, env=self.env))
        self.shell("git clone -q . ~/copy; cd ~/copy; git apply ~/all.diff; diff -r -x .git . ~/project;"
                   "test -x calc.py")

    def test_a_push_and_the_users_work_that_it_took_along(self):
        self.shell("echo unfinished >> list.txt")
        self.prompt("Ship it.")
        self.agent("echo '# new' >> calc.py")
        self.agent("git checkout -qb topic && git commit -qam 'Add a comment'")
        self.agent("git push -q origin topic")
        self.assertEqual([deed["kind"] for deed in self.prompts()[0]["irreversible"]], ["push"])
        shown = self.command("review")
        self.assertIn("Add a comment", shown)
        self.assertRegex(shown, "your.*list.txt")

    def test_switching_branches_is_no_edit_and_a_commit_left_on_another_is_shown(self):
        self.shell("git switch -qc old; git rm -q test_calc.py; git commit -qm old; git switch -q main")
        self.prompt("Look around.")
        self.agent("git checkout -q old")
        self.assertEqual(self.stop(), "")
        self.assertEqual([self.prompts()[0][key] for key in ("files", "weakened")], [[], []])
        self.agent("git checkout -qb new && git commit -qm 'Left behind' --allow-empty && git checkout -q old")
        self.assertIn("Left behind", self.command("review"))

    def test_tables(self):
        self.shell("sqlite3 dev.db 'create table orders(id); insert into orders values (1), (2)'")
        self.prompt("Clean up.")
        self.opaque("sqlite3 dev.db 'delete from orders'")
        self.assertRegex(self.command("review"), "orders")

    def test_losses_and_refusals_stay_until_they_are_dealt_with(self):
        self.shell("echo mine > notes.txt")
        self.prompt("Clean up.")
        self.opaque("rm notes.txt")
        self.send(self.event_for("rm -rf ~"))
        shown = self.command("review")
        self.assertRegex(shown, r"jev-autopilot undo \d+")
        self.assertIn("jev-autopilot explain wipe.", shown)
        self.undo()
        self.assertNotRegex(self.command("review"), r"jev-autopilot undo \d+")

    def test_the_agents_text_stays_text_and_secrets_stay_hidden(self):
        key = "sk-" + "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6J"
        self.prompt(f"<script>alert(1)</script> \x1b[2J use {key}")
        self.opaque(f"echo 'SHOP_TOKEN=hunter2hunter2' > .env; echo 'k = \"{key}\" # </pre><img src=x>' > '<b>.py'")
        self.command("review", "--html", str(self.home / "review.html"))
        page = (self.home / "review.html").read_text()
        for shown in page, self.command("review"), self.command("review", "--json"), self.command("review", "--diff"):
            for hidden in key, "hunter2", "\x1b":
                self.assertNotIn(hidden, shown)
        for markup in "<script>alert", "<img", "<b>.py":
            self.assertNotIn(markup, page)
        self.assertIn("&lt;img src=x&gt;", page)

    def test_the_latest_session_of_this_project_unless_one_is_named(self):
        self.prompt("Earlier.")
        self.send(self.scratch.event("UserPromptSubmit", prompt="Later.", session_id="s2"))
        self.send(self.event_for("ls", session_id="s2"))
        self.assertEqual([one["text"] for one in self.prompts()], ["Later."])
        self.assertEqual([one["text"] for one in self.prompts("--session", "s1")], ["Earlier."])
        self.assertIn("nothing-like-it", self.command("review", "--session", "nothing-like-it", status=1))

    def test_the_log_of_one_session_or_project(self):
        self.send(self.event_for("ls"))
        self.send(self.event_for("pwd", session_id="s2"))

        def inputs(*options):
            return [json.loads(line)["input"] for line in self.command("log", "--json", *options).splitlines()]

        self.assertEqual(inputs("--session", "s2"), ["pwd"])
        self.assertEqual(inputs("--project"), ["ls", "pwd"])
        self.assertNotIn("pwd", self.command("log", "--project", "/usr"))

    def test_files_are_named_even_without_checkpoints(self):
        self.configure("undo: off")
        self.prompt("Edit.")
        self.agent("echo 1 >> list.txt")
        self.assertEqual(paths(self.prompts()[0]), ["list.txt"])
