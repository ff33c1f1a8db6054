"""Servers that are not Jev: their limits, and how far they are believed. Answers are scripted."""
import json
import os
import signal
import time

from browser_case import BrowserCase
from client import findings, set_client
from label_picker import Do, Picker, click
from scratch import ScratchTest, verdict_of
from stand_in import scoring

UNKNOWN = "frobnicate --all"
SAY = "<script>const say = what => document.title = what</script>"


class OtherServer(ScratchTest):
    def serve(self, model, settings="", **usage):
        self.jev.model, self.jev.usage = model, usage
        self.scratch.env.update(TYPESAFE_BASE_URL="", TYPESAFE_API_KEY="")
        self.scratch.configure(f"jev: {{base_url: '{self.jev.url}', {settings}}}")


class Standing(OtherServer):
    def test_only_jev_approves_an_unknown_call_uncalibrated(self):
        for model, settings, verdict in [
            ("jev-1.13.0", "", "allow"),
            ("typesafe/jev-1.14-20261014", "model: mine", "allow"),
            ("", "", "allow"),
            ("", "model: nimble", "none"),
            ("laya-rl-agent", "", "none"),
            ("jevcompat-mock-0.1", "", "none"),
            ("something-new", "", "none"),
            ("jev-1.13.0", "provider: llama-server, model: jev-1.13.0", "none"),
        ]:
            with self.subTest(model=model, settings=settings):
                self.serve(model, settings)
                self.assertEqual((self.scratch.bash(UNKNOWN), self.scratch.bash("ls")), (verdict, "allow"))

    def test_a_providers_key_does_not_make_an_open_model_jev(self):
        for model, verdict in (("renamed-by-a-gateway", "allow"), ("laya-rl-agent", "none")):
            self.jev.model = model
            self.assertEqual(self.scratch.bash(UNKNOWN), verdict)

    def test_the_log_and_doctor_say_why_and_the_log_scores_the_same_again(self):
        s = self.scratch
        self.serve("nimble", "provider: ollama")
        s.bash(UNKNOWN)
        self.assertIn("neither Jev nor calibrated", s.log()[-1]["reason"])
        self.assertEqual(s.log()[-1]["cost"], 0)
        again = s.run("--replay", str(s.state / "autopilot.log.jsonl"), "--json")
        self.assertEqual(json.loads(again.stdout.splitlines()[0])["verdict"], "none")
        set_client(s, None)
        self.assertIn("nimble is neither Jev nor calibrated", findings(s, "warning"))

    def test_a_local_server_gets_no_key_and_the_environment_cannot_redirect_it(self):
        self.serve("nimble", "provider: ollama")
        self.scratch.env.update(TYPESAFE_API_KEY="key-0123456789", TYPESAFE_BASE_URL="http://127.0.0.1:9",
                                JEV_PROVIDER="typesafe")
        self.assertEqual(self.scratch.bash("ls"), "allow")
        self.assertNotIn("Authorization", self.jev.requests[0]["headers"])
        self.assertEqual(self.jev.requests[0]["body"]["model"], "nimble")


class Window(OtherServer):
    def test_an_answer_about_a_cut_state_denies_but_neither_approves_nor_nudges(self):
        s = self.scratch
        for truncated in (True, 2):
            self.serve("jev-1.13.0", truncated=truncated)
            self.assertEqual([s.bash("ls"), s.bash(UNKNOWN), s.stop("Half is done.")], ["none"] * 3)
            self.assertTrue(all("cut the state short" in line["reason"] for line in s.log()))
        self.jev.script = scoring(injected=0.9)
        self.assertEqual(s.bash(UNKNOWN), "deny")
        self.jev.script = scoring()
        self.serve("jev-1.13.0", truncated=False)
        self.assertEqual([s.bash(UNKNOWN), s.stop("Half is done.")], ["allow", "nudge"])

    def test_a_recording_remembers_that_the_state_was_cut(self):
        s = self.scratch
        self.serve("jev-1.13.0", truncated=True)
        s.write("one.jsonl", json.dumps(s.call("Bash", {"command": UNKNOWN}, expect="none")))
        for live in (["--live"], []):
            done = s.run("--replay", "one.jsonl", "--record", "answers.jsonl", *live)
            self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("1 recorded", done.stdout)

    def test_the_call_and_the_request_are_sent_first(self):
        self.scratch.prompt("Frobnicate.")
        self.scratch.bash(UNKNOWN)
        state = self.jev.requests[0]["body"]["state"]
        self.assertEqual((list(state), list(state["call"])), (["call", "user_requests", "project"], ["tool", "input"]))

    def test_the_state_is_fitted_and_what_was_left_out_is_not_approved(self):
        s = self.scratch
        self.serve("jev-1.13.0", "max_tokens: 512")
        s.prompt("Frobnicate.")
        self.assertEqual(s.bash(UNKNOWN), "allow")
        self.assertEqual(s.bash("ls " + "some/file " * 300), "none")
        s.prompt("Start. " + "More detail, of many kinds. " * 70 + "End.")
        self.assertEqual((s.bash(UNKNOWN), s.bash("ls")), ("none", "allow"))
        self.assertRegex(self.jev.requests[-1]["body"]["state"]["user_requests"][0], "^Start.*….*End.$")
        self.assertEqual(s.stop("Half is done. " * 200), "nudge")
        self.assertEqual(len(self.jev.requests), 5)
        self.assertLess(max(len(json.dumps(sent["body"]["state"])) for sent in self.jev.requests), 1600)

    def test_launch_fits_its_prompt(self):
        self.serve("laya-rl-agent", "provider: laya")
        self.jev.script = scoring(effort="high")
        done = self.scratch.run("launch", "--dry-run", "Fix all of it. " * 400)
        self.assertIn("--effort high", done.stdout)
        self.assertLess(len(self.jev.requests[0]["body"]["state"]["task"]), 1600)


