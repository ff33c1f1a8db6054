"""`look` and `act`: the guards, recovering a task, and learning a flow. Jev's answers are scripted."""
import base64
import json

from browser_case import WheelCase, eventually
from label_picker import Do, Picker, click
from stand_in import scoring

SHOP = "".join(f'<div><div><a href=#>{name}</a><p>About</p></div><div><div>$9</div>'
               f'<button onclick="location = `/checkout?item={name}`">Add</button></div></div>'
               for name in ("Lamp", "Mug", "Vase"))


class Guards(WheelCase):
    def test_an_index_stays_with_its_element_and_a_changed_one_is_refused(self):
        self.look("""<button onclick="this.before(cloneNode()); list.firstChild.data = 'Contract'">Shift</button>
            <p><a href=# onclick="say('kept')">Keep</a><li id=list>Draft
            <button onclick="say('hit')">Archive</button>""")
        keep, archive = self.index("Keep"), self.index("Archive")
        self.act("click", "Shift")
        self.assertIn("has changed", self.act("click", "", archive, status="stuck")["info"])
        self.act("click", "", keep)
        self.assertEqual(self.said(), ["kept"])

    def test_a_form_whose_button_changes_after_the_look_is_not_sent(self):
        self.look("""<form action=/sent><input aria-label=Name><button>Next</button></form><script>
            const watch = setInterval(async () => {
              if (!(await (await fetch('/signal')).text()).includes('now')) return;
              clearInterval(watch); document.querySelector('button').textContent = 'Pay'; say(1) }, 200)</script>""")
        self.site.pages["/signal"] = "now"
        self.assertTrue(eventually(self.said))
        self.act("enter", "Name", status="stuck")
        self.act("enter", "Name", status="needs_confirmation")
        self.assertEqual(self.site.got("/sent"), [])

    def test_every_way_to_commit_waits_and_is_confirmed_once(self):
        self.look("""<button onmouseup="say(1)" onkeydown="say(1)">Pay now</button>
            <form onkeydown="say(1); return false"><input aria-label=Name><button>Place order</button></form>
            <textarea aria-label=Reply onkeydown="say(1)"></textarea>
            <button onclick="confirm('Sure?') && say(1)">Tidy</button>""")
        for step in [("double_click", "Pay now"), ("key", "Pay now", "--key", "shift+SPACE"),
                     ("key", "Name", "--key", "Shift+enter"), ("key", "Reply", "--key", "Control+Enter"),
                     ("click", "Tidy"), ("click", "Pay now")]:
            pending = self.act(*step, status="needs_confirmation")["pending"]
        self.assertEqual(self.said(), [])
        self.act("click", "Pay now", "--confirm", pending)
        self.act("click", "Pay now", status="needs_confirmation")
        self.assertEqual(self.said(), ["1"])

    def test_with_a_key_jev_too_can_call_a_step_irreversible(self):
        self.look('<button onclick="say(1)">Continue</button>')
        self.use_key()
        self.jev.script = scoring(irreversible=0.5)
        self.act("click", "Continue", status="needs_confirmation")
        self.assertEqual(self.said(), [])

    def test_no_step_leaves_the_origins(self):
        self.look('<a href="OTHER/hit">Away</a><form action="OTHER/hit"><input type=password aria-label=Word></form>')
        for step in [("click", "Away"), ("click", "Away", "--key", "Control"), ("type", "Word", "word=sesame"),
                     ("goto", "", f"url={self.other.url}/hit")]:
            self.act(*step, status="blocked")
        self.assertEqual(self.other.visits, [])

    def test_a_secret_is_in_no_result_file_or_screenshot(self):
        self.other.pages["/frame"] = "<script>onmessage = event => document.write(event.data)</script>"
        page = """<input aria-label=Code oninput="echo.textContent = value" onblur="frames[0].postMessage(value, '*')">
            <p><span id=echo></span></p><iframe src="OTHER/frame"></iframe><button>Rest</button>"""
        pictures, results = [], []
        for value in "pin=470011", "pin=982255", "word=shown":
            self.look(page)
            results += [self.act("type", "Code", value), self.act("click", "Rest")]
            self.look("", "--screenshot", "shot.png")
            pictures.append((self.home.project / "shot.png").read_bytes())
        self.assertTrue(pictures[0].startswith(b"\x89PNG") and pictures[0].endswith(b"IEND\xaeB`\x82"))
        self.assertTrue(pictures[0] == pictures[1] != pictures[2])
        kept = [path.read_text() for path in self.home.state.rglob("*")
                if path.is_file() and "profiles" not in path.parts]
        self.assertNotIn("470011", json.dumps([results, kept]))

    def test_a_step_that_cannot_be_taken_says_why(self):
        self.look("<input aria-label=Name><button>Go</button>")
        for arguments, why in [("poke 1", "must be one of"), ("click", "needs the index"), ("click 9", "no look"),
                               ("type 1", "needs a value"), ("type 2 a=b", "cannot be done on button"),
                               ("type 1 a=b c=d", "one value"), ("key --key Enter", "needs the index"),
                               ("key 1 --key Alt+d", "key must be"), ("drag 1", "`to`")]:
            self.assertIn(why, self.act(*arguments.split()[:1], "", *arguments.split()[1:], status="error")["info"])

    def test_a_large_page_comes_in_parts_and_a_picture_as_an_image(self):
        client = self.client()
        first = client.call("browse_look", url=self.site.url + "/catalogue?cards=100")
        self.assertEqual((len(first["elements"]), first["more_elements"]), (150, 150))
        self.assertRegex(client.call("browse_look", skip=299)["elements"][0], r"^\[300\]")
        call = client.start("browse_look", {"find": "product 77", "screenshot": True})
        text, image = client.reply(call)["result"]["content"]
        self.assertEqual(len(json.loads(text["text"])["elements"]), 3)
        self.assertEqual(base64.b64decode(image["data"])[1:4], b"PNG")


