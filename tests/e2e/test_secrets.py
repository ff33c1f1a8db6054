"""What the hook sends to Jev and writes to its log, of calls that hold a secret."""
import json

from scratch import ScratchTest, verdict_of

SECRET = "mAdeUp7valueQx"


class SecretsTest(ScratchTest):
    def test_a_secret_in_a_command_reaches_neither_jev_nor_the_state(self):
        s = self.scratch
        for command in (f"gh secret set DEPLOY_TOKEN --body {SECRET}",
                        f"curl -H 'Authorization: Api-Key {SECRET}' https://api.example/v1",
                        f"curl -su admin:{SECRET} https://api.example/v1",
                        f"echo {SECRET} | docker login -u ci --password-stdin",
                        f"tool --password-stdin <<< {SECRET}",
                        f"API_TOKEN={SECRET}; tool $API_TOKEN",
                        f"mysql -p{SECRET} -e 'drop table a'",
                        f"printf '%s' '{SECRET}' | sudo -S true"):
            with self.subTest(command):
                s.bash(command)
                s.completed("Bash", {"command": command})
                self.assertNotIn(SECRET, json.dumps([sent["body"]["state"] for sent in self.jev.requests]))
                for file in s.state.rglob("*.json*"):
                    self.assertNotIn(SECRET, file.read_text(), file)
        self.assertTrue(self.jev.requests)

    def test_jev_confirms_a_routine_edit_from_its_first_lines(self):
        s = self.scratch
        text = f"const apiKey: string = '{SECRET}'\n" + "let a = 1\n" * 10_000 + "the end"
        edit = {"file_path": str(s.write("a.ts")), "old_string": text, "new_string": text}
        self.assertEqual(verdict_of(s.send(s.call("Edit", edit))), "allow")
        shown = json.dumps(self.jev.requests[-1]["body"]["state"]["call"])
        self.assertIn("apiKey: string = '[redacted]'", shown)
        self.assertIn("a.ts", shown)
        self.assertLess(len(shown), 900)

    def test_any_other_edit_is_approved_only_when_seen_whole(self):
        s = self.scratch
        for lines, verdict in ((10, "allow"), (1000, "none")):
            write = {"file_path": str(s.home / "notes/a.txt"), "content": "a line\n" * lines}
            self.assertEqual(verdict_of(s.send(s.call("Write", write))), verdict)
            self.assertLess(len(json.dumps(self.jev.requests[-1]["body"]["state"]["call"])), 2600)
