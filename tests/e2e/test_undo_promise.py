"""No silent gap, and no "Undone" without looking."""
import json
import os
import unittest

from undo_case import PROJECT, UndoCase

NEW_GIT = "/opt/jev-autopilot-new-git"
LARGE_HISTORY = "head -c 5000000 /dev/urandom > big.dat; git add big.dat; git commit -qm big"
CONFLICT = """git switch -qc topic; echo mine > a.txt; git add .; git commit -qm mine
echo later > later.txt; git add .; git commit -qm later
git switch -q main; echo theirs > a.txt; echo b > b.txt; git add .; git commit -qm theirs; git switch -q topic
"""


class PromiseCase(UndoCase):
    def setUp(self):
        super().setUp()
        self.shell(PROJECT + "echo 'my own notes' > notes.md")

    def answer(self, command, **fields):
        said = self.send(self.event_for(command, permission_mode="default", **fields))
        return said.get("hookSpecificOutput", {}).get("permissionDecision"), json.dumps(said)


class FullStoreTest(PromiseCase):
    def test_a_local_server_that_is_not_saved_is_told_of_once(self):
        self.shell("git init -q; echo REDIS_URL=redis://localhost > .env; echo 'import app' > run.py")
        self.call("python3 run.py")
        self.assertIn("REDIS_URL", self.said_before["systemMessage"])
        self.call("python3 run.py")
        self.assertNotIn("systemMessage", self.said_before)

    def test_a_small_loss_outlives_the_large_files_of_its_call(self):
        self.configure("undo: {max_mb: 30}")
        fill = "for n in $(seq 11); do head -c 2000000 /dev/urandom > $n.dat; done"
        self.shell(fill)
        said = self.opaque(fill + "; rm notes.md") + self.opaque("echo x > other.txt")
        self.assertIn("undo 1", said)
        self.assertRegex(said, r"is full \(max_mb\), so old versions of \d+\.dat")
        said = self.undo("1", status=1)
        self.assertIn("dropped to make room", said)
        self.assertNotIn("Undone", said)
        self.assertEqual(self.read("notes.md"), "my own notes\n")

    def test_old_versions_go_before_a_small_loss(self):
        self.configure("undo: {max_mb: 10}")
        self.opaque("rm notes.md")
        said = [self.opaque("head -c 2000000 /dev/urandom > cache.dat") for _ in range(10)]
        self.assertEqual(sum("had to go" in text for text in said), 1)
        self.assertLessEqual(self.store_bytes(), 10 << 20)
        self.assertIn("Undone.", self.undo("1"))

    def test_a_damaged_object_is_written_again(self):
        self.configure("{approvals: local, trust: [discards]}")
        for session, call in ("s2", self.call), ("s3", self.opaque):
            self.opaque("true")
            self.shell(f"truncate -s 12 {self.store}/objects/*/*")
            call("rm notes.md", session_id=session)
            self.assertIn("Undone.", self.undo())
            self.assertEqual(self.read("notes.md"), "my own notes\n")

    def test_a_copy_damaged_after_the_call_is_not_called_undone(self):
        self.opaque("rm notes.md")
        self.shell(f"truncate -s 12 {self.store}/objects/*/*")
        self.assertNotIn("Undone", self.undo(status=1))


class GapTest(PromiseCase):
    def setUp(self):
        super().setUp()
        self.configure("{approvals: local, trust: [everyday, discards], undo: {max_file_mb: 1}}")
        self.shell("printf '*.bin\\n*.log\\n' >> .gitignore; git commit -qam ignore; truncate -s 2M data/train.bin")

    def test_a_call_that_names_a_gap_asks(self):
        for command in ("rm data/train.bin", "rm -rf data", "echo > data/train.bin", "rm data/*.bin", "git clean -fdX",
                        "find . -name '*.bin' -delete", "mv src/old.js data/train.bin"):
            verdict, said = self.answer(command)
            self.assertEqual(verdict, "ask", command)
            self.assertIn("no checkpoint holds", said)
        for command in "rm src/old.js", "mv data/train.bin data/a.bin", "git checkout -- .", "rm -f data/*.o":
            self.assertEqual(self.answer(command)[0], "allow", command)

    def test_each_destruction_of_a_gap_is_told(self):
        for script in "rm data/train.bin", "echo x > data/train.bin", "rm data/train.bin":
            self.shell("truncate -s 2M data/train.bin")
            self.assertIn("No checkpoint holds data/train.bin", self.opaque(script))
        self.shell("truncate -s 2M data/train.bin")
        self.assertEqual(self.opaque("echo more >> data/train.bin"), "")

    def test_an_overwritten_log_comes_back_and_a_longer_one_is_no_change(self):
        self.shell("echo 'epoch 40' > train.log")
        self.opaque("echo 'epoch 41' >> train.log")
        self.assertEqual(self.checkpoints(), [])
        self.opaque("echo 'epoch 1 of a new and longer run' > train.log")
        self.undo()
        self.assertEqual(self.read("train.log"), "epoch 40\nepoch 41\n")


