"""Hand-offs, and the person's own logins. Answers are scripted: see label_picker.py."""
import json
import os
import pty
import shutil
import subprocess
import unittest
import urllib.request

from browser_case import BrowserCase, eventually
from label_picker import Do, Picker, click
from paths import PROGRAM

PASSWORD = "open s3same&co"
AT_THE_WALL = Picker([], "Welcome back", login="Please sign in")


class Person(BrowserCase):
    def test_a_login_survives_a_restart_only_in_its_profile(self):
        account = "--url", self.site.url + "/account"
        self.jev.script = Picker([Do("type", '"Passphrase"', "password"), click("Sign in")], "Welcome")
        self.assert_status(self.command("browse", "do", "Sign in", "password=" + PASSWORD, *account,
                                        "--profile", "work"), "done")
        self.assert_no_browser()
        self.assertEqual(self.command("browse", "read", *account, "--profile", "work")["text"], "Welcome back")
        self.assertIn("Please sign in", self.command("browse", "read", *account)["text"])

    def test_with_nobody_to_ask_it_says_so(self):
        self.jev.script = AT_THE_WALL
        for client in self.client(), self.client(lambda message: self.fail("there is no display")):
            result = client.call("browse_do", goal="See my account", url=self.site.url + "/account")
            self.assert_status(result, "needs_login")
            self.assertIn("nobody can be asked", result["info"])

    @unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
    def test_a_hand_off_resumes_in_the_same_space(self):
        with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
            try:
                self.home.env["DISPLAY"] = ":" + screen.stdout.readline().strip()
                self.hand_off()
                self.confirmation_across_a_hand_off()
            finally:
                del self.home.env["DISPLAY"]
                screen.terminate()

    def hand_off(self):
        self.site.pages["/login"] = ('<h1>Please sign in</h1><form method="post" action="/session">'
                                     '<input name="password" type="password" style="position: fixed; '
                                     'inset: 0; width: 100%; height: 100%"></form>')

        def signed_in():
            subprocess.run(["xdotool", "mousemove", "400", "500", "click", "--repeat", "3", "1", "type",
                            PASSWORD + "\n"], env=self.home.env, check=True)
            return eventually(lambda: "user=ada" in self.site.visits[-1].cookie, 3)

        def person(message):
            asked.append(message)
            return "Continue" if len(asked) == 1 and eventually(signed_in, 20) else "Finish"
        asked = []
        client = self.client(person)
        self.jev.script = AT_THE_WALL
        result = client.call("browse_do", goal="See my account", url=self.site.url + "/account")
        self.assertEqual((result["status"], result["space"], len(asked)), ("done", 1, 1), result)
        self.assertIn("wants a login", asked[0])
        result = client.call("browse_do", goal="Look", hand_off=True, finish=True)
        self.assertEqual((result["status"], result["requests"], len(asked)), ("delegate", 0, 2))

    def confirmation_across_a_hand_off(self):
        def person(message):
            self.jev.script = Picker([click("Pay")] * 2)
            return "Continue" if "has paused" in message else "Finish"
        self.site.pages["/page"] = '<button onclick="fetch(`/paid`); document.body.append(`Captcha`)">Pay</button>'
        self.jev.script = Picker([click("Pay")], blocked="Captcha")
        url = self.site.url + "/page"
        result = self.client(person).call("browse_do", goal="Pay", url=url, finish=True,
                                          confirm=f'click button "Pay" on {url}')
        self.assertEqual((result["status"], len(self.site.got("/paid"))), ("needs_confirmation", 1))

    def test_at_a_terminal_each_irreversible_step_is_asked_about(self):
        self.site.pages["/page"] = "".join(
            f'<li>{name} <button onclick="fetch(`/gone?name={name}`); parentNode.remove()">Delete</button>'
            for name in ("Draft", "Contract"))
        self.jev.script = Picker([Do("click", f'"Delete" in "{name}"') for name in ("Draft", "Contract")])
        keyboard, terminal = pty.openpty()
        os.write(keyboard, b"what?\nc\nfinish\n")
        done = subprocess.run([PROGRAM, "browse", "do", "Tidy", "--url", self.site.url + "/page",
                               "--space", "3", "--finish"],
                              stdin=terminal, env=self.home.env, capture_output=True, text=True, timeout=60)
        os.close(keyboard)
        os.close(terminal)
        self.assertEqual((done.returncode, self.site.got("/gone")), (4, [{"name": "Draft"}]))
        self.assertIn('click button "Delete" in "Contract"', done.stderr)

    def test_attached_it_uses_the_logins_and_leaves_other_tabs_alone(self):
        folder = self.home.home / ".config/chromium"
        self.other.pages["/mine"] = "<script>setTimeout(() => location.reload(), 300)</script>"
        self.site.pages["/enter"] = ("<script>document.cookie = 'user=ada'; location = 'OTHER/mine'</script>")
        self.site.pages["/page"] = '<a href="OTHER/hit" target="_blank">Away</a>'
        self.site.pages["/no-opener"] = ('<a href="OTHER/hit" hidden></a><button onclick="previousSibling.'
                                         'dispatchEvent(new MouseEvent(`click`, {ctrlKey: true}))">Away</button>')
        self.assertIn("no DevToolsActivePort", self.command("browse", "read", "--attach", "--url",
                                                            self.site.url)["info"])
        chrome = subprocess.Popen(
            ["chromium", "--headless", "--remote-debugging-port=0", f"--user-data-dir={folder}",
             "--disable-background-networking", *["--no-sandbox"] * (os.geteuid() == 0),
             self.site.url + "/enter"], env=self.home.env, stderr=subprocess.DEVNULL)
        self.addCleanup(chrome.wait)
        self.addCleanup(chrome.terminate)
        self.assertTrue(eventually(lambda: self.other.got("/mine"), 30))

        self.home.configure(f'browser: {{origins: ["{self.site.url}"]}}')
        client = self.client()
        page = client.call("browse_read", url=self.site.url + "/account", attach=True)
        self.assertEqual(page.get("text"), "Welcome back", page)
        self.assertIn("pass `attach`", client.call("browse_read", space=page["space"])["info"])
        self.assertIn("pass `attach`", client.call("browse_read", space=page["space"], url=self.other.url)["info"])
        self.jev.script = Picker([click("Away")])
        for path in "/page", "/no-opener":
            self.assert_status(client.call("browse_do", goal="Leave", url=self.site.url + path, attach=True,
                                           space=page["space"]), "blocked")
        self.assertEqual(self.other.got("/hit"), [])
        self.site.pages["/page"] = '<button onclick="fetch(`/users/7`, {method: `DELETE`})">Away</button>'
        self.assert_status(client.call("browse_do", goal="Tidy", url=self.site.url + "/page", attach=True,
                                       space=page["space"]), "needs_confirmation")
        client.call("browse_finish", space=page["space"])
        reloads = len(self.other.got("/mine"))
        self.assertTrue(eventually(lambda: len(self.other.got("/mine")) > reloads))

        def tabs():
            port = (folder / "DevToolsActivePort").read_text().split()[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/json/list") as listing:
                return [tab["url"] for tab in json.load(listing) if tab["type"] == "page"]
        self.assertTrue(eventually(lambda: tabs() == [self.other.url + "/mine"]), tabs())
        self.assertEqual(self.site.writes(), [])
