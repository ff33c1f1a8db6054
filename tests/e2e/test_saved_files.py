"""Files as people save them give the clean result, or a message that names the cause."""
import json
import os
import pathlib
import shutil
import unittest

from client import findings, set_client
from scratch import ScratchTest

RULES = "# Réglages\nrules:\n  - id: my.deploy\n    class: Forbidden\n    reason: Déjà vu.\n    command: deploy\n"


def savings(text):
    """The same text from other editors."""
    return {"CRLF": text.replace("\n", "\r\n"), "byte order mark": "\ufeff" + text, "no last line end": text.rstrip(),
            "blank lines": "\n" + text.replace("\n", "\n \n"), "UTF-16": text.encode("utf-16")}


class SavedFiles(ScratchTest):
    def check(self, name, text, *command):
        """Only UTF-16 may be refused, and by that name."""
        def run(content):
            path = self.scratch.write(name, content)
            done = self.scratch.run(*[str(path) if word == "FILE" else word for word in command])
            self.assertEqual(path.read_bytes(), content if isinstance(content, bytes) else content.encode())
            return done

        clean = run(text)
        self.assertEqual(clean.returncode, 0, clean.stderr)
        for how, content in savings(text).items():
            with self.subTest(how, command=command[0]):
                done = run(content)
                if how == "UTF-16" and done.returncode == 1:
                    self.assertIn("UTF-16", done.stderr)
                else:
                    self.assertEqual((done.returncode, done.stdout, done.stderr), (0, clean.stdout, clean.stderr))
        return clean.stdout

    def test_configuration(self):
        for name in (".jev-autopilot.yaml", "~/.config/jev-autopilot/config.yaml"):
            self.assertIn("1 from your files", self.check(name, RULES, "policy", "check"))
            self.assertIn("Déjà vu.", self.check(name, RULES, "explain", "deploy"))
            self.scratch.write(name, "")

    def test_rules_that_could_never_match_are_reported(self):
        for text, cause in ((RULES.replace("\n", "\r"), "carriage return"),
                            (RULES.replace("command: deploy", "command: deploy\u00a0now"), "no-break space"),
                            (RULES.replace("command: deploy", "command: deploy –force"), "long dash")):
            self.scratch.write(".jev-autopilot.yaml", text)
            done = self.scratch.run("policy", "check")
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stdout + done.stderr)

    def test_setting_approvals_takes_effect_or_changes_nothing(self):
        del self.scratch.env["TYPESAFE_API_KEY"]
        text = RULES + "# the end\n"
        for how, content in savings(text).items():
            with self.subTest(how):
                path = self.scratch.write("~/.config/jev-autopilot/config.yaml", content)
                done = self.scratch.run("install", "--approvals", "local")
                if how == "UTF-16":
                    self.assertEqual((done.returncode, "UTF-16" in done.stderr, path.read_bytes()), (1, True, content))
                else:
                    self.assertEqual([self.scratch.bash(line) for line in ("mkdir a", "deploy")], ["allow", "deny"])

    def test_claude_settings(self):
        set_client(self.scratch, None)
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.run("install")
        installed = (self.scratch.home / ".claude/settings.json").read_text()
        self.assertIn("is in force", self.check("~/.claude/settings.json", installed, "doctor"))
        self.check("~/.claude/settings.json", installed, "install")

    def test_a_key_file(self):
        self.scratch.configure(f"jev: {{base_url: '{self.jev.url}', key_file: ~/ma clé}}")
        del self.scratch.env["TYPESAFE_BASE_URL"]
        for how, content in savings("file-key\n").items():
            with self.subTest(how):
                self.scratch.write("~/ma clé", content)
                output = self.scratch.send(self.scratch.call("Bash", {"command": "ls"}))
                if how == "UTF-16":
                    self.assertIn("UTF-16", output["systemMessage"])
                else:
                    self.assertEqual(self.jev.requests.pop()["headers"]["Authorization"], "Bearer file-key")

    def test_fixtures_logs_and_transcripts(self):
        s = self.scratch
        s.bash("sudo café")
        s.bash("rm -rf ~")
        log = (s.state / "autopilot.log.jsonl").read_text()
        self.assertEqual(self.check("é a.jsonl", log, "log", "FILE").count("\n"), 2)
        self.assertIn("1 asked, 1 denied", self.check("é a.jsonl", log, "report", "FILE"))
        use = {"type": "tool_use", "name": "Bash", "input": {"command": "sudo café"}}
        turn = json.dumps({"type": "assistant", "cwd": str(s.project), "message": {"content": [use]}})
        self.assertIn("2 calls", self.check("é b.jsonl", f"{turn}\n{turn}\n", "audit", "FILE"))
        event = json.dumps(s.call("Bash", use["input"], expect="ask"))
        for how, content in savings(f"{event}\n{event}\n").items():
            done = s.run("--replay", str(s.write("é c.jsonl", content)))
            self.assertEqual((done.returncode, done.stdout.count("sudo café"), "UTF-16" in done.stderr),
                             (1, 0, True) if how == "UTF-16" else (0, 2, False), how)


class Paths(ScratchTest):
    def move_programs(self, folder):
        folder.mkdir()
        shutil.copy(self.scratch.program.with_name("jev-autopilot-relay"), folder)
        self.scratch.program = pathlib.Path(shutil.copy(self.scratch.program, folder))

    def test_accents_spaces_and_quotes_in_every_folder(self):
        s = self.scratch
        set_client(s, None)
        self.move_programs(s.root / "José's $bin")
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR"):
            s.env[name] = f"{s.root}/{name.lower()} d'été/"
        self.assertEqual(s.run("install", "--approvals", "local").returncode, 0)
        for told in ("denied a forbidden", "code approves", "stand-in answered", "answers its handshake"):
            self.assertIn(told, findings(s, "ok"))
        self.assertEqual([s.bash("mkdir a"), s.bash("rm -rf ~")], ["allow", "deny"])
        self.assertEqual(s.run("log").stdout.count("\n"), 2)
        self.assertIn("Removed from", s.run("uninstall").stdout)

    def test_a_folder_that_claude_code_would_spell_otherwise(self):
        set_client(self.scratch, None)
        self.scratch.env["HOME"] = f"{self.scratch.root}/Jose\u0301"
        self.assertIn("combining accent", self.scratch.run("install").stdout)
        self.assertIn("combining accent", findings(self.scratch, "failure"))

    def test_a_path_that_json_cannot_hold_is_not_registered(self):
        self.move_programs(self.scratch.root / os.fsdecode(b"Jos\xe9"))
        settings = self.scratch.write("~/.claude/settings.json", '{"model": "opus"}')
        self.assertIn("is not UTF-8", self.scratch.run("install").stderr)
        self.assertEqual(settings.read_text(), '{"model": "opus"}')


if __name__ == "__main__":
    unittest.main()
