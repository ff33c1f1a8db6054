"""Shell completion follows the parser."""
import shutil
import subprocess
import unittest

from scratch import ScratchTest


class Completion(ScratchTest):
    def shell(self, name, script):
        env = {**self.scratch.env, "PATH": f"{self.scratch.program.parent}:{self.scratch.env['PATH']}"}
        return subprocess.run([name, "-c", script], env=env, text=True, capture_output=True, check=True).stdout

    def test_candidates(self):
        for words, expected in [(["ins"], ["install"]), (["install", "--no"], ["--no-browser"]),
                                (["install", "-s", ""], ["user", "project", "local"]),
                                (["install", "--scope", "=", "p"], ["project"]), (["policy", "ch"], ["check"]),
                                (["install", "--scope", "user", "--dry"], ["--dry-run"]), (["install", "--us"], []),
                                (["completion", "z"], ["zsh"]), (["launch", "--", "--d"], []), ([], [])]:
            with self.subTest(words):
                lines = self.scratch.run("--complete", *words).stdout.splitlines()
                self.assertEqual([line.split("\t")[0] for line in lines], expected)

    def test_bash(self):
        self.assertEqual(self.shell("bash", 'eval "$(jev-autopilot completion bash)"; COMP_CWORD=2\n'
                                    "COMP_WORDS=(jev-autopilot install --ob); _jev_autopilot jev-autopilot --ob\n"
                                    'echo "${COMPREPLY[@]}"'), "--observe\n")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        offered = self.shell("zsh", 'compdef() { :; }; _describe() { print -l ${(P)2}; }\n'
                             'eval "$(jev-autopilot completion zsh)"; words=(jev-autopilot doc); CURRENT=2\n'
                             "_jev-autopilot")
        self.assertRegex(offered, r"^doctor:\w.*\n$")
