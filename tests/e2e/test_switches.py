"""doctor and the real client agree on whether hooks run, managed settings included.

Each command sees a scratch folder as /etc, in a mount namespace of its own.
"""
import json
import shutil
import subprocess
import unittest

from client import CLIENT, ClientTest, findings, set_client
from stand_in import scoring

USER, STATE = "~/.claude/settings.json", "~/.claude.json"
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
MANAGED, DROP_IN = "~/etc/claude-code/managed-settings.json", "~/etc/claude-code/managed-settings.d/later.json"
ONLY, STRICT = "allowManagedHooksOnly", "strictPluginOnlyCustomization"
OFF, ON = {"disableAllHooks": True}, {"disableAllHooks": False}
GUARD = {"hooks": "the guard's"}

# The files, the variables, and what doctor must name; nothing if the guard stays in force.
CASES = [
    ({MANAGED: {"model": "opus"}}, {}, ""),
    ({MANAGED: {ONLY: True}}, {}, ONLY),
    ({MANAGED: {ONLY: "yes"}}, {}, ONLY),
    ({MANAGED: {ONLY: True}, DROP_IN: {ONLY: False}}, {}, ""),
    ({MANAGED: {ONLY: True, **GUARD}}, {}, ""),
    ({USER: {ONLY: True, **GUARD}}, {}, ""),
    ({MANAGED: {STRICT: ["mcp"]}}, {}, ""),
    ({MANAGED: {STRICT: ["hooks"]}, DROP_IN: {STRICT: ["mcp"]}}, {}, STRICT),
    ({MANAGED: {STRICT: True}, DROP_IN: {STRICT: ["mcp"]}}, {}, ""),
    ({MANAGED: GUARD, DROP_IN: OFF}, {}, "later.json sets disableAllHooks"),
    ({MANAGED: GUARD, SHARED: OFF}, {}, ""),
    ({MANAGED: GUARD}, {"CLAUDE_CODE_SAFE_MODE": "1"}, ""),
    ({MANAGED: GUARD}, {"CLAUDE_CODE_SIMPLE": "1"}, "CLAUDE_CODE_SIMPLE"),
    ({}, {"CLAUDE_CODE_RESTRICTED": "1"}, "CLAUDE_CODE_RESTRICTED"),
    ({STATE: {"env": {"CLAUDE_CODE_SIMPLE": "1"}}}, {}, "CLAUDE_CODE_SIMPLE"),
    ({USER: {**OFF, **GUARD}, SHARED: ON}, {}, "disableAllHooks"),
    ({USER: {**OFF, **GUARD}, LOCAL: ON}, {}, ""),
    ({SHARED: json.dumps(OFF).encode("utf-16")}, {}, "disableAllHooks"),
    ({SHARED: b'{"model": "\xe9", "disableAllHooks": true}'}, {}, "disableAllHooks"),
    ({USER: {"model": "x" * 2**21, **GUARD}}, {}, "no PreToolUse hook"),
    ({}, {"CLAUDE_CONFIG_DIR": "~/.claude"}, "CLAUDE_CONFIG_DIR"),
]


class Switches(ClientTest):
    def setUp(self):
        super().setUp()
        s = self.scratch
        self.install()
        self.hooks = json.loads((s.home / USER[2:]).read_text())["hooks"]
        self.mark = s.root / "ran"
        self.hooks["SessionStart"] = [{"hooks": [{"type": "command", "command": f"touch {self.mark}"}]}]
        (s.home / "etc").mkdir()
        unshare, mount = shutil.which("unshare"), shutil.which("mount")
        with_etc = f"""sh -c '{mount} -n --bind {s.home}/etc /etc && exec "$0" "$@"'"""
        self.client = s.write("~/client", f'#!/bin/sh\nexec {unshare} -rmn {with_etc} {CLIENT} "$@"\n')
        s.program = s.write("~/guard", f'#!/bin/sh\nexec {unshare} -rm {with_etc} {s.program} "$@"\n')
        for script in (self.client, s.program):
            script.chmod(0o755)
        set_client(s, None)

    def lay_out(self, files):
        for name in (SHARED, LOCAL, MANAGED, DROP_IN, STATE):
            self.scratch.write(name).unlink()
        for name, content in {USER: GUARD, **files}.items():
            if isinstance(content, dict):
                content = json.dumps({**content, "hooks": self.hooks} if "hooks" in content else content)
            self.scratch.write(name, content)

    def client_runs_hooks(self, **env):
        self.mark.unlink(missing_ok=True)
        subprocess.run([self.client, "--init-only"], cwd=self.scratch.project, env={**self.scratch.env, **env},
                       stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
        return self.mark.exists()

    def test_doctor_fails_exactly_where_the_client_runs_no_hook(self):
        for number, (files, env, told) in enumerate(CASES):
            with self.subTest(number=number, told=told):
                self.lay_out(files)
                failures = findings(self.scratch, "failure", **env)
                self.assertIn(told, failures)
                self.assertEqual((not failures, self.client_runs_hooks(**env)), (not told, not told), failures)

    def test_a_file_that_the_client_rejects_counts_for_nothing(self):
        set_client(self.scratch, CLIENT)
        for files, told in [({SHARED: OFF, LOCAL: {**ON, "cleanupPeriodDays": "30"}}, "disableAllHooks holds"),
                            ({USER: {"enabledPlugins": {"a@b": [3]}, **GUARD}}, "'enabledPlugins'")]:
            self.lay_out(files)
            self.assertIn(told, findings(self.scratch, "failure"))
            self.assertFalse(self.client_runs_hooks())

    def test_a_broken_managed_file_is_named(self):
        self.lay_out({DROP_IN: b"{,"})
        self.assertRegex(findings(self.scratch, "warning"), "later.json does not parse.*does not start")
        self.assertFalse(self.client_runs_hooks())

    def test_a_managed_hook_on_another_event_is_no_guard(self):
        self.lay_out({MANAGED: json.dumps({ONLY: True, "hooks": {"Stop": self.hooks["Stop"]}})})
        self.assertIn(ONLY, findings(self.scratch, "failure"))

    def test_launch_leaves_the_servers_to_an_administrator(self):
        self.jev.script = scoring(effort="low")
        for managed, chosen in [({}, True), ({"disableSideloadFlags": True}, False)]:
            self.lay_out({MANAGED: managed, STATE: {"mcpServers": {"db": {"command": "db-mcp"}}}})
            self.assertEqual("--mcp-config" in self.scratch.run("launch", "--dry-run", "Fix").stdout, chosen)


class Worktree(ClientTest):
    def test_a_local_server_is_filed_where_the_client_looks(self):
        s = self.scratch
        s.commit({})
        s.git("worktree", "add", "../other")
        s.project = s.home / "other"
        del s.env["CLAUDE_PROJECT_DIR"]
        self.install("--scope", "local")
        listed = subprocess.run([CLIENT, "mcp", "list"], cwd=s.project, capture_output=True, text=True, timeout=60,
                                env={**s.env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"})
        self.assertIn("jev-autopilot mcp", listed.stdout)
        s.run("uninstall", "--scope", "local")
        self.assertNotIn("jev-autopilot", (s.home / STATE[2:]).read_text())


if __name__ == "__main__":
    unittest.main()
