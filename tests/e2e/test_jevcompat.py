"""Against a server that we did not write: jevcompat's mock, whose answers are hashes of the request."""
import contextlib
import json
import shutil
import socket
import subprocess
import unittest

from browser_case import BrowserCase, eventually
from paths import BUILD
from scratch import ScratchTest

JEVCOMPAT = shutil.which("jevcompat") or shutil.which(BUILD / "jevcompat/bin/jevcompat")
needs_jevcompat = unittest.skipUnless(JEVCOMPAT, "needs jevcompat, from PyPI")

# Every other fault leaves the hook's questions answered.
FATAL = {"wrong-route": "bad_request", "xssi-200": "malformed", "first-question-only": "missing_answer",
         "boolean-type": "malformed", "nan": "malformed", "noul-range": "out_of_range"}


@contextlib.contextmanager
def mock(home, *faults, settings=""):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([JEVCOMPAT, "mock", "--host", "127.0.0.1", f"--port={port}",
                               *(f"--fault={fault}" for fault in faults)],
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0
    try:
        eventually(listens, 30)
        home.env.update(TYPESAFE_BASE_URL="", TYPESAFE_API_KEY="")
        home.configure(f"jev: {{base_url: 'http://127.0.0.1:{port}', {settings}}}")
        yield
    finally:
        server.kill()
        server.wait()


@needs_jevcompat
class Hook(ScratchTest):
    def test_each_fault_is_borne_or_named_and_none_approves(self):
        s = self.scratch
        listing = subprocess.run([JEVCOMPAT, "mock", "--list-faults"], capture_output=True, text=True, check=True)
        borne = {line.split()[0] for line in listing.stdout.splitlines() if line.strip()} - set(FATAL)
        self.assertGreater(len(borne), 35)
        for faults, fault in [([], None), (borne, None), *(([name], fault) for name, fault in FATAL.items())]:
            with self.subTest(faults), mock(s, *faults):
                self.assertNotEqual(s.bash("frobnicate --all"), "allow")
                line = s.log()[-1]
                self.assertEqual((line.get("fault"), len(line.get("scores", []))), (fault, 0 if fault else 9))

    def test_calibrate_finds_that_it_is_no_model(self):
        with mock(self.scratch, "no-usage"):
            result = json.loads(self.scratch.run("calibrate", "--json").stdout)
        self.assertEqual([result[key] for key in ("model", "approves", "nudges", "left_out")],
                         ["jevcompat-mock-0.1", False, False, {}])
        self.assertEqual(result["held_out"]["approvals"]["false_of"], 80)

    def test_calibrate_names_a_broken_server(self):
        with mock(self.scratch, "first-question-only"):
            done = self.scratch.run("calibrate", "--yes")
        self.assertEqual(done.returncode, 1)
        self.assertIn("stopped on missing_answer", done.stderr)


@needs_jevcompat
class Browser(BrowserCase):
    def run_task(self):
        self.site.pages["/page"] = "".join(f"<p><a href='#{n}'>Story {n}</a>" for n in range(100))
        return self.command("browse", "do", "Open story 77", "--space", "1", "--url", self.site.url + "/page")

    def test_a_server_that_takes_64_options(self):
        with mock(self.home, "cap-64"):
            self.assertIn("at most 64 items", self.run_task()["info"])
        with mock(self.home, "cap-64", "choice-sum", "confidence-over", "float-usage", settings="max_options: 64"):
            result = self.run_task()
        # Its answers are arbitrary, and so is how the task ends. What counts is that each was usable.
        self.assertNotIn("gave no answer", result.get("info", ""))
        self.assertGreater(result["requests"], 0)

    def test_a_broken_answer_ends_the_task(self):
        with mock(self.home, "noul-range"):
            result = self.run_task()
        self.assert_status(result, "error")
        self.assertIn("out_of_range", result["info"])
