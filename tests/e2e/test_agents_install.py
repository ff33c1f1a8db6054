"""`install`, `uninstall` and `doctor` with --agent. No client is needed."""
import json
import shutil
import unittest

from client import findings, set_client
from other_clients import CODEX, COPILOT, GEMINI
from scratch import ScratchTest
from undo_case import tree_of

CLIENTS = CODEX, GEMINI, COPILOT
MINE = {"hooks": [{"type": "command", "command": "jev-autopilot report"}]}


class AgentTest(ScratchTest):
    def run_ok(self, command, agent, *options, **env):
        done = self.scratch.run(command, "--agent", agent, *options, **env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return " ".join(done.stdout.split())

    def failures(self, agent, **env):
        return findings(self.scratch, "failure", "--agent", agent, **env)

    def home(self):
        return tree_of(self.scratch.home)


class Installing(AgentTest):
    def assert_round_trip(self, agent, **env):
        before = self.home()
        self.run_ok("install", agent, "--dry-run", **env)
        self.assertEqual(self.home(), before)
        self.run_ok("install", agent, "--observe", **env)
        self.run_ok("install", agent, **env)
        installed = self.home()
        self.assertNotEqual(installed, before)
        self.assertNotIn("Wrote", self.run_ok("install", agent, **env))
        self.assertEqual(self.home(), installed)
        self.run_ok("uninstall", agent, **env)
        self.assertEqual(self.home(), before)
        self.assertIn("was not", self.run_ok("uninstall", agent, **env))
        self.assertEqual(self.home(), before)

    def test_uninstall_removes_the_files_and_folders_that_were_made(self):
        for client in CLIENTS:
            with self.subTest(client.name):
                self.assert_round_trip(client.name)

    def test_uninstall_restores_each_file_byte_for_byte(self):
        for client in CLIENTS:
            with self.subTest(client.name):
                client.set_up(self.scratch)
                self.assert_round_trip(client.name)

    def test_files_as_people_save_them(self):
        (self.scratch.home / ".copilot/hooks").mkdir(parents=True)
        self.assert_round_trip("copilot")
        hooks = json.dumps({"hooks": {"PreToolUse": [MINE], "BeforeTool": [MINE], "Stop": []}}, indent="\t")
        for settings, config in [("", ""), ("{}", "\n\n"), (hooks.replace("\n", "\r\n"), "a = 1\r\n# end\r\n")]:
            with self.subTest(settings):
                self.scratch.write("~/.codex/hooks.json", settings)
                self.scratch.write("~/.codex/config.toml", config)
                self.scratch.write("~/.gemini/settings.json", settings)
                self.assert_round_trip("codex")
                self.assert_round_trip("gemini")

    def test_each_clients_variable_moves_its_folder(self):
        for agent, variable, file in [("codex", "CODEX_HOME", "hooks.json"),
                                      ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
                                      ("copilot", "COPILOT_HOME", "hooks/jev-autopilot.json")]:
            with self.subTest(agent):
                moved = self.scratch.home / agent / "moved"
                self.assert_round_trip(agent, **{variable: str(moved)})
                self.run_ok("install", agent, **{variable: str(moved)})
                self.assertTrue((moved / file).exists())

    def test_later_edits_and_comments_are_kept(self):
        for client, name, old, new in [(CODEX, ".codex/config.toml", "apps = false", "apps = true"),
                                       (GEMINI, ".gemini/settings.json", "2.5-pro", "3-pro")]:
            with self.subTest(client.name):
                client.set_up(self.scratch)
                self.run_ok("install", client.name)
                file = self.scratch.home / name
                file.write_text(file.read_text().replace(old, new))
                self.run_ok("uninstall", client.name)
                self.assertIn(new, file.read_text())
                self.assertIn("mine", file.read_text().lower())
                self.assertNotRegex(file.read_text(), "jev-autopilot|trusted_hash")
        self.assertIn("/* for now */", file.read_text())

    def test_a_later_codex_hook_of_the_users_stays_trusted(self):
        self.run_ok("install", "codex")
        hooks, config = (self.scratch.home / ".codex" / name for name in ("hooks.json", "config.toml"))
        listed = json.loads(hooks.read_text())
        listed["hooks"]["PreToolUse"].append(MINE)
        hooks.write_text(json.dumps(listed))
        state = f'[hooks.state."{hooks}:pre_tool_use:%d:0"]\ntrusted_hash = "sha256:mine"\n'
        config.write_text(config.read_text() + state % 1)
        self.run_ok("install", "codex", "--observe")
        self.assertIn(state % 1, config.read_text())
        self.run_ok("uninstall", "codex")
        self.assertEqual(json.loads(hooks.read_text()), {"hooks": {"PreToolUse": [MINE]}})
        self.assertEqual(config.read_text(), state % 0)

    def test_a_file_that_cannot_be_edited_is_named_and_nothing_is_written(self):
        for agent, name, content in [("codex", ".codex/config.toml", "model = "),
                                     ("codex", ".codex/config.toml", "hooks = {state = {}}"),
                                     ("codex", ".codex/hooks.json", '{"hooks": []}'),
                                     ("gemini", ".gemini/settings.json", '{"model": }')]:
            with self.subTest(content):
                file = self.scratch.write("~/" + name, content)
                before = self.home()
                done = self.scratch.run("install", "--agent", agent)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(name, done.stderr)
                self.assertEqual(self.home(), before)
                file.unlink()

    def test_options_of_claude_code_are_refused(self):
        for options in ["--scope", "project"], ["--local"], ["--mode", "default"], ["--sandbox"]:
            done = self.scratch.run("install", "--agent", "codex", *options)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn("only for Claude Code", done.stderr)
        self.assertFalse((self.scratch.home / ".codex").exists())

    def test_approvals_go_to_the_guards_own_configuration(self):
        self.run_ok("install", "codex", "--approvals", "local")
        self.assertIn("approvals: local", (self.scratch.home / ".config/jev-autopilot/config.yaml").read_text())

    def test_the_programs_path_stays_text(self):
        folder = self.scratch.root / "it's $HOME `id` \"x\""
        folder.mkdir()
        self.scratch.program = shutil.copy(self.scratch.program, folder)
        for client in CLIENTS:
            with self.subTest(client.name):
                client.set_up(self.scratch)
                self.run_ok("install", client.name)
                self.assertEqual(self.failures(client.name), "")
        self.assertNotIn("$HOME", (self.scratch.home / ".gemini/settings.json").read_text())

    def test_plain_install_names_the_agents_that_lack_the_guard(self):
        set_client(self.scratch, None)
        CODEX.set_up(self.scratch)
        GEMINI.set_up(self.scratch)
        self.run_ok("install", "gemini")
        said = self.run_ok("install", "claude")
        self.assertEqual([client.name for client in CLIENTS if f"install --agent {client.name}" in said], ["codex"])


class Doctor(AgentTest):
    def assert_found(self, client, cases):
        """A case is a file, a change to its text, and what doctor must then say."""
        client.set_up(self.scratch)
        self.assertIn("has no", self.failures(client.name))
        self.run_ok("install", client.name)
        self.assertEqual(self.failures(client.name), "")
        for name, change, told in cases:
            with self.subTest(name=name, told=told):
                file = self.scratch.project / name
                original = file.read_text() if file.exists() else None
                self.scratch.write(name, change(original) if callable(change) else change)
                self.assertIn(told, self.failures(client.name))
                file.unlink() if original is None else file.write_text(original)

    def test_codex(self):
        hooks, config = "../.codex/hooks.json", "../.codex/config.toml"
        self.assert_found(CODEX, [
            (hooks, lambda text: text.replace("15", "16"), "has changed since it was trusted"),
            (hooks, lambda text: text + ",", "does not parse"),
            (config, "", "is not trusted"),
            (config, lambda text: text.replace("trusted_hash", "enabled = false\ntrusted_hash"), "is disabled"),
            (config, lambda text: text.replace("apps", "hooks"), "turns hooks off"),
            (".codex/config.toml", "features.hooks = false", "turns hooks off")])

    def test_gemini(self):
        trust = "../.gemini/trustedFolders.json"
        self.assert_found(GEMINI, [
            (trust, "{}", "not a trusted folder"),
            (trust, json.dumps({str(self.scratch.home): "TRUST_FOLDER", str(self.scratch.project): "DO_NOT_TRUST"}),
             "not a trusted folder"),
            (".gemini/settings.json", '{"hooksConfig": {"enabled": false}} // off', "hooksConfig.enabled"),
            (".gemini/settings.json", '{"hooksConfig": {"disabled": ["jev-autopilot"]}}', "hooksConfig.disabled"),
            (".gemini/.env", 'export JEV_AUTOPILOT_OBSERVE="1" # quiet\r\n', "observe-only"),
            (".env", "JEV_AUTOPILOT_OBSERVE=1", "observe-only")])
        self.assertIn("not a trusted folder", self.failures("gemini", GEMINI_CLI_TRUST_WORKSPACE="false"))
        self.scratch.write(".gemini/.env", "SSL_CERT_FILE=ca.pem")
        self.assertIn("sets SSL_CERT_FILE", findings(self.scratch, "warning", "--agent", "gemini"))

    def test_copilot(self):
        self.assert_found(COPILOT, [
            (name, '{"disableAllHooks": true}', "disableAllHooks")
            for name in ("../.copilot/settings.json", ".github/copilot/settings.json", ".claude/settings.json")])

    def test_install_says_that_the_folder_is_not_trusted(self):
        self.assertIn("not a trusted folder", self.run_ok("install", "gemini"))


if __name__ == "__main__":
    unittest.main()
