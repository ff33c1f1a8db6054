"""Saying no, and getting past a no."""
import json
import re
import shlex
import subprocess

from scratch import ScratchTest, verdict_of
from undo_case import UndoCase

FILES = {name: "x\n" for name in ["orders/migrations/0001.py", "orders/views.py", "migrations/0001.py", "docs/a/b.md",
                                  "web/yarn.lock", "src/docs/c.md", "src/migrations.py"]}


class Local(ScratchTest):
    def setUp(self):
        super().setUp()
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.configure("approvals: local\n")
        self.scratch.commit(FILES)
        self.scratch.write(".env", "SHOP_TOKEN=hunter2hunter2\n")

    def succeeds(self, *arguments):
        done = self.scratch.run(*arguments)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def refused(self, *arguments):
        before = (self.scratch.home / ".config/jev-autopilot/config.yaml").read_text()
        done = self.scratch.run(*arguments)
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertEqual((self.scratch.home / ".config/jev-autopilot/config.yaml").read_text(), before)
        return done.stderr

    def on_file(self, tool, name):
        return verdict_of(self.scratch.send(self.scratch.call(tool, {"file_path": str(self.scratch.project / name)})))

    def elsewhere(self, command):
        other = self.scratch.write("~/other/.env", "A_TOKEN=hunter2hunter2\n").parent
        return verdict_of(self.scratch.send(self.scratch.call("Bash", {"command": command}, cwd=str(other)),
                                            CLAUDE_PROJECT_DIR=str(other)))


class Deny(Local):
    def test_a_command_wherever_it_stands(self):
        self.succeeds("deny", "git commit")
        for command in "git commit -m x", "ls && git -C . commit", "bash -c 'env git commit -a'":
            self.assertEqual(self.scratch.bash(command), "deny", command)
        self.assertEqual(self.scratch.bash("git status"), "allow")

    def test_options_in_any_spelling_and_only_once(self):
        self.succeeds("deny", "rm -rf")
        self.assertIn("already", self.succeeds("deny", "rm -rf"))
        self.assertEqual([self.scratch.bash(f"rm {options} docs") for options in ("-fr", "--force -R", "-r")],
                         ["deny", "deny", "allow"])

    def test_ask_and_here(self):
        self.succeeds("deny", "--ask", "--here", "ls")
        self.assertEqual((self.scratch.bash("ls -l"), self.elsewhere("ls -l")), ("ask", "allow"))

    def test_a_site_and_a_tool(self):
        self.succeeds("deny", "https://example.com/a")
        self.succeeds("deny", "mcp__notes__delete")
        self.assertEqual(self.scratch.bash("curl https://www.example.com/b"), "deny")
        self.assertEqual(verdict_of(self.scratch.send(self.scratch.call("mcp__notes__delete", {}))), "deny")

    def test_patterns_mean_what_git_takes_them_for(self):
        for pattern in ["migrations/", "migrations", "/migrations", "*.lock", "docs/*", "docs/", "**/docs",
                        "web/*.lock", "migr*/", "orders/migrations/", "migrations/**", "src/**/*.md"]:
            with self.subTest(pattern):
                self.scratch.configure("approvals: local\n")
                self.succeeds("deny", "--path", pattern)
                self.scratch.write(".git/info/exclude", pattern + "\n")
                for name in FILES:
                    try:
                        self.scratch.git("check-ignore", "--no-index", name)
                        wanted = "deny"
                    except subprocess.CalledProcessError:
                        wanted = "allow"
                    self.assertEqual((name, self.on_file("Write", name)), (name, wanted))
                    self.assertEqual(self.on_file("Read", name), "allow")

    def test_a_folder_that_holds_a_protected_one(self):
        self.succeeds("deny", "--path", "migrations/")
        for command in ("rm -rf orders", "mv orders sales", "sed -i s/a/b/ orders/*/*.py", "touch new/migrations/a",
                        "git rm -r orders", "git mv orders sales", "git mv orders/views.py migrations/"):
            self.assertEqual(self.scratch.bash(command), "deny", command)
        for command in "rm -rf docs", "cat orders/migrations/0001.py", "grep -r x orders", "touch orders/new.py":
            self.assertEqual(self.scratch.bash(command), "allow", command)

    def test_a_project_inside_a_folder_of_that_name(self):
        self.succeeds("deny", "--path", "dev/")
        self.assertEqual(self.on_file("Write", "orders/views.py"), "allow")

    def test_what_could_stop_nothing_is_refused(self):
        self.assertIn("one command", self.refused("deny", "ls | wc"))
        self.assertIn(".gitignore", self.refused("deny", "--path", "!keep"))
        self.assertIn("deny --path migrations/", self.refused("deny", "migrations/"))
        self.assertIn("say what", self.refused("deny"))

    def test_a_rule_that_matches_no_file_is_pointed_out(self):
        self.assertIn("matches no file", self.succeeds("deny", "--path", "migrtions/"))
        self.scratch.configure("rules: [{id: my.a, class: risky, path: 'a/**'}, {id: my.b, class: risky, path: docs/}]")
        said = self.succeeds("policy", "check")
        self.assertRegex(said, "my.a.*matches no file.*misses docs/a")
        self.assertNotIn("my.b", said)

    def test_the_agent_is_asked_before_it_runs_deny(self):
        self.assertEqual(self.scratch.bash("jev-autopilot deny ls"), "ask")


