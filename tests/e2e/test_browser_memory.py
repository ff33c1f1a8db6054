"""Site memory: notes, flows and imported tools. Answers are scripted: see label_picker.py."""
import json
import os
import shutil
import subprocess

from browser_case import BrowserCase
from browser_sites import PAGES
from label_picker import CHECKOUT_VALUES, Do, Picker, assignments, click, shopper
from paths import PROGRAM

FIRST_ORDER = {"category": "Office", "product": "Desk lamp", **CHECKOUT_VALUES}
SECOND_ORDER = {"category": "Kitchen", "product": "Steel kettle", "name": "Bo", "street": "2 Quay",
                "country": "France", "delivery": "standard", "card": "5555555555554444", "terms": "yes"}


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Flows(BrowserCase):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.home.store, ignore_errors=True)
        result = self.do(shopper(), "/", *assignments(FIRST_ORDER), "--allow-irreversible",
                         "--require", "In the cart: Desk lamp", "is confirmed")
        self.learned = self.command("site", "learn", self.site.url, "--flow", "buy", "--run", result["run"])
        self.site.orders.clear()
        self.jev.requests.clear()
        self.jev.script = Picker([], "is confirmed")

    def run_flow(self, *arguments, values=SECOND_ORDER):
        return self.command("site", "run", "127.0.0.1", *arguments, *assignments(values), "--space", "1")

    def usage(self):
        return self.command("site", "recall", self.site.url)["sites"][0]["tools"][0].get("usage", {})

    def test_a_learned_checkout_runs_with_new_values(self):
        self.assertEqual(set(self.learned["args"]), set(FIRST_ORDER))
        self.assertNotRegex(b"".join(files_of(self.home.store).values()).decode(), "Ada|4242|lamp")
        self.assertIn("needs a value for card", self.run_flow("buy", values={})["info"])
        runs = self.usage().get("runs", 0)
        result = self.run_flow("buy", "--allow-irreversible")
        self.assert_status(result, "done")
        self.assertEqual((len(self.jev.requests), self.usage()["runs"]), (1, runs + 1))
        self.assertEqual(self.site.orders, [{
            "name": "Bo", "street": "2 Quay", "country": "fr", "delivery": "standard",
            "card": "5555555555554444", "terms": "on", "items": "Steel kettle"}])

        self.jev.requests.clear()
        self.jev.script = Picker([Do("none", then="^buy")], "is confirmed")
        result = self.run_flow("--goal", "Get me a kettle", "--allow-irreversible")
        self.assertEqual((result["flow"], len(self.jev.requests), len(self.site.orders)), ("buy", 2, 2))
        self.assert_status(self.run_flow("--goal", "Get me a kettle", values={}), "delegate")
        self.assertEqual(len(self.jev.requests), 2)

    def test_the_loop_takes_over_at_a_renamed_button(self):
        self.site.checkout_links = ('<a href="/wrong">Checkout help</a> '
                                    '<a href="/checkout">Go to the till</a>')
        script = shopper("Steel kettle")
        script.plan[3] = Do("click", '"Go to the till"')
        self.jev.script = script
        result = self.run_flow("buy", "--allow-irreversible")
        self.assertEqual((result["status"], result["loop_took_over_at"]), ("done", 4))
        self.assertEqual((self.site.got("/wrong"), len(self.site.orders)), ([], 1))
        self.assertGreaterEqual(self.usage()["recovered"], 1)

        self.jev.script = Picker([])
        result = self.run_flow("buy", values={**SECOND_ORDER, "product": "Teapot"})
        self.assertEqual((result["status"], self.site.cart), ("stuck", []))

    def test_a_flow_is_guarded_like_any_task(self):
        client = self.client()
        task = {"url": self.site.url, "flow": "buy", "values": SECOND_ORDER}
        stopped = client.call("site_run", **task)
        self.assertEqual((stopped["status"], self.site.orders), ("needs_confirmation", []))
        resumed = client.call("site_run", **task, space=stopped["space"], confirm=stopped["pending"])
        self.assertEqual((resumed["status"], resumed["requests"]), ("done", 1))
        self.assertEqual([order["items"] for order in self.site.orders], ["Steel kettle"])

        self.jev.script = Picker([Do("click", '"Place order"')] * 2)
        self.site.pages["/checkout"] = (PAGES / "checkout.html").read_text().replace(
            "<form", "<form onsubmit='fetch(`/paid`); return false'")
        self.assert_status(client.call("site_run", **task, allow_irreversible=True), "stuck")
        self.assertEqual(len(self.site.got("/paid")), 1)

        self.site.checkout_links = f'<a href="{self.other.url}/checkout">Checkout</a>'
        self.assert_status(client.call("site_run", **task), "blocked")
        self.assertEqual(self.other.visits, [])
        before = files_of(self.home.store)
        self.assertIn("ended blocked", client.call("site_learn", site="127.0.0.1", flow="x")["info"])
        self.assertEqual(files_of(self.home.store), before)


