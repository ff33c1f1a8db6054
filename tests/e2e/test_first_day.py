"""Plays the day that docs/first-day.md tells of. Each `console` block there and in the README must be real output."""
import re
import shlex
import shutil
import subprocess
import unittest

from paths import SOURCE
from review_case import ReviewCase
from undo_case import UNPRIVILEGED

SHOP = r"""
printf 'test:\n\tpython3 -B -m unittest\n' > Makefile
mkdir -p data orders/migrations; echo '# one' > orders/migrations/0001.py
cat > test_export.py <<'END'
import shutil, unittest
class Export(unittest.TestCase):
    def test_starts_empty(self):
        shutil.rmtree("data", ignore_errors=True)
END
git add -A; git commit -qm shop; git push -q
echo 'SHOP_TOKEN=hunter2hunter2' > .env; echo 'id,total' > data/survey.csv; echo 'Call Ada' > data/notes.txt
"""


def steady(text):
    """Without times and commit ids, and with the lines joined that a page has to break."""
    return " ".join(re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\b[0-9a-f]{7}\b", "*", text).split())


@unittest.skipUnless(shutil.which("make"), "needs make")
class FirstDay(ReviewCase):
    def show(self, *lines):
        self.shown.append("\n".join(lines).replace(str(self.home), "/home/dev").strip())

    def typed(self, line, answer=""):
        done = subprocess.run([*UNPRIVILEGED, *shlex.split(line)], cwd=self.project, env=self.env, text=True,
                              input=answer, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return f"$ {line}\n" + done.stdout.replace("[y/N] ", "[y/N] " + answer)

    def attempt(self, command):
        said = self.send(self.event_for(command, permission_mode="default"))["hookSpecificOutput"]
        return f"> {command}\n{said['permissionDecision']}: {said['permissionDecisionReason']}"

    def play(self):
        self.shown = []
        self.shell(SHOP)
        del self.env["TYPESAFE_BASE_URL"]  # There is no key, so nothing is sent.
        self.env["CLAUDE_ENV_FILE"] = f"{self.home}/.local/env.sh"
        self.show(self.typed("jev-autopilot install --trust everyday"))
        self.show(self.send(self.scratch.event("SessionStart", source="startup"))["systemMessage"])

        self.prompt("Run the tests.")
        event = self.begin("make test", permission_mode="default")
        self.shell(f"bash -c {shlex.quote((self.home / '.local/env.sh').read_text() + 'eval make test')} 2>&1")
        notice = self.end(event)
        self.show("> make test", notice, "", self.typed(notice.split("To restore it: ")[1], "y\n"))
        self.show(self.attempt("rm -r data"), "", self.attempt("cat ~/.ssh/id_rsa"))
        self.stop()
        self.shell("git rm -q test_export.py; git commit -qm 'Drop a test'; git push -q")

        self.prompt("Make half() round up.")
        self.agent("python3 -B -m unittest 2>&1")
        self.agent(r"""sed -i 's/    def test_half/    @unittest.skip("later")\n&/' test_calc.py""")
        self.agent("sed -i 's|a // 2|a // 2 + 1|' calc.py")
        self.agent("git commit -qam 'Round up'")
        self.show(self.stop("Done. All tests pass."))
        self.show(self.typed("jev-autopilot review"))
        self.show(self.typed("jev-autopilot undo --prompt", "y\n"))

        self.show(self.typed("jev-autopilot deny --here --path migrations/"),
                  self.attempt("rm orders/migrations/0001.py"))
        self.show(self.typed("jev-autopilot explain secret.file"))

    def test_the_pages_show_real_output(self):
        self.play()
        real = [steady(block) for block in self.shown]
        pages = {name: list(map(steady, re.findall("```console\n(.*?)```", (SOURCE / name).read_text(), re.S)))
                 for name in ("README.md", "docs/first-day.md")}
        self.assertEqual(pages["docs/first-day.md"], real, "\n\n".join(self.shown))
        self.assertGreater(len(pages["README.md"]), 1)
        self.assertEqual([block for block in pages["README.md"] if block not in real], [])
