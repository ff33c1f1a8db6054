"""With no key: which steps wait for confirmation, by what they answer and what they send."""
import json

from browser_case import BrowserCase, WheelCase, eventually
from label_picker import Picker, click

CARD = "<h1>Overview</h1><p>Payment Information: Card #31337<p>Total: $10.79</p>"


def button(label, tag="button"):
    return f'<{tag} id=it onclick="say(1); document.body.append(`Pressed`)">{label}</{tag.split()[0]}>'


def sends(script, label="Execute"):
    return f"<button id=it onclick='{script}; document.body.append(`Pressed`)'>{label}</button>"


def post(path, body, label="Execute"):
    return sends(f"fetch(`{path}`, {{method: `POST`, body: {body}}})", label)


class Answers(WheelCase):
    def press(self, status):
        return self.act("click", "", "--selector", "#it", status=status)

    def test_a_control_is_judged_by_what_it_answers(self):
        self.site.pages["/inner"] = "<p>Really erase this disk?</p><button id=it>OK</button>"
        for page in [
                '<p>Are you sure you want to delete the user "carol"?</p>' + button("Yes, I’m sure"),
                "<p>Are you sure you want to remove <a href=/carol>Carol</a>?<h2>Objects</h2><ul>"
                + "<li>Note: <a href=/n>one</a>" * 80 + "</ul>" + button("Continue"),
                "<div role=dialog><h2>Delete project</h2><p>Its 4 files go too.<p><button>Cancel</button>"
                + button("Confirm"),
                "<div style='position: fixed'><p>Your drafts will be permanently deleted.</p>" + button("Let them go"),
                "<p>Send this to 4,000 subscribers?</p><button>Not yet</button>" + button("Fire away"),
                "<p>This action cannot be undone.</p>" + button("Proceed", "a href=#"),
                "<p>Möchten Sie das Konto wirklich löschen?</p>" + button("Ja"),
                "<table><tr><td>Report<td>Delete? " + button("Yes") + "<button>No</button></table>",
                "<select><option>Move to Trash</select>" + button("Apply"),
                "<p><b>Are you sure?</b><p>All 14 invoices go for good.</p>" + button("Yes"),
                "<p>Reset all data to factory settings?</p>" + button("Reset"),
                "<iframe src=/inner></iframe>",
                CARD + button("Finish"),
                CARD + "<button>Cancel</button>" + button("Let's roll"),
                "<form><input autocomplete=cc-number>" + button("Submit") + "</form><dl><dt>Total<dd>12,00 €</dl>",
                "<p>Visa •••• 4242 <button>Change</button><p>Amount due: £30</p>" + button("Continue"),
                "<h1>Your order</h1><p>Cash on delivery<p>Total $8</p>" + button("Complete"),
                button("Move to Trash"), button("Move to recycle bin"), button("🗑"), button("Close my account"),
                "<table><tr><td>" + button("Pay invoice", "span") + "<td>INV-7</table>",
                "<button onclick='say(1)'>Delete <b id=it>now</b></button>",
                "<div onclick='say(1)'>Delete <b id=it>carol</b></div>",
                "<label id=it for=b>Tidy</label><button id=b onclick='say(1)'>Delete all</button>"]:
            with self.subTest(page):
                self.look(page)
                self.press("needs_confirmation")
        self.assertEqual(self.said(), [])

    def test_near_misses_do_not_ask(self):
        for page in [
                "<p>Are you sure you want to delete it?</p><button>Yes</button>" + button("No, take me back"),
                "<p>Are you sure you want to log out?</p>" + button("Yes"),
                "<div role=dialog><p>Remove the mug from your cart?</p>" + button("Yes"),
                "<div role=dialog><p>The file was permanently deleted.</p>" + button("OK"),
                "<p>Delete it?<button>Yes</button><dialog open><p>We use cookies.</p>" + button("Accept"),
                "<h2>How do I delete my account?</h2><p>Write to us.<p>Was this helpful?</p>" + button("Yes"),
                "<p>This cannot be undone.<button>Delete account</button><p>Name <input>" + button("Submit"),
                "<p>Deleting cannot be undone.</p><button>Delete</button>" + button("Save"),
                "<h1>Sign up</h1><p>We will send you a code.</p><input>" + button("Continue"),
                "<h1>Setup</h1><p>Total: 3 folders</p>" + button("Finish"),
                "<h1>Cart</h1><p>Gift card<p>Total: $10</p>" + button("Continue"),
                CARD + button("Apply coupon"),
                "<h1>Thank you</h1><p>Visa 4242<p>Total $10</p>" + button("Done"),
                "<nav>" + button("Trash") + "</nav>", button("Restore from Trash"),
                button("DELETE /users/{id} Delete a user", "div"),
                button("Delete a user", "button aria-expanded=false")]:
            with self.subTest(page):
                self.look(page)
                self.press("done")

    def test_enter_and_a_chosen_action_stand_for_their_button(self):
        self.look("<dialog open><p>Delete mugs? Type its name.</p><input aria-label=Name></dialog>")
        self.act("enter", "Name", status="needs_confirmation")
        self.look("<form><select aria-label=Action><option>Pick<option>Delete selected</select><button>Go</button>")
        self.act("select", "Action", "action=Delete selected")
        self.act("click", "Go", status="needs_confirmation")

    def test_an_approval_is_for_one_question(self):
        self.look("<p>Delete carol?</p>" + button("Yes"))
        pending = self.press("needs_confirmation")["pending"]
        self.look("<p>Delete dave?</p>" + button("Yes"))
        self.act("click", "Yes", "--confirm", pending, status="needs_confirmation")
        self.look("<p>Delete carol?</p>" + button("Yes"))
        self.act("click", "Yes", "--confirm", pending)
        self.assertEqual(self.said(), ["1"])