class LinkTest(PromiseCase):
    def test_what_the_project_links_to_is_the_projects(self):
        self.shell("""mkdir -p ~/datasets/raw; echo 1 > ~/datasets/raw/a.csv; ln -s ~/datasets sets
            echo KEY=abc > ~/shared.env; ln -s ../shared.env .env""")
        before = self.state()
        said = self.opaque("rm -r sets/raw; echo KEY=test > .env")
        self.assertRegex(said, "datasets/raw/a.csv, .*shared.env")
        self.undo()
        self.assertEqual(self.state(), before)
        self.assertNotIn("a.csv", self.opaque("rm sets"))

    def test_the_home_folder_and_credentials_are_not(self):
        self.shell("mkdir ~/.ssh; echo key > ~/.ssh/id; echo x > ~/diary; ln -s ~ home; ln -s ~/.ssh keys")
        self.opaque("echo other > keys/id; rm home/diary")
        self.assertEqual(self.checkpoints(), [])


class RepositoryTest(PromiseCase):
    def test_large_files_and_idle_submodules_come_back_with_git(self):
        self.shell("""git lfs install --local; git lfs track '*.psd'; git add .gitattributes; git commit -qm lfs
            git -c protocol.file.allow=always submodule -q add ~/remote.git part; git commit -qm part
            git -C part commit -q --allow-empty -m unpushed; git commit -qam moved; git submodule -q deinit part
            git switch -qc art; echo drawing > a.psd; git add a.psd; git commit -qm art; git switch -q main""")
        self.opaque("rm -rf .git")
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.shell("git switch -q art; cat a.psd; git submodule -q update --init;"
                                    "git -C part log -1 --format=%s"), "drawing\nunpushed\n")
        self.shell("git switch -q main")
        self.call("git branch -D art")
        self.shell("rm -r .git/lfs/objects")
        self.assertIn("the branch art lacks 1 file of Git LFS", self.undo(status=1))

    def test_a_deleted_clone_needs_no_remote(self):
        self.shell(f"""git init -q ~/source; (cd ~/source; {LARGE_HISTORY}); git clone -q ~/source legacy
            git -C legacy remote set-url origin https://gone.invalid/legacy; rm -rf ~/source""")
        for call in self.call, self.opaque:
            call("rm -rf legacy")
            self.assertIn("Undone.", self.undo())
            self.assertEqual(self.shell("git -C legacy fsck; git -C legacy status --short"), "")

    def test_a_branch_that_the_remote_has_deleted_comes_back(self):
        self.shell(LARGE_HISTORY + """; git push -q; git switch -qc topic; echo work > w; git add w; git commit -qm w
            git push -qu origin topic; git switch -q main
            git -C ~/remote.git branch -qD topic; git -C ~/remote.git gc -q --prune=now""")
        self.opaque("rm -rf .git")
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.shell("git show topic:w"), "work\n")

    def test_a_shallow_clone_comes_back(self):
        self.shell(LARGE_HISTORY + "; git push -q; cd; rm -rf project;"
                   "git clone -q --depth 1 file://$HOME/remote.git project")
        self.opaque("rm -rf .git src")
        self.assertIn("Undone.", self.undo())
        self.assertEqual(self.shell("git fsck --no-dangling; git status --short"), "")

    def check_operations(self, shell):
        shell(CONFLICT)
        status = "git status; git rev-parse HEAD topic; git ls-files --stage; cat a.txt"
        for start, step in (("git rebase main", "git rebase --abort"), ("git merge main", "git merge --abort"),
                            ("git cherry-pick main", "git cherry-pick --abort"), ("true", "! git rebase main"),
                            ("git rebase main", "git add .; GIT_EDITOR=true git rebase --continue")):
            with self.subTest(step):
                before = shell(f"{start} >/dev/null || true; {status}")
                event = self.begin("some-tool")
                after = shell(f"{step} >/dev/null; {status}")
                self.end(event)
                said = self.undo()
                self.assertIn("Undone.", said)
                self.assertEqual(shell(status), before)
                self.undo(said.split()[-1])
                self.assertEqual(shell(status), after)
            shell("git rebase --abort || true")

    def test_a_rebase_or_a_merge_comes_back_under_way(self):
        self.check_operations(self.shell)

    def use_new_git(self):
        self.env["PATH"] = f"{NEW_GIT}/bin:{self.env['PATH']}"
        return lambda script: self.shell(script, "--ro-bind", NEW_GIT, NEW_GIT)

    @unittest.skipUnless(os.path.isdir(NEW_GIT), "needs a git with reftable")
    def test_the_same_with_reftable(self):
        shell = self.use_new_git()
        shell("git refs migrate --ref-format=reftable")
        self.check_operations(shell)

    @unittest.skipUnless(os.path.isdir(NEW_GIT), "needs jj")
    def test_jj_new_is_no_loss(self):
        shell = self.use_new_git()
        shell("jj git init --colocate; echo draft > draft.txt")
        event = self.begin("jj new main")
        shell("jj new main; test ! -e draft.txt")
        self.assertEqual(self.end(event), "")


