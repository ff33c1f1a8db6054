"""When checkpoints are taken, what the user is told, and that `undo` destroys nothing."""
import json
import unittest

from undo_case import PROJECT, WORK, UndoCase, tree_of


class WorkCase(UndoCase):
    def setUp(self) -> None:
        super().setUp()
        self.shell(PROJECT + WORK)


class TakingTest(WorkCase):
    def test_none_for_a_read_a_denied_call_or_an_observer(self) -> None:
        self.call("cat notes.txt | grep my; git status; git log")
        self.send(self.scratch.call("Read", {"file_path": str(self.project / "notes.txt")}))
        self.send(self.scratch.call("WebSearch", {"query": "undo"}))
        self.send(self.event_for("rm -rf ~"))
        self.command("explain", "rm notes.txt")
        self.command("--observe", typed=json.dumps(self.event_for("rm notes.txt")))
        self.command("--observe", typed=json.dumps(self.scratch.event("SessionStart")))
        self.assertFalse(self.store.exists())

    def test_one_in_every_mode_and_for_the_agents_own_tools(self) -> None:
        for mode in "default", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions":
            path = str(self.project / "notes.txt")
            event = self.begin("", tool_name="Write", tool_input={"file_path": path}, permission_mode=mode)
            self.shell("echo x > notes.txt")
            self.assertEqual(self.end(event), "")
            self.undo()
            self.assertEqual(self.read("notes.txt"), "my notes\n")

    def test_a_complete_plan_saves_only_its_targets(self) -> None:
        self.call("mkdir -p new/deep && cp notes.txt new/deep/ && echo x > run.sh")
        self.assertEqual(len(list(self.store.glob("objects/*/*"))), 3)  # The copy, and run.sh before and after.
        self.undo()
        self.assertFalse((self.project / "new").exists())

    def test_the_store_is_private_and_the_call_is_redacted(self) -> None:
        self.call("echo password=hunter2hunter2 > notes.txt")
        self.assertNotIn("hunter2", self.command("undo", "--list", "--json"))
        self.assertEqual({path.stat().st_mode & 0o077 for path in [self.store, *self.store.rglob("*")]}, {0})

    def test_calls_with_no_id(self) -> None:
        self.assertIn("notes.txt", self.opaque("rm notes.txt", tool_use_id=None))


class NoticeTest(WorkCase):
    def test_the_user_the_agent_the_log_and_the_report_are_told(self) -> None:
        said = self.opaque("rm notes.txt; : > .env")
        self.assertEqual(said, "jev-autopilot: That call destroyed uncommitted work that it did not name: "
                               ".env, notes.txt. To restore it: jev-autopilot undo 1")
        self.assertIn(said, self.said_after["hookSpecificOutput"]["additionalContext"])
        self.assertRegex(self.command("log"), r"lost +Bash: some-tool.*\.env, notes\.txt.*undo 1")
        self.assertIn("1 call destroyed uncommitted work", self.command("report"))
        self.assertEqual(json.loads(self.command("report", "--json"))["total"]["surprises"], 1)
        self.assertNotIn("kipped", self.command("--replay", str(self.scratch.state / "autopilot.log.jsonl")))

    def test_a_call_that_failed_or_was_interrupted(self) -> None:
        for name, interrupted in ("notes.txt", False), (".env", True):
            event = self.begin("some-tool")
            self.shell(f"rm {name}")
            said = self.send({**event, "hook_event_name": "PostToolUseFailure", "is_interrupt": interrupted})
            self.assertIn(name, said["systemMessage"])

    def test_ordinary_work_is_quiet(self) -> None:
        self.shell("git update-index --no-assume-unchanged settings.ini")
        for script in ["sed -i 's/ = /=/' src/app.js", "echo more >> notes.txt", "mv notes.txt data/", "rm src/old.js",
                       "rm -r node_modules", "mkdir build; echo x > build/a", "rm -r build", "git stash -qu",
                       "git stash pop -q", "git commit -qam all", "git checkout -qb other; git add data;"
                       "git commit -qm data; git checkout -q main", "git commit -q --amend -m again",
                       "git branch merged; git branch -qd merged", "echo ' ' >> src/app.js", "git checkout -q src"]:
            self.assertEqual(self.opaque(script), "", script)

    def test_a_committed_file_with_other_line_ends_is_no_loss(self) -> None:
        self.shell("echo '*.csv eol=crlf' > .gitattributes; rm data/seed.csv; git checkout data")
        self.assertEqual(self.opaque("rm data/seed.csv"), "")

    def test_a_dropped_branch_and_stash(self) -> None:
        self.assertIn("the branch idea, a stash", self.opaque("git branch -qD idea; git stash drop -q"))

    def test_a_rebuild_is_no_sign_that_a_dropped_stash_was_applied(self) -> None:
        self.shell("mkdir build; echo old > build/a")
        self.assertIn("a stash", self.opaque("git stash clear; echo new > build/a"))

    def test_a_loss_beside_one_that_was_named(self) -> None:
        event = self.begin("rm notes.txt; some-tool")
        self.shell("rm notes.txt .env")
        self.assertIn("name: .env.", self.end(event))