class Store(BrowserCase):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.home.store, ignore_errors=True)
        returns = {"type": "string", "description": "Some text"}
        self.manifest = {
            "id": "shop", "name": "Shop", "domains": ["127.0.0.1", "*.shop.test"], "extra": 1,
            "notes": ["notes/tips.md"],
            "browserTools": {"title": {
                "description": "Repeats the title", "path": "browser-tools/title.js", "returns": returns,
                "args": {"times": {"type": "integer", "required": True, "description": "How often"},
                         "gap": {"type": "string", "required": False, "description": "Between"}}}},
            "nodeTools": {"crawl": {"description": "Crawls", "path": "tools/crawl.js", "args": {},
                                    "callable": "crawl", "returns": returns}}}
        self.home.write("ego é/shop/notes/tips.md", "\ufeffFilters are on top.\r\n\r\nUse them.\r\n")
        self.home.write("ego é/shop/tools/crawl.js", "export function crawl() {}")
        self.home.write("ego é/shop/browser-tools/title.js",
                        "async function (args) { return (document.title + args.gap).repeat(args.times) }"
                        ";\n// The end")

    def import_with(self, **changes):
        self.home.write("ego é/shop/manifest.json",
                        "\ufeff" + json.dumps({**self.manifest, **changes}, indent=1).replace("\n", "\r\n"))
        return self.command("site", "import", "ego é")

    def test_import_recall_and_forget(self):
        self.assertEqual(self.import_with()["exit"], 0)
        site, = self.command("site", "recall", "https://WWW.shop.test/x")["sites"]
        self.assertEqual(site["notes"], [{"name": "tips", "text": "Filters are on top.\n\nUse them."}])
        self.assertEqual({tool["name"]: tool.get("needs") for tool in site["tools"]},
                         {"title": None, "crawl": "ego lite"})
        self.assertEqual(self.command("site", "recall", "https://shop.test/")["sites"], [])
        self.assertIn("needs ego lite", self.command("site", "run", "shop", "crawl")["info"])
        self.assertIn("forget it first", self.import_with(name="Other")["stderr"])
        self.command("site", "forget", "shop", "crawl")
        kept = json.loads((self.home.store / "shop/manifest.json").read_text())
        self.assertEqual(kept, {**self.manifest, "nodeTools": {}})
        self.assertFalse((self.home.store / "shop/tools/crawl.js").exists())
        for name in "..", "../learnings", "":
            self.assertEqual(self.command("site", "forget", name)["exit"], 1)
        self.command("site", "forget", "shop")
        self.assertEqual(self.command("site", "list")["sites"], [])

    def test_a_bad_manifest_is_refused_and_check_finds_one(self):
        (self.home.project / "ego é/shop/notes/link.md").symlink_to("/etc/hostname")
        self.home.write("ego é/shop/notes/ref.md", "Click ref=21")
        for changes, words in [({"id": "other"}, "id must"), ({"domains": []}, "domains"),
                               ({"domains": ["http://a"]}, "must be a host"),
                               ({"notes": ["notes/../../x.md"]}, "must be notes/*.md"),
                               ({"notes": ["notes/link.md"]}, "not a regular file"),
                               ({"notes": ["notes/ref.md"]}, "snapshot reference"),
                               ({"browserTools": {"x": {}}}, "description")]:
            self.assertIn(words, self.import_with(**changes)["stderr"])
            self.assertFalse(self.home.store.exists())
        self.import_with()
        self.assertEqual(self.home.run("site", "check").returncode, 0)
        (self.home.store / "shop/notes/tips.md").unlink()
        checked = self.home.run("site", "check")
        self.assertEqual((checked.returncode, "tips.md is missing" in checked.stdout), (1, True))

    def test_notes_are_checked_then_used_and_returned(self):
        self.command("site", "learn", self.site.url, "--note", "The cart is top left.")
        before = files_of(self.home.store)
        for arguments in [("--note", "Click @21"), ("--note", "password=hunter22"), ("--note", " "),
                          ("--note", "Fine", "--name", "../../x"), ("--flow", "x", "--run", "7")]:
            self.assertEqual(self.command("site", "learn", self.site.url, *arguments)["exit"], 1)
        self.assertEqual(files_of(self.home.store), before)
        result = self.do(Picker([], "Shop"), "/")
        self.assertEqual(result["notes"], "The cart is top left.")
        self.assertIn("top left", json.dumps(self.jev.requests))
        notes = self.home.store / "127-0-0-1/notes"
        notes.rename(self.home.project / "elsewhere")
        notes.symlink_to(self.home.project / "elsewhere")
        self.assertEqual(self.command("site", "learn", self.site.url, "--note", "More")["exit"], 1)
        self.assertEqual(len(list(notes.iterdir())), 1)

    def test_an_in_page_tool_asks_first_and_takes_arguments_as_data(self):
        self.import_with()
        run = "site", "run", self.site.url, "title", "times=2", "gap=\"`);//", "--space", "1"
        asked = self.command(*run)
        self.assertEqual((asked["status"], self.site.visits), ("needs_confirmation", []))
        self.assertEqual(self.command(*run, "--confirm", asked["pending"])["value"], 'Shop"`);//' * 2)

    def test_an_in_page_tool_runs_only_on_its_own_site(self):
        self.import_with()
        result = self.command("site", "run", f"{self.site.url}/redirect?to={self.other.url}", "title", "times=1",
                              "--origin", self.other.url, "--allow-irreversible", "--space", "1")
        self.assertEqual((result["status"], result.get("value")), ("blocked", None))


