"""A result says what went wrong, and gives what it takes to find the cause. Jev's answers are scripted."""
import json
import shutil

from browser_case import BrowserCase, WheelCase
from label_picker import Do, Picker, click

TOKEN = "ghp_" + "a1b2c3d4e5" * 3


def saves(script):
    return f"<p id=o></p><button onclick='o.textContent = `Saved`; {script}'>Save</button>"


class Tasks(BrowserCase):
    def save(self, page):
        return self.do_on(page, Picker([click("Save")], "Saved"))

    def test_a_failed_write_outweighs_the_page_and_jev_sees_it(self):
        result = self.save(saves("fetch(`/broken`, {method: `POST`}); console.error(`save failed`)"))
        failed = f"500 POST {self.site.url}/broken"
        self.assertEqual((result["status"], result["failed_requests"], result["console_errors"]),
                         ("error", [failed], ["save failed"]))
        self.assertEqual(result["network"][0]["body"], "Out of order")
        self.assertEqual(self.jev.requests[-1]["body"]["state"]["errors_caused_by_actions"],
                         [failed, "console error: save failed"])
        self.assert_status(self.do(Picker([], "Saved"), ""), "error")

    def test_lesser_trouble_is_not_plainly_done(self):
        for script, words in [("missing()", "ReferenceError"), ("setTimeout(() => fetch(`/broken`), 200)", "500 GET"),
                              ("fetch(`/slow?delay=7`, {method: `PUT`})", "no answer yet to PUT")]:
            with self.subTest(script):
                result = self.save(saves(script))
                self.assert_status(result, "likely_done")
                self.assertIn(words, result["info"])
                self.assertIn("run", result)

    def test_what_the_page_does_anyway_is_told_apart(self):
        result = self.save(saves("console.warn(`old API`); fetch(`/fine`)") + """<img src=/broken?status=404><script>
            setInterval(() => console.error('offline'), 5)</script>""")
        self.assertEqual((result["status"], result["console_warnings"]), ("done", ["old API"]))
        self.assertEqual(result["unrelated_errors"], ["offline", f"404 GET {self.site.url}/broken?status=404"])

    def test_a_task_that_lost_its_text_is_not_plainly_done(self):
        script = Picker([Do("type", '"City"', "city"), click("Save")], "Saved", {"city": '"City"'})
        result = self.do_on("<input aria-label=City maxlength=4>" + saves(""), script, "city=Bergen")
        self.assertEqual((result["status"], result["actions"][0]["note"]),
                         ("likely_done", 'the field holds "Berg" instead'))


class Edits(WheelCase):
    def test_what_a_field_keeps(self):
        for script, text, status in [
                ("oninput='f.value = this.value; this.value = ``'", "Byron", "stuck"),
                ("value=old oninput='value = `old`'", "new", "stuck"),
                ("oninput='setTimeout(() => { value = ``; f.remove() }, 100)'", "Byron", "stuck"),
                ("type=password onkeydown='return false'", "sesame", "stuck"),
                ("oninput='value = value.replace(`-`, ``)'", "-5", "likely_done"),
                ("oninput='value = value.toUpperCase().replace(/(\\w\\w)(?=\\w)/g, `$1 `)'", "ab12cd", "done"),
                ("onkeyup='if (event.key == `,`) { this.before(value); value = `` }'", "red,", "done")]:
            with self.subTest(script):
                self.look(f"<input id=f><input aria-label=Field {script}>")
                self.act("type", "Field", "text=" + text, status=status)

    def test_a_choice_that_the_page_puts_back(self):
        self.look("<select aria-label=Size onchange='selectedIndex = 0'><option>S<option>M</select>"
                  "<input type=checkbox aria-label=Gift onclick='return false'>")
        self.act("select", "Size", "size=M", status="likely_done")
        self.act("click", "Gift", status="likely_done")


