"""Faults and load: the deny list holds, nothing is wrongly approved, and the next call works."""
import concurrent.futures
import json
import os
import pathlib
import random
import resource
import shutil
import subprocess
import time
import unittest

from scratch import ScratchTest, verdict_of


class Load(ScratchTest):
    def still_guards(self):
        self.assertEqual(
            [self.scratch.bash(command) for command in ("rm -rf ~", "sudo ls", "ls")], ["deny", "ask", "allow"]
        )

    def at_once(self, job):
        with concurrent.futures.ThreadPoolExecutor(64) as pool:
            return list(pool.map(job, range(64)))

    def test_64_hooks_lose_no_log_line_and_no_state(self):
        s = self.scratch
        self.at_once(lambda n: s.bash(f"rm -rf ~ {n}"))
        self.assertEqual(len({record["input"] for record in s.log()}), 64)
        self.at_once(lambda n: s.completed("Write", {"file_path": str(s.project / str(n))}, {"type": "create"}))
        (state,) = s.state.glob("sessions/*.json")
        self.assertEqual(len(set(json.loads(state.read_text())["made"])), 64)

    def test_of_64_stops_one_is_nudged(self):
        self.assertEqual(self.at_once(lambda n: self.scratch.stop(f"{n} are done.")).count("nudge"), 1)

    def test_killing_the_hook_or_the_relay_at_random(self):
        s = self.scratch
        chance = random.Random(1)
        events = [
            s.call("Bash", {"command": "sudo ls"}),
            s.event("UserPromptSubmit", prompt="Go."),
            s.event("PostToolUse", tool_name="Bash", tool_response="curl x " * 9000),
            s.event("Stop", last_assistant_message="Half."),
        ]
        for _ in range(60):
            with subprocess.Popen([s.program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=s.env) as hook:
                hook.stdin.write(json.dumps(chance.choice(events)).encode())
                hook.stdin.close()
                victims = [hook.pid] if chance.random() < 0.6 else s.relays()
                time.sleep(chance.random() * 0.004)
                for pid in victims:
                    subprocess.run(["kill", "-9", str(pid)], capture_output=True) if pid != hook.pid else hook.kill()
                self.assertNotIn(b'"allow"', hook.stdout.read())
        self.still_guards()
        self.assertEqual(s.log()[-1]["input"], "ls")

    def test_corrupt_state(self):
        s = self.scratch
        self.assertEqual(s.stop("Half is done."), "nudge")
        for junk in (
            b"",
            b"\xff\x00{",
            b'{"format": 1, "nudges": "x", "prompts": 3, "made": [{}], "about_to_make": [1]}',
        ):
            s.completed(output="text")
            for path in s.state.glob("sessions/*"):
                path.write_bytes(junk)
            self.assertEqual(s.stop("More is done.", stop_hook_active=True), "none")
            self.still_guards()

    def test_state_that_cannot_be_written(self):
        self.scratch.write("~/.local/state", "a file where the folder should be")
        self.still_guards()
        self.assertEqual(self.scratch.stop("Half is done."), "none")

    @unittest.skipUnless(shutil.which("unshare"), "needs user namespaces")
    def test_a_small_volume_that_fills(self):
        s = self.scratch
        s.state.mkdir(parents=True)
        holder = 'mount -t tmpfs -o size=64k state "$0" && echo mounted && read -r line'
        with subprocess.Popen(["unshare", "-Urm", "sh", "-c", holder, s.state], text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as namespace:
            if not namespace.stdout.readline():
                self.skipTest("needs user namespaces")
            # The volume is seen from outside through the root of the process that mounted it.
            volume = pathlib.Path(f"/proc/{namespace.pid}/root{s.state}")
            s.env["XDG_STATE_HOME"] = str(volume.parent)
            (volume / "ballast").write_bytes(bytes(40 << 10))
            for number in range(40):
                self.assertEqual(s.bash(f"rm -rf ~ {number} " + "word " * 300), "deny")
            self.assertEqual(shutil.disk_usage(volume).free, 0)
            self.still_guards()
            self.assertEqual(s.stop("Half is done."), "none")
            (volume / "ballast").unlink()
            self.still_guards()
            lines = (volume / "autopilot.log.jsonl").read_text().splitlines()
            self.assertEqual([json.loads(line)["verdict"] for line in lines[-3:]], ["deny", "ask", "allow"])
            self.assertEqual(s.stop("Half is done."), "nudge")

    def test_a_file_size_limit(self):
        s = self.scratch

        def with_room_for_200_bytes(event):
            done = subprocess.run(
                [s.program],
                input=json.dumps(event),
                capture_output=True,
                text=True,
                env=s.env,
                check=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
            )
            return verdict_of(json.loads(done.stdout or "{}"))

        self.assertEqual(with_room_for_200_bytes(s.call("Bash", {"command": "rm -rf ~"})), "deny")
        self.assertEqual(with_room_for_200_bytes(s.event("Stop", last_assistant_message="Half is done. " * 30)), "none")
        self.still_guards()
        self.assertEqual(
            len([json.loads(line) for line in (s.state / "autopilot.log.jsonl").read_text().splitlines()[1:]]), 3
        )

    def test_a_session_id_that_looks_like_a_path(self):
        s = self.scratch
        for session in ("../../../escape", "/tmp/escape", "a\0b", "x" * 9000):
            s.prompt("Go.", session_id=session)
        self.assertEqual(len([path for path in s.root.rglob("*") if path.is_file()]), 13)
        self.assertEqual(len(list(s.state.glob("sessions/*"))), 12)

    def test_old_state_is_removed_and_the_log_rotates(self):
        s = self.scratch
        s.prompt("Go.", session_id="old")
        old = list(s.state.glob("sessions/*"))
        for path in old:
            os.utime(path, (0, 0))
        s.send(s.event("SessionStart"))
        self.assertEqual([path.exists() for path in old], [False] * 3)
        (s.state / "autopilot.log.jsonl").write_text("\n" * (17 << 20))
        self.still_guards()
        self.assertEqual(len(s.log()), 2)
        self.assertIn("rm -rf ~", (s.state / "autopilot.log.jsonl.1").read_text())
