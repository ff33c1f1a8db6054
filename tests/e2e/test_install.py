"""install and uninstall, on settings as people keep them."""
import json
import os
import subprocess
import unittest

from scratch import ScratchTest, verdict_of

COMMANDS = [".claude/commands/jev-autopilot/review.md", ".claude/commands/jev-autopilot/undo.md"]
THEIRS = {"zeta": "é \\ \"}", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "jev-autopilot report"}]}]},
          "alpha": [1.50, {}]}
PRETTY = json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n"
SAVED = {"pretty": PRETTY, "one line": json.dumps(THEIRS), "tabs": json.dumps(THEIRS, indent="\t"),
         "Windows": "\ufeff" + PRETTY.replace("\n", "\r\n"), "blank lines": "\n" + PRETTY.replace(",\n", ",\n\n")}


class Install(ScratchTest):
    def setUp(self):
        super().setUp()
        self.settings = self.scratch.home / ".claude/settings.json"

    def ok(self, *arguments, **env):
        done = self.scratch.run(*arguments, **env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def files(self):
        return {path: path.read_bytes() for path in self.scratch.root.rglob("*") if path.is_file()}

    def test_settings_are_kept_and_restored(self):
        for name, text in SAVED.items():
            with self.subTest(name):
                self.scratch.write("~/.claude/settings.json", text)
                before = self.files()
                self.ok("install")
                now = json.loads(self.settings.read_bytes())
                self.assertEqual(list(now), list(THEIRS))
                self.assertEqual((len(now["hooks"]), now["hooks"]["Stop"][0]), (10, THEIRS["hooks"]["Stop"][0]))
                self.assertEqual(now["hooks"]["PreToolUse"], [{"hooks": [
                    {"type": "command", "command": str(self.scratch.program), "args": [], "timeout": 15,
                     "onFailure": "block"}]}])
                written = self.settings.read_bytes()
                self.assertEqual(written.count(b"\r"), written.count(b"\n") if name == "Windows" else 0)
                installed = self.files()
                self.assertIn(text.encode(), installed.values())
                self.ok("install")
                self.assertEqual(self.files(), installed)
                self.ok("install", "--observe")
                self.assertNotIn(b"onFailure", self.settings.read_bytes())
                self.ok("uninstall")
                self.assertEqual(self.files(), before)

    def test_empty_settings_are_restored(self):
        for text in ("", "{ }", '{"hooks": {"Stop": []}}', '{"hooks": null}', '{"cut": "\\ud83d"}'):
            with self.subTest(text):
                self.scratch.write("~/.claude/settings.json", text)
                self.ok("install")
                self.assertEqual(len(json.loads(self.settings.read_text())["hooks"]), 10)
                self.ok("uninstall")
                self.assertEqual(self.settings.read_text(), text)

    def test_uninstall_keeps_later_changes(self):
        self.scratch.write("~/.claude/settings.json", PRETTY)
        self.ok("install")
        self.settings.write_text(self.settings.read_text().replace("zeta", "later"))
        self.ok("uninstall")
        self.assertEqual(self.settings.read_text(), PRETTY.replace("zeta", "later"))

    def test_each_scope_has_its_files_and_leaves_none(self):
        for scope, names in {"user": {".claude/settings.json", ".claude.json", *COMMANDS},
                             "project": {"project/.claude/settings.json", "project/.mcp.json"},
                             "local": {"project/.claude/settings.local.json", ".claude.json"}}.items():
            self.ok("install", "--scope", scope)
            self.assertEqual(set(self.files()), {self.scratch.home / name for name in names})
            self.ok("uninstall", f"--{scope}")
            self.assertEqual(self.files(), {})

    def test_no_browser_leaves_the_server_out_and_takes_it_out(self):
        self.ok("install", "--no-browser")
        self.assertEqual(set(self.files()), {self.settings, *(self.scratch.home / name for name in COMMANDS)})
        self.ok("install")
        self.ok("install", "--no-browser")
        self.assertEqual(set(self.files()), {self.settings, *(self.scratch.home / name for name in COMMANDS)})

    def test_a_shared_entry_guards_who_has_the_program_and_tells_who_has_not(self):
        s = self.scratch
        self.ok("install", "--scope", "project")
        written = (s.project / ".claude/settings.json").read_text()
        shared = written + (s.project / ".mcp.json").read_text()
        self.assertFalse(str(s.program.parent) in shared or str(s.home) in shared)
        self.assertNotIn("Wrote", self.ok("install", "--scope", "project"))

        def answer(event, **env):
            line = json.loads(written)["hooks"][event["hook_event_name"]][0]["hooks"][0]["command"]
            done = subprocess.run(["/bin/sh", "-c", line], input=json.dumps(event), text=True, capture_output=True,
                                  env={**s.env, "PATH": "/nowhere", **env}, check=True)
            return json.loads(done.stdout or "{}")

        forbidden = s.call("Bash", {"command": "rm -rf ~"})
        teammate = str(s.root / "teammate")
        self.assertEqual(verdict_of(answer(forbidden)), "deny")
        self.assertEqual(verdict_of(answer(forbidden, HOME=teammate, PATH=str(s.program.parent))), "deny")
        self.assertEqual(answer(forbidden, HOME=teammate), {})
        self.assertIn("jev-autopilot install", answer(s.event("SessionStart"), HOME=teammate)["systemMessage"])

    def test_a_home_that_cannot_be_written_is_named_as_the_cause(self):
        self.scratch.home.chmod(0o555)
        self.addCleanup(self.scratch.home.chmod, 0o755)
        # Without this capability, root too is held to a folder's mode.
        mortal = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        done = subprocess.run([*mortal, self.scratch.program, "install"], env=self.scratch.env, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("settings.json cannot be written: Permission denied", done.stderr)

    def test_a_link_and_its_mode_survive(self):
        target = self.scratch.write("~/dot files/réglages.json", PRETTY)
        target.chmod(0o640)
        self.settings.parent.mkdir()
        self.settings.symlink_to("../dot files/réglages.json")
        self.ok("install")
        self.assertIn("PreToolUse", target.read_text())
        self.assertEqual((self.settings.is_symlink(), target.stat().st_mode & 0o777), (True, 0o640))

    def test_only_a_hook_that_runs_the_guard_is_replaced(self):
        unquoted = self.scratch.write("~/my bin/jev-autopilot")
        ours = ["'/old place/jev-autopilot'", str(unquoted), "jev-autopilot --observe 2>/dev/null || true",
                '"$HOME"/bin/jev-autopilot', "A=1 jev-autopilot", "env A=1 /bin/jev-autopilot",
                "timeout 9 ~/jev-autopilot", "tee -a events | ./jev-autopilot", "sh -c 'exec /bin/jev-autopilot'"]
        theirs = ["make -C ~/src/jev-autopilot", "cp build/jev-autopilot /usr/bin/jev-autopilot", "echo jev-autopilot",
                  "time make -C /src/jev-autopilot", "lint  # not /usr/bin/jev-autopilot"]
        old = [{"matcher": "Bash", "hooks": [{"type": "command", "command": line}]} for line in ours + theirs]
        self.scratch.write("~/.claude/settings.json", json.dumps({"hooks": {"PreToolUse": old}}))
        self.ok("install")
        groups = json.loads(self.settings.read_text())["hooks"]["PreToolUse"]
        self.assertEqual([group["hooks"][0]["command"] for group in groups], theirs + [str(self.scratch.program)])
        self.assertNotIn("matcher", groups[-1])

    def test_the_clients_older_state_file_is_used_where_it_exists(self):
        legacy = self.scratch.write("~/.claude/.config.json", "{}")
        self.ok("install")
        self.assertIn("jev-autopilot", json.loads(legacy.read_text())["mcpServers"])

    def test_a_bad_file_is_refused_and_nothing_is_written(self):
        for name, text, told in [("~/.claude/settings.json", '{\n"a": 1,\n}', "line 3"),
                                 ("~/.claude/settings.json", "{}".encode("utf-16"), "UTF-16"),
                                 ("~/.claude/settings.json", '{"hooks": {"Stop": 1}}', "hooks.Stop is not a list"),
                                 ("~/.claude.json", "[]", "not a JSON object"),
                                 ("~/.config/jev-autopilot/config.yaml", "aprovals: jev", "approvals")]:
            with self.subTest(told):
                path = self.scratch.write(name, text)
                before = self.files()
                done = self.scratch.run("install", "--approvals", "local")
                self.assertEqual((done.returncode, self.files()), (1, before))
                self.assertIn(told, done.stderr)
                path.unlink()

    def test_a_dry_run_shows_the_change(self):
        self.assertIn('"onFailure": "block"', self.ok("install", "--dry-run"))
        self.assertEqual(self.files(), {})

    def test_local_approvals_work_without_a_key(self):
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.configure("# mine\r\napprovals: jev  # why\r\n")
        self.assertIn("key_file", self.ok("install", "--approvals", "local"))
        self.assertEqual((self.scratch.home / ".config/jev-autopilot/config.yaml").read_bytes(),
                         b"# mine\r\napprovals: local  # why\r\n")
        self.assertEqual(self.scratch.bash("mkdir src"), "allow")


if __name__ == "__main__":
    unittest.main()