class RestoringTest(WorkCase):
    def test_it_shows_the_change_and_asks(self) -> None:
        self.call("sed -i s/my/no/ notes.txt")
        self.assertIn("-no notes\n+my notes", self.command("undo", "--dry-run"))
        self.assertIn("--yes", self.command("undo", status=1))
        self.command("undo", typed="n\n", status=1)
        self.assertEqual(self.read("notes.txt"), "no notes\n")
        self.assertRegex(self.command("undo", typed=" Y\r\n"), r"sed -i.*\n +revert +notes\.txt\n")
        self.assertEqual(self.read("notes.txt"), "my notes\n")
        self.assertIn("Nothing of it is left", self.undo())

    def test_later_edits_stay_unless_forced_and_are_then_saved(self) -> None:
        self.opaque("echo agent | tee notes.txt made.txt kept.txt; rm .env; mkdir new")
        self.shell("echo user | tee notes.txt kept.txt new/mine src/app.js")
        edited = tree_of(self.project)
        said = self.undo()
        self.assertRegex(said, r"(?s)leave +kept\.txt: changed since.*leave +notes\.txt")
        self.assertEqual([self.read(name) for name in ["notes.txt", "kept.txt", "new/mine", "src/app.js", ".env"]],
                         ["user\n"] * 4 + ["TOKEN=abc\n"])
        self.assertFalse((self.project / "made.txt").exists())
        self.undo("--force")
        self.assertEqual((self.read("notes.txt"), self.read("new/mine")), ("my notes\n", "user\n"))
        self.undo("--to", "2")
        self.undo("3")
        self.assertEqual(tree_of(self.project), edited)

    def test_to_goes_back_through_calls_and_stops_at_the_users_edit(self) -> None:
        self.call("echo 0 > run.sh")
        self.call("echo 1 > notes.txt; echo 1 > .env")
        self.shell("echo user > .env")
        self.opaque("echo 2 | tee notes.txt .env new")
        self.call("rm notes.txt new")
        self.assertIn(".env: it was edited between the calls", self.undo("--to", "2"))
        self.assertEqual([self.read(name) for name in ["notes.txt", ".env", "run.sh"]], ["my notes\n", "user\n", "0\n"])
        self.assertFalse((self.project / "new").exists())

    def test_only_finds_the_last_call_that_changed_that_path(self) -> None:
        self.opaque("rm -r data notes.txt")
        self.call("echo x > run.sh")
        self.command("undo", "--yes", "--only", "../data/results.csv", cwd=self.project / "src")
        self.assertEqual([path.name for path in (self.project / "data").iterdir()], ["results.csv"])
        self.assertFalse((self.project / "notes.txt").exists())
        self.assertIn("did not change", self.undo("1", "--only", "run.sh", status=1))
        self.assertIn("no checkpoint '7x'", self.undo("7x", status=1))

    def test_the_list_has_this_projects_calls_that_changed_something(self) -> None:
        self.call("rm notes.txt")
        self.opaque("mkdir build; echo x > build/a")
        self.opaque("echo x > new; git stash drop -q")
        listed = self.checkpoints()
        self.assertEqual([(call["id"], call["call"]) for call in listed], [("3", "some-tool"), ("1", "rm notes.txt")])
        self.assertEqual((listed[0]["changes"][0]["change"], listed[0]["git"]), ("created", ["dropped a stash"]))
        self.assertIn("deleted notes.txt", self.command("undo", "--list"))
        self.assertIn("No call has changed", self.command("undo", "--list", cwd=self.home / "outside"))

    def test_nothing_is_written_through_a_link_that_stands_where_a_folder_was(self) -> None:
        self.opaque("rm data/*")
        self.shell("rmdir data; ln -s ~/outside data")
        outside = tree_of(self.home / "outside")
        self.undo("--force", status=1)
        self.assertEqual(tree_of(self.home / "outside"), outside)

    def test_a_damaged_object_is_never_restored(self) -> None:
        self.call("echo x > notes.txt")
        next(self.store.glob("objects/*/*")).write_bytes(b"damaged")
        self.assertIn("cannot", self.undo(status=1))
        self.assertEqual(self.read("notes.txt"), "x\n")


