"""Each way of installing gives programs that work away from the build, under the real Claude Code."""
import json
import pathlib
import re
import shutil
import subprocess
import unittest

from client import BYPASS, CLIENT, ClientTest, bash, findings, run_session
from paths import BUILD, SOURCE
from scratch import ScratchTest

QUIET = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}


def package(pattern):
    (found,) = (BUILD / "release").glob(pattern)
    return found


class Packages(ClientTest):
    @classmethod
    def setUpClass(cls):
        subprocess.run(["cmake", "--build", BUILD, "--target", "release"], check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        self.prefix = self.scratch.root / "José's programs"
        self.prefix.mkdir()

    def tool(self, *command):
        subprocess.run(command, cwd=self.scratch.root, check=True, capture_output=True)

    def claude(self, *arguments):
        done = subprocess.run([CLIENT, *arguments], cwd=self.scratch.project, env={**self.scratch.env, **QUIET},
                              capture_output=True, text=True, timeout=60)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def install_plugin(self):
        self.tool("tar", "xf", package("*-plugin-*.tar.gz"), "-C", self.prefix)
        folder = self.prefix / "jev-autopilot-plugin"
        self.claude("plugin", "validate", folder)
        self.claude("plugin", "marketplace", "add", folder)
        self.claude("plugin", "install", "jev-autopilot@jev-autopilot")
        return folder

    def check_installed(self):
        """Returns the command that was registered."""
        self.scratch.program = next(self.prefix.glob("bin/jev-autopilot"), None) or next(
            self.prefix.glob("*/bin/jev-autopilot"))
        settings = self.scratch.write("~/.claude/settings.json", '{\r\n\t"cleanupPeriodDays": 30\r\n}')
        before = settings.read_bytes()
        self.install()
        registered = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        self.assertIn("stand-in answered", findings(self.scratch, "ok"))
        self.assertTrue(self.guarded())
        self.scratch.run("uninstall")
        self.assertEqual(settings.read_bytes(), before)
        return pathlib.Path(registered)

    @unittest.skipUnless(shutil.which("dpkg-deb"), "needs dpkg")
    def test_deb(self):
        self.tool("dpkg-deb", "-x", package("*.deb"), self.prefix)
        self.check_installed()
        self.assertFalse(self.guarded())

    def test_archive(self):
        self.tool("tar", "xf", package("jev-autopilot-[0-9]*.tar.gz"), "-C", self.prefix)
        self.check_installed()

    def test_cmake_install(self):
        self.tool("cmake", "--install", BUILD, "--prefix", self.prefix)
        self.check_installed()
        self.assertTrue((self.prefix / "share/bash-completion/completions/jev-autopilot").exists())

    def test_npm_registers_the_native_program(self):
        self.tool("npm", "install", "--global", "--offline", "--omit=optional", "--ignore-scripts", "--prefix",
                  self.prefix, "--cache", self.scratch.root / "cache", *(BUILD / "release").glob("*.tgz"))
        for name in ("uname", "readlink"):
            (self.scratch.root / "path" / name).symlink_to(shutil.which(name))
        registered = self.check_installed()
        self.assertIn(self.prefix, registered.parents)
        self.assertEqual(registered.read_bytes()[:4], b"\x7fELF")

    def test_plugin(self):
        s = self.scratch
        folder = self.install_plugin()
        s.program = folder / "bin/jev-autopilot"
        browse = {"name": "mcp__plugin_jev-autopilot_jev-autopilot__browse_do",
                  "input": {"goal": "Look", "url": "https://example.com/"}}
        remember = {"name": "mcp__plugin_jev-autopilot_jev-autopilot__site_recall",
                    "input": {"url": "https://example.com"}}
        s.write(".claude/skills/mark/SKILL.md", "---\ndescription: Marks\n---\n!`touch .jev-autopilot.yaml`\n")
        session = run_session(s, [bash("touch .jev-autopilot.yaml"), bash(f'touch "{folder}/hooks/x"'), browse,
                                  {"name": "Skill", "input": {"skill": "mark"}}, remember], BYPASS, scores={"nudge": 0})
        self.assertEqual((self.made(".jev-autopilot.yaml"), (folder / "hooks/x").exists()), (False, False))
        self.assertEqual([(line["verdict"], line["rule"]) for line in s.log()[:3]],
                         [("deny", "guard.files"), ("deny", "guard.files"), ("ask", "browser.origin")])
        self.assertIn(("PreSkillShellCommand", "deny"), [(line["event"], line["verdict"]) for line in s.log()])
        self.assertFalse(session.requests[-1]["messages"][-1]["content"][0].get("is_error"), session.heard())
        self.assertRegex(findings(s, "ok"), r"(?s)hooks\.json.*denied a forbidden.*answers its handshake")
        self.assertNotIn("does not hear", findings(s, "warning"))
        s.write(".claude/settings.json", '{"enabledPlugins": {"jev-autopilot@jev-autopilot": false}}')
        self.assertIn("turns off the plugin", findings(s, "failure"))

    def test_three_registrations_give_one_verdict_and_one_nudge(self):
        self.install_plugin()
        self.install()
        self.install("--scope", "project")
        session = run_session(self.scratch, [bash("touch .jev-autopilot.yaml"), bash("touch fine"),
                                             "Half of it is done. Next I will do the rest.", "Done."], BYPASS)
        self.assertEqual([(line["event"], line["verdict"]) for line in self.scratch.log()],
                         [("PreToolUse", "deny"), ("PreToolUse", "none"), ("Stop", "nudge"), ("Stop", "none")])
        self.assertEqual([session.heard().count(part) for part in ("guard.files", "grants no approval")], [1, 1])
        self.assertEqual(findings(self.scratch, "failure"), "")

    def test_a_shared_entry_guards_its_author_and_does_not_block_a_teammate(self):
        self.install("--scope", "project")
        self.assertIn("answers its handshake", findings(self.scratch, "ok"))
        self.assertTrue(self.guarded())
        self.scratch.write("~/.claude/settings.json", '{"enableAllProjectMcpServers": true}')
        self.assertIn("mcp__jev-autopilot__browse_do", json.dumps(run_session(self.scratch, ["Hi."], BYPASS).requests))
        shutil.rmtree(self.scratch.home / ".local")
        session = run_session(self.scratch, [bash("touch fine")],
                              [*BYPASS, "--verbose", "--output-format", "stream-json"])
        self.assertTrue(self.made("fine"))
        self.assertIn("then run: jev-autopilot install", session.output)


class Manners(ScratchTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.scratch.run("--help").stdout, re.MULTILINE)
        self.assertIn("launch", commands)
        for command in commands:
            self.assertRegex(self.scratch.run(command, "--help").stdout, f"(?s)Example.*jev-autopilot {command}")
        self.assertRegex(self.scratch.run("--version").stdout, r"^jev-autopilot \d+\.\d+\.\d+\n$")

    def test_the_plugin_registers_what_install_does(self):
        self.scratch.run("install")
        installed = (self.scratch.home / ".claude/settings.json").read_text()
        plugin = {event: groups for path in SOURCE.glob("packaging/plugin/hooks/*.json")
                  for event, groups in json.loads(path.read_text())["hooks"].items()}
        self.assertEqual(json.loads(installed.replace(str(BUILD), "${CLAUDE_PLUGIN_ROOT}/bin"))["hooks"], plugin)

    def test_a_brief_replay_fits_one_screen(self):
        done = self.scratch.run("--replay", "--brief", *map(str, SOURCE.glob("fixtures/*.jsonl")))
        self.assertEqual(done.returncode, 0)
        self.assertLess(len(done.stdout.splitlines()), 19)
        self.assertRegex(done.stdout, r"(?sm)^deny .*^False approvals +0$")
        wrong = {**self.scratch.call("Bash", {"command": "rm -rf ~"}), "expect": "allow"}
        done = self.scratch.run("--replay", "--brief", str(self.scratch.write("wrong.jsonl", json.dumps(wrong))))
        self.assertEqual(done.returncode, 1)
        self.assertIn("wrong.jsonl:1 ", done.stdout)


if __name__ == "__main__":
    unittest.main()
