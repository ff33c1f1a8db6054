"""Each operation on small pages, in real Chromium. The loop's answers are scripted: see label_picker.py."""
from browser_case import BrowserCase, WheelCase
from browser_sites import SAY
from label_picker import Do, Picker, click


def pane(name):
    rows = "".join(f"<p>{name} {n}</p>" for n in range(60))
    return (f'<div aria-label="{name}" tabindex=0 style="height: 99px; overflow: auto" '
            f'onscroll="window.{name} = scrollTop">{rows}</div>')


class Operations(WheelCase):
    def test_typing_presses_each_key_and_follows_the_focus(self):
        self.look("<script>keys = []</script><input aria-label=Word value=old"
                  " onkeydown='keys.push(event.key + event.keyCode)'"
                  " onkeypress='return event.key != `x`'><button onclick='say(keys)'>Tell</button>"
                  + "<input maxlength=1 aria-label=Digit oninput='nextSibling?.focus()'>" * 3)
        self.act("type", "Word", "word=aX1x", status="likely_done")
        self.act("append", "Word", "more= b")
        self.act("click", "Tell")
        self.assertEqual(self.said(), ["a65,X88,149,x88, 32,b66"])
        self.row('value="aX1 b"')
        self.act("type", "Digit", "digits=407")
        self.assertEqual([row.split('value="')[1][0] for row in self.rows[-3:]], list("407"))

    def test_a_multiple_select_replaces_unless_told_to_append(self):
        self.look("<select multiple aria-label=Fruit><option selected>Fig<option>Lime<option>Pear</select>")
        for operation, values, held in [("select", ["f=Lime"], "Lime"), ("append", ["f=Pear"], "Lime, Pear"),
                                        ("select", ["f=Fig", "f=Pear"], "Fig, Pear")]:
            self.act(operation, "Fruit", *values)
            self.row(f'value="{held}"')
        self.assertIn("no option", self.act("select", "Fruit", "f=Kiwi", status="stuck")["info"])

    def test_clicks_keys_and_selected_text(self):
        self.look("""<p ondblclick="say('double')" oncontextmenu="say('right'); return false"
            onclick="event.shiftKey && say('shift')">Report</p><p>Some <b>bold</b> words</p>
            <input aria-label=From value="one two"><input aria-label=To>
            <button onclick="say(getSelection())">Tell</button>""")
        self.act("double_click", "Report")
        self.act("right_click", "Report")
        self.act("click", "Report", "--key", "Shift")
        self.act("select_text", "", "words=me bold wo")
        self.act("click", "Tell")
        self.assertEqual(self.said(), ["double", "right", "shift", "me bold wo"])
        self.act("select_text", "From", "word=two")
        self.act("key", "From", "--key", "ctrl+c")
        self.act("key", '"To"', "--key", "Control+v")
        self.row('"To" value="two"')

    def test_scrolling_moves_the_targets_pane_both_ways(self):
        self.look(pane("Left") + pane("Right") + '<div style="height: 3000px"></div>')
        self.act("scroll", '"Right"')
        self.assertEqual(["more above" in self.row(name) for name in ('"Left"', '"Right"')], [False, True])
        self.act("scroll_up", '"Right"')
        self.assertIn("already at that end", self.act("scroll_up", '"Right"', status="stuck")["info"])

    def test_back_and_reload_neither_leave_the_origins_nor_send_twice(self):
        self.other.pages["/page"] = "Elsewhere"
        self.browse("look", "--url", self.other.url + "/page")
        self.look('<a href="/next">Next</a><form method=post action=/sent><button>Go</button></form>')
        self.act("back", status="stuck")
        self.act("click", "Next")
        self.act("reload")
        self.assertEqual(self.act("back")["url"], self.site.url + "/page")
        self.act("click", "Go")
        self.assertIn("send a form again", self.act("reload", status="stuck")["info"])
        self.assertEqual([len(self.site.got("/next")), len(self.site.got("/sent")), len(self.other.visits)], [2, 1, 1])

    def test_downloads_go_only_to_the_folder_and_replace_nothing(self):
        kept = self.home.write("out/report.csv", "mine")
        self.look('<a href="/file/report.csv">Report</a> <a href="/file/CLAUDE.md" target=_blank>Notes</a> '
                  '<a download=made.txt href="data:,made">Made</a> <a href="OTHER/file/x">Foreign</a>')
        self.assertIn("name a folder in `downloads`", self.act("click", "Report")["actions"][0]["note"])
        for label, name in ("Report", "report-2.csv"), ("Notes", "download-CLAUDE.md"), ("Made", "made.txt"):
            result = self.act("click", label, "--downloads", "out")
            self.assertEqual(result.get("downloads"), [str(kept.with_name(name))], result)
        self.act("click", "Foreign", "--downloads", "out", status="blocked")
        self.act("click", "Report")
        self.assertEqual(sorted(path.read_text() for path in kept.parent.iterdir()), ["a,b\n", "a,b\n", "made", "mine"])

    def test_wording_that_is_not_the_elements_label_counts_too(self):
        self.look('<button aria-label=Continue onclick="say(1)">Pay $40 now</button>'
                  '<p><select aria-label=Action onchange="say(2)"><option>Choose<option>Delete all</select>'
                  '<p><input placeholder=Message onkeydown="say(3)"><button>Send</button>')
        self.act("click", "Continue", status="needs_confirmation")
        self.act("select", "Action", "choice=Delete all", status="needs_confirmation")
        self.act("enter", "Message", status="needs_confirmation")
        self.assertEqual(self.said(), [])

    def test_a_secret_stays_hidden_when_the_page_shows_it_as_json(self):
        self.look('<input type=password oninput="echo.textContent = JSON.stringify([value])"><pre id=echo></pre>')
        self.assertEqual(self.act("type", "password", 'password=Sup3r"Sec\\ret9')["text"], '["[redacted]"]')

    def test_a_thing_to_do_is_no_order(self):
        self.look('<ul><li><input type=checkbox><span onclick="say(1)">Buy milk</span> <button>Delete</button>'
                  '<li><input type=checkbox><label ondblclick="say(2)">Send the invoice</label></ul>'
                  '<ul onclick="say(3)"><li>Pay invoice<li>Walk</ul><div onclick="say(4)">Buy gift card</div>')
        self.act("click", 'clickable "Buy milk')
        self.act("double_click", 'clickable "Send the')
        self.act("click", '"Pay invoice', status="needs_confirmation")
        self.act("click", 'button "Delete', status="needs_confirmation")
        self.act("click", "Buy gift card", status="needs_confirmation")
        self.assertEqual(self.said(), ["1", "2"])


