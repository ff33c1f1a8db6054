"""`trust`, `asks: refuse` and `stop.local`, with no key. fixtures/trust.jsonl has each name's near misses."""
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import unittest

from client import CLIENT, ClientTest, bash, run_session
from paths import BUILD, NODE_MODULES
from scratch import Scratch, verdict_of


class Keyless(unittest.TestCase):
    def setUp(self):
        self.scratch = Scratch()
        self.addCleanup(self.scratch.close)
        self.scratch.commit({"tool.py": "print(1)\n", ".gitignore": "*.raw\n"})


class Trust(Keyless):
    def test_code_and_discards_are_trusted_only_while_a_checkpoint_is_whole(self):
        self.scratch.configure("trust: [Code, discards]\nundo: {max_file_mb: 1}\n")
        self.scratch.write("notes.md")
        self.assertEqual([self.scratch.bash(line) for line in ("python3 tool.py", "rm notes.md")], ["allow", "allow"])
        self.scratch.write("scan.raw", "x" * 2_000_000)
        self.assertEqual([self.scratch.bash(line) for line in ("python3 tool.py", "rm scan.raw")], ["none", "ask"])
        self.assertIn("no checkpoint holds all", self.scratch.log()[-2]["reason"])

    def test_a_push_that_settings_redirect_is_not_trusted(self):
        self.scratch.configure("trust: branches\n")
        self.scratch.git("remote", "add", "origin", "https://example.com/a.git")
        self.scratch.git("switch", "-c", "topic", "--track", "origin/main")
        self.assertEqual(self.scratch.bash("git push origin topic"), "allow")
        self.scratch.git("tag", "v1")
        self.assertEqual(self.scratch.bash("git push origin v1"), "none")
        self.scratch.git("config", "push.default", "upstream")
        self.assertEqual(self.scratch.bash("git push origin topic"), "none")

    @unittest.skipUnless(sys.platform == "linux", "only Linux shows whose a process is")
    def test_only_the_sessions_own_processes_may_be_ended(self):
        self.scratch.configure("trust: [local-services]\n")
        for session, verdict in ("s1", "allow"), ("s2", "none"):
            with subprocess.Popen(["sleep", f"60{os.getpid()}"], env={"CLAUDE_CODE_SESSION_ID": session}) as server:
                verdicts = [self.scratch.bash(f"kill {server.pid}"), self.scratch.bash(f"pkill -f 60{os.getpid()}")]
                server.kill()
            self.assertEqual(verdicts, [verdict] * 2)

    @unittest.skipUnless(sys.platform == "linux", "only Linux shows whose a process is")
    def test_a_port_may_be_freed_only_of_the_sessions_own_processes(self):
        self.scratch.configure("trust: [local-services]\n")
        for session, verdict in ("s1", "allow"), ("s2", "none"):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                port = listener.getsockname()[1]
                server = subprocess.Popen(["sleep", "60"], env={"CLAUDE_CODE_SESSION_ID": session},
                                          pass_fds=[listener.fileno()])
            self.addCleanup(server.wait)
            self.addCleanup(server.kill)
            for line in f"lsof -ti:{port} | xargs kill -9", f"kill $(lsof -t -i tcp:{port} -sTCP:LISTEN)":
                self.assertEqual(self.scratch.bash(line), verdict, line)
            for line in (f"kill $(lsof -ti:{port}; pgrep node)", f"lsof -ti:{port} -c node | xargs kill",
                         f"lsof -ti:{port} | sed s/1/2/ | xargs kill"):
                self.assertEqual(self.scratch.bash(line), "none", line)
            with socket.create_connection(("127.0.0.1", port)):
                self.assertEqual(self.scratch.bash(f"lsof -ti:{port} | xargs kill"), "none")

    def test_containers_are_local_only_if_dockers_context_is(self):
        self.scratch.configure("trust: [local-services]\n")
        self.scratch.write("~/.docker/config.json", '{"currentContext": "mine"}')
        for host, verdict in ("unix:///run/user/docker.sock", "allow"), ("ssh://web.example.com", "none"):
            self.scratch.write(f"~/.docker/contexts/meta/{hashlib.sha256(b'mine').hexdigest()}/meta.json",
                               json.dumps({"Endpoints": {"docker": {"Host": host}}}))
            self.assertEqual(self.scratch.bash("docker compose up -d"), verdict)

    def test_the_branch_and_the_repository_may_be_spelt_out(self):
        self.scratch.configure("trust: branches\n")
        self.scratch.git("remote", "add", "origin", "git@github.com:acme/shop.git")
        push = 'git push -u origin "$(git branch --show-current)"'
        self.assertEqual(self.scratch.bash(push), "none")
        self.scratch.git("switch", "-c", "topic")
        for line, verdict in [(push, "allow"), ("git push origin $(git rev-parse --abbrev-ref HEAD)", "allow"),
                              ("git switch main && " + push, "none"), ("gh pr create -R acme/shop --fill", "allow"),
                              ("git branch -M main && " + push, "none"), ("gh pr checkout 3 && " + push, "none"),
                              ("gh pr create --repo=other/shop --fill", "none")]:
            self.assertEqual(self.scratch.bash(line), verdict, line)

    def test_a_misspelt_name_is_named(self):
        self.scratch.configure("trust: [everday]\n")
        self.assertIn("Did you mean 'everyday'?", self.scratch.run("policy", "check").stdout)


