"""install's mode, trust and sandbox, and uninstall putting them back."""
import json
import sys
import unittest

from client import findings, set_client
from scratch import ScratchTest

ALL = ["--mode", "default", "--trust", "everyday", "--sandbox"]


class SettingUp(ScratchTest):
    def setUp(self):
        super().setUp()
        del self.scratch.env["TYPESAFE_API_KEY"]
        set_client(self.scratch, None)
        self.settings = self.scratch.home / ".claude/settings.json"
        self.config = self.scratch.home / ".config/jev-autopilot/config.yaml"

    def ok(self, *arguments):
        done = self.scratch.run(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def files(self):
        return {path: path.read_bytes() for path in self.scratch.home.rglob("*")
                if path.is_file() and path.suffix != ".bak"}

    def stand_in_for_bubblewrap(self, body):
        for name in ("bwrap", "socat"):
            path = self.scratch.root / "path" / name
            path.write_text(f"#!/bin/sh\n{body}\n")
            path.chmod(0o755)

    def test_everything_is_put_back(self):
        theirs = '{\r\n  "permissions": {"defaultMode": "auto", "deny": []},\r\n  "sandbox": {"enabled": false}\r\n}'
        for settings, config in [(None, None), (theirs, "# mine\r\ntrust: [web]  # why\r\n"), ("{}", "asks: refuse\n")]:
            with self.subTest(settings):
                if settings:
                    self.scratch.write("~/.claude/settings.json", settings)
                    self.scratch.configure(config)
                before = self.files()
                self.ok("install", "--dry-run", *ALL)
                self.assertEqual(self.files(), before)
                self.ok("install", "--mode", "acceptedits", "--trust", "code,discards")
                self.ok("install", *ALL)
                now = json.loads(self.settings.read_text())
                self.assertEqual((now["permissions"]["defaultMode"], now["sandbox"]["enabled"]), ("default", True))
                self.assertIn("trust: [everyday, discards]", self.config.read_text())
                self.ok("uninstall")
                self.assertEqual(self.files(), before)

    def test_what_the_user_changed_since_is_kept(self):
        self.ok("install", *ALL)
        self.settings.write_text(self.settings.read_text().replace('"default"', '"plan"'))
        self.scratch.configure("trust:\n  - web\n")
        self.ok("uninstall")
        self.assertEqual(json.loads(self.settings.read_text()), {"permissions": {"defaultMode": "plan"}})
        self.assertEqual(self.config.read_text(), "trust:\n  - web\n")
        self.ok("install", "--trust", "code")
        self.assertEqual(self.config.read_text(), "trust: [code, web]\n")

    def test_a_list_of_trust_with_comments_and_blank_lines(self):
        typed = "trust:\n  - code # mine\n\n  - web\nasks: refuse\n"
        self.scratch.configure(typed)
        self.ok("install", "--trust", "installs")
        self.assertEqual(self.config.read_text(), "# mine\ntrust: [code, installs, web]\nasks: refuse\n")
        self.ok("uninstall")
        self.assertEqual(self.config.read_text(), typed)

    @unittest.skipUnless(sys.platform == "linux", "needs Linux")
    def test_on_a_terminal_it_asks_what_is_still_open(self):
        self.assertEqual(self.scratch.on_terminal("install", typed="maybe\nY\n").count("Cost: "), 1)
        self.assertNotIn("permissions", json.loads(self.settings.read_text()))
        self.assertEqual(self.scratch.bash("mkdir src"), "allow")
        self.assertNotIn("Cost: ", self.scratch.on_terminal("install", typed=""))

    @unittest.skipUnless(sys.platform == "linux", "needs Linux")
    def test_doctor_tries_the_sandbox(self):
        self.assertIn("needs bubblewrap and socat", self.ok("install", "--sandbox"))
        self.assertIn("needs bubblewrap and socat", findings(self.scratch, "warning"))
        self.stand_in_for_bubblewrap("echo no namespaces >&2; exit 1")
        self.assertIn("no namespaces", findings(self.scratch, "warning"))
        self.stand_in_for_bubblewrap('while [ "$1" != /bin/sh ]; do shift; done; exec "$@"')
        self.assertIn("could write outside", findings(self.scratch, "warning"))
