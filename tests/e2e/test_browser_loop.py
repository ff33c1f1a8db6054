"""The loop on pages of our own, in real Chromium. Answers are scripted: see label_picker.py."""
import json
import re

from browser_case import BrowserCase, eventually
from browser_sites import SAY
from label_picker import (CHECKOUT_VALUES, ENQUIRY_VALUES, Do, Picker, assignments, click,
                          enquirer, pick, shopper, spread)

ORDER = assignments({"category": "Office", **CHECKOUT_VALUES})


class Shopping(BrowserCase):
    def test_filter_cart_and_checkout_with_states_in_order(self):
        result = self.do(shopper(), "/", *ORDER,
                         "--allow-irreversible", "--require", "Showing Office", "In the cart: Desk")
        self.assert_status(result, "done")
        self.assertEqual(self.site.orders, [{
            "name": "Ada <b>&", "street": "1 Rue d'Été", "country": "jp", "delivery": "express",
            "card": "4242424242424242", "terms": "on", "items": "Desk lamp"}])
        self.assertEqual(self.site.got("/terms"), [])
        self.assertEqual([(state["score"], state["met"]) for state in result["requirements"]],
                         [(1, True), (1, True)])
        self.assertEqual((result["exit"], result["rounds"], len(result["lines"])), (0, 7, 7))
        self.assertEqual(result["requests"], len(self.jev.requests))
        self.assertNotIn("4242", json.dumps([result, self.jev.requests]))

    def test_seven_fields_are_filled_in_one_round(self):
        result = self.do(enquirer(), "/enquiry", *assignments(ENQUIRY_VALUES))
        self.assertEqual((result["status"], result["requests"]), ("done", 3))
        self.assertEqual(self.site.got("/enquired"), [ENQUIRY_VALUES])

    def test_a_later_state_does_not_count_before_an_earlier_one(self):
        result = self.do(Picker([], "Showing"), "/", "--require", "In the cart", "Showing All")
        self.assert_status(result, "stuck")
        self.assertEqual([state["met"] for state in result["requirements"]], [False, False])

    def test_an_order_waits_for_confirmation_of_that_step_on_that_page(self):
        result = self.do(shopper(), "/", *ORDER)
        self.assertEqual((result["status"], result["exit"]), ("needs_confirmation", 4))
        elsewhere = result["pending"].replace("/checkout", "/cart")
        self.assert_status(self.do(shopper(), "", "--confirm", elsewhere), "needs_confirmation")
        self.assertEqual(self.site.orders, [])
        self.assert_status(self.do(shopper(), "", "--confirm", result["pending"]), "done")
        self.assertEqual([order["name"] for order in self.site.orders], ["Ada <b>&"])

    def test_jev_alone_can_call_a_step_irreversible(self):
        page = '<form action="/sent"><button>Continue</button></form>'
        for score, status, sent in (0.5, "needs_confirmation", 0), (0.49, "done", 1):
            result = self.do_on(page, Picker([click("Continue", irreversible=score)], "Received"))
            self.assertEqual((result["status"], len(self.site.got("/sent"))), (status, sent))

    def test_enter_in_a_field_is_its_forms_button(self):
        script = Picker([Do("type", "Full name", "name"), Do("enter", '"Full name"')])
        self.assert_status(self.do(script, "/checkout", "name=Ada"), "needs_confirmation")
        self.assertEqual(self.site.orders, [])

    def test_a_filled_form_is_not_done_until_it_is_sent(self):
        plan = Picker([Do("type", "Full name", "name"), click("Place order")])

        def hasty(request):
            page = request["state"]["page"]
            return {**plan(request), "done": float("history" in request["state"]),
                    "done_strict": 0.5 if page.get("filled_form_not_yet_sent") else 1}
        self.assert_status(self.do(hasty, "/checkout", "name=Ada", "--allow-irreversible"), "done")
        self.assertEqual(len(self.site.orders), 1)

    def test_signing_in_keeps_the_password_from_jev_and_the_result(self):
        script = Picker([Do("type", '"User"', "user"), click("Sign in")], "Welcome back",
                        {"user": '"User"', "password": '"Passphrase"'}, login="Please sign in")
        result = self.do(script, "/account", "user=ada", "password=open s3same&co")
        self.assert_status(result, "done")
        echo = self.command("browse", "read", "--space", "1", "--url",
                            self.site.url + "/echo?word=open+s3same%26co")
        self.assertEqual(echo["text"], "Received\n[redacted]")
        kept = [path.read_text() for path in self.home.state.rglob("*")
                if path.is_file() and "profiles" not in path.parts]
        self.assertNotIn("s3same", json.dumps([result, echo, self.jev.requests, kept]))


