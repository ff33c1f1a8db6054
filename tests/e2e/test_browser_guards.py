"""Secrets, origins and consent, on pages that make them hard to keep. Answers are scripted."""
import json
import re

from browser_case import BrowserCase
from browser_sites import SAY
from label_picker import Do, Picker, click

TOKEN = "ghp_" + "a1b2c3d4e5" * 3


class Secrets(BrowserCase):
    def assert_kept(self, part):
        self.assertTrue(self.jev.requests)
        self.assertFalse(part in json.dumps([self.jev.requests, self.home.log()]), part)

    def test_a_title_is_redacted_before_it_is_cut(self):
        self.do_on(f"<title>{'x' * 183} {TOKEN}</title>Hello", Picker([], "Hello"))
        self.assert_kept(TOKEN[:10])

    def test_a_long_line_is_redacted_before_it_is_cut(self):
        self.do_on(f"<p>{'x' * 195} password: hunter22 {'y ' * 200}</p>", Picker([], "y y"))
        self.assert_kept("hunter22")

    def test_a_private_key_is_hidden_however_its_lines_are_picked(self):
        rows = ["-----BEGIN PRIVATE KEY-----", *["body+of/the+key/" * 4] * 25, "-----END PRIVATE KEY-----"]
        self.site.pages["/page"] = "".join(f"<div>{row}</div>" for row in [*rows, "Made in May"])
        self.jev.script = Picker([Do("none", then="Made in May")])
        read = self.command("browse", "read", "When?", "--space", "1", "--url", self.site.url + "/page")
        self.assertIn("Made in May", read["text"])
        self.assert_kept("body+of")

    def test_the_address_of_a_stopped_window_is_redacted(self):
        away = self.other.url.replace("//", "//ada:hunter22@")
        page = f'<button onclick="window.open(`{away}`); textContent = `Opened`">Go</button>'
        self.do_on(page, Picker([click("Go")], "Opened"))
        self.assert_kept("hunter22")


class Origins(BrowserCase):
    def test_only_a_dialog_from_the_tasks_origins_is_read_and_answered(self):
        asks = SAY + ("<script>onmessage = () => { alert('Psst'); say(prompt('Your PIN?')); "
                      "parent.postMessage('', '*') }</script>")
        self.site.pages["/asks"] = self.other.pages["/asks"] = asks
        page = ('<button onclick="frames[0].postMessage(``, `*`)">Go</button>'
                "<script>onmessage = () => document.body.append('Answered')</script>")
        for frame, site, answer in [('src="OTHER/asks"', self.other, "null"), ('src="/asks"', self.site, "4711"),
                                    (f'srcdoc="{asks}"', self.site, "4711")]:
            with self.subTest(frame):
                self.jev.requests.clear()
                site.visits.clear()
                self.do_on(f"{page}<iframe {frame}></iframe>",
                           Picker([click("Go")], "Answered", scores={"value": "pin"}), "pin=4711")
                self.assertEqual(site.got("/said"), [{"what": answer}])
                heard = re.search("Psst|Your PIN", json.dumps(self.jev.requests))
                self.assertEqual(bool(heard), site is self.site)

    def test_an_address_off_the_origins_is_not_tried_even_if_no_request_would_show_it(self):
        self.other.pages["/worker.js"] = "onfetch = event => event.respondWith(fetch('/hit'))"
        self.other.pages["/install"] = ("<script>navigator.serviceWorker.register('/worker.js');"
                                        "navigator.serviceWorker.ready.then(() => document.write('Ready'))</script>")
        self.assert_status(self.do(Picker([], "Ready"), self.other.url + "/install"), "done")
        result = self.do(Picker([Do("goto", value="next")]), "/", f"next={self.other.url}/away")
        self.assertEqual((result["status"], self.other.got("/hit")), ("blocked", []))

    def test_a_form_for_another_program_is_not_sent(self):
        result = self.do_on('<form action="no-such-scheme:x"><button>Go</button></form>', Picker([click("Go")]))
        self.assertEqual((result["status"], result["actions"]), ("blocked", []))

    def test_what_is_typed_as_a_password_goes_into_no_form_for_another_origin(self):
        page = '<form action="OTHER/hit"><input type="password" aria-label="Word"></form>'
        result = self.do_on(page, Picker([Do("type", '"Word"', "word")]), "word=sesame")
        self.assertEqual((result["status"], result["actions"]), ("blocked", []))


class Consent(BrowserCase):
    def test_every_way_to_commit_waits(self):
        self.home.write("cv.txt")
        for page, step in [
                ('<form id="f" onsubmit="say(1)"><input aria-label="Name"></form><button form="f">Place order</button>',
                 Do("enter", '"Name"')),
                ('<input type="button" readonly value="Pay" onclick="say(1)">', click("Pay")),
                ('<button onclick="say(1)">Delete…</button>', click("Delete…")),
                ('<select aria-label="Act" onchange="say(1)"><option>Keep<option>Shred</select>',
                 Do("select", '"Act"', then="Shred", irreversible=0.9)),
                ('<input type="file" aria-label="Hand in" onchange="say(1)">',
                 Do("upload", '"Hand in"', "cv", irreversible=0.9)),
                ('<button onkeydown="say(1)">Report</button>', Do("key", '"Report"', then="^Delete")),
                ('<p draggable="true">Report</p><p ondragover="return false" ondrop="say(1)">Drop to delete</p>',
                 Do("drag", '"Report"', then="Drop to delete"))]:
            with self.subTest(page):
                self.site.visits.clear()
                result = self.do_on(SAY + page, Picker([step]), "cv=cv.txt")
                self.assertEqual((result["status"], self.site.got("/said")), ("needs_confirmation", []))
                self.do(Picker([step], scores={"done": 0}), "", "--confirm", result["pending"], "--max", "1")
                self.assertEqual(self.site.got("/said"), [{"what": "1"}])