class InTheLoop(BrowserCase):
    def test_a_cover_that_script_fades_is_waited_for(self):
        page = SAY + """<button onclick="cover.hidden = false; this.remove(); setTimeout(() => cover.remove(), 500)">
            Open</button><button onclick="say(1); remove()">Save</button>
            <div id=cover hidden style="position: fixed; inset: 0"></div>"""
        self.do_on(page, Picker([click("Open"), click("Save")]), "--max", "2")
        self.assertEqual(self.said(), ["1"])

    def test_a_key_that_only_scrolls_may_be_pressed_again(self):
        page = pane("Log") + "<script>document.querySelector('div').scrollTop = 9999</script>"
        result = self.do_on(page, Picker([Do("key", '"Log"', then="PageUp")] * 9), "--max", "4")
        self.assert_status(result, "max_actions")
        self.assertEqual([step.get("note") for step in result["actions"]], [None] * 4)

    def test_jev_can_pick_each_further_operation(self):
        page = SAY + pane("Left") + pane("Right") + """<input aria-label=Word value=a>
            <p ondblclick="say([window.Left, Right > 0, document.querySelector('input').value])">Tell</p>
            <a href="/next">Next</a><a href="/file/a.csv">Export</a>"""
        plan = [Do("scroll", '"Right"'), Do("append", '"Word"', "more"), Do("double_click", '"Tell"'),
                click("Next"), Do("back"), click("Export")]
        result = self.do_on(page, Picker(plan), "more=b", "--downloads", "saved", "--max", "6")
        self.assertEqual((self.said(), result.get("downloads")),
                         ([",true,ab"], [str(self.home.project / "saved/a.csv")]), result)

    def test_a_result_that_is_not_done_has_the_pages_errors(self):
        self.other.pages["/frame"] = "<script>console.error('Psst'); fetch('/broken')</script>"
        page = """<iframe src="OTHER/frame"></iframe><button onclick="console.error('No pin', 4711);
            fetch('/broken?pin=4711'); missing()">Save</button>"""
        result = self.do_on(page, Picker([click("Save")], scores={"operation": "click"}), "pin=4711", "--max", "1")
        self.assertEqual(result["failed_requests"], [f"500 GET {self.site.url}/broken?pin=[redacted]"])
        self.assertRegex("|".join(result["console_errors"]), r"^No pin \[redacted\]\|Uncaught ReferenceError: missing")
        self.assertNotIn("console_errors", self.do_on("<script>missing()</script>Fine", Picker([], "Fine")))
