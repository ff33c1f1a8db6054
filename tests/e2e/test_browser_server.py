"""The MCP protocol, spaces, and faults: a browser or Jev that fails at any point."""
import json
import os
import random
import signal
import subprocess
import threading
import time

from browser_case import BrowserCase, eventually
from label_picker import CHECKOUT_VALUES, Picker, click, shopper
from paths import PROGRAM


class Protocol(BrowserCase):
    def test_handshake_tools_and_wrong_messages(self):
        client = self.client()
        self.assertEqual(client.greeting["result"]["protocolVersion"], "2025-11-25")
        tools = {tool["name"]: tool for tool in
                 client.reply(client.request("tools/list", {}))["result"]["tools"]}
        self.assertLessEqual({"browse_do", "browse_check", "browse_read", "site_recall", "site_learn",
                              "site_run", "site_forget"}, set(tools))
        self.assertEqual(tools["browse_do"]["inputSchema"]["required"], ["goal"])
        for line, code in ("{", -32700), ("[]", -32600):
            client.write(line + "\r\n")
            self.assertEqual(client.reply(None)["error"]["code"], code)
        for method, code in ("server/discover", -32601), ("tools/call", -32602):
            self.assertEqual(client.reply(client.request(method, {}))["error"]["code"], code)
        for arguments, words in [({}, "needs goal"), ({"goal": "g", "maximum": 1}, "no argument"),
                                 ({"goal": "g", "max": "3"}, "type integer"),
                                 ({"goal": "g", "max": 0}, "from 1 to"), ({"goal": "g"}, "give a url"),
                                 ({"goal": "g" * 2001}, "limit of 2000"),
                                 ({"goal": "g", "profile": "../x"}, "only letters")]:
            reply = client.reply(client.start("browse_do", arguments))["result"]
            self.assertTrue(reply["isError"])
            self.assertIn(words, reply["structuredContent"]["info"])
        self.assert_no_browser()

    def test_a_revision_is_kept_if_it_is_known(self):
        for wanted, given in ("2024-11-05",) * 2, ("2025-06-18",) * 2, ("1999-01-01", "2025-11-25"):
            self.assertEqual(self.client(revision=wanted).greeting["result"]["protocolVersion"], given)

    def test_ids_notifications_and_malformed_calls(self):
        client = self.client()
        for name in None, 1.5, {}, True:
            client.send({"id": name, "method": "ping"})
            reply = client.inbox.get(timeout=10)
            self.assertEqual((reply["error"]["code"], "id" in reply), (-32600, False))
        client.send({"method": "tools/call", "params": {"name": "site_recall"}})
        client.send({"method": "notifications/cancelled", "params": {"requestId": "unknown"}})
        client.send({"id": "unknown", "result": {}})
        client.send({"id": 0, "method": "ping"})
        self.assertEqual(client.inbox.get(timeout=10), {"jsonrpc": "2.0", "id": 0, "result": {}})
        call = client.request("tools/call", {"name": "site_recall", "arguments": []})
        self.assertEqual(client.reply(call)["error"]["code"], -32602)

    def test_a_batch_is_answered_as_one_in_the_revision_that_has_them(self):
        batch = [{"jsonrpc": "2.0", **message} for message in [
            {"id": 1, "method": "tools/call", "params": {"name": "site_recall"}}, {"id": 2, "method": "ping"},
            {"id": 3, "method": "tools/call", "params": {"name": "site_recall"}},
            {"method": "notifications/cancelled", "params": {"requestId": 3}}]]
        client = self.client(revision="2025-03-26")
        client.write(json.dumps(batch[3:]))
        client.write(json.dumps([*batch, 7]))
        self.assertCountEqual([reply["id"] for reply in client.inbox.get(timeout=10)], [1, 2, None])
        client = self.client()
        client.write(json.dumps(batch))
        self.assertEqual(client.reply(None)["error"]["code"], -32600)

    def test_only_an_accepted_continue_is_consent(self):
        self.site.pages["/page"] = '<form action="/sent"><button>Send</button></form>'
        self.jev.script = Picker([click("Send")], "Received")
        client = self.client(lambda message: "Finish")
        task = {"goal": "Send it", "url": self.site.url + "/page", "space": 1}

        def question():
            return next(message["id"] for message in iter(lambda: client.inbox.get(timeout=60), None)
                        if message.get("method") == "elicitation/create")
        call = client.start("browse_do", task)
        withdrawn = question()
        client.send({"method": "notifications/cancelled", "params": {"requestId": call}})
        self.assertEqual(client.inbox.get(timeout=10)["params"], {"requestId": withdrawn})
        go_on = {"action": "accept", "content": {"next": "Continue"}}
        for answer in [{"result": {**go_on, "action": "decline"}}, {"result": {"action": "cancel"}},
                       {"result": {"action": "accept"}}, {"error": {"code": -32601, "message": "No"}}]:
            call = client.start("browse_do", task)
            asked = question()
            client.send({"id": withdrawn, "result": go_on})
            client.send({"id": asked, **answer})
            self.assert_status(client.result(call), "needs_confirmation")
        self.assertEqual(self.site.got("/sent"), [])

    def test_spaces_progress_and_cancellation(self):
        client = self.client()
        self.jev.script = Picker([click("Keep shopping")], "Showing All")
        first = client.call("browse_do", goal="Shop", url=self.site.url + "/cart")
        second = client.call("browse_read", url=self.site.url + "/login")
        self.assertEqual([(notice["params"]["progress"], notice["params"]["message"][:14])
                          for notice in client.notices], [(1, "round 1: click"), (2, "round 2: done")])
        self.assertEqual((first["space"], second["space"]), (1, 2))
        self.assertEqual(client.call("browse_read", space=1)["title"], "Shop")

        thinking, released = threading.Event(), threading.Event()
        plan = Picker([click("Add to cart")])
        self.jev.script = lambda request: (thinking.set(), released.wait(10), plan(request))[2]
        call = client.start("browse_do", {"goal": "Add one", "space": 1})
        self.assertTrue(thinking.wait(10))
        client.send({"method": "notifications/cancelled", "params": {"requestId": call}})
        self.assertEqual(client.reply(client.request("ping", {}))["result"], {})
        released.set()
        self.assertEqual(client.call("browse_read", space=1, finish=True)["title"], "Shop")
        self.assertEqual(self.site.cart, [])
        self.assertNotIn(call, [notice.get("id") for notice in client.notices])
        self.assertEqual(client.call("browse_finish", space=2)["closed"], 2)
        self.assert_no_browser()

    def test_a_space_outlives_a_command_until_it_is_finished(self):
        self.site.pages["/page"] = '<button onclick="textContent = `Pressed`">Press</button>'
        self.do(Picker([click("Press")], "Pressed"), "/page")
        self.assertEqual(self.command("browse", "--space", "1", "read")["text"], "Pressed")
        self.assertIn("not open", self.command("browse", "read", "--space", "2")["info"])
        self.assertEqual(self.command("browse", "--space", "1", "--finish")["exit"], 0)
        self.assert_no_browser()
        self.assertTrue(eventually(lambda: not (self.home.state / "browser/spaces.sock").exists()))


