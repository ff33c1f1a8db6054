"""Real losses, and that `undo` gives back the bytes, modes and links, and what git held."""
import os
import pathlib
import shutil
import unittest

from undo_case import PROJECT, WORK, UndoCase, tree_of

# What is typed, a script that it runs, and what the notice names. Where the plan foresees the loss there is no notice.
LOSSES = {
    "sed_on_an_edited_file": ("sed -i 's/edited/x/' src/app.js", "", ""),
    "redirection_over_notes": ("echo x > notes.txt", "", ""),
    "inline_python": ("python3 -c \"open('no' + 'tes.txt', 'w').close()\"", "", "notes.txt"),
    "test_that_removes_a_folder": ("./task", "rm -r data", "data/results.csv"),
    "script_that_resets_the_database": ("./task", ": > dev.db; rm .env", ".env, dev.db"),
    "script_that_discards_edits": ("./task", "git checkout -q HEAD -- src", "src/app.js, src/lib.js"),
    "edit_marked_assume_unchanged": ("./task", "rm settings.ini", "settings.ini"),
    "git_reset_hard": ("git reset --hard", "", ""),
    "git_clean": ("git clean -ffdx -e node_modules", "", ""),
    "git_stash_clear": ("git stash clear && git gc -q --prune=now", "", ""),
    "git_branch_deleted": ("git branch -D idea && git reflog expire --expire=now main HEAD && git gc -q --prune=now",
                           "", ""),
    "nested_checkout": ("rm -rf nested", "", ""),
    "file_outside_the_project": ("mv notes.txt ~/outside/diary.txt", "", ""),
    "git_folder": ("./task", "rm -rf .git", "the repository .git"),
    "whole_project": ("./task", "cd ..; rm -rf project", ".env"),
}
BIG_PUSHED_FILE = "head -c 6000000 /dev/urandom > big.bin; git add big.bin; git commit -qm big; git push -q"


def with_task(script: str) -> str:
    """A program in a language that the guard does not follow."""
    return f"printf '%s\\n' '#!/usr/bin/python3' 'import os' 'os.system(\"{script}\")' > task; chmod +x task"


class LossesTest(UndoCase):
    def check(self, command: str, script: str, notice: str) -> None:
        self.shell(PROJECT + WORK + with_task(script))
        before = self.state()
        said = self.call(command)
        self.assertNotEqual(self.state(), before)
        self.assertIn(notice, said) if notice else self.assertEqual(said, "")
        self.undo()
        self.assertEqual(self.state(), before)


for name, loss in LOSSES.items():
    setattr(LossesTest, f"test_{name}", lambda self, loss=loss: self.check(*loss))


