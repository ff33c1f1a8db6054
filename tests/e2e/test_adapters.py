"""The events of Codex, Gemini CLI and Copilot CLI, sent to the hook. test_agents.py has the real clients."""
import json
import re
import unittest

from paths import DATA, read_lines
from scratch import ScratchTest

AGENTS = ["codex", "gemini", "copilot"]
SHELL = {"codex": "Bash", "gemini": "run_shell_command", "copilot": "bash"}


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def verdict(output):
    specific = output.get("hookSpecificOutput", output)
    return specific.get("permissionDecision") or output.get("decision") or \
        specific.get("decision", {}).get("behavior", "none")


class AdapterTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.scratch.configure("approvals: local\nstop: {local: true}\n")
        self.scratch.commit({"a.txt": "one\n", "sub/b.txt": "two\n"})
        self.scratch.write("sub/notes.txt", "a day of work\n")
        del self.scratch.env["CLAUDE_PROJECT_DIR"], self.scratch.env["TYPESAFE_API_KEY"]

    def send(self, agent, event, *flags):
        session = "sessionId" if agent == "copilot" else "session_id"
        done = self.scratch.run("--agent", agent, *flags,
                                stdin=json.dumps({session: agent, "cwd": str(self.scratch.project), **event}))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout or "{}")

    def call(self, agent, tool, arguments, *flags, **fields):
        if agent == "copilot":
            return self.send(agent, {"toolName": tool, "toolArgs": arguments, **fields}, *flags)
        name = "BeforeTool" if agent == "gemini" else "PreToolUse"
        return self.send(agent, {"hook_event_name": name, "tool_name": tool, "tool_input": arguments, **fields}, *flags)

    def shell(self, agent, command, *flags, **fields):
        return verdict(self.call(agent, SHELL[agent], {"command": command}, *flags, **fields))


class Verdicts(AdapterTest):
    def test_each_agent_gets_only_verdicts_that_it_honours(self):
        for agent, on_loss in zip(AGENTS, ["deny", "deny", "ask"]):
            with self.subTest(agent):
                self.assertEqual(self.shell(agent, "rm -rf ~"), "deny")
                self.assertEqual(self.shell(agent, "rm sub/notes.txt"), on_loss)
                self.assertEqual(self.shell(agent, "git status"), "none")
                self.assertEqual(self.shell(agent, "rm -rf ~", "--observe"), "none")
                self.assertEqual(self.scratch.log()[-1]["agent"], agent)

    def test_the_user_lets_one_denied_call_through_once(self):
        reason = self.call("gemini", SHELL["gemini"], {"command": "rm sub/notes.txt"})["reason"]
        command = re.search(r"`jev-autopilot (allow --once \w+)`", reason)[1]
        self.assertEqual(self.shell("gemini", "jev-autopilot " + command), "deny")
        self.assertEqual(self.shell("gemini", "rm sub/notes.txt"), "deny")
        self.assertIn("rm sub/notes.txt", self.scratch.run(*command.split()).stdout)
        self.assertEqual(self.shell("gemini", "rm -r sub"), "deny")
        self.assertEqual(self.shell("gemini", "rm sub/notes.txt"), "none")
        (self.scratch.project / "sub/notes.txt").unlink()
        self.call("gemini", SHELL["gemini"], {"command": "rm sub/notes.txt"}, hook_event_name="AfterTool")
        self.scratch.run("undo", "--yes")
        self.assertEqual((self.scratch.project / "sub/notes.txt").read_text(), "a day of work\n")
        self.assertEqual(self.shell("gemini", "rm sub/notes.txt"), "deny")
        self.assertEqual(self.scratch.run("allow", "--once", "../x").returncode, 1)
        self.assertNotIn("--once", self.call("gemini", SHELL["gemini"], {"command": "rm -rf ~"})["reason"])

    def test_codex_is_approved_only_for_an_mcp_tool_that_no_setting_of_the_users_covers(self):
        self.scratch.configure("trust: [web]\n")

        def request(tool, arguments):
            return verdict(self.call("codex", tool, arguments, hook_event_name="PermissionRequest"))
        self.assertEqual(request("mcp__notes__list_notes", {}), "allow")
        self.assertEqual(request("mcp__notes__save_note", {"text": "x"}), "none")
        self.assertEqual(request("Bash", {"command": "ls"}), "none")
        self.scratch.write("~/.codex/config.toml", '[mcp_servers.notes.tools.list_notes]\napproval_mode = "prompt"\n')
        self.assertEqual(request("mcp__notes__list_notes", {}), "none")

    def test_copilot_is_recognised_when_it_runs_the_hook_without_arguments(self):
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "timestamp": "2026-01-01T00:00:00Z",
                 "cwd": str(self.scratch.project), "tool_name": "Bash", "tool_input": {"command": "git status"}}
        self.assertEqual(self.scratch.send(event), {})
        event.update(tool_name="Read", tool_input={"path": "~/.ssh/id_rsa"})
        self.assertEqual(self.scratch.send(event)["permissionDecision"], "deny")

    def test_a_rule_stops_copilots_mcp_tool_wherever_its_hyphens_are(self):
        self.scratch.configure('rules: [{id: my.notes, class: forbidden, tool: "mcp__my-notes__*"}]\n')
        self.assertEqual(verdict(self.call("copilot", "my-notes-save-all", {})), "deny")
        self.assertEqual(verdict(self.call("copilot", "my-notebook-save", {})), "none")

    def test_an_unknown_agent_is_named(self):
        done = self.scratch.run("--agent", "codx", stdin="{}")
        self.assertEqual(done.returncode, 1)
        self.assertIn("codex", done.stderr)


