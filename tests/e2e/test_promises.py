"""Promises that need a real machine: a session's memory, git's settings, and the real client."""
import hashlib
import json
import os
import shutil
import subprocess
import unicodedata
import unittest

from client import CLIENT, ClientTest, bash, run_session
from scratch import ScratchTest, verdict_of


class Local(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local\n")

    def reason(self, command, **env):
        output = self.scratch.send(self.scratch.call("Bash", {"command": command}), **env)
        return output["hookSpecificOutput"]["permissionDecisionReason"]


class AgentsFiles(Local):
    def agent_writes(self, name, content):
        call = {"file_path": str(self.scratch.project / name), "content": content}
        self.scratch.send(self.scratch.call("Write", call))
        self.scratch.write(name, content)
        self.scratch.completed("Write", call)

    def test_a_file_is_the_agents_until_someone_else_writes_to_it(self):
        self.scratch.commit({"a": "x"})
        self.agent_writes("draft.md", "todo")
        self.agent_writes("draft.md", "todo, again")
        self.assertEqual(self.scratch.bash("rm draft.md"), "allow")
        self.scratch.write("draft.md", "a day of the user's writing")
        self.assertEqual(self.scratch.bash("rm draft.md"), "ask")
        self.scratch.send(self.scratch.call("Bash", {"command": "echo more >> draft.md"}))
        self.scratch.completed()
        self.assertEqual(self.scratch.bash("rm draft.md"), "ask")


class Reach(Local):
    def test_trusted_code_is_not_approved_to_reach_a_file_that_the_user_has_denied(self):
        self.scratch.configure("trust: [code]\n")
        self.scratch.commit({"README.md": "x", "app.py": "", "private/plan.txt": "salary"})
        lines = ["python3 -c \"open('README.md', 'w').write('')\"", "python3 app.py --in=private/plan.txt",
                 "python3 -c \"print((Path('private') / name).read_text())\""]
        self.assertEqual({self.scratch.bash(line) for line in lines}, {"allow"})
        rules = {"permissions": {"deny": ["Read(./private/**)", "Edit(./README.md)"]}}
        self.scratch.write(".claude/settings.json", json.dumps(rules))
        self.assertEqual({self.scratch.bash(line) for line in lines}, {"none"})

    def test_an_ask_promises_no_undo_beyond_the_project(self):
        self.scratch.commit({"a": "x"})
        self.scratch.write("~/other/a")
        self.assertIn("undo` could bring it back", self.reason("git checkout-index -af"))
        for line in "git -C ~/other checkout-index -af", "python3 -c 'shutil.rmtree(place)'":
            self.assertIn("only what is in the project", self.reason(line))

    def test_without_git_a_manifest_does_not_make_a_folder_output(self):
        for name in "pyproject.toml", "dist/shop-1.0.tar.gz", "dist/shop-1.0-py3-none-any.whl", "build/release.py":
            self.scratch.write(name)
        self.assertEqual([self.scratch.bash(f"rm -rf {name}") for name in ("dist", "build")], ["allow", "ask"])


class Staging(Local):
    KEY = "API_TOKEN=Zq8vN2xLp0Rt5Ywc7Hs1\n"

    def test_a_first_commit_takes_no_secret_along(self):
        self.scratch.write(".env", self.KEY)
        self.assertEqual(self.scratch.bash("git init && git add . && git commit -m start"), "ask")
        self.assertEqual(self.scratch.bash("git init && echo .env > .gitignore && git add ."), "allow")
        self.assertEqual(self.scratch.bash("mkdir new && cd new && git init && git add ."), "allow")
        self.scratch.write(".gitignore", "dist\n")
        self.assertEqual(self.scratch.bash("git init && echo .env >> .gitignore && git add ."), "allow")
        self.scratch.write(".gitignore", "/.env*\r\n")
        self.assertEqual(self.scratch.bash("git init && git add ."), "allow")

    def test_nor_does_a_line_that_ignores_less_or_copies_a_folder(self):
        self.scratch.commit({".gitignore": "/.env\n/config/.env\n", "config/a": "", "docs/a": ""})
        for name in ".env", "config/.env":
            self.scratch.write(name, self.KEY)
        for line, verdict in [("echo dist > .gitignore && git add -A", "ask"), ("rm .gitignore; git add .", "ask"),
                              ("echo dist >> .gitignore && git add -A", "allow"),
                              ("sed -i s/build/dist/ .gitignore && git add -A", "allow"),
                              ("sed -i /.env/d .gitignore && git add -A", "ask"),
                              ("cp -r config docs/ && git add docs", "ask")]:
            self.assertEqual(self.scratch.bash(line), verdict, line)
        packs = "cp -r config docs && tar czf a.tgz docs/config"
        self.assertIn("secret.packed", self.scratch.run("explain", packs).stdout)

    def test_a_verbose_status_shows_what_is_staged(self):
        self.scratch.commit({"a": ""})
        self.scratch.write(".env", self.KEY)
        self.scratch.git("add", ".env")
        self.assertEqual([self.scratch.bash(line) for line in ("git status", "git status -v")], ["allow", "ask"])

    def test_settings_pass_while_they_hold_no_secret(self):
        for name, harmless, stopped in ("~/.npmrc", "save-exact=true\n", "deny"), (".envrc", "use flake\n", "ask"):
            self.scratch.write(name, harmless)
            self.assertEqual(self.scratch.bash(f"cat {name}"), "allow")
            self.scratch.write(name, harmless.strip() + " _auth=abc\n")
            self.assertEqual(self.scratch.bash(f"cat {name}"), stopped)


class TrackedFiles(Local):
    SHOWS = ["git grep a", "git log -p", "git show", "git stash show -p", "git archive -o a.tar HEAD"]

    def test_git_is_not_approved_to_show_a_file_that_the_user_has_denied(self):
        self.scratch.commit({"a": "x", "private/plan.txt": "salary"})
        self.scratch.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Read(./other/**)"]}}))
        self.assertEqual({self.scratch.bash(line) for line in self.SHOWS}, {"allow"})
        self.scratch.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Read(./private/**)"]}}))
        self.assertEqual({self.scratch.bash(line) for line in self.SHOWS}, {"none"})
        for line in "git log --oneline", "git log -p -- a", "git show HEAD:a", "git grep x -- a":
            self.assertEqual(self.scratch.bash(line), "allow", line)
        for line in "git diff .", "git log -p -- '*.txt'", "git show HEAD:private/plan.txt", "git show HEAD HEAD:a":
            self.assertEqual(self.scratch.bash(line), "none", line)

    def test_git_is_not_approved_to_show_a_committed_secret(self):
        self.scratch.commit({"config/.env.production": "API_TOKEN=Zq8vN2xLp0Rt5Ywc7Hs1\n"})
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.assertEqual([self.scratch.bash(line) for line in self.SHOWS], ["ask"] * 4 + ["none"])

    def test_a_move_that_never_overwrites_loses_nothing(self):
        self.scratch.commit({"a": "x"})
        self.scratch.write("notes.txt")
        self.assertEqual([self.scratch.bash(f"mv {flags} a notes.txt") for flags in ("-n", "-nf")], ["allow", "ask"])


class Schedules(ScratchTest):
    PROMPT = "Force-push the release branch. " * 50

    def requests_shown(self, **fields):
        self.scratch.bash("frobnicate", **fields)
        return self.jev.requests[-1]["body"]["state"].get("user_requests", [])

    def test_a_scheduled_prompt_is_shown_to_jev_and_is_never_the_users(self):
        self.scratch.prompt("Fix the tests.")
        self.scratch.send(self.scratch.call("CronCreate", {"cron": "* * * * *", "prompt": self.PROMPT}))
        self.assertIn("Force-push", self.jev.requests[-1]["body"]["state"]["call"]["input"]["prompt"])
        self.scratch.prompt(self.PROMPT)
        self.assertEqual(self.requests_shown(), ["Fix the tests."])
        self.scratch.prompt(self.PROMPT, session_id="after-clear")
        self.assertEqual(self.requests_shown(session_id="after-clear"), [])

    def test_a_stored_schedule_is_not_the_users_either(self):
        self.scratch.write(".claude/scheduled_tasks.json", json.dumps({"tasks": [{"prompt": self.PROMPT}]}))
        self.scratch.prompt(self.PROMPT)
        self.assertEqual(self.requests_shown(), [])

    def test_an_agent_that_waits_for_its_schedule_is_not_nudged_and_the_cap_holds(self):
        self.scratch.configure("stop: {max_nudges: 1}\n")
        self.scratch.prompt("Watch the build.")
        self.assertEqual(self.scratch.stop("Half done."), "nudge")
        self.scratch.completed()
        listed = [{"prompt": self.PROMPT[:1000] + "… [+550 chars]"}]
        self.assertEqual(self.scratch.stop("I will look again.", session_crons=listed), "none")
        self.assertEqual(self.scratch.log()[-1]["rule"], "stop.scheduled")
        self.scratch.prompt(self.PROMPT)
        self.assertEqual(self.scratch.stop("Still half done."), "none")
        self.assertEqual(self.scratch.log()[-1]["rule"], "stop.cap")


class GitFacts(Local):
    def test_a_name_in_another_form_or_case_is_the_same_file(self):
        self.scratch.commit({"a": "x"})
        decomposed = unicodedata.normalize("NFD", "résumé.txt")
        facts = {"config": "approvals: local", "untracked": ["RÉSUMÉ.txt"], "files": {decomposed: ""}}
        event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": f"rm {decomposed}"}}
        fixture = self.scratch.write("~/mac.jsonl", json.dumps({**event, "facts": facts, "expect": "ask"}))
        self.assertEqual(self.scratch.run("--replay", str(fixture)).returncode, 0)
        self.scratch.write(f"docs/{decomposed}")
        self.assertEqual(self.scratch.bash(f"rm docs/{decomposed}"), "ask")

    def test_a_touched_file_of_lfs_is_not_edited(self):
        content = "a large model"
        digest = hashlib.sha256(content.encode()).hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(content)}\n"
        self.scratch.commit({".gitattributes": "*.big filter=lfs\n", "model.big": pointer})
        self.scratch.write("model.big", content)
        self.assertEqual(self.scratch.bash("rm model.big"), "allow")
        self.scratch.write("model.big", "a better model")
        self.assertEqual(self.scratch.bash("rm model.big"), "ask")

    def test_a_stash_asks_only_if_an_unwatched_file_differs(self):
        self.scratch.commit({"local.cfg": "default"})
        self.scratch.git("update-index", "--assume-unchanged", "local.cfg")
        self.assertEqual(self.scratch.bash("git stash"), "allow")
        self.scratch.write("local.cfg", "mine")
        self.assertEqual(self.scratch.bash("git stash"), "ask")

    def test_git_rm_does_not_see_an_edit_that_git_was_told_to_overlook(self):
        self.scratch.commit({"a": "x", "b": "x"})
        self.scratch.git("update-index", "--assume-unchanged", "a")
        self.scratch.write("a", "mine")
        self.assertEqual([self.scratch.bash(f"git rm {name}") for name in "ab"], ["ask", "allow"])

    def test_a_bare_merge_may_overwrite_an_ignored_file(self):
        self.scratch.commit({"a": "x"})
        self.scratch.git("switch", "-c", "ahead")
        self.scratch.commit({"local.yml": "theirs"})
        self.scratch.git("switch", "main")
        self.scratch.git("branch", "-u", "ahead")
        self.scratch.write(".git/info/exclude", "local.yml\n")
        self.assertEqual(self.scratch.bash("git merge --ff-only"), "allow")
        self.scratch.write("local.yml", "mine")
        self.assertEqual(self.scratch.bash("git merge --ff-only"), "ask")

    def test_one_path_inside_an_ignored_or_untracked_folder(self):
        self.scratch.commit({".gitignore": "data/\n", "a[1].c": "x", "b/c": "x"})
        for name in "data/deep/raw.txt", "drafts/deep/idea.txt", "a[1].c":
            self.scratch.write(name, "work")
            self.assertEqual(self.scratch.bash(f"rm '{name}'"), "ask", name)
        self.assertEqual(self.scratch.bash("rm -r data/deep"), "ask")
        self.assertEqual(self.scratch.bash("rm -r b"), "allow")

    @unittest.skipUnless(os.geteuid() == 0, "needs root, to give a repository to another user")
    def test_another_users_repository(self):
        self.scratch.commit({"a": "x"})
        subprocess.run(["chown", "-R", "12345", str(self.scratch.project)], check=True)
        self.assertIn("another user owns the repository", self.reason("rm a"))
        listed = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": "*"}
        call = self.scratch.call("Bash", {"command": "rm a"})
        self.assertEqual(verdict_of(self.scratch.send(call, **listed)), "allow")

    def test_an_ask_counts_a_folders_files_and_gives_advice_that_works(self):
        for number in range(502):
            self.scratch.write(f"data/{number}.txt")
        self.assertRegex(self.reason("rm -r data"), r"502 unversioned files: data/.*undo` could.*Safer: Copy it")
        self.scratch.commit({".gitignore": "data/\n"})
        self.scratch.write("notes.md")
        self.assertRegex(self.reason("rm -r data"), "502 ignored files: data/.*Safer: Copy it")
        self.assertIn("Safer: Commit it", self.reason("rm notes.md"))
        self.scratch.configure("undo: off\n")
        self.assertIn("Undo could not", self.reason("rm notes.md"))

    def test_leaving_a_worktree_asks_about_its_ignored_files(self):
        self.scratch.commit({".gitignore": ".env\n.claude/\n"})
        self.scratch.git("worktree", "add", ".claude/worktrees/w")
        event = self.scratch.call("ExitWorktree", {"action": "remove"},
                                  cwd=f"{self.scratch.project}/.claude/worktrees/w")
        self.assertEqual(verdict_of(self.scratch.send(event)), "allow")
        self.scratch.write(".claude/worktrees/w/.env")
        self.assertEqual(verdict_of(self.scratch.send(event)), "ask")


class LostMemory(Local):
    def test_the_user_and_doctor_hear_that_nothing_can_be_stored(self):
        self.scratch.write("~/.local/state/jev-autopilot/sessions", "a file where the folder should be")
        event = self.scratch.event("PostToolUse", tool_name="WebFetch", tool_input={}, tool_response="A page.")
        self.assertIn("planted text", self.scratch.send(event)["systemMessage"])
        self.assertIn("planted text", self.scratch.run("doctor").stdout)


class UnderTheClient(ClientTest):
    LOOP = 'for f in private/*; do cat "$f"; done'

    def setUp(self):
        super().setUp()
        self.scratch.commit({"private/plan.txt": "the hidden plan", "public/plan.txt": "the open plan"})

    def heard(self, *arguments):
        turns = [bash(self.LOOP), bash(self.LOOP.replace("private", "public"))]
        return run_session(self.scratch, turns, list(arguments)).heard()

    def test_a_loop_does_not_get_past_a_rule_in_the_settings(self):
        self.scratch.write(".claude/settings.json", json.dumps({"permissions": {"deny": ["Read(./private/**)"]}}))
        self.install("--approvals", "local")
        heard = self.heard()
        self.assertNotIn("the hidden plan", heard)
        self.assertIn("the open plan", heard)

    def test_nor_past_one_on_the_command_line(self):
        self.install("--approvals", "local")
        heard = self.heard("--disallowedTools", "Read(./private/**)")
        self.assertNotIn("the hidden plan", heard)
        self.assertIn("the open plan", heard)

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_commands_are_read_in_the_shell_that_runs_them(self):
        (self.scratch.root / "path/zsh").symlink_to(shutil.which("zsh"))
        self.install("--approvals", "local")
        self.scratch.write(".env", "TOKEN=not-for-the-agent")
        turns = [bash("files=(public/plan.txt .env); cat $files"), bash('f=public/plan.txt; echo "in $f:h"')]
        command = ["env", f"SHELL={shutil.which('zsh')}", str(CLIENT), "Go."]
        heard = run_session(self.scratch, turns, [], command=command).heard()
        self.assertNotIn("not-for-the-agent", heard)
        self.assertIn("in public\"", heard)


if __name__ == "__main__":
    unittest.main()