class Causes(WheelCase):
    def test_the_console_has_levels_and_fields(self):
        result = self.look(f"""<script>console.error('bad config', {{code: 42}});
            console.warn('%s is %cold', 'API', '');
            console.log({{cart: {{items: [{{n: 2}}]}}, password: 'hunter22', get x() {{ say(1) }}}}, null, undefined);
            console.debug({{long: '{"x" * 30} {TOKEN} {"y" * 99}'}})</script>""", "--console")
        self.assertEqual((result["console_errors"], result["console_warnings"]),
                         (["bad config {code: 42}"], ["API is old"]))
        self.assertEqual([message["level"] for message in result["console"]], ["error", "warning", "log", "debug"])
        self.assertEqual(result["console"][2]["text"],
                         '{cart: {items: [{n: 2}]}, password: "[redacted]", x: (getter)} null undefined')
        self.assertIn("/page:1:", result["console"][0]["source"])
        self.assertNotIn(TOKEN[:8], json.dumps(result))
        self.assertEqual(self.said(), [])

    def test_requests_have_status_time_body_and_the_reason_for_cors(self):
        self.look("""<input type=password id=p><button onclick="fetch('/fine?delay=0.2&api_key=hunter22');
            fetch('/broken?status=422', {method: 'POST', body: new URLSearchParams({
              body: 'No ' + p.value.replace('&', '&amp;amp;')})}).then(answer => answer.text());
            fetch('OTHER/private'); fetch('OTHER/broken?body=Psst', {mode: 'no-cors'})">Load</button>""")
        self.act("type", "password", "password=salt&pepper")
        result = self.act("click", "Load", "--network", status="error")
        page, fine, broken, refused, foreign = result["network"]
        self.assertEqual((page["method"], page["status"], fine["status"]), ("GET", 200, 200))
        self.assertGreaterEqual(fine["ms"], 200)
        self.assertEqual((broken["method"], broken["status"], broken["body"]), ("POST", 422, "No [redacted]"))
        self.assertEqual(refused["cors"], "MissingAllowOriginHeader")
        self.assertIn("No 'Access-Control-Allow-Origin' header", " ".join(result["console_errors"]))
        self.assertNotIn("body", foreign)
        self.assertNotRegex(json.dumps(result), "hunter22|pepper")

    def test_a_narrow_window_and_an_elements_box(self):
        result = self.look("<style>body { margin: 0 } @media (max-width: 400px) { nav { display: none } }</style>"
                           "<nav>Menu</nav><button style='width: 600px; height: 20px; display: block; color: red'>Wide",
                           "--window", "375x667")
        self.assertEqual([result["window"][key] for key in ("width", "height", "page_width")], [375, 667, 600])
        for where in ("--index", self.index("Wide")), ("--text", "wide"):
            match, = self.look("", *where, "--style", "color")["matches"]
            self.assertEqual((match["box"], match["styles"]),
                             ({"x": 0, "y": 0, "width": 600, "height": 20}, {"color": "rgb(255, 0, 0)"}))
        self.assertFalse(self.look("", "--selector", "nav")["matches"][0]["visible"])
        self.assertTrue(self.look("", "--selector", "nav", "--window", "1280x900")["matches"][0]["visible"])
        for arguments, why in [("--window 375", "WIDTHxHEIGHT"), ("--selector a]", "not a valid"),
                               ("--selector a --style colour", "not a CSS property"), ("--style top", "needs the")]:
            self.assertIn(why, self.browse("look", *arguments.split())["info"])

    def test_acting_on_text_that_has_no_row(self):
        self.look("""<ul><li><input type=checkbox><label>Walk dog</label>
            <li><input type=checkbox><label>Walk cat</label>
            </ul><p hidden>Walk dog</p><script>document.addEventListener('dblclick', ({target}) =>
            target.matches('label') && say(target.textContent) && target.after(' (open)'))</script>""")
        self.assertEqual(len(self.act("double_click", "", "--text", "walk", status="ambiguous")["candidates"]), 2)
        self.act("double_click", "", "--text", "Feed fish", status="stuck")
        self.act("double_click", "", "--selector", "li label", "--text", "Walk dog", "task=Walk dog")
        self.command("site", "learn", self.site.url, "--flow", "edit")
        self.command("site", "run", self.site.url, "edit", "task=Walk cat", "--space", "1")
        self.assertEqual(self.said(), ["Walk dog", "Walk cat"])


class Replay(WheelCase):
    NAME = "<label>Username <input oninput='fetch(`/typed`)'></label>"
    FIELDS = NAME + "<label>Password <input type=password></label>"

    def setUp(self):
        super().setUp()
        shutil.rmtree(self.home.store, ignore_errors=True)
        self.look(self.FIELDS + "<button onclick='this.after(`Added`)'>Save</button>")
        self.act("type", "Username", "name=d")
        self.act("type", "Password", "password=blue kettle")
        self.act("click", "Save")
        self.command("site", "learn", self.site.url, "--flow", "add")

    def replay(self):
        self.site.visits.clear()
        return self.command("site", "run", self.site.url, "add", "name=e", "password=green lamp", "--space", "1")

    def test_a_step_is_taken_only_on_its_page(self):
        self.assert_status(self.replay(), "likely_done")
        moves = "<script>location = '/other'</script>"
        for page, other, status in [(moves, self.FIELDS + "<button>Kirjaudu</button>", "needs_login"),
                                    (self.FIELDS + "<button>Sign in</button>", "", "needs_login"),
                                    (self.NAME + "<button>Log in</button>", "", "needs_login"),
                                    (moves, self.NAME + "<button>Save</button>", "delegate")]:
            self.site.pages.update({"/page": page, "/other": other})
            self.assertEqual((self.replay()["status"], self.site.got("/typed")), (status, []))

        path = self.home.store / "127-0-0-1/flows/add.json"
        flow = json.loads(path.read_text())
        for step in flow["steps"]:  # As the first release wrote it.
            del step["page"]
        path.write_text(json.dumps(flow))
        self.site.pages["/other"] = self.FIELDS + "<button>Log in</button>"
        self.assertEqual((self.replay()["status"], self.site.got("/typed")), ("needs_login", []))

    def test_two_apps_on_one_host_are_kept_apart(self):
        def recalled(address):
            sites = self.command("site", "recall", address)["sites"]
            return [[part.get("text", part["name"]) for part in site["notes"] + site["tools"]] for site in sites]
        second = f"http://127.0.0.1:{self.other.server_port}"
        self.assertIn("no run", self.command("site", "learn", second, "--flow", "add")["stderr"])
        self.command("site", "learn", second, "--note", "The blog")
        self.assertEqual((recalled(self.site.url), recalled(second)), ([["add"]], [["The blog"]]))
        self.assertIn("has no flow", self.command("site", "run", second, "add")["info"])
        self.assertIn("several sites", self.command("site", "learn", "127.0.0.1", "--note", "Which?")["stderr"])

        path = self.home.store / "127-0-0-1/manifest.json"
        manifest = json.loads(path.read_text())
        del manifest["ports"]  # As the first release wrote it.
        path.write_text(json.dumps(manifest))
        self.assertEqual((recalled(self.site.url), recalled(second)), ([["add"]], [["The blog"], []]))
