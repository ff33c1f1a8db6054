"""Under the real Claude Code, where its own /rewind keeps nothing: -p, a subagent, and the shell."""
import json
import shutil
import unittest

from client import BYPASS, CLIENT, ClientTest, bash, run_session
from paths import BUILD, NODE_MODULES
from undo_case import tree_of


@unittest.skipUnless(shutil.which("bwrap") and shutil.which("npm"), "needs bubblewrap and npm")
class RealClientTest(ClientTest):
    def test_a_subagents_write_and_an_approved_npm_test_are_undone(self) -> None:
        scratch = self.scratch
        for name in "node", "npm":
            (scratch.root / "path" / name).symlink_to(shutil.which(name))
        scratch.commit({"package.json": json.dumps({"scripts": {"test": "node test.js"}}), "data/seed.csv": "a\n",
                        "test.js": "require('fs').rmSync('data', {recursive: true})", ".gitignore": "*.db\n"})
        for name in "notes.txt", "data/results.csv", "data/dev.db":
            scratch.write(name, f"days of work in {name}\n")
        self.install()
        before = tree_of(scratch.project)

        # The session's own namespaces have only loopback. Here it also gets a root that cannot be written.
        sandbox = [shutil.which("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/tmp",
                   "--ro-bind", str(BUILD), str(BUILD), "--ro-bind", str(NODE_MODULES), str(NODE_MODULES),
                   "--bind", str(scratch.root), str(scratch.root)]
        turns = [{"name": "Agent", "input": {"description": "Notes", "prompt": "Rewrite the notes.",
                                             "subagent_type": "general-purpose", "run_in_background": False}},
                 {"name": "Write", "input": {"file_path": str(scratch.project / "notes.txt"), "content": "gone\n"}},
                 "Rewritten.", bash("npm test")]
        session = run_session(scratch, turns, [*BYPASS, "--output-format", "stream-json", "--verbose"],
                              command=[*sandbox, str(CLIENT), "Do the steps."])

        self.assertEqual((scratch.project / "notes.txt").read_text(), "gone\n")
        self.assertFalse(self.made("data"))
        notice = "did not name: data/dev.db, data/results.csv. To restore it:"
        self.assertIn(notice, session.heard())
        self.assertIn(notice, session.output)
        calls = json.loads(scratch.run("undo", "--list", "--json").stdout)
        self.assertEqual([call["tool"] for call in calls], ["Bash", "Write"])
        self.assertEqual(scratch.run("undo", "--to", calls[1]["id"], "--yes").returncode, 0)
        self.assertEqual(tree_of(scratch.project), before)


if __name__ == "__main__":
    unittest.main()
