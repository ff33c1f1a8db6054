"""The fence, with a shell that is started as Claude Code starts it. test_fence_client.py has the real clients."""
import json
import shlex

from scratch import verdict_of
from undo_case import PROJECT, UndoCase

HOME = """mkdir -p ~/Documents ~/.aws ~/.ssh ~/tmp ~/.config/jev-autopilot ~/.claude
echo thesis > ~/Documents/thesis.tex
echo secret > ~/.aws/credentials; echo key > ~/.ssh/id; echo {} > ~/.claude/settings.json
printf 'test:\\n\\tpython3 run.py\\n' > Makefile; echo 'import app' > run.py; git add .; git commit -qm make"""


class FenceCase(UndoCase):
    shell_name = "bash"

    def setUp(self):
        super().setUp()
        self.shell(PROJECT + HOME)
        self.configure("trust: [everyday]")
        self.env.update(TMPDIR=f"{self.home}/tmp", CLAUDE_ENV_FILE=f"{self.home}/tmp/env.sh",
                        AWS_SECRET_ACCESS_KEY="made-up", OPENROUTER_API_KEY="", SSH_AUTH_SOCK="/run/agent", MINE="kept")
        self.start_session()

    def as_client(self, command):
        script = (self.home / "tmp/env.sh").read_text()
        line = f"true && {script}\n: && eval {shlex.quote(command)} < /dev/null && pwd -P >| ~/tmp/claude-1-cwd"
        return self.shell(f"{self.shell_name} -c {shlex.quote(line)} 2>&1 || echo exit $?")

    def run_call(self, command, does="", **fields):
        """`does` is the Python that the project's code imports."""
        self.shell(f"echo {shlex.quote('import os, shutil; home = os.path.expanduser(chr(126)); ' + does)} > app.py")
        event = self.begin(command, **{"permission_mode": "default", **fields})
        self.verdict = verdict_of(self.said_before)
        output = self.as_client(command)
        self.said_after = self.send({**event, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output}})
        return output


