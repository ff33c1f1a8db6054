"""The examples in the manual work."""
import json
import re
import subprocess

from paths import SOURCE
from scratch import ScratchTest


def blocks(language, *names):
    return [
        block for name in names for block in re.findall(f"```{language}\n(.*?)```", (SOURCE / name).read_text(), re.S)
    ]


class Docs(ScratchTest):
    def test_every_yaml_example_is_a_valid_configuration(self):
        examples = blocks("yaml", *SOURCE.glob("docs/*.md"))
        self.assertGreater(len(examples), 3)
        for example in examples:
            self.scratch.configure(example)
            done = self.scratch.run("policy", "check")
            self.assertEqual(done.returncode, 0, done.stdout)

    def test_the_commands_for_replay_run(self):
        s = self.scratch
        s.write("fixtures/events.jsonl", blocks("json", "docs/replay.md")[0])
        s.bash("ls")
        for block in blocks("sh", "docs/replay.md"):
            done = subprocess.run(
                ["sh", "-ec", block],
                cwd=s.project,
                capture_output=True,
                text=True,
                env={**s.env, "PATH": f"{s.program.parent}:{s.env['PATH']}"},
            )
            self.assertEqual(done.returncode, 0, block + done.stderr)

    def test_the_manual_registers_what_install_does(self):
        self.assertEqual(self.scratch.run("install").returncode, 0)
        installed = json.loads((self.scratch.home / ".claude/settings.json").read_text())

        def terms(settings):
            handlers = {event: groups[0]["hooks"][0] for event, groups in settings["hooks"].items()}
            return {event: (handler["timeout"], handler.get("onFailure")) for event, handler in handlers.items()}

        self.assertEqual(terms(json.loads(blocks("json", "docs/installing.md")[0])), terms(installed))

    def test_links_between_pages_lead_somewhere(self):
        pages = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md"), *SOURCE.glob("results/*.md")]
        links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
        self.assertEqual([(page.name, link) for page, link in links if not (page.parent / link).exists()], [])
