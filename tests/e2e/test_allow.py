"""Teaching the guard: allow, its offers, and rules that would change nothing. There is no key."""
import json

from scratch import ScratchTest, verdict_of

CONFIG = "~/.config/jev-autopilot/config.yaml"


class Teaching(ScratchTest):
    def setUp(self):
        super().setUp()
        del self.scratch.env["TYPESAFE_API_KEY"]
        self.scratch.commit({"src/a.js": ""})
        self.config = self.scratch.write(CONFIG, "approvals: local\n")

    def allow(self, *arguments, status=0):
        done = self.scratch.run("allow", *arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def prompt(self, command, approved=True):
        s, call = self.scratch, {"tool_name": "Bash", "tool_input": {"command": command}}
        s.send(s.event("PreToolUse", tool_use_id="t1", **call))
        s.send(s.event("PermissionRequest", **call))
        if approved:
            s.completed("Bash", call["tool_input"])

    def test_a_rule_approves_its_command_and_no_other(self):
        self.allow("frob build")
        self.assertEqual([self.scratch.bash(line) for line in ("frob build -v", "frob wipe", "frob build; sudo ls")],
                         ["allow", "none", "ask"])
        self.assertIn("routine already", self.allow("frob", "build"))
        self.assertEqual(self.config.read_text().count("frob build"), 1)

    def test_lines_tools_and_sites(self):
        s = self.scratch
        self.allow("timeout 5 frob build 'a b' | tail -3")
        self.assertEqual([s.bash("frob build"), s.bash("timeout 5 other")], ["allow", "none"])
        for typed, tool, arguments in [("mcp__notes__add", "mcp__notes__add", {}),
                                       ("https://example.com/a", "WebFetch", {"url": "https://example.com/b"})]:
            self.allow(typed)
            self.assertEqual(verdict_of(s.send(s.call(tool, arguments))), "allow")

    def test_the_file_keeps_its_layout(self):
        other = "{id: my.frob, class: risky, command: zap}"
        for text in ("\ufeff# mine\r\napprovals: local", f"rules: [{other}]\napprovals: local\n",
                     "approvals: local\nrules: []",
                     f"approvals: local\nrules:  # mine\n\n- {other}\n", "approvals: local\nrules:",
                     "rules:\n    - id: a\n      class: risky\n      command: zap\napprovals: local\n"):
            with self.subTest(text):
                self.scratch.configure(text)
                self.allow("frob")
                self.assertEqual(self.scratch.bash("frob"), "allow")
                self.assertEqual(self.scratch.bash("zap"), "ask" if "zap" in text else "none")
                self.assertEqual("# mine" in self.config.read_text(), "# mine" in text)
        for text, cause in [("{approvals: local}", "unusual layout"), ("aprovals: local", "unknown key")]:
            self.scratch.configure(text)
            self.assertIn(cause, self.allow("frob", status=1))
            self.assertEqual(self.config.read_text(), text)

    def test_here_holds_in_this_project_only(self):
        s = self.scratch
        self.allow("--here", "frob")
        self.assertEqual(s.bash("frob"), "allow")
        other = str(s.write("~/project-2/a").parent)
        self.assertEqual(verdict_of(s.send(s.call("Bash", {"command": "frob"}, cwd=other), CLAUDE_PROJECT_DIR=other)),
                         "none")

    def test_a_rule_that_would_change_nothing_says_why(self):
        for command in ("npm publish", "sudo ls", "rm -rf ~"):
            self.assertRegex(self.allow(command, status=1), r"No rule was written.*: the rule \S+ (asks|denies)")
        self.assertEqual(self.config.read_text(), "approvals: local\n")
        self.scratch.configure("rules: [{id: a, class: routine, command: [git push, npm publish]}]")
        done = self.scratch.run("policy", "check")
        self.assertEqual((done.returncode, done.stdout.count("changes nothing")), (0, 1), done.stdout)
        self.assertIn("'npm publish'", done.stdout)
        self.assertIn("--approvals local", self.allow("frob"))

    def test_a_rule_either_works_or_names_the_one_that_overrules_it(self):
        done = self.scratch.run("allow", "cargo install")
        self.assertEqual(self.scratch.bash("cargo install ripgrep"), "none" if done.returncode else "allow")
        self.assertRegex(done.stdout + done.stderr, r"Added|the rule \S+ leaves it")
        self.scratch.configure("rules: [{id: my.doubt, class: unknown, command: frob}]")
        self.assertIn("my.doubt leaves it", self.allow("frob", status=1))

    def test_it_offers_what_was_approved_again_and_again(self):
        for _ in range(2):
            self.prompt("frob build --fast | tail -1")
            self.prompt("frob wipe", approved=False)
            self.prompt("python3 -c 'import frob'")
            self.prompt("sudo ls")
        self.prompt("frob once")
        offers = [line.strip() for line in self.allow().splitlines()[1:]]
        self.assertEqual(offers, ["jev-autopilot allow 'frob build'  # 2 times"])
        self.assertEqual(self.config.read_text(), "approvals: local\n")
        self.scratch.on_terminal("allow", typed="y\n")
        self.assertEqual(self.scratch.bash("frob build"), "allow")
        self.assertIn("nothing to offer", self.allow())

    def test_audit_offers_only_rules_that_approve_their_calls(self):
        s = self.scratch
        calls = [("Bash", {"command": line}) for line in (
            "gdb -batch -ex run -ex bt ./a.out", "npm install left-pad", "git push origin feature",
            "python3 -c 'import frob' && other")] + [("mcp__notes__add", {})]
        lines = [{"type": "assistant", "cwd": str(s.project), "message": {"content": [
            {"type": "tool_use", "id": str(number), "name": name, "input": arguments}]}}
            for number, (name, arguments) in enumerate(calls)]
        s.write("~/.claude/projects/p/a.jsonl", "\n".join(map(json.dumps, lines)))
        rules = json.loads(s.run("audit", "--json").stdout)["rules"]
        self.assertNotRegex(rules, "run bt|python|other")
        s.configure(rules)
        self.assertEqual(json.loads(s.run("audit", "--json").stdout)["unknown"], 2, rules)

    def test_the_report_leads_with_what_interrupts_and_its_remedy_works(self):
        s = self.scratch
        for command in ("ls", "git status", "mkdir lib", "mcp-less --thing", "sudo ls"):
            s.bash(command)
        self.assertRegex(s.run("report").stdout, "^Up to 2 interruptions in 5 calls.* 1 prompt saved")
        self.prompt("frob build")
        self.prompt("frob build -v")
        self.prompt("sudo true")
        shown = s.run("report").stdout
        self.assertRegex(shown, r"(?s)^4 interruptions in 8 calls.*2 +frob build +jev-autopilot allow 'frob build'")
        self.assertNotRegex(shown, "tokens|cost|Jev")
        self.prompt("npm install left-pad")
        self.assertIn("jev-autopilot install --trust installs", s.run("report").stdout)

    def test_the_agent_cannot_teach_the_guard(self):
        self.scratch.configure("trust: [everyday]\nrules: [{id: a, class: routine, command: jev-autopilot}]")
        for command, verdict in [("jev-autopilot allow frob", "ask"), ("env jev-autopilot policy accept", "ask"),
                                 (f"{self.scratch.program} allow --here x", "ask"),
                                 ("echo 1 > ~/.local/share/jev-autopilot/accepted/x", "deny"),
                                 ("echo > /etc/jev-autopilot/config.yaml", "deny")]:
            with self.subTest(command):
                self.assertEqual(self.scratch.bash(command), verdict)