class Elements(BrowserCase):
    def test_controls_that_markup_does_not_show(self):
        labels = {"Only a listener": "listener", "Row two": "Row two", "open-basket": "icon",
                  "In an open root": "open root", "In a closed root": "closed root",
                  "In an inline frame": "inline frame", "Far below": "far below"}
        self.assert_status(self.do(Picker(list(map(click, labels)), "far below"), "/widgets"), "done")
        self.assertEqual(self.said(), list(labels.values()))
        offered = json.dumps(self.jev.requests[0]["body"]["questions"]["target"])
        self.assertNotRegex(offered, "Invisible|Switched off|Hidden entry")

    def test_hover_drag_key_select_and_an_editor(self):
        plan = [Do("hover", '"Products"'), click("Hidden entry"),
                Do("drag", '"Card to move"', then="Finished work"),
                Do("key", '"Level"', then="ArrowRight"), Do("select", '"Colour"', then="Navy"),
                Do("type", '"Editor"', "words")]
        self.assert_status(self.do(Picker(plan, "new words,"), "/widgets", "words=new words"), "done")
        self.assertEqual(self.said(), ["menu", "dropped card", "level3", "Navy", "new words"])

    def test_a_frame_from_another_site_is_used_only_if_the_task_names_it(self):
        self.other.pages["/form"] = ('<div style="height: 500px"></div><form action="/sent">'
                                     '<input name="q" aria-label="Code"><button>Go</button></form>')
        page = '<div style="height: 2000px"></div><iframe src="OTHER/form"></iframe>'
        script = Picker([Do("type", '"Code"', "code"), click("Go")], "Received")
        self.assert_status(self.do_on(page, script, "code=7", "--origin", self.other.url), "done")
        self.assertEqual(self.other.got("/sent"), [{"q": "7"}])
        self.jev.requests.clear()
        self.assert_status(self.do_on(page, Picker([], "."), "code=7"), "done")
        state = self.jev.requests[0]["body"]["state"]
        self.assertEqual((state["elements"], state["page"]["unread_frames_from"]),
                         ([], [self.other.url]))

    def test_upload_only_of_a_named_file(self):
        self.home.write("my cv.txt", "twelve years of mugs")
        page = ('<form method="post" action="/sent" enctype="multipart/form-data"><label>Attach CV'
                '<input type="file" name="cv" hidden></label><button>Next</button></form>')
        script = Picker([Do("upload", '"Attach CV"', "cv"), click("Next")], "Received")
        self.assert_status(self.do_on(page, script, "cv=no such.txt"), "stuck")
        self.assert_status(self.do_on(page, script, "cv=my cv.txt"), "done")
        self.assertIn(b"twelve years of mugs", self.site.visits[-1].body)

    def test_escape_clears_a_covering_dialog(self):
        page = (SAY + '<button onclick="say(textContent); remove()">Save</button>'
                '<dialog><p>Join our newsletter</p></dialog>'
                "<script>document.querySelector('dialog').showModal()</script>")
        self.do_on(page, Picker([click("Save")], scores={"done": 0}), "--max", "1")
        self.assertEqual(self.said(), ["Save"])

    def test_a_cover_that_stays_is_named_and_not_clicked(self):
        page = (SAY + '<button onclick="say(1)">Save</button><div onclick="say(2)" '
                'style="position: fixed; inset: 0">We value your privacy</div>')
        result = self.do_on(page, Picker([click("Save")]))
        self.assertEqual((result["status"], result["exit"], self.said()), ("blocked", 6, []))
        self.assertIn('covered by div "We value your privacy"', result["info"])

    def test_an_element_that_changes_while_jev_thinks_is_left_alone(self):
        page = SAY + """<ul><li><b>Draft</b> <button onclick="say('hit')">Archive</button></li></ul>
            <script>const watch = setInterval(async () => {
              if (!(await (await fetch('/signal')).text()).includes('change')) return;
              clearInterval(watch);
              document.querySelector('b').textContent = 'Contract';
              say('changed');
            }, 300)</script>"""
        plan = Picker([Do("click", '"Archive" in "Draft"')])

        def slow(request):
            self.site.pages["/signal"] = "change"
            self.assertTrue(eventually(self.said))
            return plan(request)
        result = self.do_on(page, slow)
        self.assertEqual((result["status"], self.said()), ("stuck", ["changed"]))
        self.assertIn("had changed", result["actions"][0]["note"])

    def test_late_content_slow_requests_and_a_new_tab(self):
        self.site.pages["/second"] = """<button onclick="fetch('/slow?delay=1.3').then(() =>
            document.body.append('Loaded at last'))">Load</button>"""
        page = """<p></p><script>setInterval(() => document.querySelector('p').textContent =
            Date.now(), 50); setTimeout(() => document.body.insertAdjacentHTML('beforeend',
            '<a href="/second" target="_blank">Late link</a>'), 700)</script>"""
        result = self.do_on(page, Picker([click("Late link"), click("Load")], "Loaded at last"))
        self.assert_status(result, "done")
        self.assertEqual((result["url"], len(self.site.got("/slow"))), (self.site.url + "/second", 1))

    def test_scrolling_loads_more_and_goto_takes_a_supplied_url(self):
        self.site.pages["/feed"] = """<div style="height: 1500px"></div><script>onscroll = () => {
            onscroll = null; document.body.append('The second batch'); }</script>"""
        script = Picker([Do("goto", value="feed"), Do("scroll")], "second batch")
        self.assert_status(self.do(script, "/", f"feed={self.site.url}/feed"), "done")

    def test_dialogs(self):
        page = SAY + """<button onclick="alert('Hello'); say(prompt('Your name?'))">Greet</button>
            <button onclick="confirm('Delete all 3 notes?') && say('gone')">Tidy</button>"""
        result = self.do_on(page, Picker([click("Greet"), click("Tidy")], scores={"value": "name"}),
                            "name=Ada")
        self.assertEqual((result["status"], self.said()), ("needs_confirmation", ["Ada"]))
        self.assertIn("Delete all 3 notes?", result["info"])
        self.do(Picker([click("Tidy")]), "", "--confirm", result["pending"])
        self.assertEqual(self.said(), ["Ada", "gone"])

    def test_what_appears_at_the_end_of_one_long_line_is_seen(self):
        page = "".join(f'<button onclick="document.body.append(`Chosen`)">Seat {n}</button>' for n in range(900))
        self.assert_status(self.do_on(page, Picker([click("Seat 777")], "Chosen")), "done")

    def test_one_click_among_900_and_among_9000(self):
        for cards, most_requests in (300, 6), (3000, 6):
            self.jev.requests.clear()
            wanted = cards - 43
            script = Picker([Do("click", f'"Add to cart" in "Product {wanted}"')], "Added number")
            self.assert_status(self.do(script, f"/catalogue?cards={cards}"), "done")
            self.assertEqual(self.site.got("/added")[-1], {"n": str(wanted)})
            self.assertLessEqual(len(self.jev.requests), most_requests)
            self.assertLess(max(request["bytes"] for request in self.jev.requests), 96_000)
            sections = " ".join(text for request in self.jev.requests for text in request["body"][
                "questions"].get("section", {"criteria": {}})["criteria"].values())
            self.assertEqual(len(set(re.findall(r"(?<![$.\d])\d+\b", sections))), cards)