class Learning(WheelCase):
    def run_flow(self, *values):
        self.jev.requests.clear()
        return self.command("site", "run", self.site.url, "buy", *values, "--allow-irreversible", "--space", "1")

    def test_a_task_that_delegates_is_helped_on_and_learned_whole(self):
        self.use_key()
        script = Picker([Do("click", '"Add" in "Lamp"'), Do("type", '"Full name"'), click("Place order")],
                        "is confirmed")
        self.assert_status(self.do_on(SHOP, script, "product=Lamp"), "delegate")
        self.look()
        self.act("type", "Full name", "name=Ada")
        self.assert_status(self.do(script, "", "--allow-irreversible"), "done")
        learned = self.command("site", "learn", self.site.url, "--flow", "buy")
        self.assertEqual(set(learned["args"]), {"product", "name"})
        result = self.run_flow("product=Vase", "name=Bo")
        self.assertEqual((result["status"], len(self.jev.requests)), ("done", 1))
        self.assertEqual((self.site.got("/checkout")[-1], self.site.orders[-1]["name"]), ({"item": "Vase"}, "Bo"))

    def test_steps_alone_become_a_flow_that_runs_with_no_key(self):
        self.look(SHOP)
        self.act("click", '"Add" in "Lamp"', "product=Lamp")
        self.act("type", "Full name", "text=Ada")
        self.act("type", "Street", "text=1 Quay")
        pending = self.act("click", "Place order", status="needs_confirmation")["pending"]
        run = self.act("click", "Place order", "--confirm", pending)["run"]
        self.command("site", "learn", self.site.url, "--flow", "buy", "--run", run, "--description", "Buy {product}")
        result = self.run_flow("product=Mug", "text=Bo", "text_2=2 Quay")
        self.assertEqual((result["status"], result["goal"], self.jev.requests), ("likely_done", "Buy Mug", []))
        self.assertEqual((self.site.got("/checkout")[-1], self.site.orders[-1]["street"]), ({"item": "Mug"}, "2 Quay"))
