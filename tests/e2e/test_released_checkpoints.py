"""What commit 25c724d stored still restores. released/checkpoints.sh says how the archive was made."""
import json
import pathlib
import shlex
import shutil

from undo_case import UndoCase


class ReleasedCheckpoints(UndoCase):
    def setUp(self):
        super().setUp()
        archive = shutil.copy(pathlib.Path(__file__).with_name("released") / "checkpoints.tar.gz", self.scratch.root)
        self.shell(f"tar -xmzf {archive} -C ~")

    def at_home(self, script):
        """The store holds absolute paths, so the home must be where it was."""
        line = f"export HOME=/home/dev; unset CLAUDE_PROJECT_DIR; cd ~/project; {script}"
        return self.shell(f"bash -ec {shlex.quote(line)}", "--bind", str(self.home), "/home/dev")

    def test_every_call_is_listed(self):
        listed = json.loads(self.at_home("jev-autopilot undo --list --json"))
        self.assertEqual([call["call"] for call in listed],
                         ["never-ends", "tidy-git", "tidy-rows", "tidy-refs", "tidy-files"])

    def test_files_rows_and_git_come_back(self):
        self.at_home("for call in 5 4 3 2 1; do jev-autopilot undo $call --yes; done")
        self.assertEqual(self.at_home("cat link src/app.js; stat -c %a notes.txt; ls; git fsck --no-dangling"),
                         "my notes\nlet app = 1\nlet edited = 2\n640\n" + self.at_home("ls dev.db*") +
                         "link\nnotes.txt\nsrc\n")
        self.assertEqual(self.at_home("git show idea:idea.txt stash:src/app.js"), "idea\nlet app = 1\nparked\n")
        rows = "import sqlite3; print(sqlite3.connect('dev.db').execute('select x from t').fetchall())"
        self.assertEqual(self.at_home(f'python3 -c "{rows}"'), "[(1,), (2,)]\n")

    def test_a_new_call_builds_on_the_old_store(self):
        event = json.dumps({**self.event_for("some-tool"), "cwd": "/home/dev/project"})
        ended = event.replace("PreToolUse", "PostToolUse")
        said = self.at_home(f"echo '{event}' | jev-autopilot; rm src/app.js; echo '{ended}' | jev-autopilot")
        self.assertIn("undo 6", said)
        self.assertEqual(self.at_home("jev-autopilot undo 6 --yes >/dev/null; cat src/app.js"), "let app = 1\n")
