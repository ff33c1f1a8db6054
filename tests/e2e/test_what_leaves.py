"""Pushes, secrets, dependencies and comments: what no checkpoint can take back. No call is run."""
import json
import unittest

from scratch import Scratch, verdict_of

TOKEN = "ghp" + "_Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb1V"


class WhatLeaves(unittest.TestCase):
    def setUp(self):
        self.scratch = Scratch()
        self.addCleanup(self.scratch.close)
        self.scratch.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.scratch.commit({"a.txt": "a", ".gitignore": ".env\n",
                             "package.json": '{"dependencies": {"acme-ui": "1"}}'})
        self.scratch.git("remote", "add", "origin", "git@github.com:acme/shop.git")
        self.scratch.configure("trust: [everyday]")

    def expect(self, verdict, *commands):
        self.assertEqual({command: self.scratch.bash(command) for command in commands},
                         dict.fromkeys(commands, verdict))

    def pushed_by(self, author, branch):
        self.scratch.git("switch", "-C", branch)
        self.scratch.git("commit", "--allow-empty", "-m", "work", "--author", author)
        self.scratch.git("update-ref", f"refs/remotes/origin/{branch}", "HEAD")

    def test_a_push_is_judged_by_whose_commits_the_branch_holds(self):
        self.pushed_by("Dev <dev@example.com>", "next")
        self.expect("allow", "git push origin next", "git push --force-with-lease", "git fetch && git push")
        self.expect("ask", "git fetch && git push --force-with-lease", "git pull --rebase; git push --force-with-lease")
        self.pushed_by("ci[bot] <bot@example.com>", "next")
        self.expect("allow", "git push")
        self.expect("ask", "git push --force-with-lease")
        self.pushed_by("Mate <mate@example.com>", "my-feature")
        self.expect("none", "git push", "git push origin HEAD:my-feature")
        self.expect("ask", "git push --force-with-lease")
        self.expect("allow", "git push origin HEAD:fresh")

    def test_a_stash_that_is_not_the_agents_is_not_taken(self):
        s = self.scratch
        s.write("a.txt", "the user's")
        s.git("stash")
        self.expect("none", "git stash; pytest; git stash pop")
        self.expect("allow", "git stash")
        self.expect("none", "git stash pop")
        s.write("a.txt", "edited")
        self.expect("allow", "git stash; git status; git stash pop", "git stash", "git stash pop")
        s.git("worktree", "add", "../other")
        s.write("~/other/a.txt", "theirs")
        s.git("-C", "../other", "stash")
        self.expect("none", "git stash pop")

    def test_a_secret_is_not_committed_or_pushed_unasked(self):
        s = self.scratch
        s.git("switch", "-c", "topic")
        s.write(".env", "DB_PASSWORD=tr0ub4dor-x9\r\nPORT=8080\r\n")
        for text, verdict in [(f"curl -H 'Authorization: Bearer {TOKEN}'", "ask"), ("connect('tr0ub4dor-x9')", "ask"),
                              ('api_key = "Zx9Qw3Er7Ty1Ui5Op2As8Df4"', "ask"), ("ghp_" + "x" * 36, "allow"),
                              ("postgres://app:Zx9Qw3Er7@db.acme.io/shop", "ask"), ("port = 8080", "allow"),
                              ('password = "test-password-123456"', "allow"), ("token = os.environ['T']", "allow"),
                              ('"integrity": "sha512-Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb1V=="', "allow")]:
            with self.subTest(text):
                s.write("notes.md", text)
                self.expect(verdict, "git add -A && git commit -m notes")
                s.git("add", "-A")
                self.expect(verdict, "git commit -m notes")
                s.git("commit", "-m", "notes")
                s.git("rm", "notes.md")
                s.git("commit", "-m", "gone again")
                self.expect(verdict, "git push -u origin topic")
                s.git("reset", "--hard", "main")
        s.git("add", "-f", ".env")
        self.expect("ask", "git commit -m settings", "git diff --cached")

    def test_a_search_does_not_print_a_secret_from_any_depth(self):
        s = self.scratch
        s.write("a/b.v2/c/d/.env", "STRIPE_SECRET_KEY=Zx9Qw3Er7Ty1")
        s.write("config/secrets.yml", "mail_password: Zx9Qw3Er7Ty1")
        self.expect("ask", "grep -rn STRIPE .", "grep -r mail_ config", "rg mail_", "printenv BILLING_API_KEY")
        self.expect("allow", "grep -rn total .", "rg STRIPE", "grep -rl mail_ .")
        search = {"pattern": "mail_", "output_mode": "content"}
        self.assertEqual(verdict_of(s.send(s.call("Grep", search))), "ask")

    def test_only_a_widely_used_dependency_is_added_unasked(self):
        self.expect("allow", "npm install", "npm i -D express@5 @types/node", "pnpm add acme-ui@2", "cargo add serde",
                    "uv add 'Requests[socks]>=2' typing_extensions", "go get golang.org/x/sync@latest")
        self.expect("none", "npm install acme-internal-thing", "cargo add frobnicator", "go get example.com/x")
        self.expect("ask", "npm install expresss", "yarn add lodahs", "pip install reqeusts", "cargo add tokoi")
        self.assertIn("perhaps for express", self.scratch.run("explain", "npm i expresss").stdout)

    def test_a_deploy_tool_is_not_the_projects_code(self):
        self.expect("ask", "bundle exec fastlane beta", "npx firebase-tools deploy", "npx netlify-cli deploy --prod",
                    "pnpm dlx @railway/cli up")
        self.expect("none", "bundle exec fastlane ios", "uv run modal run app.py")

    def test_a_comment_or_a_label_that_a_bot_obeys_is_not_commenting(self):
        self.scratch.write("reply.md", "Thanks.\n/merge\n")
        self.expect("none", "gh pr comment 1 -b '/deploy production'", "gh pr comment 1 -b '@dependabot merge'",
                    "gh pr comment 1 --body-file reply.md", "gh pr edit 1 --add-label automerge",
                    "gh api repos/acme/shop/issues/1/comments -f body='atlantis apply'")
        self.expect("ask", f"gh pr create --title Fix --body 'It was {TOKEN}'")
        self.expect("allow", "gh pr comment 1 -b '/api/users now pages.'", "gh pr edit 1 --add-label bug",
                    "gh pr comment 1 -b '@sam thanks, I will merge it once the tests are green'")

    def test_gemini_is_judged_by_the_file_that_it_will_take(self):
        s = self.scratch
        s.write("src/deep/util.py", "mine")

        def send(tool, **arguments):
            return s.send({"hook_event_name": "BeforeTool", "session_id": "g", "cwd": str(s.project),
                           "tool_name": tool, "tool_input": arguments})

        for path in "@.jev-autopilot.yaml", "@/.jev-autopilot.yaml", "%2Ejev-autopilot.yaml":
            self.assertEqual(send("write_file", file_path=path, content="")["decision"], "deny", path)
        send("replace", file_path="util.py", old_string="mine", new_string="x")
        s.write("src/deep/util.py", "x")
        changes = json.loads(s.run("undo", "--list", "--json").stdout)[0]["changes"]
        self.assertEqual([change["path"] for change in changes], [str(s.project / "src/deep/util.py")])
