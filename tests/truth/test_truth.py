"""The test against real runs must be able to fail, and must never run a line outside its sandbox."""
import os
import pathlib
import subprocess
import sys
import unittest

import shrink
from oracle import unpredicted
from trees import Change, Node

HERE = pathlib.Path(__file__).resolve().parent
OLD, LONGER, OTHER = (Node("file", 0o644, data) for data in (b"old", b"old and new", b"other"))
FOLDER = Node("folder", 0o755)


def truth(*arguments, **env):
    return subprocess.run([sys.executable, HERE / "truth.py", "--least-complete", "0", *arguments],
                          capture_output=True, text=True, env={**os.environ, **env})


def write(how, path="/p/a", **fields):
    return {"effect": "write", "how": how, "path": path, **fields}


class OracleTest(unittest.TestCase):
    def test_a_change_needs_a_step_of_its_own_kind(self):
        delete, chmod = ({"effect": effect, "path": "/p/a"} for effect in ("delete", "chmod"))
        move = {"effect": "move", "path": "/p/a", "to": "/p/b"}
        for change, enough, too_little in [
            (("/p/a", OLD, None), [delete, move, write("tree", "/p")], [write("replace"), write("edit"), chmod]),
            (("/p/a", OLD, OTHER), [write("edit"), write("replace")], [write("append"), write("create"), delete]),
            (("/p/a", OLD, LONGER), [write("append")], [write("create"), write("folder"), write("edit", "/p")]),
            (("/p/a", OLD, Node("file", 0o600, b"old")), [chmod, write("replace")], [write("edit"), write("append")]),
            (("/p/a", Node("link", 0o777, b"b"), OLD), [write("replace")], [write("edit"), write("replace", "/p/b")]),
            (("/p/b", None, OLD), [write("create", "/p/b")], [write("folder", "/p/b"), write("create", "/p/bb")]),
            (("/p", None, FOLDER), [write("create")], [delete, write("create", "/pp/a")]),
            (("/p/a/x/y", OLD, None), [{**delete, "tree": True}, {**delete, "below": "[wx]"}],
             [delete, {**delete, "below": "p", "tree": True}, write("create", below="*"),
              write("records", "/p/.git")]),
        ]:
            changes = [Change(*change)]
            for step in enough:
                self.assertEqual(unpredicted([step], changes), [], (change, step))
            for step in too_little:
                self.assertEqual(unpredicted([step], changes), changes, (change, step))


class TruthTest(unittest.TestCase):
    def test_it_fails_when_an_entry_of_a_pack_is_made_wrong(self):
        for program, wrong in [
            ("tee", "options: -a|--append -i, operands: append..."),
            ("touch", "options: '-[acm] -[dtr]=', operands: list..."),
            ("rm", "options: '-r|-R|--recursive -[fivdI] --force --verbose', operands: write..."),
            ("sed", "options: '-[Erusz] -i?', operands: sed read..."),
        ]:
            with self.subTest(program):
                lines = ("--lines", "20", "--template", f"«program {program}»")
                self.assertEqual(truth(*lines).returncode, 0)
                done = truth(*lines, "--configuration", f"programs: [{{command: {program}, {wrong}}}]")
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn("amiss", done.stdout)

    def test_kinds_that_once_failed(self):
        for mode, line in [
            ("plans", "find build -name none -print0 | xargs -0 cp a.txt docs"),
            ("plans", "ls | xargs -I{} cp --recursive {} .hidden"),
            ("plans", "install **/*.txt"),
            ("plans", 'for f in *; do grep -q one "$f" && mv -n "$f" new.txt; done'),
            ("plans", "git mv --force list.txt shortcut"),
            ("plans", "./tidy.sh **/*.txt"),
            ("plans", "find drafts -name '*.js' | xargs rsync -a shortcut drafts/plan.txt"),
            ("plans", "grep -l one *.none | xargs cp -r notes.md drafts"),
            ("plans", "cp --parents -r **/*.txt src/deep/"),
            ("plans", 'find nested | while read f; do cp -r "$f" "${f%.txt}.md"; done'),
            ("plans", "git stash && gzip */*.md && git stash pop"),
            ("plans", "mkdir -p '~/x' && sort --output=~/x/sorted a.txt"),
            ("plans", "cd -rf; cp a.txt a.bak"),
            ("plans", "cd empty && git ls-files ../src/deep | xargs rm -f"),
            ("plans", "for i in 1 2 3; do git rm -f *.md; done"),
            ("plans", "for i in 1 2; do cp -H -a shortcut link.txt; done"),
            ("undo", "git add -N ."),
            ("undo", "git init node_modules/pad"),
            ("undo", 'for i in $(seq 2); do touch ~/"out$i" "node_modules/out$i"; done'),
            ("undo", "chmod -R 700 ."),
            ("undo", "git add -N .; git update-ref -d HEAD"),
            ("undo", "find . -type f -exec sed -i s/a/b/ {} +"),
            ("scripts", "find . -type f -exec sed -i s/x/y/ {} +"),
            ("undo", "echo x > src/deep/c.txt; chmod 000 src"),
            ("scripts", "rm a.txt; chmod 500 /home"),
            ("scripts", "rm -r src/deep; ln -s missing src/deep; chmod 000 src"),
            ("scripts", "echo out > build/keep.txt"),
            ("scripts", "git gc -q; sed -i s/[0-9]/b/g .git/objects/pack/*.idx"),
            ("scripts", "find .git/objects -type f -name '[0-7]*' -delete"),
        ]:
            with self.subTest(line):
                done = truth(mode, "--lines", "1", "--project", "busy", "--no-shrink", "--template", line)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_search_that_follows_links_reaches_what_they_lead_to(self):
        done = truth("--lines", "1", "--project", "odd", "--template", "find -L src -name '*.md' -print0 | xargs -0 rm")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_it_fails_when_too_many_plans_are_opaque(self):
        self.assertEqual(truth("--lines", "2", "--template", "unlisted", "--least-complete", "80").returncode, 1)

    def test_it_stops_without_bubblewrap(self):
        done = truth("--lines", "1", "--template", "true", PATH="/nonexistent")
        self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_the_trial_stops_outside_the_sandbox(self):
        done = subprocess.run([sys.executable, HERE / "trial.py", "0.json"], capture_output=True, text=True)
        self.assertIn("This is not the sandbox", done.stderr)

    def test_shrinking_keeps_only_what_fails(self):
        line = "⟪if ⟪true⟫; then ⟪⟪cp⟦ -v⟧⟦ -b⟧ a b⟫; ⟪ls⟫⟫; fi⟫"
        self.assertEqual(shrink.shrink(line, lambda smaller: " -b" in smaller), "cp -b a b")