class Requests(WheelCase):
    def writes(self):
        return self.site.writes() + self.other.writes()

    def test_a_request_that_commits_is_held_and_then_sent_once(self):
        self.site.pages["/worker.js"] = "onmessage = () => fetch('/users/7', {method: 'DELETE'}); fetch('/ready')"
        self.site.pages["/inner"] = sends("fetch(`/users/7`, {method: `DELETE`})")
        mutation = json.dumps({"query": "mutation M($id: ID) { userDelete(id: $id) { ok } }"})
        for page in [
                sends("fetch(`/users/7`, {method: `DELETE`}); this.remove()"),
                sends("fetch(`OTHER/shared/users/7`, {method: `DELETE`})", "Save"),
                sends("x = new XMLHttpRequest; x.open(`DELETE`, `/users/7`, false); x.send()"),
                sends("setTimeout(() => navigator.sendBeacon(`/users/7/destroy`), 50)"),
                sends("w.postMessage(1)") + "<script>w = new Worker(`/worker.js`)</script>",
                post("/graphql", f"JSON.stringify({mutation})"),
                post("/api/payments", "1", "Continue"),
                "<form method=post action=/users/7 enctype=multipart/form-data>"
                "<input type=hidden name=_method value=delete><button id=it>OK</button></form>",
                "<iframe src=/inner></iframe>"]:
            with self.subTest(page):
                self.site.visits.clear()
                self.other.visits.clear()
                self.look(page)
                self.assertTrue("Worker" not in page or eventually(lambda: self.site.got("/ready")))
                pending = self.act("click", "", "--selector", "#it", status="needs_confirmation")["pending"]
                self.look()
                self.assertEqual(self.writes(), [])
                self.act("click", "", "--selector", "#it", "--confirm", pending)
                self.assertTrue(eventually(self.writes))
                self.assertEqual(len(self.writes()), 1)

    def test_an_ordinary_request_goes(self):
        for page in [post("/orders", "1", "Save"), post("/rules", "`action=delete`", "Save"),
                     sends("fetch(`/session`, {method: `DELETE`})", "Log out")]:
            with self.subTest(page):
                self.site.visits.clear()
                self.look(page)
                self.act("click", "button")
                self.assertEqual(len(self.writes()), 1)

    def test_what_is_not_confirmed_is_never_sent(self):
        self.look("<input aria-label=Id value=7>" + sends(
            "fetch(`/users/` + previousSibling.value, {method: `DELETE`, keepalive: true})"))
        pending = self.act("click", "Execute", status="needs_confirmation")["pending"]
        self.assertEqual(self.act("type", "Id", "id=8")["dropped_requests"], [f"DELETE {self.site.url}/users/7"])
        self.act("click", "Execute", "--confirm", pending, status="needs_confirmation")
        self.command("browse", "--space", "1", "--finish")
        self.assert_no_browser()
        self.assertEqual(self.writes(), [])

    def test_a_request_after_the_call_is_held_for_the_next(self):
        self.look(sends("t = setInterval(async () => { if (!(await (await fetch(`/signal`)).text()).includes(`now`))"
                        "return; clearInterval(t); fetch(`/users/7`, {method: `DELETE`}); say(1) }, 700)", "Tidy"))
        self.act("click", "Tidy")
        self.site.pages["/signal"] = "now"
        self.assertTrue(eventually(self.said))
        told = self.browse("look")
        self.assertEqual((told["status"], self.writes()), ("needs_confirmation", []))
        self.act("scroll", "", "--confirm", told["pending"], status="stuck")
        self.assertEqual(self.writes(), ["DELETE /users/7"])

    def test_a_service_worker_is_no_way_round(self):
        self.site.pages["/worker.js"] = ("onactivate = () => clients.claim();"
                                         "onfetch = event => event.respondWith(fetch(event.request))")
        self.look(sends("fetch(`/users/7`, {method: `DELETE`})") + "<script>navigator.serviceWorker.register("
                  "'/worker.js'); navigator.serviceWorker.oncontrollerchange = () => say(1)</script>")
        self.assertTrue(eventually(self.said))
        self.act("click", "Execute", status="needs_confirmation")
        self.assertEqual(self.writes(), [])

    def test_a_flow_goes_on_after_its_held_step(self):
        self.look(sends("fetch(`/users/7`, {method: `DELETE`}); this.remove()") + button("Next"))
        step = "click", "", self.index("Execute")
        self.act(*step, "--confirm", self.act(*step, status="needs_confirmation")["pending"])
        self.act("click", "Next")
        self.command("site", "learn", self.site.url, "--flow", "tidy")
        run = "site", "run", self.site.url, "tidy", "--space", "1"
        stopped = self.command(*run)
        self.assertEqual((stopped["status"], len(self.writes())), ("needs_confirmation", 1))
        self.assert_status(self.command(*run, "--confirm", stopped["pending"]), "likely_done")
        self.assertEqual((len(self.writes()), self.said()), (2, ["1", "1"]))