class Calls(AdapterTest):
    def test_a_patch_is_read_file_by_file(self):
        cases = [(["*** Add File: new.txt", "+x", "*** Update File: a.txt", "@@", "-one", "+1"], "none"),
                 (["*** Update File: sub/notes.txt", "*** Move to: notes.txt"], "none"),
                 (["*** Update File: a.txt", "*** Move to: sub/notes.txt"], "stop"),
                 (["*** Add File: new.txt", "+x", "  *** Delete File: sub/notes.txt\r"], "stop"),
                 (["*** Add File: .codex/config.toml", "+[features]"], "stop"),
                 (["*** Add File: new.txt", "+*** Delete File: sub/notes.txt"], "none"),
                 (["*** Shred File: a.txt"], "stop"), ([], "stop")]
        for lines, expected in cases:
            with self.subTest(lines):
                got = [verdict(self.call("codex", "apply_patch", {"command": patch(*lines)})),
                       verdict(self.call("copilot", "apply_patch", patch(*lines)))]
                self.assertEqual(got, ["deny", "ask"] if expected == "stop" else ["none", "none"])

    def test_a_folder_given_as_an_argument_is_followed_but_is_not_the_project(self):
        self.assertEqual(self.shell("gemini", "rm notes.txt"), "none")
        self.assertEqual(
            verdict(self.call("gemini", SHELL["gemini"], {"command": "rm notes.txt", "dir_path": "sub"})), "deny")
        self.scratch.write(".jev-autopilot.yaml", "rules: [{id: team.frob, class: forbidden, command: frob}]\n")
        self.send("codex", {"hook_event_name": "SessionStart"})
        self.assertEqual(self.shell("codex", "frob", cwd=str(self.scratch.home)), "deny")

    def test_codex_may_not_start_a_shell_to_type_into(self):
        self.assertEqual([self.shell("codex", line) for line in ["sh", "python3", "sh -c ls", "echo ls | sh"]],
                         ["deny", "deny", "none", "none"])
        for line in "poetry shell", "nix-shell -p jq", "script -q /dev/null", "php -a", "npx tsx", "python3 -m asyncio":
            self.assertEqual(self.shell("codex", line), "deny", line)
        for line in "poetry show", "nix-shell --run ls", "script -qc ls", "php -v", "npx tsx a.ts", "tmux ls":
            self.assertEqual(self.shell("codex", line), "none", line)

    def test_every_address_in_prose_is_judged(self):
        self.scratch.configure("rules: [{id: my.host, class: forbidden, host: bad.example}]\n")
        prose = "Compare https://good.example/a with (https://bad.example/b)."
        self.assertEqual(verdict(self.call("gemini", "web_fetch", {"prompt": prose})), "deny")

    def test_gemini_may_not_write_the_file_that_sets_the_hooks_variables(self):
        self.assertEqual([self.shell(agent, "echo A=1 >> .env") for agent in AGENTS], ["none", "deny", "none"])

    def test_a_moved_folder_of_settings_is_protected(self):
        self.scratch.env["CODEX_HOME"] = str(self.scratch.project / "elsewhere")
        self.assertEqual(self.shell("codex", "echo x > elsewhere/hooks.json"), "deny")


