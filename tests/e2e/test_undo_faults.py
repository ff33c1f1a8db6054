"""Kills, a full volume and two sessions at once lose no finished checkpoint, and leave no litter."""
import concurrent.futures
import json
import os
import random
import time
import unittest

from scratch import Json
from undo_case import PROJECT, WORK, UndoCase, tree_of

KILLS = int(os.environ.get("JEV_AUTOPILOT_KILLS", 12))
MANY_FILES = "for n in {1..300}; do mkdir -p many/$((n % 20)); echo $RANDOM $n > many/$((n % 20))/$n; done"


class FaultCase(UndoCase):
    def setUp(self) -> None:
        super().setUp()
        self.shell(PROJECT + WORK)

    def assert_sound(self) -> None:
        """Git itself checks every object in the store."""
        self.assertEqual(list(self.store.glob("tmp/*")), [])
        self.shell(f"git init -q --bare ~/check; GIT_OBJECT_DIRECTORY={self.store}/objects git -C ~/check fsck;"
                   "rm -r ~/check")


class KillTest(FaultCase):
    def kill_during(self, seconds: float, *arguments: str, event: Json = {}) -> bool:
        """Whether it was still running."""
        with self.start(*arguments) as process:
            process.stdin.write(json.dumps(event))
            process.stdin.close()
            time.sleep(seconds)
            process.kill()
        return process.returncode == -9

    def test_hooks_killed_at_random_points(self) -> None:
        chance = random.Random(1)
        self.opaque("rm notes.txt")
        self.shell(MANY_FILES)
        started = time.monotonic()
        self.end(self.begin("some-tool"))
        longest, killed = (time.monotonic() - started) / 2, 0
        for _ in range(KILLS):
            self.shell(MANY_FILES)
            killed += self.kill_during(chance.uniform(0, longest), event=self.event_for("some-tool"))
            before = tree_of(self.project)
            event = self.begin("some-tool")
            self.shell("rm -r many/1*; echo x > many/2/2")
            ended = {**event, "hook_event_name": "PostToolUse"}
            killed += self.kill_during(chance.uniform(0, longest / 4), event=ended)
            self.undo()
            self.assertEqual(tree_of(self.project), before)
        self.assertGreater(killed, 0)
        self.undo("1")
        self.assertEqual(self.read("notes.txt"), "my notes\n")
        self.assert_sound()

    def test_an_undo_that_is_killed_can_be_run_again(self) -> None:
        chance = random.Random(2)
        self.shell(MANY_FILES + "; chmod 555 many/3")
        before = self.state()
        damage = "chmod u+w many/3; rm -rf many .git nested notes.txt; echo x > many; mkdir notes.txt; echo x > run.sh"
        self.opaque(damage)
        started = time.monotonic()
        self.undo()
        longest, killed = time.monotonic() - started, 0
        for _ in range(KILLS):
            self.opaque(damage)
            killed += self.kill_during(chance.uniform(0, longest), "undo", "--yes")
            time.sleep(0.05)  # A git that it had started may still hold a lock.
            self.undo()
            self.assertEqual(self.state(), before)
            self.assertEqual(list(self.project.rglob(".jev-autopilot-undo")), [])
        self.assertGreater(killed, 0)
        self.assert_sound()


class FullVolumeTest(FaultCase):
    def test_each_call_is_told_of_and_finished_checkpoints_still_restore(self) -> None:
        def hook(number: int, name: str) -> str:
            event = self.event_for("some-tool", tool_use_id=str(number), hook_event_name=name)
            return f"echo '{json.dumps(event)}' | jev-autopilot; echo ==\n"

        before = tree_of(self.project)
        said = self.shell(
            hook(1, "PreToolUse") + "rm notes.txt\n" + hook(1, "PostToolUse") +
            "cat /dev/zero > ~/.local/filler || true; echo new > new.txt\n" +
            hook(2, "PreToolUse") + hook(2, "PostToolUse") + hook(3, "PreToolUse") + hook(3, "PostToolUse") +
            f"jev-autopilot doctor || true; echo ==; jev-autopilot undo --yes; ls {self.store}/tmp; echo ==\n"
            "rm ~/.local/filler\n" + hook(4, "PreToolUse") + "rm new.txt\n" + hook(4, "PostToolUse") +
            "jev-autopilot undo --yes; rm new.txt",
            "--size", str(2 << 20), "--tmpfs", str(self.home / ".local")).split("==\n")
        self.assertEqual(["disk is full" in part for part in said[:7]], [False, False, True, False, True, False, True])
        self.assertTrue(said[7].endswith("Undone.\n"), said[7])
        self.assertEqual(tree_of(self.project), before)

    def test_nothing_is_replaced_that_cannot_be_saved_first(self) -> None:
        event = self.event_for("echo agent > notes.txt")
        ended = {**event, "hook_event_name": "PostToolUse"}
        said = self.shell(f"echo '{json.dumps(event)}' | jev-autopilot; echo agent > notes.txt\n"
                          f"echo '{json.dumps(ended)}' | jev-autopilot\n"
                          "cat /dev/zero > ~/.local/filler || true; ! jev-autopilot undo --yes",
                          "--size", str(1 << 20), "--tmpfs", str(self.home / ".local"))
        self.assertIn("cannot be saved", said)
        self.assertEqual(self.read("notes.txt"), "agent\n")

    def test_a_store_that_cannot_be_made_does_not_stop_the_guard(self) -> None:
        self.shell("touch ~/.local")
        self.begin("rm notes.txt")
        self.assertIn("Undo does not cover this call", self.said_before["systemMessage"])
        self.assertEqual(self.said_before["hookSpecificOutput"]["permissionDecision"], "ask")


class SessionsTest(FaultCase):
    def test_a_long_call_is_not_blamed_for_what_another_session_did_meanwhile(self) -> None:
        long_call = self.begin("some-tool")
        self.call("rm .env", session_id="s2")
        self.opaque("echo theirs > run.sh", session_id="s2")
        self.shell("rm notes.txt")
        self.assertIn("name: notes.txt.", self.end(long_call))
        self.undo("1")
        self.assertEqual([self.read("notes.txt"), self.read("run.sh")], ["my notes\n", "theirs\n"])
        self.assertFalse((self.project / ".env").exists())

    def test_two_sessions_at_once(self) -> None:
        self.shell(MANY_FILES)
        before = self.state()

        def work(session: int) -> None:
            for n in range(session, 21, 2):
                event = self.event_for("some-tool", session_id=f"s{session}", tool_use_id=f"{session}-{n}")
                self.send(event)
                self.shell(f"rm -r many/{n % 20}; echo {n} > made-{n}")
                self.end(event)

        self.ids = iter(map(str, range(100)))
        with concurrent.futures.ThreadPoolExecutor() as pool:
            list(pool.map(work, [1, 2]))
        self.undo("--to", self.checkpoints()[-1]["id"])
        self.assertEqual(self.state(), before)
        self.assertEqual(list(self.store.glob("open/*")), [])
        self.assert_sound()


if __name__ == "__main__":
    unittest.main()
