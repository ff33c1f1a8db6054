"""Guarantee 9: the hook's verdict on a browser call, its grant, and the server that claims it."""
import json

from browser_case import BrowserCase
from label_picker import Do, Picker, click
from stand_in import scoring


class Gate(BrowserCase):
    def setUp(self):
        super().setUp()
        self.home.configure(f'browser: {{origins: ["{self.site.url.upper()}/"]}}')
        self.task = {"goal": "Look around", "url": self.site.url + "/cart"}

    def assert_refused(self, client, arguments, call_id, tool="browse_do"):
        self.assertIn("no grant", client.result(client.start(tool, arguments, call_id))["info"])
        self.assertEqual((self.home.browsers(), self.site.visits), ([], []))

    def test_verdicts(self):
        report, key = self.home.write("report.pdf"), self.home.write("~/.ssh/id_ed25519")
        for verdict, more in [
                ("allow", {}), ("allow", {"values": {"page": "/no/such/file"}, "profile": "work"}),
                ("allow", {"url": None, "space": 1}),
                ("ask", {"url": self.other.url}), ("ask", {"origins": [self.other.url]}),
                ("ask", {"url": self.site.url.replace("http", "https")}),
                ("ask", {"allow_irreversible": True}), ("ask", {"confirm": "click"}),
                ("ask", {"attach": True}), ("ask", {"chrome_folder": "/x"}),
                ("ask", {"values": {"files": [str(report)]}}), ("ask", {"page_tool": "extract"}),
                ("deny", {"url": "file:///etc/hostname"}), ("deny", {"values": {"f": str(key)}}),
                ("deny", {"url": f"{self.site.url}@{self.other.url[7:]}"})]:
            for tool in "browse_do", "browse_read", "browse_look", "browse_act", "site_run":
                with self.subTest(tool=tool, **more):
                    self.assertEqual(self.home.hook(tool, {**self.task, **more}), verdict)

    def test_a_download_folder_is_judged_like_a_write(self):
        (self.home.project / "harmless").symlink_to(self.home.state)
        for folder, verdict in [(self.home.project / "reports", "allow"), (self.home.project / ".claude", "ask"),
                                (self.home.project / ".git/hooks", "ask"), ("~/bin", "ask"),
                                (self.home.state, "deny"), (self.home.project / "harmless", "deny")]:
            with self.subTest(folder):
                call = {**self.task, "downloads": str(folder), "values": {"password": "harmless"}}
                self.assertEqual(self.home.hook("browse_act", call), verdict)

    def test_look_and_act_need_a_grant_and_keep_to_its_origins(self):
        client = self.client()
        self.assert_refused(client, {"url": self.site.url}, "never seen", "browse_look")
        self.assert_refused(client, {"operation": "reload"}, "never seen", "browse_act")
        self.other.pages["/page"] = '<a href="/hit">Go</a>'
        client.call("browse_look", url=self.other.url + "/page")
        step = {"operation": "click", "index": 1}
        self.assertIn("name that in `origins`", client.call("browse_act", **step)["info"])
        self.assertIn("absolute path", client.call("browse_act", **step, downloads="here")["info"])
        self.assertEqual(self.other.got("/hit"), [])
        self.assert_status(client.call("browse_act", **step, origins=[self.other.url]), "done")
        self.assertEqual(self.other.got("/hit"), [{}])

    def test_verdicts_on_site_memory(self):
        for tool, site, verdict in [("site_recall", self.other.url, "allow"), ("site_learn", self.site.url, "allow"),
                                    ("site_learn", "localhost", "ask"), ("site_forget", self.site.url, "ask")]:
            self.assertEqual(self.home.hook(tool, {"site": site}), verdict, tool)

    def test_a_grant_serves_once_and_only_its_own_call(self):
        client = self.client()
        self.assert_refused(client, self.task, "never seen")
        for arguments, tool in ({**self.task, "allow_irreversible": True}, "browse_do"), \
                               (self.task, "site_run"):
            self.home.hook("browse_do", self.task, "changed")
            self.assert_refused(client, arguments, "changed", tool)
        self.home.hook("browse_do", self.task, "../good")
        self.assert_refused(client, self.task, "another")
        self.jev.script = Picker([], "Your cart")
        reordered = dict(reversed(self.task.items()))
        self.assert_status(client.result(client.start("browse_do", reordered, "../good")), "done")
        self.assertIn("no grant", client.result(client.start("browse_do", self.task, "../good"))["info"])

    def test_no_grant_when_denied_observing_or_expired(self):
        client = self.client()
        self.home.hook("browse_do", self.task, "observed", JEV_AUTOPILOT_OBSERVE="1")
        self.assert_refused(client, self.task, "observed")
        self.home.hook("browse_do", self.task, "old")
        for path in (self.home.state / "grants").iterdir():
            grant = json.loads(path.read_text())
            path.write_text(json.dumps({**grant, "expires": grant["expires"] - 3601}))
        self.assert_refused(client, self.task, "old")
        self.jev.script = scoring(injected=0.9)
        self.assertEqual(self.home.hook("browse_do", self.task, "denied"), "deny")
        self.assert_refused(client, self.task, "denied")

    def test_an_unasked_call_cannot_go_on_at_an_unlisted_origin(self):
        client = self.client()
        space = client.call("browse_read", url=self.other.url + "/inbox")["space"]
        self.assertIn("name that in `origins`", client.call("browse_read", space=space)["info"])
        self.assert_status(client.call("browse_read", space=space, origins=[self.other.url]), "done")

    def test_only_a_file_that_the_user_was_asked_about_is_uploaded(self):
        self.site.pages["/page"] = '<input type="file" aria-label="CV">'
        file = self.home.project / "late.txt"
        task = {**self.task, "url": self.site.url + "/page", "values": {"cv": str(file)}}
        client = self.client()
        self.home.hook("browse_do", task, "early")
        file.write_text("made after the hook looked")
        self.jev.script = Picker([Do("upload", '"CV"', "cv")], 'value="late.txt"')
        self.assert_status(client.result(client.start("browse_do", task, "early")), "stuck")
        self.assert_status(client.call("browse_do", **task), "done")

    def test_a_secret_reaches_neither_jev_nor_the_log_through_the_hook(self):
        task = {"goal": "Sign in with plain words", "url": self.site.url + "/login",
                "values": {"user": "ada", "pw": "plain words"}}
        self.jev.script = Picker([Do("type", '"Passphrase"', "pw"), click("Sign in")], error="sign in")
        self.client().call("browse_do", **task)
        self.home.completed("mcp__jev-autopilot__browse_do", task)
        kept = [path.read_text() for path in self.home.state.glob("*/*") if path.is_file()]
        self.assertNotIn("plain words", json.dumps([self.jev.requests, self.home.log(), kept]))
        choice = [line for line in self.home.log() if line["event"] == "BrowserRound"][-2]["choices"]
        self.assertEqual(choice["target"]["choice"], 'password "Passphrase"')
        self.assertLessEqual({"probability", "confidence", "runner_up"}, set(choice["target"]))
        replayed = self.home.run("--replay", str(self.home.state / "autopilot.log.jsonl"))
        self.assertEqual((replayed.returncode, replayed.stderr), (0, ""))
