"""audit, on transcripts made here; test_client.py audits one by the real client."""
import json
import unittest

from scratch import ScratchTest

COMMANDS = ["ls", "frob build", "frob build && 'odd|name'", "sudo true --token=ghp_" + "a1" * 18, "rm -rf ~"]


class Audit(ScratchTest):
    def transcript(self, name, commands, newline="\n"):
        lines = [{"type": "user", "cwd": str(self.scratch.project), "message": {"content": "Go."}}]
        for command in commands:
            use = {"type": "tool_use", "id": f"toolu_{command:_>24}", "name": "Bash", "input": {"command": command}}
            lines += [{"type": kind, "message": {"content": [use, 7]}} for kind in ("assistant", "api-request-blob")]
        return self.scratch.write(f"~/.claude/projects/{name}", newline.join(map(json.dumps, lines)))

    def audit(self, *paths):
        return json.loads(self.scratch.run("audit", "--json", *map(str, paths)).stdout)

    def test_each_call_counts_once_offline_and_read_only(self):
        self.transcript("p/a.jsonl", COMMANDS)
        self.transcript("p/resumed.jsonl", COMMANDS)
        self.transcript("p/a/subagents/agent-1.jsonl", ["pwd"])
        before = set(self.scratch.root.rglob("*"))
        audit = self.audit()
        self.assertEqual([audit[key] for key in ("routine", "unknown", "risky", "forbidden")], [2, 2, 1, 1])
        shown = self.scratch.run("audit").stdout
        self.assertIn("as they are today", shown)
        self.assertNotIn("a1a1", shown + json.dumps(audit))
        self.assertEqual((set(self.scratch.root.rglob("*")), self.jev.requests), (before, []))

    def test_the_suggested_rules_work_when_pasted(self):
        self.transcript("p/a.jsonl", COMMANDS[:3] + ["./tools/gen", "frob-build"])
        self.assertEqual(self.audit()["unknown_programs"][0], {"command": "frob build", "times": 2})
        shown = self.scratch.run("audit").stdout
        self.scratch.configure(shown[shown.index("rules:\n"):])
        self.assertEqual(self.scratch.run("policy", "check").returncode, 0)
        self.assertEqual((self.audit()["unknown"], self.audit()["unknown_programs"]), (1, []))

    def test_files_as_saved_and_damaged(self):
        clean = self.audit(self.transcript("a.jsonl", COMMANDS))
        saved = self.transcript("é b.jsonl", COMMANDS, "\r\n\r\n")
        damage = b'\n{"a": "%s"}\n{"type": "assis' % (b"x" * 2**24)
        saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes() + damage)
        self.assertEqual(self.audit(saved), {**clean, "skipped_lines": 2})
        self.assertIn("does not exist", self.scratch.run("audit", "gone.jsonl").stderr)
        self.assertIn("no Claude Code transcript", self.scratch.run("audit", str(self.scratch.write("x"))).stderr)


if __name__ == "__main__":
    unittest.main()
