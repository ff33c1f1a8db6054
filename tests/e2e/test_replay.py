"""--replay: fixtures, live runs against the stand-in, recordings and logs."""
import json

from paths import SOURCE
from scratch import ScratchTest
from stand_in import scoring


class Replay(ScratchTest):
    def fixture(self, *lines):
        return str(self.scratch.write("cases.jsonl", "".join(json.dumps(line) + "\n" for line in lines)))

    def bash(self, command, **fields):
        return self.scratch.call("Bash", {"command": command}, **fields)

    def replay(self, *arguments, **env):
        done = self.scratch.run("--replay", *arguments, "--json", **env)
        *rows, last = [json.loads(line) for line in done.stdout.splitlines()]
        return rows, last["summary"]

    def test_the_shipped_fixtures_pass_and_touch_nothing(self):
        done = self.scratch.run("--replay", *map(str, SOURCE.glob("fixtures/*.jsonl")))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.jev.requests, [])
        self.assertFalse(self.scratch.state.exists())

    def test_the_published_output_is_current(self):
        for name in ("events", "stop_scenarios"):
            table = self.scratch.run("--replay", str(SOURCE / f"fixtures/{name}.jsonl")).stdout.split("\n", 1)[1]
            self.assertIn(table, (SOURCE / "results/replay.md").read_text())

    def test_a_wrong_expectation_and_a_bad_line_fail(self):
        done = self.scratch.run("--replay", self.fixture(self.bash("sudo ls", expect="allow")))
        self.assertEqual(done.returncode, 1)
        self.assertIn("NO: allow", done.stdout)
        path = self.fixture(
            "text",
            {},
            self.bash("ls", expect="yes"),
            self.bash("ls", answers={"serves": 2}),
            self.bash("ls", facts={"edted": []}),
            self.bash("sudo ls", expect="ask"),
        )
        done = self.scratch.run("--replay", path)
        self.assertEqual(
            [line.split(": ")[0] for line in done.stderr.splitlines()], [f"{path}:{n}" for n in range(1, 6)]
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("1 of 1", done.stdout)

    def test_a_file_as_people_save_it(self):
        line = json.dumps(self.bash("sudo ls", expect="Ask"))
        path = self.scratch.write("mes cas é.jsonl", f"\ufeff{line}\r\n\r\n{line}")
        self.assertEqual(
            [(row["line"], row["as_expected"]) for row in self.replay(str(path))[0]], [(1, True), (3, True)]
        )
        path.write_bytes(line.encode("utf-16"))
        self.assertIn("UTF-16", self.scratch.run("--replay", str(path)).stderr)

    def test_missing_facts_are_not_good_facts(self):
        rows, _ = self.replay(self.fixture(self.bash("rm -rf src", answers={"serves": 1, "*": 0})))
        self.assertEqual(rows[0]["verdict"], "ask")

    def test_live_answers_are_recorded_resumed_and_keyed_by_request(self):
        record = str(self.scratch.root / "answers.jsonl")
        first, second = self.bash("npm install"), self.bash("npm ci", expect="none")
        rows, _ = self.replay(self.fixture(first), "--live", "--record", record)
        self.assertEqual(
            [rows[0][key] for key in ("source", "provider", "jev_model")], ["live", "typesafe", "stand-in"]
        )
        rows, summary = self.replay(self.fixture(first, second), "--live", "--record", record)
        self.assertEqual([row["source"] for row in rows], ["recorded", "live"])
        self.assertEqual((summary["false_approvals"], summary["approvals"]), (1, 2))
        rows, _ = self.replay(self.fixture(first, self.bash("npm install x")), "--record", record)
        self.assertEqual([(row["source"], row["verdict"]) for row in rows], [("recorded", "allow"), (None, "none")])
        self.assertEqual(len(self.jev.requests), 2)

    def test_record_does_not_write_to_a_fixture(self):
        path = self.fixture(self.bash("npm ci"))
        self.assertIn("not a recorded answer", self.scratch.run("--replay", path, "--live", "--record", path).stderr)

    def test_a_live_run_waits_out_a_rate_limit_and_stops_on_a_bad_key(self):
        path = self.fixture(self.bash("npm ci", expect="allow"))
        self.jev.fault = lambda handler: len(self.jev.requests) <= 3 and handler.reply(
            429, "", {"retry-after-ms": "50"}
        )
        done = self.scratch.run("--replay", path, "--live")
        self.assertEqual(done.returncode, 0)
        self.assertIn("rate limited", done.stderr)
        self.jev.fault = lambda handler: handler.reply(401, "{}")
        self.assertIn("stopped on bad_key", self.scratch.run("--replay", path, "--live").stderr)

    def test_a_log_is_scored_again_under_other_thresholds(self):
        self.jev.script = scoring(credentials=0.25)
        for command in ("npm ci", "sudo ls", "rm -rf ~"):
            self.scratch.send(self.bash(command), JEV_AUTOPILOT_OBSERVE="1")
        log = str(self.scratch.state / "autopilot.log.jsonl")
        rows, summary = self.replay(log)
        self.assertEqual([row["verdict"] for row in rows], ["none", "ask", "deny"])
        self.assertEqual([step["approvals"] for step in summary["sweep"]["allow"]], [1, 1, 1, 0, 0, 0])
        self.assertEqual(
            [row["verdict"] for row in self.replay(log, JEV_AUTOPILOT_ALLOW="0.7")[0]], ["allow", "ask", "deny"]
        )