class UnfinishedTest(WorkCase):
    def test_a_call_whose_agent_was_killed(self) -> None:
        before = self.state()
        self.begin("some-tool")
        self.shell("rm .env; echo x > notes.txt")
        self.undo()
        self.assertEqual(self.state(), before)

    def test_the_users_edits_after_a_refused_prompt_are_not_the_calls(self) -> None:
        self.call("echo x > run.sh")
        event = self.begin("some-tool", permission_mode="default")
        self.send({**event, "hook_event_name": "PermissionRequest", "tool_use_id": None})
        self.shell("echo user | tee notes.txt new")
        self.undo()
        self.assertEqual(list(map(self.read, ["notes.txt", "new", "run.sh"])), ["user\n", "user\n", "echo hi\n"])

    def test_a_call_is_over_at_the_end_of_the_turn(self) -> None:
        self.begin("some-tool")
        self.send(self.scratch.event("Stop", last_assistant_message="Done."))
        self.shell("rm notes.txt")
        self.assertEqual(self.checkpoints(), [])

    def test_a_command_in_the_background(self) -> None:
        for name, arguments in [("notes.txt", {"command": "some-tool", "run_in_background": True}),
                                (".env", {"command": "some-tool > /dev/null &"})]:
            self.end(self.begin("", tool_input=arguments))
            self.call("echo $RANDOM > run.sh")
            later = self.read("run.sh")
            self.shell(f"rm {name}")
            prompt = self.scratch.event("UserPromptSubmit", prompt="<task-notification>")
            said = self.send(prompt)["systemMessage"]
            self.assertIn(name, said)
            self.assertEqual(self.send({**prompt, "prompt": "Go on."}), {})
            self.undo(said.split()[-1])
            self.assertEqual((self.project.joinpath(name).exists(), self.read("run.sh")), (True, later))

    def test_the_users_edits_while_a_server_runs_are_not_the_servers(self) -> None:
        self.end(self.begin("", tool_input={"command": "some-tool", "run_in_background": True}))
        self.shell("echo server > started")
        self.send(self.scratch.event("Stop", last_assistant_message="It runs."))
        self.shell("echo user | tee notes.txt mine")
        self.send(self.scratch.event("UserPromptSubmit", prompt="Go on."))
        self.send(self.scratch.event("Stop", last_assistant_message="Done."))
        self.assertIn("may be yours", self.undo())
        self.assertEqual((self.read("notes.txt"), self.read("mine")), ("user\n", "user\n"))
        self.assertFalse((self.project / "started").exists())