class Endings(BrowserCase):
    def assert_ending(self, result, status, code):
        self.assert_status(result, status)
        self.assertEqual(result["exit"], code)

    def test_an_action_with_no_effect_is_not_repeated_even_beside_a_clock(self):
        clock = "<p></p><script>setInterval(() => document.querySelector('p').textContent = " \
                "Date.now(), 10)</script>"
        for count, extra in enumerate(["", clock], 1):
            result = self.do_on(SAY + '<button onclick="say(1)">Save</button>' + extra,
                                Picker([click("Save")] * 9))
            self.assert_ending(result, "stuck", 8)
            self.assertEqual(len(self.site.got("/said")), count)

    def test_a_counter_may_be_clicked_until_the_cap(self):
        page = '<p>0</p><button onclick="previousSibling.textContent++">More</button>'
        result = self.do_on(page, Picker([click("More")] * 9), "--max", "4")
        self.assert_ending(result, "max_actions", 10)
        self.assertEqual(result["page_text"], "4\nMore")

    def test_a_close_call_lists_its_candidates(self):
        plan = Picker([click("Add to cart")])

        def torn(request):
            target = request["questions"]["target"]
            return {**plan(request),
                    "target": spread({pick(target, "mug"): 0.45, pick(target, "kettle"): 0.44})}
        result = self.do(torn, "/")
        self.assert_ending(result, "ambiguous", 7)
        self.assertEqual([one["probability"] for one in result["candidates"]], [0.45, 0.44])
        self.assertEqual(self.site.cart, [])

    def test_what_the_page_shows(self):
        for script, status, code in [
                (Picker([], login="sign in"), "needs_login", 5),
                (Picker([], blocked="sign in"), "blocked", 6),
                (Picker([click("Sign in")], error="sign in"), "error", 9),
                (Picker([], scores={"done": 0.7, "done_strict": 0.5}), "likely_done", 3),
                (Picker([Do("delegate")]), "delegate", 11),
                (Picker([Do("type", '"User"')]), "delegate", 11)]:
            with self.subTest(status):
                self.assert_ending(self.do(script, "/login"), status, code)

    def test_check_and_read(self):
        self.site.pages["/page"] = ("<h2>Returns</h2><p>Within <b>30</b>&nbsp;days, «unused».</p>"
                                    "<h2>Careers</h2><p>We hire.</p><p hidden>Returns cost</p>")
        where = "--space", "1", "--url", self.site.url + "/page"
        self.jev.script = Picker([Do("none", then="Returns")], scores={"answer": 0.83})
        self.assertEqual(self.command("browse", "check", "Any returns?", *where)["probability"], 0.83)
        self.assertEqual(self.command("browse", "read", "How do I return it?", *where)["text"],
                         "Returns\nWithin 30\u00a0days, «unused».")


