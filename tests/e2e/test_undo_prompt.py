"""`undo --prompt` goes back to just before a prompt: files, databases and commits."""
from review_case import ReviewCase


class UndoPrompt(ReviewCase):
    def subjects(self):
        return self.shell("git log --format=%s").split()

    def two_prompts(self):
        self.prompt("Add a file.")
        self.agent("echo one > one.txt && git add one.txt && git commit -qm good")
        self.stop()
        self.prompt("Change the list.")
        self.agent("sed -i 1d list.txt; echo two > two.txt")
        self.agent("git add list.txt two.txt && git commit -qm bad")
        self.stop()

    def test_the_last_prompt_that_changed_anything(self):
        self.two_prompts()
        self.prompt("Thanks.")
        bad = self.shell("git rev-parse HEAD").strip()
        self.assertIn("Undone.", self.undo("--prompt"))
        self.assertEqual(self.subjects(), ["good", "start"])
        self.assertEqual(self.shell("git status --porcelain; git reflog --format=%H | grep -c " + bad), "1\n")

    def test_undoing_the_undo_brings_the_commit_back(self):
        self.two_prompts()
        self.undo("--prompt", "1")
        self.assertEqual(self.subjects(), ["start"])
        self.undo(self.checkpoints()[0]["id"])
        self.assertEqual((self.subjects(), self.shell("git status --porcelain")), (["bad", "good", "start"], ""))
        self.assertIn("reversed that undo", self.prompt("Go on.")["hookSpecificOutput"]["additionalContext"])

    def test_the_users_earlier_and_later_edits_survive(self):
        self.shell("sed -i s/^10$/earlier/ list.txt")
        self.prompt("Change the list.")
        self.agent("sed -i s/^1$/agent/ list.txt; git commit -qam bad")
        self.stop()
        self.shell("sed -i s/^20$/later/ list.txt; echo mine > mine.txt")
        self.undo("--prompt")
        lines = self.read("list.txt").split()
        self.assertEqual((lines[0], lines[9], lines[19], self.read("mine.txt")), ("1", "earlier", "later", "mine\n"))
        self.assertEqual(self.subjects(), ["start"])

    def test_a_pushed_commit_stays_and_undo_says_so(self):
        self.two_prompts()
        self.shell("git push -q")
        said = self.undo("--prompt", status=1)
        self.assertRegex(said, "bad.*pushed|pushed.*bad")
        self.assertNotIn("Undone.", said)
        self.assertEqual(self.subjects(), ["bad", "good", "start"])

    def test_the_users_own_commit_keeps_the_branch_where_it_is(self):
        self.two_prompts()
        self.shell("echo mine > mine.txt; git add mine.txt; git commit -qm mine")
        self.assertNotIn("Undone.", self.undo("--prompt", status=1))
        self.assertEqual(self.subjects(), ["mine", "bad", "good", "start"])

    def test_work_on_a_new_branch(self):
        merge = " && git merge -q {} && git branch -qd topic"
        for ending, branches in [("true", "main topic"), ("git checkout -q main", "main topic"),
                                 ("git checkout -q main" + merge.format("topic"), "main"),
                                 ("git checkout -q main" + merge.format("--no-ff -m merged topic"), "main")]:
            with self.subTest(ending):
                self.prompt("Add a feature.")
                self.agent("git checkout -qb topic")
                self.agent("echo new > new.py")
                self.agent("git add . && git commit -qm feature")
                self.agent(ending)
                self.assertEqual("keeps the commit" in self.undo("--prompt"), "topic" in branches)
                self.assertEqual((self.shell("git status -sb"), self.subjects()),
                                 ("## main...origin/main\n", ["start"]))
                self.assertEqual(self.shell("git branch --format='%(refname:short)'").split(), branches.split())
                self.shell("git branch -qD topic || true")

    def test_the_branch_that_the_user_has_switched_to_stays(self):
        self.two_prompts()
        self.shell("git checkout -qb mine")
        self.assertIn("since left that branch", self.undo("--prompt", status=1))
        self.assertEqual(self.shell("git branch --show-current"), "mine\n")
        self.assertNotIn("(undone)", self.command("review"))

    def test_each_time_it_goes_one_prompt_further_back(self):
        self.two_prompts()
        for subjects in ["good", "start"], ["start"]:
            self.assertIn("Undone.", self.undo("--prompt"))
            self.assertEqual((self.subjects(), self.shell("git status --porcelain")), (subjects, ""))

    def test_inside_the_agent_it_means_that_session(self):
        self.two_prompts()
        self.send(self.scratch.event("UserPromptSubmit", prompt="Other terminal.", session_id="s2"))
        self.call("echo other > other.txt", session_id="s2")
        self.env.update(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID="s1")
        self.undo("--prompt")
        self.assertEqual((self.subjects(), self.read("other.txt")), (["good", "start"], "other\n"))

    def test_a_database(self):
        self.shell("sqlite3 dev.db 'create table orders(id); insert into orders values (1), (2)'")
        self.prompt("Clean up.")
        self.opaque("sqlite3 dev.db 'delete from orders where id = 1'")
        self.opaque("sqlite3 dev.db 'drop table orders'")
        self.undo("--prompt")
        self.assertEqual(self.shell("sqlite3 dev.db 'select count(*) from orders'"), "2\n")

    def test_the_list_shows_where_each_prompt_begins(self):
        self.two_prompts()
        self.assertEqual([call["prompt"] for call in self.checkpoints()], [2, 2, 1])
        self.assertIn("Change the list.", self.command("undo", "--list"))
        self.assertIn("2", self.undo("--prompt", "7", status=1))

    def test_the_agent_is_told_once(self):
        self.two_prompts()
        self.undo("--prompt")
        self.assertIn("list.txt", self.prompt("Go on.")["hookSpecificOutput"]["additionalContext"])
        self.assertEqual(self.prompt("And on."), {})

    def test_the_notices_command_works_in_the_agents_shell_but_the_agent_is_asked(self):
        self.two_prompts()
        number = self.checkpoints()[1]["id"]
        self.assertIn("nothing was changed", self.command("undo", number, status=1))
        self.env["CLAUDECODE"] = "1"
        self.command("undo", number)
        self.assertFalse((self.project / "two.txt").exists())
        for command in f"jev-autopilot undo {number}", "jev-autopilot undo --prompt":
            said = self.send(self.event_for(command))
            self.assertEqual(said["hookSpecificOutput"]["permissionDecision"], "ask")

    def test_the_slash_command_passes_only_if_the_user_typed_it(self):
        self.two_prompts()
        for invoked_by, verdict in ("user", None), ("model", "ask"):
            said = self.send({**self.event_for("jev-autopilot undo --yes 2>&1"), "invoked_by": invoked_by,
                              "hook_event_name": "PreSkillShellCommand"})
            self.assertEqual(said.get("hookSpecificOutput", {}).get("permissionDecision"), verdict)