class Faults(BrowserCase):
    def start(self):
        return subprocess.Popen([PROGRAM, "browse", "do", "Look", "--url", self.site.url],
                                env=self.home.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def test_a_silent_jev_ends_in_error(self):
        self.home.configure("jev: {timeout_ms: 300}")
        self.addCleanup(self.home.configure, "")
        self.jev.fault = lambda handler: time.sleep(1)
        result = self.command("browse", "do", "Look", "--url", self.site.url)
        self.assertEqual((result["status"], result["exit"]), ("error", 9))
        self.assertIn("timeout", result["info"])
        self.assert_no_browser()

    def test_a_missing_browser_key_or_server_is_named(self):
        self.addCleanup(self.home.configure, "")
        for executable, words in ("/no/such/chrome", "not a program"), ("false", "at its start"):
            self.home.configure(f"browser: {{executable: '{executable}'}}")
            self.assertIn(words, self.command("browse", "read", "--url", self.site.url)["info"])
        self.home.configure("")
        keyless = self.home.run("browse", "do", "Look", "--url", self.site.url, TYPESAFE_API_KEY="")
        self.assertIn("TYPESAFE_API_KEY holds no key", keyless.stderr)
        self.other.close()
        self.assertIn("REFUSED", self.command("browse", "read", "--url", self.other.url)["info"])

    def test_the_browser_goes_with_a_command_that_is_stopped_or_killed(self):
        self.jev.fault = lambda handler: time.sleep(2)
        for number, code in (signal.SIGKILL, -9), (signal.SIGINT, 130):
            self.jev.requests.clear()
            with self.start() as command:
                self.assertTrue(eventually(lambda: self.jev.requests, 30))
                command.send_signal(number)
                self.assertEqual(command.wait(10), code)
            self.assert_no_browser()
        self.assertEqual(list((self.home.state / "browser/profiles").iterdir()), [])

    def test_killing_the_browser_at_random_points(self):
        client = self.client()
        chance = random.Random(8)
        task = {"goal": "Order a lamp", "url": self.site.url, "allow_irreversible": True,
                "values": {"category": "Office", **CHECKOUT_VALUES}, "finish": True}
        self.jev.script = shopper()
        began = time.monotonic()
        self.assert_status(client.call("browse_do", **task), "done")
        length = time.monotonic() - began
        endings = []
        for _ in range(int(os.environ.get("JEV_AUTOPILOT_KILLS", 5))):
            self.site.cart, self.site.orders = [], []
            call = client.start("browse_do", task)
            time.sleep(chance.uniform(0.05, length))
            kill(self.home.browsers(), renderers_only=chance.random() < 0.4)
            result = client.result(call)
            endings.append(result["status"])
            self.assertIn(result["status"], ("error", "done"), json.dumps(result))
            self.assertIn(len(self.site.orders), (1,) if result["status"] == "done" else (0, 1))
            self.assert_no_browser()
            self.assertEqual(client.call("browse_read", url=self.site.url, finish=True)["title"], "Shop")
        self.assertIn("error", endings)
        self.assert_status(client.call("browse_do", **task), "done")


def kill(processes, renderers_only):
    """The browser's first process, or else all its renderers."""
    for process in processes:
        try:
            with open(f"/proc/{process}/cmdline") as file:
                command = file.read()
            if "--type=renderer" in command if renderers_only else "--type=" not in command:
                os.kill(process, signal.SIGKILL)
        except OSError:
            continue
