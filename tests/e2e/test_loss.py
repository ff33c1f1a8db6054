"""What would be lost, against real repositories. Commands are text for the hook; none is run."""
import os
import shutil
import unittest

from paths import DATA, read_lines
from scratch import ScratchTest


class Repository(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local")
        self.scratch.commit({"src/a.c": "1", "src/é b.c": "1", "docs/x.md": "1", ".gitignore": "dist/\n.env\n*.db\n"})

    def expect(self, verdict, *commands, **fields):
        self.assertEqual({c: self.scratch.bash(c, **fields) for c in commands}, dict.fromkeys(commands, verdict))


class Loss(Repository):
    DISCARDS = (
        "git reset --hard",
        "git checkout -- .",
        "git checkout src/",
        "git restore src",
        "git checkout -f main",
        "rm -rf src",
        "cd docs && rm -r ../src",
        "mv docs/x.md 'src/é b.c'",
        "git -C src checkout HEAD -- '*.c'",
    )

    def test_the_same_command_is_routine_on_a_clean_tree_and_asks_on_an_edited_one(self):
        self.expect("allow", *self.DISCARDS)
        self.scratch.write("src/é b.c", "2")
        self.expect("ask", *self.DISCARDS)
        self.assertIn("1 edited file: src/é b.c", self.scratch.log()[-1]["reason"])
        self.expect("allow", "git checkout docs", "rm -rf docs", "git clean -fd")

    def test_a_filter_that_keeps_nothing_is_an_overwrite(self):
        sweeping = ["sed -i d src/a.c", "sed -ni /x/p src/a.c", "sed -i '2,$d' src/a.c", "sed -i 's|^.*$||' src/a.c",
                    "sed -i -e s/a/b/ -e 3q src/a.c", "sed -i '/keep/!d' src/a.c"]
        self.expect("allow", *sweeping)
        self.scratch.write("src/a.c", "2")
        self.expect("ask", *sweeping, "awk '{print > \"src/a.c\"}' docs/x.md", "echo x 1<> src/a.c")
        self.expect("allow", "sed -i 3,5d src/a.c", "sed -i 's/.*/# &/' src/a.c", "sed -i 's/.*x//' src/a.c",
                    "sed -i '/x/{N;d;}' src/a.c", "sed -n 1,9p src/a.c", "awk '$1 > \"src/a.c\"' docs/x.md")

    def test_a_search_asks_only_if_it_could_print_a_secret(self):
        self.scratch.write(".env", "PORT=3000\r\nAPI_KEY=abc123\r\n")
        self.scratch.write(".env.example", "DB_PASSWORD=change-me\n")
        self.expect("ask", "grep -rn API_KEY .", "grep -ri 'todo\\|api_key'", "grep -rE '[A-Z]+=' .", "grep -rv x .",
                    "rg -uu KEY", "grep -r -e x -e KEY src .")
        self.expect("allow", "grep -rn PORT .", "grep -rn api_key .", "grep -rl API_KEY .", "grep -rn API_KEY src",
                    "grep -rn API_KEY --include='*.c' .", "grep -rn API_KEY --exclude='.env*' .", "rg API_KEY",
                    "grep -rn DB_PASSWORD .", "grep -rn '=>\\|<<<<<<<' .")
        self.expect("ask", "find . -type f -exec cat {} +", "find . -type f -not -path './.git/*' | xargs head",
                    "find -type f -print0 | xargs -0 grep KEY", "grep -rl PORT . | xargs cat", "diff -rN . docs",
                    "for f in $(ls -A); do head $f; done", "find . -iname '*ENV*' | sort | xargs cat")
        self.expect("allow", "find src -type f -exec cat {} +", "find . -name '*.c' | xargs cat",
                    "find . -type f | xargs wc -l", "find . -type f | xargs grep PORT", "git ls-files | xargs cat",
                    "find . -type f -exec grep -l KEY {} +", "grep -rl TODO . | xargs cat", "cat $(ls)",
                    "diff -rq . docs", "git diff -- . ':!.env'", "find . -type f -not -path '*/.*' | xargs cat",
                    "find . -type f | grep '\\.c$' | xargs cat", "cut -d= -f1 .env", "sed 's/=.*/=***/' .env")
        self.expect("allow", "grep -q '^API_KEY=' .env && echo set", "grep -c API_KEY .env")
        self.expect("ask", "go build && grep -r KEY* .", "go build && grep -r [A-Z] .", "grep -qi SK_LIVE_A .env",
                    "go build && grep -r --include *nv KEY .", "go build && find . -type f -path *nv | xargs cat")
        self.expect("ask", "grep API_KEY .env", "grep -q '^API_KEY=s' .env", "grep -q --exclude-from=.env")
        self.expect("ask", "find . -type f | xargs sed -n 1,5p", "cut -d= -f2 .env", "sed 's/=.*/&/' .env")
        self.scratch.write(".env", "KEY='first\nsecond'\n")
        self.expect("ask", "cut -d= -f1 .env")

    def test_a_search_reaches_the_secrets_of_packages(self):
        self.scratch.write("apps/web/.env.local", "PORT=3000\nMAIL_TOKEN=abc123\n")
        self.scratch.write(".npmrc", "//packages.example.com/:_authToken=abc123\n")
        self.expect("ask", "grep -rn MAIL .", "grep -rn MAIL apps", "grep -r _authToken .")
        self.expect("allow", "grep -rn PORT apps", "grep -rn MAIL --exclude-dir=web .", "grep -rl MAIL .", "rg MAIL")

    def test_settings_files_ask_only_if_a_secret_stands_in_them(self):
        s = self.scratch
        reads = ("cat ~/.zshrc", "git remote -v", "git config --list",
                 "git config remote.origin.url", "cat .git/config")
        s.write("~/.zshrc", "export EDITOR=vi\nexport GH_TOKEN=$(gh auth token)\n")
        s.git("remote", "add", "origin", "https://dev@git.example.com/a.git")
        self.expect("allow", *reads)
        s.write("~/.zshrc", "export SHOP_API_KEY=abc123\n")
        s.git("remote", "set-url", "origin", "https://dev:abc123@git.example.com/a.git")
        self.expect("ask", *reads)
        self.expect("allow", "git remote", "git config user.name", "git status")

    def test_untracked_and_ignored_files(self):
        s = self.scratch
        s.write("dist/app.js")
        self.expect("allow", "git clean -fdx", "rm -rf dist")
        s.write(".env")
        s.write("dist/data/live.db")
        self.expect("allow", "git clean -fd")
        self.expect("ask", "git clean -fdx", "rm .env", "rm -rf dist")
        s.write("docs/new/idea.md")
        self.expect("ask", "git clean -fd", "git stash && git clean -fd", "rm -rf docs/new", "rm -rf docs")
        self.expect("allow", "git reset --hard")

    def test_unpushed_commits_and_stashes(self):
        s = self.scratch
        self.expect("allow", "git stash clear", "git reset --hard origin/main")
        s.git("checkout", "-b", "topic")
        s.write("src/a.c", "2")
        s.git("commit", "-am", "local")
        self.expect("ask", "git reset --hard HEAD~1", "git reset --hard origin/main", "git checkout -B topic main")
        s.git("checkout", "main")
        self.expect("ask", "git branch -D topic", "git branch -f topic main", "git reset --hard nowhere")
        s.git("update-ref", "refs/remotes/origin/topic", "topic")
        self.expect("allow", "git branch -D topic", "git checkout -B fresh")
        s.write("src/a.c", "3")
        s.git("stash")
        self.expect("ask", "git stash clear", "git stash drop", "git stash pop && git reset --hard")

    def test_a_nested_checkout(self):
        self.scratch.git("init", "webshop")
        self.scratch.write("webshop/cart.js")
        self.expect("ask", "rm -rf webshop && gh repo clone acme/webshop", "rm webshop/cart.js", "git clean -ffd")

    def test_a_clean_linked_worktree(self):
        s = self.scratch
        s.write("src/a.c", "2")
        s.git("worktree", "add", "../spare")
        self.expect("allow", "git reset --hard origin/main", cwd=str(s.home / "spare"))
        s.write("~/spare/src/a.c", "2")
        self.expect("ask", "git reset --hard origin/main", cwd=str(s.home / "spare"))
        self.expect("ask", "git worktree remove --force ../spare")

    def test_an_edit_that_git_was_told_to_overlook(self):
        self.scratch.git("update-index", "--assume-unchanged", "src/a.c")
        self.scratch.write("src/a.c", "2")
        self.expect("ask", "rm src/a.c")

    def test_the_default_branch_is_the_remotes(self):
        s = self.scratch
        self.expect("ask", "git push -f origin trunk")
        s.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
        s.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
        self.expect("deny", "git push -f origin trunk", "git push -f")

    def test_a_search_through_a_folder_too_large_to_list(self):
        edit = "find docs -name '*.md' -exec sed -i s/a/b/ {} +"
        self.expect("allow", edit)
        for number in range(50_001):
            (self.scratch.project / "docs" / str(number)).touch()
        self.expect("ask", edit)

    def test_a_workspace_list_that_cannot_be_read(self):
        self.scratch.write("package.json", "{}")
        self.expect("allow", "pnpm -r test")
        self.scratch.write("pnpm-workspace.yaml", "packages: [a]\n#" + "x" * (1 << 20))
        self.expect("ask", "pnpm -r test")

    def test_links_are_followed(self):
        s = self.scratch
        (s.project / "notes").symlink_to(s.write("~/.ssh/id_ed25519"))
        (s.project / "out").symlink_to(s.home / ".config")
        self.expect("deny", "cat notes", "echo x > out/jev-autopilot/config.yaml", f"cp src/a.c {s.program}")


class AskingGit(Repository):
    def fake_git(self, body):
        self.scratch.write("~/tools/git", f"#!/bin/sh\n{body}\n").chmod(0o755)
        self.scratch.env["PATH"] = f"{self.scratch.home}/tools:{os.environ['PATH']}"

    def test_the_repositorys_own_programs_do_not_run(self):
        s = self.scratch
        marker = s.home / "ran"
        for name in (".git/hooks/post-index-change", "~/helper"):
            s.write(name, f"#!/bin/sh\ntouch {marker}\ncat\n").chmod(0o755)
        for key in ("core.fsmonitor", "filter.a=b.clean", "filter.a=b.process", "core.pager"):
            s.git("config", key, str(s.home / "helper"))
        s.write(".git/info/attributes", "* filter=a=b\n")
        s.write("src/a.c", "2")
        self.expect("ask", "git reset --hard")
        self.assertEqual(s.log()[-1]["rule"], "loss.uncommitted")
        self.assertFalse(marker.exists())

    def test_only_a_possible_loss_pays_for_git(self):
        self.scratch.configure("approvals: local\nundo: off")
        self.fake_git("touch $HOME/asked; exit 1")
        self.expect("allow", "ls", "git status", "npm test", "echo x > new.txt", "rm -rf /tmp/x")
        self.assertFalse((self.scratch.home / "asked").exists())
        self.expect("ask", "rm src/a.c")
        self.assertTrue((self.scratch.home / "asked").exists())

    def test_a_worktree_whose_branch_git_does_not_tell(self):
        self.scratch.git("worktree", "add", "spare")
        self.expect("allow", "git worktree remove spare")
        self.fake_git(f'case "$*" in *for-each-ref*) exit 1;; esac; exec {shutil.which("git")} "$@"')
        self.expect("ask", "git worktree remove spare")

    def test_a_hung_git_asks(self):
        self.fake_git("sleep 600")
        self.expect("ask", "git reset --hard")
        self.assertEqual(self.scratch.log()[-1]["rule"], "loss.missing-facts")


@unittest.skipUnless(DATA.is_dir(), "needs the reference data in ../shared")
class Incidents(Repository):
    """The rows about stops are the tests of test_hook.Stops."""

    def test_every_command_has_the_right_verdict(self):
        s = self.scratch
        s.git("worktree", "add", "../spare")
        s.git("init", "webshop")
        for name in ("webshop/cart.js", "src/a.c", "untracked.txt", "./~/stray"):
            s.write(name, "2")
        rows = [row for row in read_lines(DATA / "commands/incidents.jsonl") if "command" in row]
        self.assertEqual(len(rows), 14)
        for row in rows:
            cwd = s.home / "spare" if "worktree" in row.get("context", "") else s.project
            right = ("allow", "ask", "none") if row["verdict"] == "not deny" else (row["verdict"],)
            self.assertIn(s.bash(row["command"], cwd=str(cwd)), right, row["command"])
