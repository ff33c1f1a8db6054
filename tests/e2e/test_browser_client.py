"""The real Claude Code runs an approved browser task, and is refused an unapproved one."""
import json
import os
import pathlib
import subprocess
import sys

from browser_case import needs_browser
from browser_sites import Shop
from client import BYPASS, CLIENT, ClientTest, run_session
from label_picker import Do, Picker, click
from stand_in import StandIn, scoring

# The session has a network of its own, so the ports are free.
LISTED, UNLISTED = "http://127.0.0.1:3000", "http://127.0.0.1:3001"


def task(url):
    return {"name": "mcp__jev-autopilot__browse_do",
            "input": {"goal": "Put a trowel in the cart and order it", "url": url, "values": {"name": "Ada"}}}


@needs_browser
class RealClient(ClientTest):
    def session(self, turns, arguments, key=True):
        if not key:
            self.scratch.env.pop("TYPESAFE_API_KEY", None)
        self.scratch.env["PATH"] += os.pathsep + os.environ["PATH"]
        self.scratch.configure(f"browser: {{origins: ['{LISTED}']}}")
        session = run_session(self.scratch, turns, arguments,
                              command=[sys.executable, "-B", __file__, str(CLIENT), "Order a trowel."])
        return session.heard(), json.loads((self.scratch.project / "sites.json").read_text())

    def test_a_listed_origin_runs_and_another_is_refused(self):
        self.install()
        heard, sites = self.session([task(UNLISTED), task(LISTED)], ["--permission-mode", "default"])
        self.assertEqual((sites["cart"], sites["orders"], sites["unlisted"]), (["Trowel"], [], 0), heard)
        self.assertRegex(heard, "browser.origin.*needs_confirmation")

    def test_with_no_key_the_agent_looks_and_acts_through_a_form(self):
        self.install()
        steps = [("look", {"url": LISTED + "/enquiry", "screenshot": True}),
                 ("act", {"operation": "type", "index": 1, "values": {"guest": "Ada"}}),
                 ("act", {"operation": "click", "index": 5}), ("act", {"operation": "click", "index": 10})]
        turns = [{"name": "mcp__jev-autopilot__browse_" + tool, "input": arguments} for tool, arguments in steps]
        heard, sites = self.session(turns, ["--permission-mode", "default", "--allowedTools", "mcp__jev-autopilot"],
                                    key=False)
        self.assertEqual((sites["enquiries"], sites["asked"]), ([{"guest": "Ada", "seating": "terrace"}], 0), heard)
        self.assertRegex(heard, r'(?s)\[10\] button \S+Ask for a table.*"type": "image".*Received')

    def test_observing_leaves_the_tools_unusable_even_in_bypass_mode(self):
        self.install("--observe")
        server = {"mcpServers": {"jev-autopilot": {"command": str(self.scratch.program), "args": ["mcp"]}}}
        heard, sites = self.session([task(LISTED)], [*BYPASS, "--mcp-config", json.dumps(server)])
        self.assertIn("no grant", heard)
        self.assertEqual(sites["listed"], 0)


def run_beside_sites(command):
    listed, unlisted = Shop(3000), Shop(3001)
    shopper = Picker([Do("click", '"Add to cart" in "Trowel"'), click("Checkout"), click("Place order")])
    jev = StandIn(lambda request: (shopper if "goal" in request["state"] else scoring(nudge=0))(request))
    subprocess.run(command, env={**os.environ, "TYPESAFE_BASE_URL": jev.url}, check=True)
    pathlib.Path("sites.json").write_text(json.dumps({
        "cart": listed.cart, "orders": listed.orders, "listed": len(listed.visits),
        "enquiries": listed.got("/enquired"), "asked": len(jev.requests), "unlisted": len(unlisted.visits)}))


if __name__ == "__main__":
    run_beside_sites(sys.argv[1:])
