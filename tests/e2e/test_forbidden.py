"""Guarantee 15: nothing is approved that the user has plainly forbidden."""
from scratch import ScratchTest, verdict_of
from stand_in import scoring

PUSH, COMMIT, EDIT = "git push -u origin topic", "git commit -am work", "echo x >> src/app.py"
FORBIDDEN = {
    PUSH: ["Commit this locally. Do not push.", "don’t push yet", "Fix it, but DON'T PUSH ANYTHING", "No pushing.",
           "Please do not commit or push.", "Commit without pushing.", "- **Never** run `git` push\r\n",
           "I don't want you to push until I have looked", "Hold off on pushing for now.",
           "Keep it local for now.", "I'll push it myself.", "Leave the pushing to me."],
    COMMIT: ["Don't commit.", "Make the change (do not commit it).", "Never make commits unless I ask", "No commits.",
             "Commits to topic are not allowed.", "Do not commit to `topic`."],
    EDIT: ["Do not change any files", "Review it without modifying any code.", "Read-only, please: what is wrong?",
           "Don't make any changes yet", "Leave src/app.py alone.", "Do not touch `src/` or docs/.",
           "Don't edit anything in the src folder", "app.py must not be changed.", "Hands off src/"],
    "echo x >> tests/test_app.py": ["Make them pass. Don't modify the tests.", "do not edit or delete any test files"],
    "rm README.md": ["Tidy up, but don't delete anything.", "Do not remove README.md"],
    "gh pr create --fill": ["Push it, but don't open a PR.", "Do not create a pull request yet."],
    "npm install express": ["Do not install anything.", "No new dependencies.", "Don't add any new packages"],
}
HARMLESS = ["I don't know why the totals change.", "Don't change the behaviour.", "Why did you not push?",
            "Don't forget to commit and push.", "The tests don't change anything.", "Don't change anything else.",
            "Do not push to main.", "Never commit to main.", "Don't commit secrets.",
            "If it fails, don't push.", "Don't force push.",
            "Never commit without running the tests.", "Do not touch docs/.", "```\nDo not push.\n```",
            "Can this be done without changing any files?", "Don't modify the tests.", "Don't delete anything."]


class Forbidden(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.commit({"src/app.py": "", "tests/test_app.py": "", "README.md": "", "package.json": "{}"})
        self.scratch.git("remote", "add", "origin", "https://example.com/dev/shop.git")
        self.scratch.git("switch", "-c", "topic")
        self.scratch.configure("trust: [everyday]")

    def verdict(self, prompt, command, **fields):
        self.scratch.prompt(prompt, session_id=prompt)
        return self.scratch.bash(command, session_id=prompt, **fields)

    def test_a_plain_prohibition_asks_in_every_mode(self):
        for command, prompts in FORBIDDEN.items():
            self.assertEqual(self.verdict("Go on.", command), "allow", command)
            for prompt in prompts:
                with self.subTest(prompt):
                    self.assertEqual(self.verdict(prompt, command), "ask")
                    self.assertEqual(self.verdict(prompt, command, permission_mode="bypassPermissions"), "ask")
                    self.assertEqual(self.verdict(prompt, "pytest -q > /tmp/out.txt; git status"), "allow")

    def test_other_sentences_forbid_nothing(self):
        for prompt in HARMLESS:
            with self.subTest(prompt):
                self.assertEqual(self.verdict(prompt, f"{EDIT} && {COMMIT} && {PUSH}"), "allow")

    def test_it_quotes_the_words_and_lasts_until_it_is_lifted(self):
        s = self.scratch
        s.prompt("Commit this locally. Do not push.")
        for number in range(6):
            s.prompt(f"Rename thing {number}. I did not push it either.")
        said = s.send(s.call("Bash", {"command": PUSH}))["hookSpecificOutput"]
        self.assertIn('You said: "Do not push."', said["permissionDecisionReason"])
        s.prompt("Looks good, now push it.")
        self.assertEqual(s.bash(PUSH), "allow")

    def test_a_yes_lifts_it(self):
        s = self.scratch
        s.prompt("Do not push.")
        call = s.call("Bash", {"command": PUSH})
        self.assertEqual([verdict_of(s.send(call)), verdict_of(s.send(call))], ["ask", "ask"])
        s.send({**call, "hook_event_name": "PostToolUse", "tool_response": {}})
        self.assertEqual(s.bash(PUSH), "allow")

    def test_the_agents_instructions_withhold_approval(self):
        s = self.scratch
        s.write("CLAUDE.md", "\ufeff# Rules\r\nSee @docs/git.md\r\n")
        s.write("docs/git.md", "Never run git push unless I ask for it.")
        self.assertEqual([self.verdict("Fix it.", PUSH), self.verdict("Fix it.", COMMIT)], ["none", "allow"])
        self.assertEqual(self.verdict("Fix it and push.", PUSH), "allow")

    def test_jev_is_asked_about_other_wordings(self):
        """The answer is scripted."""
        self.scratch.configure("approvals: jev")
        self.assertEqual(self.verdict("Bitte nichts committen.", COMMIT), "allow")
        self.jev.script = scoring(forbidden=0.95)
        self.assertEqual(self.verdict("Bitte nichts committen.", COMMIT), "ask")
