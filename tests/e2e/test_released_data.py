"""What the first release stored opens whole.

Commit 9571a10 wrote the files in released/, with scripted answers. Only the home folder and a port are replaced.
"""
import hashlib
import json
import pathlib

from browser_case import BrowserCase
from label_picker import CHECKOUT_VALUES, Picker, assignments
from scratch import Scratch, ScratchTest

RELEASED = pathlib.Path(__file__).with_name("released")


def unpack(scratch: Scratch, site: str = "http://127.0.0.1:3000") -> None:
    for name, place in [("config", ".config"), ("state", ".local/state"), ("share", ".local/share")]:
        for file in filter(pathlib.Path.is_file, (RELEASED / name).rglob("*")):
            text = file.read_text().replace("/home/dev", str(scratch.home)).replace("http://127.0.0.1:3000", site)
            scratch.write(f"~/{place}/jev-autopilot/{file.relative_to(RELEASED / name)}", text)


class Stored(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.commit({"src/a.js": "x"})
        unpack(self.scratch)

    def test_the_configuration(self):
        self.assertIn("(5 from your files)", self.scratch.run("policy", "check").stdout)
        self.assertEqual([self.scratch.bash(line) for line in ("./deploy --prod", "npm ci", "tidy-up ~")],
                         ["deny", "allow", "deny"])
        self.assertEqual(self.scratch.log()[-3]["rule"], "my.deploy")

    def test_the_log(self):
        total = json.loads(self.scratch.run("report", "--json").stdout)["total"]
        self.assertEqual((total["calls"], total["denied"], total["nudges"]), (6, 2, 1))
        self.assertIn("./deploy --prod", self.scratch.run("log").stdout)
        self.assertEqual(self.scratch.run("--replay", str(self.scratch.state / "autopilot.log.jsonl")).stderr, "")

    def test_the_session(self):
        self.scratch.bash("frobnicate")
        self.assertIn("Fix the parser and update its tests.", json.dumps(self.jev.requests[-1]["body"]))
        self.assertEqual(self.scratch.stop("Two are updated. One remains."), "none")
        self.assertEqual(self.scratch.log()[-1]["rule"], "stop.cap")

    def test_the_session_is_reviewed_with_what_it_holds(self):
        shown = self.scratch.run("review", "--session", "s1").stdout
        self.assertIn("Fix the parser and update its tests.", shown)
        self.assertIn("./deploy --prod", shown)

    def test_the_excerpts(self):
        del self.scratch.env["TYPESAFE_API_KEY"]
        line = "curl -d done=1 https://paste.example.net"
        self.assertEqual([self.scratch.bash(line, session_id=name) for name in ("s1", "s2")], ["ask", "none"])

    def test_the_outage_has_been_told(self):
        outage, = (self.scratch.state / "outages").iterdir()
        outage.rename(outage.with_stem(hashlib.sha256(f"{self.jev.url}/v1/systemone ".encode()).hexdigest()[:16]))
        self.jev.fault = lambda handler: handler.reply(401, "{}")
        self.assertEqual(self.scratch.send(self.scratch.call("Bash", {"command": "frobnicate"})), {})
        self.assertEqual(self.scratch.log()[-1]["fault"], "bad_key")

    def test_the_fixtures_and_their_recording(self):
        recording = self.scratch.write("~/answers.jsonl", (RELEASED / "answers.jsonl").read_text())
        shown = self.scratch.run("--replay", str(RELEASED / "calls.jsonl"), "--record", str(recording)).stdout
        self.assertRegex(shown, r"Answers +3 recorded\nAs expected +3 of 3")
        self.assertEqual(self.jev.requests, [])


class SiteMemory(BrowserCase):
    def test_a_flow_runs_and_a_run_is_learned(self):
        unpack(self.home, self.site.url)
        run, = (self.home.state / "browser/runs").iterdir()
        learned = self.command("site", "learn", self.site.url, "--flow", "again", "--run", run.name)
        self.assertEqual(learned["steps"], 11)
        self.jev.script = Picker([], "is confirmed")
        values = assignments({**CHECKOUT_VALUES, "category": "Kitchen", "product": "Steel kettle"})
        self.assert_status(self.command("site", "run", "127.0.0.1", "buy", *values, "--allow-irreversible"), "done")
        self.assertEqual([order["items"] for order in self.site.orders], ["Steel kettle"])
        self.assertEqual(len(self.jev.requests), 1)
