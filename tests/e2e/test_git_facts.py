"""Ways in which git loses work that `git status` does not show. Commands are text for the hook; none is run."""
import shutil
import subprocess

from test_loss import Repository


class GitFacts(Repository):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local\nenvironment: ignore\njev: {base_url: 'http://127.0.0.1:9'}")

    def branch_with(self, name, *files):
        s = self.scratch
        s.git("switch", "-c", name)
        for file in files:
            s.write(file)
        s.git("add", "-f", *files)
        s.git("commit", "-m", name)
        s.git("switch", "main")

    def test_a_file_taken_out_of_the_index(self):
        self.scratch.git("rm", "--cached", "src/a.c")
        self.scratch.write("src/a.c", "2")
        self.expect("ask", "git reset --hard", "git checkout -f", "git restore -SW src/a.c")

    def test_ignored_files_that_another_branch_tracks(self):
        self.branch_with("old", "app.db", "data/raw.csv")
        switches = ("git checkout old", "git switch old", "git merge old", "git cherry-pick old")
        self.expect("allow", *switches, "git checkout old -- app.db", "git restore -s old data")
        self.scratch.write(".git/info/exclude", "data/\n")
        self.scratch.write("data/other.csv")
        self.expect("allow", *switches, "find . -name '*.pyc' -delete")
        self.expect("none", "find . -name '*.orig' -delete")
        self.scratch.write("data/raw.csv")
        self.expect("ask", *switches, "git reset --keep old", "git checkout old -- data/raw.csv",
                    "git restore -s old data", "git clean -fdx '*.csv'", "find . -name '*.csv' -delete")

    def test_a_file_in_place_of_a_folder_and_the_reverse(self):
        self.branch_with("other", "one", "two/file")
        for mine in ("one/work.txt", "two"):
            self.expect("allow", "git checkout -f other")
            path = self.scratch.write(mine)
            self.expect("ask", "git checkout -f other", "git reset --hard other", "git checkout other -- .")
            path.unlink()

    def test_submodules_count_when_git_is_set_to_enter_them(self):
        s = self.scratch
        s.git("clone", ".", "inner")
        s.git("add", "inner")
        s.git("commit", "-m", "inner")
        s.write("inner/src/a.c", "2")
        self.expect("allow", "git reset --hard")
        s.git("config", "submodule.recurse", "yes")
        self.expect("ask", "git reset --hard", "git checkout .")

    def test_leaving_a_detached_commit(self):
        s = self.scratch
        s.git("switch", "--detach")
        self.expect("allow", "git checkout main")
        s.git("commit", "--allow-empty", "-m", "only here")
        self.expect("ask", "git checkout main", "git switch -", "git branch main; git checkout main",
                    "git branch keep && git commit --allow-empty -m x && git checkout main")
        self.expect("allow", "git switch -c keep", "git branch keep && git checkout main")

    def test_branches_that_are_pruned_or_reset(self):
        self.branch_with("only", "new.txt")
        self.expect("ask", "git worktree add -B only .trees/x main")
        self.scratch.git("update-ref", "refs/remotes/origin/only", "only")
        self.expect("allow", "git branch -D only", "git fetch --prune && git reset --hard origin/main")
        self.expect("ask", "git fetch --prune && git branch -D only")

    def test_a_linked_work_tree_in_a_temporary_folder(self):
        tree = self.scratch.root / "tree"
        self.scratch.git("worktree", "add", str(tree))
        self.expect("allow", f"rm {tree}/src/a.c")
        (tree / "src/a.c").write_text("2")
        self.expect("ask", f"rm -rf {tree}", f"echo x > {tree}/src/a.c")

    def test_a_pathspec_that_reaches_claude_codes_settings(self):
        self.scratch.commit({".claude/settings.json": "{}"})
        self.branch_with("loose", ".claude/settings.json")
        self.expect("ask", "git checkout loose .claude/settings.json", "git checkout loose .claude", "git rm -r .",
                    "git checkout loose -- .", "git restore -s loose .", "git rm '*.json'", "chmod -x .claude")
        self.expect("allow", "git checkout loose -- src", "git checkout HEAD -- .", "chmod 755 src")

    def test_giving_up_on_a_conflict_asks_only_about_what_was_done_by_hand(self):
        s = self.scratch
        s.git("switch", "-c", "theirs")
        s.commit({"src/a.c": "theirs", "added.txt": "x"})
        s.git("switch", "main")
        s.commit({"src/a.c": "ours"})
        for operation, untouched in (("merge", "allow"), ("cherry-pick", "none"), ("rebase", "none")):
            with self.assertRaises(subprocess.CalledProcessError):
                s.git(operation, "theirs")
            self.expect(untouched, f"git {operation} --abort")
            s.write("docs/x.md", "an edit elsewhere")
            self.expect("ask" if operation == "rebase" else untouched, f"git {operation} --abort")
            s.write("docs/x.md", "1")
            s.write("src/a.c", "resolved")
            self.expect("ask", f"git {operation} --abort")
            s.git("add", "-u")
            self.expect("ask", f"git {operation} --abort")
            self.assertIn("1 staged file: src/a.c", s.log()[-1]["reason"])
            s.git(operation, "--abort")
        self.expect("none", "git merge theirs || git merge --abort")

    def test_a_discard_that_loses_nothing_leaves_the_facts_standing(self):
        s = self.scratch
        both = ("git reset --hard && git clean -fd", "git checkout . && git clean -fd", "git restore .; git clean -f")
        self.expect("allow", *both)
        self.expect("ask", "git reset --hard origin/main && git clean -fd", "git reset --keep && git clean -fd")
        s.write(".env")
        (s.project / ".gitignore").unlink()
        self.expect("allow", "git clean -fdX")
        self.expect("ask", *both, "git reset --hard && git clean -fdX")

    def test_a_branch_may_take_a_free_name_after_a_commit(self):
        self.branch_with("only", "new.txt")
        self.expect("allow", "git commit -am x && git branch -M main", "git commit -am x && git checkout -B fresh")
        self.expect("ask", "git commit -am x && git branch -M only", "git branch -m only old && git branch -M old",
                    "git commit -am x && git checkout -B main origin/main")
        shutil.rmtree(self.scratch.project / ".git")
        self.expect("allow", "git init && git add . && git commit -m start && git branch -M main")