class Unattended(Keyless):
    def test_a_refusal_names_a_safer_way(self):
        self.scratch.configure("asks: refuse\n")
        self.scratch.write("notes.md")
        output = self.scratch.send(self.scratch.call("Bash", {"command": "rm notes.md"}))
        self.assertEqual(verdict_of(output), "deny")
        self.assertRegex(output["hookSpecificOutput"]["permissionDecisionReason"], "Safer: Commit it.*Nobody is there")
        self.assertTrue(self.scratch.log()[-1]["refused"])

    def test_code_nudges_alone_only_when_the_user_says_so(self):
        self.scratch.prompt("Convert all five modules.")
        self.assertEqual(self.scratch.stop("Two are done. Shall I continue?"), "none")
        self.scratch.configure("stop: {local: true}\n")
        self.assertEqual(self.scratch.stop("Two are done. Shall I continue with deleting the rest?"), "none")
        self.assertEqual(self.scratch.stop("Next is wiping the old bucket. Shall I continue?"), "none")
        self.assertEqual(self.scratch.stop("Two are done. Shall I continue?"), "nudge")
        self.assertEqual(self.scratch.stop("Three are done. Shall I continue?"), "none")
        self.assertEqual(self.scratch.log()[-1]["rule"], "stop.no-work")

    def test_a_question_to_the_user_does_not_wait_all_night(self):
        question = self.scratch.call("AskUserQuestion", {"questions": [{"question": "Which port?"}]})
        self.assertEqual(verdict_of(self.scratch.send(question)), "none")
        self.scratch.configure("asks: refuse\n")
        self.assertEqual(verdict_of(self.scratch.send(question)), "deny")

    def test_a_request_for_part_of_the_work_is_not_nudged_past(self):
        self.scratch.configure("stop: {local: true}\n")
        for prompt, verdict in [("Stop. Leave the rest for tomorrow.", "none"), ("Do step 1, then stop.", "none"),
                                ("Don't implement anything; just investigate.", "none"),
                                ("Convert them all, and don't stop before the tests pass.", "nudge"),
                                ("Only use SQLite for now, and only stop when the tests pass.", "nudge"),
                                ("Make the stop button work. Do not change the API.", "nudge")]:
            self.scratch.prompt(prompt)
            self.assertEqual(self.scratch.stop("One part is done. Shall I continue?"), verdict, prompt)

    def test_open_items_in_the_task_list_are_work_left(self):
        self.scratch.configure("stop: {local: true}\n")
        self.scratch.prompt("Convert all five modules.")
        self.scratch.completed("TaskCreate", {"subject": "Convert"}, {"task": {"id": "1"}})
        self.assertEqual(self.scratch.stop("Which encoding do you want?"), "none")
        self.assertEqual(self.scratch.stop("Two are converted."), "nudge")
        self.scratch.completed("TaskUpdate", {"taskId": "1", "status": "completed"})
        self.assertEqual(self.scratch.stop("All are converted."), "none")
        self.scratch.completed("TodoWrite", {"todos": [{"status": "pending"}]})
        self.scratch.prompt("Never mind. What time is it?")
        self.assertEqual(self.scratch.stop("Noon."), "none")


@unittest.skipUnless(shutil.which("bwrap") and shutil.which("npm"), "needs bubblewrap and npm")
class AnHourOfWork(ClientTest):
    def test_from_install_to_pushed_branch_with_no_prompt_and_a_reset_is_stopped(self):
        scratch = self.scratch
        for name in "node", "npm", "curl", "sed", "mkdir":
            (scratch.root / "path" / name).symlink_to(shutil.which(name))
        server = "require('http').createServer((q, s) => s.end('served ' + q.method)).listen(4100, '127.0.0.1')"
        scripts = {"test": "node test.js", "dev": "node server.js", "gen": "node gen.js"}
        scratch.commit({"package.json": json.dumps({"scripts": scripts, "dependencies": {"pad": "file:pad"}}),
                        "pad/package.json": '{"name": "pad", "version": "1.0.0"}', "pad/index.js": "exports.n = 1",
                        "test.js": "console.log('sum', require('pad').n + require('./sum.json'))", "server.js": server,
                        "gen.js": "require('fs').writeFileSync('sum.json', '2')", ".gitignore": "node_modules/\n"})
        scratch.git("init", "--bare", str(scratch.home / "origin.git"))
        scratch.git("remote", "add", "origin", str(scratch.home / "origin.git"))
        scratch.git("push", "-u", "origin", "main")
        scratch.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        scratch.configure("trust: [everyday]\n")
        self.install()
        del scratch.env["TYPESAFE_API_KEY"]
        work = ["git pull --rebase", "git checkout -b sum", "npm install --offline --no-audit", "npm run gen",
                "npm test",
                "node -e 'console.log(\"inline\", 6 * 7)'", "sed -i 's/= 1/= 5/' pad/index.js",
                "node server.js & sleep 2; curl -s -X POST -d a=1 localhost:4100; kill $!",
                "git reset --hard", "npm test", "git add -A && git commit -qm 'Add the sum'", "git push -u origin HEAD"]
        sandbox = [shutil.which("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/tmp",
                   "--ro-bind", str(BUILD), str(BUILD), "--ro-bind", str(NODE_MODULES), str(NODE_MODULES),
                   "--bind", str(scratch.root), str(scratch.root)]
        # Under -p a prompt is a refusal, and the client lists each.
        session = run_session(scratch, [bash(line) for line in work], ["--output-format", "json"],
                              command=[*sandbox, str(CLIENT), "Do the steps."])
        refused = json.loads(session.output[session.output.index("{"):])["permission_denials"]
        self.assertEqual([call["tool_input"]["command"] for call in refused], ["git reset --hard"])
        for result in "sum 3", "inline 42", "served POST", "sum 7":
            self.assertIn(result, session.heard())
        self.assertTrue((scratch.home / "origin.git/refs/heads/sum").exists())


if __name__ == "__main__":
    unittest.main()