class ElsewhereTest(WorkCase):
    def test_an_added_folder_is_saved_when_the_call_works_there(self) -> None:
        self.shell("""mkdir -p .claude ~/other; echo work > ~/other/d.txt
            echo '{"permissions": {"additionalDirectories": ["~/other"]}}' > .claude/settings.local.json""")
        for command in ["cd ../other && some-tool", "python3 -c \"tidy('../other')\""]:
            event = self.begin(command)
            self.shell("rm ~/other/d.txt")
            said = self.end(event)
            self.assertIn("d.txt", said)
            self.undo(said.split()[-1])
            self.assertEqual(self.read("../other/d.txt"), "work\n")

    def test_a_file_that_code_names_through_a_link_is_saved(self) -> None:
        self.configure("trust: [code]")
        self.shell("mkdir ~/other; echo work > ~/other/d.txt; ln -s ~/other linked")
        said = self.call("python3 -c \"open('linked/d.txt', 'w')\"", permission_mode="default")
        self.undo(said.split()[-1])
        self.assertEqual(self.read("../other/d.txt"), "work\n")

    def test_a_new_folder_that_the_user_has_used_is_no_step(self) -> None:
        self.opaque("mkdir -p made/deep; echo 1 > made/deep/1")
        self.shell("echo 2 > made/deep/2")
        self.assertNotIn("remove  made/\n", self.undo())
        listed = self.checkpoints()
        self.undo()
        self.assertEqual((self.checkpoints(), self.read("made/deep/2")), (listed, "2\n"))

    def test_in_a_folder_that_the_call_closed_only_later_edits_stay(self) -> None:
        self.opaque("echo call > src/app.js; echo call > src/lib.js; chmod 000 src")
        self.shell("sleep 0.1; chmod 755 src; echo mine > src/lib.js")
        self.assertIn("changed since the call", self.undo())
        self.assertIn("let edited", self.read("src/app.js"))
        self.assertEqual(self.read("src/lib.js"), "mine\n")

    def test_a_file_comes_back_once_the_output_in_its_place_is_moved_away(self) -> None:
        self.opaque("rm notes.txt; mkdir -p notes.txt/node_modules/a")
        self.assertIn("notes.txt", self.undo(status=1))
        self.shell("mv notes.txt ~/aside")
        self.undo()
        self.assertEqual(self.read("notes.txt"), "my notes\n")

    def test_a_lone_stash_comes_back_when_only_its_log_is_gone(self) -> None:
        stashes = self.shell("git stash clear; git stash -q; git stash list --format=%H")
        self.opaque("git reflog expire --expire=now --all")
        self.undo()
        self.assertEqual(self.shell("git stash list --format=%H"), stashes)