class ExactnessTest(UndoCase):
    def round_trip(self, script: str) -> None:
        before = self.state()
        self.opaque(script)
        after = tree_of(self.home) if os.getuid() == 0 else None  # Only root can read what has lost its modes.
        self.undo()
        self.assertEqual(self.state(), before)
        if after:
            self.undo(self.checkpoints()[0]["id"])
            self.assertEqual(tree_of(self.home), after)

    def test_odd_names_modes_and_links_in_a_folder_with_no_git(self) -> None:
        self.shell(r"""for name in $'new\nline' $'\xff\xfe' -rf 'a b' '*' $'\e[31m' ':(top)x' $(printf %0255d 1)
                       do mkdir -- "d$RANDOM"; echo "$name" > "./$name"; done
                       mkdir -p empty locked/in a a.b; echo x > locked/in/f; echo x > a/f; chmod 555 locked/in locked
                       : > nothing; echo x > setuid; chmod 4711 setuid; chmod 1777 empty; mkfifo pipe
                       ln -s nowhere dangling; ln -s locked to-folder; ln -s loop loop""")
        self.round_trip("chmod -R u+w .; find . -mindepth 1 -delete")
        self.assertNotIn("\x1b", self.command("undo", "--list") + self.command("undo", "--dry-run"))

    def test_things_that_changed_their_kind(self) -> None:
        self.shell(PROJECT + WORK)
        self.round_trip("rm -r data notes.txt link src; echo x > data; mkdir -p notes.txt/in; echo x > link;"
                        "echo x > notes.txt/in/f; ln -s ~/outside src")

    def test_folders_that_lost_their_modes(self) -> None:
        self.shell(PROJECT + WORK + "mkdir -p data/a/b; echo x > data/a/b/c")
        before = self.state()
        self.opaque("find data -depth -exec chmod 600 {} +; chmod 000 notes.txt")
        self.undo()
        self.assertEqual(self.state(), before)

    def test_a_rewrite_that_keeps_size_and_time(self) -> None:
        self.shell(PROJECT + WORK)
        self.round_trip("cp -p notes.txt ~/was; echo 'MY NOTES' > notes.txt; touch -r ~/was notes.txt; rm ~/was")

    def test_writing_through_links(self) -> None:
        self.shell(PROJECT + WORK + "ln -s ~/outside/diary.txt diary; ln notes.txt ~/outside/same")
        before = self.state()
        self.call("echo x > diary; echo x > notes.txt")
        self.undo()
        self.assertEqual(self.state(), before)

    def test_no_filter_or_hook_runs_and_nothing_is_written_in_the_project(self) -> None:
        self.shell(PROJECT + WORK + """
            printf '#!/bin/sh\\ntouch ~/ran; cat' > ~/trap; chmod +x ~/trap
            echo '* filter=trap diff=trap text eol=crlf' > .gitattributes
            for key in filter.trap.clean filter.trap.smudge diff.trap.textconv core.fsmonitor; do
              git config $key ~/trap; done
            for hook in reference-transaction post-index-change; do cp ~/trap .git/hooks/$hook; done""")

        def stamps() -> dict[pathlib.Path, int]:
            return {path: path.lstat().st_ctime_ns for path in self.project.rglob("*")}

        untouched, before = stamps(), tree_of(self.project)
        self.start_session()
        self.opaque("true")
        self.assertEqual(stamps(), untouched)
        self.opaque("rm -r src .git/refs/heads/idea .git/index")
        self.command("undo", "--dry-run")
        self.undo()
        self.assertEqual(tree_of(self.project), before)
        self.assertFalse((self.home / "ran").exists())

    def test_a_large_file_or_folder_that_was_moved_is_moved_back(self) -> None:
        self.configure("undo: {max_file_mb: 1}")
        self.shell(PROJECT + WORK + "head -c 2000000 /dev/urandom > video.mp4")
        self.round_trip("mv video.mp4 data/film.mp4; mv nested other")

    def test_a_database_in_a_large_output_folder(self) -> None:
        self.shell(PROJECT + "mkdir -p build/x; echo rows > build/x/dev.db; head -c 5000000 /dev/urandom > build/app;"
                             "touch build/CMakeCache.txt")
        self.assertIn("build/x/dev.db", self.opaque("rm -r build"))
        self.assertIn("build: was not saved", self.undo())
        self.assertEqual(self.read("build/x/dev.db"), "rows\n")
        self.assertLess(self.store_bytes(), 1_000_000)

    def test_a_folder_that_is_only_named_like_output_is_saved(self) -> None:
        self.shell(PROJECT + "mkdir build; head -c 5000000 /dev/urandom > build/weights")
        self.round_trip("rm -r build")

    def test_a_tracked_folder_with_the_name_of_output(self) -> None:
        self.shell(PROJECT + "mkdir node_modules; echo a > node_modules/a; git add -f .; git commit -qm vendored;"
                             "echo patch >> node_modules/a")
        self.opaque("rm -r node_modules")
        self.undo()
        self.assertEqual(self.read("node_modules/a"), "a\npatch\n")