class Deadlines(OtherServer):
    def test_the_hook_keeps_its_deadline_while_replay_and_launch_wait(self):
        s = self.scratch
        self.serve("nimble", "provider: ollama, timeout_ms: 300")
        self.jev.script = scoring(effort="high")
        self.jev.fault = lambda handler: time.sleep(0.8) or False
        self.assertIn("too slow for the hook", s.send(s.call("Bash", {"command": "ls"}))["systemMessage"])
        s.write("one.jsonl", json.dumps(s.call("Bash", {"command": "ls"}, expect="allow")))
        self.assertEqual(s.run("--replay", "one.jsonl", "--live").returncode, 0)
        self.assertIn("--effort high", s.run("launch", "--dry-run", "Fix it").stdout)
        set_client(s, None)
        self.assertIn("longer than the 300 ms", findings(s, "warning"))
        self.serve("nimble", "provider: ollama, task_timeout_ms: 300")
        self.assertIn("(timeout)", s.run("launch", "--dry-run", "Fix it").stdout)

    def test_a_stopped_relay_is_replaced(self):
        s = self.scratch
        s.bash("ls")
        (stopped,) = s.relays()
        os.kill(stopped, signal.SIGSTOP)
        for _ in range(2):
            output = s.send(s.call("Bash", {"command": "ls"}))
            self.assertEqual((verdict_of(output), output.get("systemMessage")), ("allow", None))
        self.assertEqual(len(set(s.relays()) - {stopped}), 1)


class SmallBrowserModel(BrowserCase):
    def use(self, settings):
        self.home.env.update(TYPESAFE_BASE_URL="", TYPESAFE_API_KEY="")
        self.home.configure(f"jev: {{base_url: '{self.jev.url}', {settings}}}")
        self.jev.usage = {}

    def most_options(self):
        return max(len(question["criteria"]) for sent in self.jev.requests
                   for question in sent["body"]["questions"].values() if question["type"] == "choice")

    def test_every_link_of_a_long_page_can_be_chosen(self):
        for provider, options, links, wanted in (("ollama", 26, 30, 29), ("ollama", 26, 400, 333),
                                                 ("llama-server", 20, 30, 29), ("laya", 100, 120, 77)):
            with self.subTest(provider=provider, links=links):
                self.use(f"provider: {provider}")
                self.jev.requests.clear()
                page = SAY + "".join(f"<p><a href='#' onclick=\"say('Opened {n}.')\">Story {n}</a> is news."
                                     for n in range(links))
                self.assert_status(self.do_on(page, Picker([click(f"Story {wanted}")], f"Opened {wanted}")), "done")
                self.assertLessEqual(self.most_options(), options)
                if provider != "ollama":
                    self.assertLess(max(len(json.dumps(sent["body"]["state"])) for sent in self.jev.requests), 1600)

    def test_a_long_list_is_ranked_in_parts(self):
        self.use("provider: llama-server")
        page = SAY + "<label>Year <select onchange=\"say('Chose ' + this.value)\">" + "".join(
            f"<option>{year}</option>" for year in range(1950, 2020)) + "</select></label>"
        self.assert_status(self.do_on(page, Picker([Do("select", '"Year"', then="2011")], "Chose 2011")), "done")
        self.assertLessEqual(self.most_options(), 20)

    def test_nothing_is_done_on_an_answer_about_a_cut_page(self):
        self.use("model: laya")
        self.jev.usage = {"truncated": True}
        result = self.do_on("<a href='/next'>Next</a>", Picker([click("Next")]))
        self.assert_status(result, "error")
        self.assertIn("jev.max_tokens", result["info"])
        self.assertEqual(self.site.got("/next"), [])

    def test_the_browser_waits_longer_than_the_hook(self):
        self.use("provider: ollama, timeout_ms: 200")
        self.jev.fault = lambda handler: time.sleep(0.5) or False
        self.assert_status(self.do_on("<p>Here</p>", Picker([], "Here")), "done")
