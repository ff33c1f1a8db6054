"""A project with tests, in which an agent works through prompts."""
import json
from typing import Any

from undo_case import UndoCase

TESTS = """import unittest
from calc import add, half


class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
        self.assertEqual(add(0, 0), 0)

    def test_half(self):
        self.assertEqual(half(4), 2)
"""
PROJECT = f"""
git init -q --bare -b main ~/remote.git; git init -q -b main
printf 'def add(a, b):\\n    return a + b\\n\\n\\ndef half(a):\\n    return a // 2\\n' > calc.py
cat > test_calc.py <<'END'
{TESTS}END
seq 20 > list.txt; printf '%s\\n' .env __pycache__/ '*.db' > .gitignore
git add -A; git commit -qm start; git remote add origin ~/remote.git; git push -qu origin main
"""
RUN_TESTS = "python3 -B -m unittest 2>&1 | tail -5"


class ReviewCase(UndoCase):
    def setUp(self) -> None:
        super().setUp()
        self.shell(PROJECT)
        self.start_session()

    def prompt(self, text: str) -> Any:
        return self.send(self.scratch.event("UserPromptSubmit", prompt=text))

    def agent(self, command: str) -> str:
        """A call whose output the hook is given, as the client does."""
        event = self.begin(command)
        output = self.shell(command, check=False)
        said = self.send({**event, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}})
        return str(said.get("systemMessage", ""))

    def stop(self, message: str = "Done.") -> str:
        """What the user is told."""
        self.said_at_stop = self.send(self.scratch.event("Stop", last_assistant_message=message))
        return str(self.said_at_stop.get("systemMessage", ""))

    def prompts(self, *arguments: str) -> Any:
        return json.loads(self.command("review", "--json", *arguments))["prompts"]