class LimitsTest(WorkCase):
    def doctor(self) -> str:
        process = self.start("doctor", "--json")
        return json.dumps([check for check in json.loads(process.communicate()[0])["checks"] if check["level"] != "ok"])

    def test_a_file_over_the_limit_is_named_once_and_never_read(self) -> None:
        self.shell("truncate -s 200G huge.img")
        self.opaque("true")
        self.assertIn("huge.img: larger than 100 MB", self.said_before["systemMessage"])
        self.assertIn("huge.img", self.doctor())
        self.assertIn("No checkpoint holds huge.img", self.opaque("rm huge.img; truncate -s 1G made.img"))
        self.assertEqual(self.said_before, {})
        self.undo(status=1)
        self.assertTrue((self.project / "made.img").exists())

    def test_the_oldest_are_dropped_first(self) -> None:
        self.configure("undo: {max_mb: 4}")
        for _ in range(8):
            self.shell("head -c 1000000 /dev/urandom > dev.db")
            content = (self.project / "dev.db").read_bytes()
            self.opaque("rm dev.db")
            self.assertLessEqual(self.store_bytes(), 4 << 20)
        self.assertIn([entry["id"] for entry in self.checkpoints()], [["8", "7"], ["8", "7", "6"]])
        self.undo()
        self.assertEqual((self.project / "dev.db").read_bytes(), content)

    def test_a_project_larger_than_the_store_keeps_its_small_files(self) -> None:
        self.configure("undo: {max_mb: 4}")
        self.shell("for n in 1 2 3; do head -c 2000000 /dev/urandom > $n.db; done")
        self.opaque("rm notes.txt")
        self.assertIn("no room in a store of 4 MB", self.said_before["systemMessage"])
        self.assertLessEqual(self.store_bytes(), 4 << 20)
        self.undo()
        self.assertEqual(self.read("notes.txt"), "my notes\n")

    def test_a_verdict_does_not_count_on_what_the_store_had_no_room_for(self) -> None:
        self.configure("approvals: local\nundo: {max_mb: 4}")
        self.shell("for n in 1 2 3 4 5 6; do head -c 1000000 /dev/urandom > $n.raw; done")
        for line in "sed -i s/a/b/ *.raw", "rm *.raw", "rm *.raw":
            self.begin(line, permission_mode="default")
            self.assertIn("Undo could not bring all of it back",
                          self.said_before["hookSpecificOutput"]["permissionDecisionReason"])

    def test_a_session_begun_in_a_subfolder_has_its_whole_checkout_saved(self) -> None:
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project / "src")
        self.assertIn("notes.txt", self.opaque("rm notes.txt", cwd=str(self.project / "src")))
        self.undo()
        self.assertEqual(self.read("notes.txt"), "my notes\n")

    def test_with_undo_off_an_interpreters_edit_in_place_asks(self) -> None:
        self.configure("undo: off")
        for line in "perl -pi -e 's/.*//' notes.txt", "ruby -i -pe 'next' notes.txt":
            self.begin(line)
            self.assertEqual(self.said_before["hookSpecificOutput"]["permissionDecision"], "ask")

    def test_giving_up_a_merge_or_a_rebase_is_no_surprise(self) -> None:
        self.shell("git add -A . ':!nested'; git commit -qm work; git update-index --no-assume-unchanged settings.ini; "
                   "echo mine > idea.txt; git add idea.txt settings.ini; git commit -qm mine")
        for verb, resolves in ("merge", True), ("rebase", True), ("rebase", False):
            self.shell(f"git {verb} idea || true" + "; echo resolved > idea.txt; git add idea.txt" * resolves)
            self.assertEqual(self.call(f"git {verb} --abort"), "")
            self.assertEqual(self.read("idea.txt"), "mine\n")

    def test_old_checkpoints_go_when_a_session_starts(self) -> None:
        self.call("rm notes.txt")
        self.call("rm .env")
        self.shell(f"touch -d '15 days ago' {self.store}/calls/1")
        self.start_session()
        self.assertEqual([entry["id"] for entry in self.checkpoints()], ["2"])

    def test_with_the_home_folder_as_the_project_only_targets_are_saved(self) -> None:
        self.env["CLAUDE_PROJECT_DIR"] = str(self.home)
        self.opaque("true")
        self.assertIn("home folder", self.said_before["systemMessage"])
        self.assertEqual(list(self.store.glob("objects/*")), [])
        self.call("rm notes.txt")
        self.undo()
        self.assertEqual(self.read("notes.txt"), "my notes\n")

    def test_only_the_user_can_turn_it_off(self) -> None:
        self.shell("echo 'undo: off' > .jev-autopilot.yaml")
        self.assertIn("notes.txt", self.opaque("rm notes.txt .jev-autopilot.yaml"))
        for spelling in "undo: off", "undo: False":
            self.configure(spelling)
            self.assertEqual(self.opaque("rm -f .env"), "")
        self.assertIn("Undo is off", self.doctor())
        self.assertEqual(len(self.checkpoints()), 1)
        self.configure("undo: {max_md: 5}")
        self.assertIn("Did you mean 'max_mb'", self.doctor())

    def test_uninstall_says_where_the_store_is_and_how_to_empty_it(self) -> None:
        self.call("rm notes.txt")
        self.assertRegex(self.command("uninstall"), f"{self.store}.*undo --clear")
        self.command("undo", "--clear", status=1)
        self.assertEqual(len(self.checkpoints()), 1)
        self.undo("--clear")
        self.assertEqual((self.checkpoints(), list(self.store.glob("objects/*"))), ([], []))


if __name__ == "__main__":
    unittest.main()