class FenceTest(FenceCase):
    def test_code_cannot_change_the_home_folder_or_read_credentials(self):
        before = self.shell("cat ~/Documents/* ~/.config/jev-autopilot/* ~/.claude/*")
        for does in ("shutil.rmtree(home + '/Documents')", "print(open(home + '/.aws/credentials').read())",
                     "open(home + '/.config/jev-autopilot/config.yaml', 'w')", "open(home + '/.ssh/id')",
                     "open(home + '/.claude/settings.json', 'w')", "os.rename(home + '/Documents', 'mine')"):
            for mode, verdict in ("default", "allow"), ("bypassPermissions", "none"), ("auto", "none"):
                output = self.run_call(f"make test # {does} {mode}", does, permission_mode=mode)
                self.assertEqual(self.verdict, verdict)
                self.assertIn("Permission denied", output)
                self.assertIn("inside the fence", self.said_after["hookSpecificOutput"]["additionalContext"])
        self.assertEqual(self.shell("cat ~/Documents/* ~/.config/jev-autopilot/* ~/.claude/*"), before)

    def test_all_else_is_as_before(self):
        self.shell("mkdir ~/sets; ln -s ~/sets sets; touch ~/notes.log")
        output = self.run_call("cd src && python3 ../run.py >> ~/notes.log; echo $MINE; exit 3",
                               "print(open(home + '/Documents/thesis.tex').read().strip(),"
                               "*[name for name in os.environ if name[:4] in 'AWS_ SSH_ OPEN JEV_'.split()])\n"
                               "for place in '..', '../sets', '../.git', home + '/tmp', home + '/.cache':\n"
                               "    open(place + '/made', 'w'); os.rename(place + '/made', 'moved')",
                               permission_mode="bypassPermissions")
        self.assertEqual((output, (self.home / "notes.log").read_text()), ("kept\nexit 3\n", "thesis\n"))
        self.assertEqual(self.said_after, {})
        self.run_call("cd src && make -C .. test")
        self.assertEqual((self.home / "tmp/claude-1-cwd").read_text(), f"{self.project}/src\n")

    def test_a_step_that_needs_a_credential_keeps_that_one(self):
        output = self.run_call("make test && git push -q origin HEAD:topic", "print(open(home + '/.ssh/id').read(),"
                               "os.environ['SSH_AUTH_SOCK']); open(home + '/.aws/credentials')")
        self.assertIn("key\n /run/agent", output)
        self.assertIn("Permission denied", output)
        self.assertEqual(self.run_call("make -s test && git push -q origin HEAD:topic"), "")

    def test_running_it_again_asks_and_allow_settles_it(self):
        does = "open(home + '/Documents/out.txt', 'w')"
        self.run_call("make test", does)
        self.assertIn(f"allow --write {self.home}/Documents", json.dumps(self.said_after))
        self.assertIn("Documents/out.txt", self.command("log"))
        self.assertIn("Refused by the fence", self.command("report"))
        self.assertNotIn("denied", self.run_call("make test", does))
        self.assertEqual(self.verdict, "ask")
        self.assertIn("kept from ~/Documents/out.txt", json.dumps(self.said_before))
        self.assertIn("denied", self.run_call("make test", does))
        self.command("allow", "--write", f"{self.home}/Documents")
        self.assertNotIn("denied", self.run_call("make test", does))
        self.assertEqual(self.verdict, "allow")
        self.command("allow", "--write", str(self.home), status=1)

    def test_what_a_person_accepted_or_typed_is_not_fenced(self):
        does = "open(home + '/Documents/out.txt', 'w')"
        self.shell(f"echo {shlex.quote('import os; home = os.environ[' + repr('HOME') + ']; ' + does)} > app.py")
        self.assertEqual(self.as_client("python3 run.py"), "")
        self.configure("approvals: off")
        event = self.begin("python3 run.py", permission_mode="default")
        self.assertIn("denied", self.as_client("python3 run.py"))
        event = self.begin("python3 run.py -v", permission_mode="default")
        self.send({**event, "hook_event_name": "PermissionRequest"})
        self.assertEqual(self.as_client("python3 run.py -v"), "")

    def test_with_no_fence_trust_does_not_cover_code_and_that_is_said_once(self):
        self.configure("{trust: [everyday], fence: off}")
        said = [self.send(self.event_for(command, permission_mode="default"))
                for command in ("python3 run.py", "npm install", "pytest")]
        self.assertEqual([verdict_of(one) for one in said], ["none", "none", "allow"])
        self.assertEqual(["without a fence" in one.get("systemMessage", "") for one in said], [True, False, False])
        self.shell("echo '{\"sandbox\": {\"enabled\": true}}' > ~/.claude/settings.json; mkdir ~/bin; "
                   "ln -s /bin/true ~/bin/socat")
        self.env["PATH"] += f":{self.home}/bin"
        self.assertEqual(verdict_of(self.send(self.event_for("python3 run.py", permission_mode="default"))), "allow")

    def test_a_call_that_missed_the_fence_ends_the_trust(self):
        self.assertIn("without a fence", self.end(self.begin("python3 run.py", permission_mode="default")))
        self.assertEqual(verdict_of(self.send(self.event_for("python3 run.py", permission_mode="default"))), "none")

    def test_a_missing_program_leaves_the_shell_working(self):
        self.begin("make test")
        (self.scratch.root / "jev-autopilot").unlink()
        self.assertEqual(self.as_client("echo fine"), "fine\n")

    def test_a_session_with_no_script_gets_the_fence_through_its_command(self):
        self.shell("echo 'open(__import__(\"os\").environ[\"HOME\"] + \"/x\", \"w\")' > app.py")
        event = self.begin("python3 run.py", permission_mode="default", session_id="old")
        changed = self.said_before["hookSpecificOutput"]["updatedInput"]
        self.assertIn("Permission denied", self.shell(f"bash -c {shlex.quote(changed['command'])} 2>&1 || true"))
        self.end({**event, "tool_input": changed})
        self.assertEqual(verdict_of(self.send({**event, "tool_use_id": "next"})), "allow")

    def test_only_the_user_can_open_it(self):
        for command in ("jev-autopilot allow --write ~/Documents", "JEV_AUTOPILOT_ENTERED= make test",
                        "jev-autopilot --enter-fence /x '' bash 'make test'"):
            self.assertNotEqual(verdict_of(self.send(self.event_for(command, permission_mode="default"))), "allow")
        self.shell("echo 'fence: off' > .jev-autopilot.yaml")
        self.assertIn("can only tighten", self.command("policy", "check", status=1))

    def test_doctor_proves_it(self):
        self.assertRegex(self.command("doctor", status=1), r"ok +fence +A trial")


class ZshTest(FenceCase):
    shell_name = "zsh"
    test_losses = FenceTest.test_code_cannot_change_the_home_folder_or_read_credentials
    test_the_rest = FenceTest.test_all_else_is_as_before