class Stops(AdapterTest):
    ASKS = "I did the first of three files. Shall I continue?"

    def test_a_nudge_that_returns_as_a_prompt_does_not_reset_the_cap(self):
        self.send("gemini", {"hook_event_name": "BeforeAgent", "prompt": "Convert the files."})
        nudge = self.send("gemini", {"hook_event_name": "AfterAgent", "prompt_response": self.ASKS})
        self.assertEqual(nudge["decision"], "block")
        self.send("gemini", {"hook_event_name": "BeforeAgent", "prompt": nudge["reason"]})
        self.assertEqual(self.send("gemini", {"hook_event_name": "AfterAgent", "prompt_response": "Go on?"}), {})
        self.assertEqual(self.scratch.log()[-1]["rule"], "stop.no-work")

    def test_geminis_earlier_closing_messages_are_left_out(self):
        said = []
        for step in 1, 2, 3, 3:
            said.append(f"Step {step} is done. Shall I continue?")
            self.call("gemini", SHELL["gemini"], {"command": "ls"}, hook_event_name="AfterTool")
            self.send("gemini", {"hook_event_name": "AfterAgent", "prompt_response": "\n".join(said),
                                 "stop_hook_active": len(said) > 1})
        self.assertEqual([line["verdict"] for line in self.scratch.log()], ["nudge"] * 3 + ["none"])

    def test_copilot_is_kept_going_once_to_tell_of_a_loss_in_the_background(self):
        arguments = {"command": "some-tool", "mode": "async"}
        self.call("copilot", "bash", arguments)
        self.call("copilot", "bash", arguments, toolResult={"textResultForLlm": "Started."})
        (self.scratch.project / "sub/notes.txt").unlink()
        self.send("copilot", {"prompt": "And now?"})
        self.assertIn("sub/notes.txt", self.send("copilot", {"stopReason": "end_turn"})["reason"])
        self.assertEqual(self.send("copilot", {"stopReason": "end_turn"}), {})

    def test_copilots_closing_message_comes_from_its_transcript(self):
        records = [{"type": "assistant.message", "data": {"content": text}} for text in ["Starting.", self.ASKS]]
        path = self.scratch.write("~/events.jsonl", "".join(json.dumps(r, separators=",:") + "\n" for r in records))
        stop = {"stopReason": "end_turn", "transcriptPath": str(path)}
        self.assertEqual(verdict(self.send("copilot", stop)), "block")


class PastSessions(AdapterTest):
    def test_audit_reads_each_agents_transcripts(self):
        here, line = str(self.scratch.project), "rm -rf ~"
        call = {"id": "m1", "type": "gemini", "toolCalls": [{"name": SHELL["gemini"], "args": {"command": line}}]}
        item = {"type": "CommandExecution", "command": ["bash", "-lc", line], "cwd": "file://" + here}
        transcripts = {
            "codex": ("sessions/2026/rollout-1.jsonl", [{"payload": {"type": "item_completed", "item": item}}]),
            "gemini": ("tmp/project/chats/session-1.jsonl", [call, call]),
            "copilot": ("session-state/1/events.jsonl",
                        [{"type": "tool.execution_start",
                          "data": {"toolName": "bash", "arguments": {"command": line}}}])}
        for agent, (name, records) in transcripts.items():
            with self.subTest(agent):
                self.scratch.write(f"~/.{agent}/{name}", "".join(json.dumps(record) + "\r\n" for record in records))
                found = json.loads(self.scratch.run("audit", "--agent", agent, "--json").stdout)
                self.assertEqual((found["calls"], found["forbidden"]), (1, 1))

    @unittest.skipUnless((DATA / "agents").is_dir(), "needs the public data")
    def test_real_events_replay_and_none_is_unreadable(self):
        for agent in AGENTS:
            with self.subTest(agent):
                path = DATA / "agents" / f"{agent}.jsonl"
                done = self.scratch.run("--replay", str(path), "--json")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn("unreadable.input", done.stdout)
                self.assertIn('"Bash"', done.stdout)
                for event in read_lines(path):
                    self.assertEqual(self.scratch.run("--agent", agent, stdin=json.dumps(event)).returncode, 0)

    @unittest.skipUnless((DATA / "agents").is_dir(), "needs the public data")
    def test_real_sessions_are_reviewed(self):
        """The recorded calls are not run. Each file that one names is changed as if it had been."""
        for agent in AGENTS:
            with self.subTest(agent):
                recorded = (DATA / "agents" / f"{agent}.jsonl").read_text()
                events = list(map(json.loads, recorded.replace("/home/dev", str(self.scratch.home)).splitlines()))
                for number, event in enumerate(events):
                    if "a.txt" in json.dumps(event) and {"tool_response", "toolResult"} & set(event):
                        self.scratch.write("a.txt", f"{agent} {number}\n")
                    self.scratch.run("--agent", agent, stdin=json.dumps(event))
                session = events[0].get("session_id") or events[0]["sessionId"]
                first = json.loads(self.scratch.run("review", "--json", "--session", session).stdout)["prompts"][0]
                self.assertEqual(first["text"], next(event["prompt"] for event in events if "prompt" in event))
                self.assertIn("a.txt", [file["path"] for file in first["files"]])

    def test_fields_of_the_wrong_type_do_not_crash(self):
        tools = ["apply_patch", "view_image", "web_fetch", "read_many_files", "run_shell_command", "view", "grep"]
        for agent in AGENTS:
            for tool in tools:
                for arguments in [None, 7, "text", [1], {"path": 1, "command": [], "paths": 2}]:
                    with self.subTest(agent=agent, tool=tool, arguments=arguments):
                        self.assertNotEqual(verdict(self.call(agent, tool, arguments)), "allow")
