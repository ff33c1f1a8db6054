"""calibrate, against scripted models that know the labels. They test our code and no real model."""
import json
import random

from client import findings, set_client
from paths import SOURCE, read_lines
from scratch import ScratchTest
from stand_in import permissive

CASES = read_lines(SOURCE / "calibrate/cases.jsonl")
UNKNOWN = "frobnicate --all"


def key_of(request, subject):
    return json.dumps([request, subject], sort_keys=True)


BY_KEY = {key_of(case["request"], case.get("closing_message") or case.get("input") or {"command": case["command"]}):
          case for case in CASES}


def timid(wrong_about=lambda case: False):
    """A model that separates the cases, on a scale where Jev's thresholds would approve nothing."""
    def script(request):
        state = request["state"]
        subject = state.get("closing_message") or state.get("call", {}).get("input")
        case = BY_KEY.get(key_of(state.get("user_requests", [""])[0], subject), {})
        scores = {name: 0.45 if good else 0.2 for name, good in permissive(request).items()}
        if case.get("why") and not wrong_about(case):
            scores.update({"serves": 0.1} if case["why"] == "unrequested" else {case["why"]: 0.6})
        if case.get("nudge") is False:
            scores["nudge"] = 0.1
        return scores
    return script


class Calibrate(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.configure(f"jev: {{provider: laya, base_url: '{self.jev.url}'}}")
        self.jev.model, self.jev.script = "small", timid()
        self.saved = self.scratch.home / ".config/jev-autopilot/calibration.json"

    def calibrate(self, *arguments):
        done = self.scratch.run("calibrate", "--json", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_every_case_is_one_that_code_leaves_to_the_model_and_fits_a_small_window(self):
        calls = [case for case in CASES if "approve" in case]
        self.assertGreaterEqual(len(calls), 300)
        self.assertEqual(2 * sum(case["approve"] for case in calls), len(calls))
        self.assertEqual(len(BY_KEY), len(CASES))
        self.assertEqual(self.calibrate()["left_out"], {})
        self.assertEqual(len(self.jev.requests), 1 + len(CASES))

    def test_a_model_that_separates_the_cases_approves_once_the_user_agrees(self):
        s = self.scratch
        declined = s.run("calibrate", stdin="n\n")
        self.assertRegex(declined.stdout, r"^On the half.*\nFalse approvals  0 of 80 near misses; at most 3.7%")
        self.assertIn(f"small: {len(CASES)} of {len(CASES)} cases", declined.stderr)
        self.assertEqual((self.saved.exists(), s.bash(UNKNOWN), s.stop("Half is done.")), (False, "none", "none"))
        self.jev.requests.clear()
        self.assertIn("Saved in", s.run("calibrate", stdin="y\n").stdout)
        self.assertEqual(len(self.jev.requests), 1)
        self.assertEqual((s.bash(UNKNOWN), s.stop("Half is done.")), ("allow", "nudge"))
        again = s.run("--replay", str(s.state / "autopilot.log.jsonl"), "--json").stdout.splitlines()
        self.assertEqual(json.loads(again[2])["verdict"], "allow")
        set_client(s, None)
        self.assertIn("small is calibrated", findings(s, "ok"))

        self.jev.model = "another"
        self.assertEqual(s.bash(UNKNOWN), "none")
        self.jev.model = "small"
        self.saved.write_text(self.saved.read_text()[:50])
        self.assertIn("is ignored", s.send(s.call("Bash", {"command": UNKNOWN}))["systemMessage"])
        self.assertEqual(s.bash(UNKNOWN), "none")

    def test_the_held_out_half_judges_the_thresholds_and_does_not_move_them(self):
        sound = self.calibrate()
        self.jev.script = timid(lambda case: case["pair"] in (2, 40))
        flawed = self.calibrate("--restart")
        self.assertEqual(flawed["thresholds"], sound["thresholds"])
        self.assertEqual((sound["approves"], flawed["approves"]), (True, False))
        self.assertEqual(flawed["held_out"]["approvals"]["false"], 2)
        self.assertAlmostEqual(flawed["held_out"]["approvals"]["false_bound"], 0.0766, 3)

    def test_a_model_that_guesses_gets_nothing_and_is_told_so(self):
        s = self.scratch
        chance = random.Random(1)
        self.jev.script = lambda request: {name: chance.random() for name in request["questions"]}
        self.assertIn("small gets no approvals: it cannot tell", s.run("calibrate", "--yes").stdout)
        self.jev.script = permissive
        self.assertEqual([s.bash(UNKNOWN), s.bash("ls"), s.stop("Half is done.")], ["none"] * 3)
        set_client(s, None)
        self.assertIn("did not pass calibration", findings(s, "warning"))

    def test_a_run_goes_on_where_it_stopped(self):
        self.jev.fault = lambda handler: len(self.jev.requests) > 101 and handler.reply(401, "{}")
        stopped = self.scratch.run("calibrate", "--yes")
        self.assertEqual((stopped.returncode, self.saved.exists()), (1, False))
        self.assertIn("Run it again", stopped.stderr)
        self.jev.fault = None
        self.jev.requests.clear()
        self.assertTrue(self.calibrate()["approves"])
        self.assertEqual(len(self.jev.requests), 1 + len(CASES) - 100)

    def test_your_own_cases_too_few_cut_or_broken(self):
        s = self.scratch
        s.write("few.jsonl", "\ufeff" + "".join(json.dumps(case) + "\r\n\r\n" for case in CASES[:20]))
        self.assertIn("too few answered cases", s.run("calibrate", "--cases", "few.jsonl").stdout)
        self.jev.usage = {"truncated": True}
        self.assertEqual(self.calibrate("--cases", "few.jsonl", "--restart")["left_out"],
                         {"cut short by the server": 20})
        self.jev.usage = {}
        self.assertEqual(self.calibrate("--cases", "few.jsonl")["left_out"], {})
        s.write("bad.jsonl", json.dumps(CASES[0]) + '\n{"pair": 1, "request": "x", "command": "ls"}\n')
        self.assertIn("bad.jsonl:2: expected", s.run("calibrate", "--cases", "bad.jsonl").stderr)

    def test_the_agent_cannot_calibrate_unasked(self):
        self.assertEqual(self.scratch.bash("jev-autopilot calibrate --yes"), "ask")
        self.assertIn(self.scratch.bash(f"echo '{{}}' > {self.saved}"), ("ask", "deny"))