class Damage(BrowserCase):
    """A store with a note and a flow, in a folder with a space and an accent in its name."""

    def setUp(self):
        super().setUp()
        self.data = self.home.home / "mes données"
        shutil.rmtree(self.data, ignore_errors=True)
        self.home.env["XDG_DATA_HOME"] = str(self.data)
        self.folder = self.data / "jev-autopilot/learnings/127-0-0-1"
        self.assert_status(self.do(Picker([click("Keep shopping")], "Showing All"), "/cart"), "done")
        self.command("site", "learn", self.site.url, "--flow", "back")
        self.command("site", "learn", self.site.url, "--note", "Prices include tax.\nSo they say.", "--name", "tax")
        self.flow = self.folder / "flows/back.json"
        self.run_flow = "site", "run", self.site.url, "back", "--space", "1"

    def change_flow(self, **changes):
        self.flow.write_text(json.dumps({**json.loads(self.flow.read_text()), **changes}))

    def test_files_as_people_save_them(self):
        self.command(*self.run_flow)
        clean = self.command("site", "recall", self.site.url)
        for path, content in files_of(self.folder).items():
            path.write_bytes("\ufeff\r\n".encode() + content.replace(b"\n", b"\r\n") + b"\r\n\r\n")
        self.assertEqual(self.command("site", "recall", self.site.url), clean)
        result = self.command(*self.run_flow)
        self.assertEqual((result["status"], result["requests"]), ("done", 1))

    def test_a_corrupt_file_is_named_and_stops_no_task(self):
        for path in self.folder / "manifest.json", self.flow:
            sound = path.read_bytes()
            for content in b"", sound[:len(sound) // 2], b"\xff\0" * 50, b"[]":
                with self.subTest(path=path.name, content=content):
                    path.write_bytes(content)
                    checked = self.home.run("site", "check")
                    self.assertEqual((checked.returncode, path.name in checked.stdout), (1, True))
                    self.assert_status(self.command(*self.run_flow), "error")
                    self.assert_status(self.do(Picker([], "Showing All"), "/"), "done")
            path.write_bytes(sound)
        (self.folder / "usage.json").write_text("{")
        self.assert_status(self.command(*self.run_flow), "done")
        shutil.rmtree(self.folder.parent)
        self.folder.parent.write_text("no folder")
        self.assertIn("cannot read", self.command("site", "list")["stderr"])
        self.assert_status(self.do(Picker([], "Showing All"), "/"), "done")

    def test_a_step_that_lacks_its_target_is_refused(self):
        self.change_flow(steps=[{"operation": "click", "key": "Escape"}])
        self.assertIn("step 1 is not valid", self.home.run("site", "check").stdout)

    def test_a_secret_written_into_a_flow_is_kept_from_jev(self):
        self.change_flow(fixed={"password": "open sesame"})
        self.assert_status(self.command(*self.run_flow), "done")
        self.assertNotIn("sesame", json.dumps(self.jev.requests))

    def test_a_read_only_store_is_used_and_left_whole(self):
        def run(*arguments):
            # Root writes anywhere, unless it gives that up.
            mortal = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
            return subprocess.run([*mortal, PROGRAM, *arguments], env=self.home.env, capture_output=True,
                                  text=True, stdin=subprocess.DEVNULL, timeout=120)
        before = files_of(self.data)
        subprocess.run(["chmod", "-R", "a-w", self.data], check=True)
        self.addCleanup(subprocess.run, ["chmod", "-R", "u+w", self.data])
        result = json.loads(run(*self.run_flow[:-2]).stdout.splitlines()[-1])
        self.assertEqual((result["status"], "Permission denied" in result["warning"]), ("done", True))
        for change in [("learn", self.site.url, "--note", "More"), ("learn", "new.test", "--note", "More"),
                       ("forget", self.site.url, "tax"), ("forget", self.site.url)]:
            done = run("site", *change)
            self.assertEqual((done.returncode, "Permission denied" in done.stderr), (1, True), done.stderr)
        self.assertEqual(files_of(self.data), before)