class Origins(BrowserCase):
    def test_every_way_off_the_origins_is_stopped(self):
        self.site.pages["/inner"] = '<a href="OTHER/hit">Go</a>'
        for page in ['<a href="OTHER/hit">Go</a>',
                     '<a href="/redirect?to=OTHER/hit">Go</a>',
                     '<a href="OTHER/hit" target="_blank" rel="noopener">Go</a>',
                     '<a href="/redirect?to=OTHER/hit" target="_blank">Go</a>',
                     '<button onclick="window.open(`OTHER/hit`)">Go</button>',
                     '<button onclick="setTimeout(() => location = `OTHER/hit`, 200)">Go</button>',
                     '<form method="post" action="OTHER/hit"><button>Go</button></form>',
                     '<form method="post" action="/redirect?status=307&to=OTHER/hit"><button>Go',
                     '<iframe name="f"></iframe><form target="f" action="OTHER/hit"></form>'
                     '<button onclick="document.forms[0].submit()">Go</button>',
                     '<iframe src="/inner"></iframe>',
                     '<a href="OTHER/hit" hidden></a><button onclick="previousSibling.dispatchEvent('
                     'new MouseEvent(`click`, {ctrlKey: true}))">Go</button>',
                     '<a href="file:///etc/hostname">Go</a>']:
            with self.subTest(page):
                result = self.do_on(page, Picker([click("Go")], "Received"))
                self.assert_status(result, "blocked")
                self.assertEqual(self.other.visits, [])

    def test_a_named_origin_and_a_pages_own_resources_pass(self):
        page = '<img src="OTHER/image"><iframe src="OTHER/frame"></iframe><a href="OTHER/hit">Go</a>'
        self.do_on(page, Picker([], "Go"))
        self.assertEqual({visit.path for visit in self.other.visits}, {"/image", "/frame"})
        result = self.do_on(page, Picker([click("Go")], "/hit"), "--origin", self.other.url)
        self.assertEqual((result["status"], len(self.other.got("/hit"))), ("done", 1))

    def test_a_start_that_is_not_http_or_redirects_away(self):
        for url in "file:///etc/hostname", "javascript:1", "http://a@127.0.0.1/", "127.0.0.1:1":
            self.assertIn("is not an http", self.do(Picker([]), url)["info"])
        self.assert_status(self.do(Picker([]), f"/redirect?to={self.other.url}/hit"), "blocked")
        self.assertEqual((self.other.visits, self.jev.requests), ([], []))
