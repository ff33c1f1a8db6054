"""Ways in which git loses work that `git status` does not show. Commands are text for the hook; none is run."""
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
        self.expect("ask", "git checkout main", "git switch -")
        self.expect("allow", "git switch -c keep")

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