class NoticeTest(PromiseCase):
    def test_an_overwritten_file_is_told_of_and_a_formatted_one_is_not(self):
        self.shell("printf 'A=1\\nB=2\\nKEY=abc\\n' > .env; echo \"let  total=add( 'one',two )\" > new.js")
        self.assertEqual(self.opaque("echo 'let total = add(\"one\", two);' > new.js; echo C=3 >> .env"), "")
        self.assertIn(".env, notes.md", self.opaque("printf 'A=1\\nB=2\\nKEY=test\\n' > .env; echo fixture > notes.md"))
        self.assertEqual(self.opaque("echo another result > notes.md"), "")

    def test_a_discarded_edit_is_told_of_however_git_stores_the_file(self):
        for prepare in ("git init -q --object-format=sha256", "git init -q; git config core.autocrlf true",
                        "git init -q; git lfs install --local; git lfs track '*.txt'"):
            with self.subTest(prepare):
                self.shell(f"""rm -rf .git ./*; {prepare}; printf 'one\\r\\n' > a.txt; git add .; git commit -qm one
                    git switch -qc other; printf 'two\\r\\n' > a.txt; echo new > b.txt
                    git add .; git commit -qm two""")
                self.assertEqual(self.opaque("git switch -q -"), "")
                self.shell("printf 'more\\r\\n' >> a.txt")
                self.assertIn("a.txt. To restore it", self.opaque("git checkout -q -- ."))


class OverlapTest(PromiseCase):
    def test_what_one_session_wrote_during_anothers_call_comes_back(self):
        for fields in {}, {"tool_input": {"command": "some-tool", "run_in_background": True}}:
            cleaning = self.begin("some-tool", **fields)
            if fields:
                self.end(cleaning)
            self.call("echo draft > draft.md", session_id="s2")
            self.shell("rm draft.md")
            said = self.send(self.scratch.event("Stop"))["systemMessage"] if fields else self.end(cleaning)
            self.assertIn("draft.md", said)
            self.assertIn("another session destroyed what this one had just written: draft.md",
                          self.call("true", session_id="s2"))
            self.undo(said.split()[-1])
            self.assertEqual(self.read("draft.md"), "draft\n")
            self.shell("rm draft.md")

    def test_a_server_is_not_blamed_for_later_calls(self):
        for command in "some-server & sleep 0; kill $!", "some-server &":
            self.end(self.begin(command))
            self.opaque("mkdir -p .ruff_cache; date +%N > .ruff_cache/CACHEDIR.TAG")
            self.call("date +%N > notes.md; git add notes.md")
            self.call("git commit -qm notes")
            self.shell("git commit -q --allow-empty -m mine")
            self.send(self.scratch.event("Stop"))
            self.assertEqual([entry for entry in self.checkpoints() if "server" in entry["call"]], [])

    def test_a_copy_as_bsd_makes_it_is_saved(self):
        self.shell("mkdir tpl; echo template > tpl/app.js; echo edited > src/app.js")
        event = self.begin("cp -R tpl/ src")
        self.assertIn("src/app.js", json.dumps(self.said_before))
        self.shell("cp -R tpl/. src")
        self.end(event)
        self.undo()
        self.assertEqual(self.read("src/app.js"), "edited\n")