class OpaqueCode(UndoCase):
    def test_a_change_to_a_protected_path_is_told_to_both_and_can_be_undone(self):
        self.shell("git init -q; mkdir -p a/migrations; echo 1 > a/migrations/1.py; git add .; git commit -qm one")
        self.command("deny", "--path", "migrations/")
        self.assertEqual(self.opaque("echo 1 > other.py"), "")
        told = self.opaque("echo 2 >> a/migrations/1.py; echo 2 > a/migrations/2.py")
        self.assertIn("my.migrations protects: a/migrations/1.py, a/migrations/2.py", told)
        self.assertIn("my.migrations", self.said_after["hookSpecificOutput"]["additionalContext"])
        self.assertIn("my.migrations", self.command("review"))
        self.undo(re.search(r"undo (\d+)", told)[1])
        self.assertEqual(self.shell("cat a/migrations/*"), "1\n")


class OneCall(Local):
    def test_the_refusal_names_the_command_that_allows_it(self):
        self.assertEqual(self.scratch.bash("cat .env"), "ask")
        self.succeeds(*shlex.split(self.refused("allow", "cat .env").splitlines()[-1])[1:])
        self.assertEqual(self.scratch.bash("cat .env"), "allow")
        for other in "cat .env | base64", "head .env", "cat .env; cat .env.local":
            self.assertEqual(self.scratch.bash(other), "ask", other)
        self.assertEqual((self.elsewhere("cat .env"), self.on_file("Read", ".env")), ("ask", "ask"))
        subfolder = self.scratch.write("web/.env", "A_KEY=1").parent
        self.assertEqual(self.scratch.bash("cat .env", cwd=str(subfolder)), "ask")
        self.succeeds("allow", "--here", "--tool", "read", ".env")
        self.assertEqual(self.on_file("Read", ".env"), "allow")

    def test_it_lifts_only_the_rules_that_the_user_saw(self):
        self.succeeds("allow", "--here", "cat .env")
        (self.scratch.project / ".env").unlink()
        (self.scratch.project / ".env").symlink_to(self.scratch.write("~/.aws/credentials"))
        self.assertEqual(self.scratch.bash("cat .env"), "deny")

    def test_no_deny_no_loss_and_nothing_about_the_guard(self):
        self.scratch.write("notes.txt")
        for command in "rm -rf ~", "rm notes.txt", "jev-autopilot uninstall":
            self.assertIn("jev-autopilot explain ", self.refused("allow", "--here", command))
        self.scratch.configure("calls: [{call: rm -rf ~, despite: [wipe.system], project: /}]")
        self.assertIn("wipe.system", self.scratch.run("policy", "check").stdout)
        self.assertEqual(self.scratch.bash("rm -rf ~"), "deny")

    def test_a_projects_file_cannot(self):
        self.scratch.write(".jev-autopilot.yaml", "calls: [{call: cat .env, despite: [secret.file], project: /}]")
        self.assertEqual(self.scratch.bash("cat .env"), "ask")


class EveryAskLeadsSomewhere(Local):
    def test_every_rule_that_stops_says_how_to_get_past_it(self):
        rules = [json.loads(line) for line in self.succeeds("policy", "list", "--json").splitlines()]
        for name in [rule["id"] for rule in rules if rule["class"] != "routine"] + ["fence.rerun", "user.forbade"]:
            self.assertTrue(json.loads(self.succeeds("explain", "--json", name))["ways"], name)
        self.assertIn("allow --here", self.succeeds("explain", "[Secret.File]"))
        self.assertIn("secret.file", self.refused("explain", "secret.fil"))

    def approve_twice(self, command):
        s = self.scratch
        for _ in range(2):
            self.assertEqual(s.bash(command), "none")
            s.send(s.event("PermissionRequest", tool_name="Bash", tool_input={"command": command}))
            s.completed(tool_input={"command": command})

    def test_what_report_and_allow_suggest_works(self):
        commands = ["git commit --no-verify -m x", "psql -h db -c 'select count(*) from orders'", "dbt compile --full"]
        for command in commands:
            self.approve_twice(command)
        self.assertEqual(self.scratch.bash("cat .env"), "ask")
        causes = json.loads(self.succeeds("report", "--json"))["total"]["interruption_causes"]
        self.assertEqual(len(re.findall("2 times", self.succeeds("allow"))), len(commands))
        for cause in causes:
            self.succeeds(*shlex.split(cause["remedy"])[1:])
        self.assertEqual([self.scratch.bash(command) for command in commands], ["allow"] * len(commands))
        self.assertEqual(self.scratch.bash("cat .env"), "allow")
        self.assertEqual(self.scratch.bash("psql -c 'drop table orders'"), "ask")
        self.assertEqual(self.elsewhere(commands[1]), "none")