class RepositoryTest(UndoCase):
    def test_what_is_pushed_is_not_stored_and_comes_back_from_the_remote(self) -> None:
        self.shell(PROJECT + BIG_PUSHED_FILE + WORK)
        before = self.state()
        self.opaque("cd ..; rm -rf project")
        self.assertLess(self.store_bytes(), 2_000_000)
        self.assertIn("fetch", self.undo())
        self.assertEqual(self.state(), before)

    def test_a_remote_that_does_not_answer_holds_back_only_what_was_pushed(self) -> None:
        self.shell(PROJECT + BIG_PUSHED_FILE + WORK)
        before = self.state()
        self.opaque("cd ..; rm -rf project")
        self.shell("mv ~/remote.git ~/away")
        self.assertIn("big.bin", self.undo(status=1))
        self.assertEqual(self.read("notes.txt"), "my notes\n")
        self.shell("mv ~/away ~/remote.git")
        self.undo()
        self.assertEqual(self.state(), before)

    def test_work_comes_back_onto_a_new_clone_whose_branch_stays(self) -> None:
        self.shell(PROJECT + BIG_PUSHED_FILE + WORK)
        self.opaque("cd ..; rm -rf project")
        self.shell("git clone -q ~/remote.git ~/project")
        self.assertIn("main was at", self.undo())
        self.assertIn("edited", self.read("src/app.js"))
        self.assertEqual(self.shell("git show idea:idea.txt; git log -1 --format=%s; git stash list | wc -l"),
                         "idea\nbig\n1\n")

    def test_files_are_saved_once_their_repository_is_gone(self) -> None:
        self.shell(PROJECT + BIG_PUSHED_FILE)
        self.opaque("true")
        self.shell("rm -rf .git ~/remote.git")
        before = tree_of(self.project)
        self.opaque("rm -r src big.bin")
        self.undo()
        self.assertEqual(tree_of(self.project), before)

    def test_no_branch_is_moved_and_the_dropped_commit_can_be_had(self) -> None:
        self.shell(PROJECT + WORK)
        commit = self.shell("git rev-parse HEAD").strip()
        self.opaque("git reset -q --hard HEAD~1; git reflog expire --expire=now HEAD main; git gc -q --prune=now")
        self.assertIn(f"main was at {commit[:12]}", self.undo())
        self.assertEqual(self.shell(f"git log -1 --format=%s; git show {commit}:unpushed.txt"), "start\nunpushed\n")
        self.assertEqual(self.read("unpushed.txt"), "unpushed\n")

    def test_a_linked_worktree(self) -> None:
        self.shell(PROJECT + "git worktree add -q trees/a -b a; cd trees/a; echo x > new; echo y > staged;"
                             "git add staged")
        status = "cd trees/a; git status --short --branch"
        before = self.state(), self.shell(status)
        self.opaque("git worktree remove --force trees/a; git branch -qD a")
        self.undo()
        self.assertEqual((self.state(), self.shell(status)), before)

    def test_a_project_that_is_a_linked_worktree_or_a_subfolder(self) -> None:
        self.shell(PROJECT + WORK + "git worktree add -q ~/linked -b linked; echo x > ~/linked/new")
        for folder in self.home / "linked", self.project / "src":
            self.project = self.scratch.project = folder
            self.env["CLAUDE_PROJECT_DIR"] = str(folder)
            before = self.state()
            self.opaque("git branch -qD idea; rm -r ./*")
            self.undo()
            self.assertEqual(self.state(), before)

    def test_a_submodule(self) -> None:
        self.shell(PROJECT + "git -c protocol.file.allow=always submodule -q add ~/remote.git sub; git commit -qm sub;"
                             "cd sub; echo x > new; git add new; git commit -qm new; echo y >> new")
        status = "git -C sub log --oneline; git -C sub status --short"
        before = self.state(), self.shell(status)
        self.opaque("rm -rf sub .git")
        self.undo()
        self.assertEqual((self.state(), self.shell(status)), before)

    def test_a_new_repository_is_removed_unless_it_has_been_used(self) -> None:
        self.shell(PROJECT)
        before = self.state()
        self.opaque("git clone -q ~/remote.git unused; git clone -q ~/remote.git used")
        self.shell("git -C used commit -q --allow-empty -m mine")
        self.assertIn("used: a new repository", self.undo())
        self.assertFalse((self.project / "unused").exists())
        self.assertEqual(self.shell("git -C used status --short; git -C used log -1 --format=%s"), "mine\n")
        self.undo("--force")
        self.assertEqual(self.state(), before)
        self.undo("3")
        self.assertEqual(self.shell("git -C used fsck; git -C used log -1 --format=%s"), "mine\n")

    def test_a_merge_with_conflicts_that_was_thrown_away(self) -> None:
        self.shell(PROJECT + "git checkout -qb other; echo a > settings.ini; git commit -qam a; git checkout -q main;"
                             "echo b > settings.ini; git commit -qam b; ! git merge other; echo half >> settings.ini")
        before = self.state()
        self.opaque("git reset -q --hard")
        thrown_away = self.state()
        self.undo()
        self.assertEqual((self.state(), self.shell("git log -1 --format=%s MERGE_HEAD")), (before, "a\n"))
        self.undo("2")
        self.assertEqual(self.state(), thrown_away)

    def test_a_large_index_is_made_again(self) -> None:
        self.shell(PROJECT + WORK + "mkdir many; cd many; seq -f %0200g 1200 | xargs touch; git add .")
        before = self.state()
        self.start_session()
        self.opaque("rm -rf .git")
        self.assertNotIn("systemMessage", self.said_before)
        self.undo()
        self.assertEqual(self.state(), before)

    def test_undo_from_a_folder_that_is_gone(self) -> None:
        self.shell(PROJECT + WORK)
        event = self.begin("some-tool")
        self.shell("rm -rf ~/project; unset CLAUDE_PROJECT_DIR; jev-autopilot undo --yes")
        self.assertEqual((self.end(event), self.read("notes.txt")), ("", "my notes\n"))

    def test_a_hook_of_the_repository_is_a_file_like_any_other(self) -> None:
        self.shell(PROJECT + "echo check > .git/hooks/pre-push")
        shutil.rmtree(self.home / "remote.git")
        self.opaque("rm .git/hooks/pre-push; git remote remove origin")
        self.undo()
        self.assertEqual((self.read(".git/hooks/pre-push"), self.shell("git remote")), ("check\n", "origin\n"))


if __name__ == "__main__":
    unittest.main()
