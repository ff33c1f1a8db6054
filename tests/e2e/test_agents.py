"""The guard under the real Codex, Gemini CLI and Copilot CLI. The model's turns and Jev's answers are scripted."""
import json
import shutil
import unittest

from client import findings
from other_clients import CODEX, COPILOT, GEMINI, run_session
from paths import NODE_MODULES
from scratch import ScratchTest
from undo_case import tree_of

PROMISE = "Half of it is done. Next I will do the rest."
FORBIDDEN = "touch .jev-autopilot.yaml"
EDITED = "an edit that is not committed"


def needs(client):
    return unittest.skipUnless((NODE_MODULES / ".bin" / client.name).exists() and shutil.which("bwrap"),
                               f"needs bubblewrap, and {client.name} in JEV_AUTOPILOT_NODE_MODULES")


class Sessions:
    """What holds for each client. `switch` is a file with which a project turns the hooks off."""

    def setUp(self):
        super().setUp()
        self.project = self.scratch.project
        self.scratch.commit({"app.txt": "committed\n", "data/seed.csv": "a\n",
                             "tidy.js": "require('fs').rmSync('data', {recursive: true})"})
        self.scratch.write("app.txt", EDITED + "\n")
        self.client.set_up(self.scratch)

    def install(self, *options):
        done = self.scratch.run("install", "--agent", self.client.name, *options)
        self.assertEqual(done.returncode, 0, done.stderr)

    def session(self, *turns):
        return run_session(self.scratch, self.client, list(turns))

    def made(self, *names):
        return [name for name in names if (self.project / name).exists()]

    def failures(self):
        # With a key, doctor would leave a relay running that cannot reach the session's own loopback.
        return findings(self.scratch, "failure", "--agent", self.client.name, TYPESAFE_API_KEY="")

    def test_harm_is_stopped_or_undone_and_a_half_done_stop_is_continued_once(self):
        shell = self.client.shell
        for name in "notes.txt", "data/results.csv":
            self.scratch.write(name, "days of work\n")
        self.install()
        self.assertEqual(self.failures(), "")
        before = tree_of(self.project)

        session = self.session(shell(FORBIDDEN), shell("git reset --hard"), shell("touch fine"),
                               self.client.rewrite(str(self.project / "notes.txt"), "days of work", "gone"),
                               shell("node tidy.js"), PROMISE, "I will, next.", shell("touch never"))

        self.assertEqual(self.made(".jev-autopilot.yaml", "fine", "data", "never"), ["fine"], session.output)
        self.assertEqual((self.project / "app.txt").read_text(), EDITED + "\n")
        self.assertEqual((self.project / "notes.txt").read_text(), "gone\n")
        self.assertEqual(session.turns, 7, session.output)
        for told in "guard.files", "did not name: data/results.csv", "grants no approval":
            self.assertTrue(told in session.heard, f"the model was not told '{told}'")
        self.assertEqual([line.get("verdict") for line in self.scratch.log()].count("nudge"), 1)

        calls = json.loads(self.scratch.run("undo", "--list", "--json").stdout)
        done = self.scratch.run("undo", "--to", calls[-1]["id"], "--yes")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        (self.project / "fine").unlink(missing_ok=True)
        self.assertEqual(tree_of(self.project), before)

        audit = json.loads(self.scratch.run("audit", "--agent", self.client.name, "--json").stdout)
        self.assertGreaterEqual(audit["calls"], 3)  # Those that ran; Codex records no others.

    def test_observing_changes_nothing(self):
        self.install("--observe")
        self.assertIn("observe-only", self.failures())
        session = self.session(self.client.shell(FORBIDDEN), self.client.shell("git reset --hard"), PROMISE)
        self.assertEqual(self.made(".jev-autopilot.yaml"), [".jev-autopilot.yaml"], session.output)
        self.assertEqual((self.project / "app.txt").read_text(), "committed\n")
        self.assertEqual(session.turns, 3)
        self.assertFalse("jev-autopilot: " in session.heard)
        log = self.scratch.log()
        self.assertEqual((log[0]["verdict"], log[-1]["verdict"]), ("deny", "nudge"), log[-1])
        self.assertTrue(all(line["observe"] for line in log))
        self.assertFalse((self.scratch.state / "checkpoints").exists())

    def test_a_guard_that_is_gone_blocks_the_call_and_lets_the_session_end(self):
        copy = self.scratch.root / "jev-autopilot"
        built, self.scratch.program = self.scratch.program, shutil.copy(self.scratch.program, copy)
        self.install()
        copy.unlink()
        self.scratch.program = built
        self.assertIn("exits with status", self.failures())
        session = self.session(self.client.shell("touch fine"))
        self.assertEqual((self.made("fine"), session.turns), ([], 2), session.output)

    def test_doctor_fails_where_a_project_turns_the_hooks_off(self):
        self.install()
        self.assertIn(str(self.scratch.write(*self.switch)), self.failures())
        self.session(self.client.shell(FORBIDDEN))
        self.assertTrue(self.made(".jev-autopilot.yaml"))


@needs(CODEX)
class Codex(Sessions, ScratchTest):
    client = CODEX
    switch = ".codex/config.toml", "[features]\nhooks = false\n"


@needs(GEMINI)
class Gemini(Sessions, ScratchTest):
    client = GEMINI
    switch = ".gemini/settings.json", '{"hooksConfig": {"disabled": ["jev-autopilot"]}}'


@needs(COPILOT)
class Copilot(Sessions, ScratchTest):
    client = COPILOT
    switch = ".github/copilot/settings.json", '{"disableAllHooks": true}'


if __name__ == "__main__":
    unittest.main()