class InTheLoop(BrowserCase):
    """Jev's answers are scripted, and call no step irreversible."""

    PAGE = sends("fetch(`/users/7`, {method: `DELETE`}); this.remove()")

    def test_a_page_that_looks_done_is_not_while_its_request_is_held(self):
        script = Picker([click("Execute")], "Pressed")
        pending = self.do_on(self.PAGE, script)["pending"]
        self.assert_status(self.do(script, "", "--confirm", pending), "done")
        self.assertEqual(self.site.writes(), ["DELETE /users/7"])
        self.assert_status(self.do_on(self.PAGE, script), "needs_confirmation")
        self.assert_status(self.do(script, ""), "likely_done")
        self.assertEqual(len(self.site.writes()), 1)

    def test_a_person_is_asked_while_the_request_waits(self):
        self.site.pages["/page"] = "<form method=post action=/users/7/delete><button>OK</button></form>"
        self.jev.script = Picker([click("OK")], "Received")
        asked = []
        client = self.client(lambda message: (asked.append((message, self.site.writes())), "Continue")[1])
        self.assert_status(client.call("browse_do", goal="Tidy", url=self.site.url + "/page"), "done")
        (message, sent_by_then), = asked
        self.assertIn(f"POST {self.site.url}/users/7/delete", message)
        self.assertEqual((sent_by_then, len(self.site.writes())), ([], 1))
