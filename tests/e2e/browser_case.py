"""What the browser tests share: a scratch home, the stand-in, sites, and ways to call the tools."""
import json
import pathlib
import queue
import re
import shutil
import subprocess
import sys
import threading
import time
import unittest
import uuid
from typing import Any, Callable, Optional

from browser_sites import SAY, Shop, Site
from paths import PROGRAM
from scratch import Scratch, verdict_of
from stand_in import Json, StandIn, permissive


def eventually(holds: Callable[[], object], seconds: float = 10) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


class Home(Scratch):
    """A user of their own, whose Jev is the stand-in."""

    def __init__(self) -> None:
        super().__init__()
        self.store = self.home / ".local/share/jev-autopilot/learnings"
        self.jev = StandIn()
        self.use_jev(self.jev)

    def hook(self, tool: str, arguments: Json, call_id: str = "t1", **env: str) -> str:
        event = self.call("mcp__jev-autopilot__" + tool, arguments)
        return verdict_of(self.send({**event, "tool_use_id": call_id}, **env))

    def browsers(self) -> list[int]:
        """The browser processes that run on a profile in this home."""
        found = []
        for entry in pathlib.Path("/proc").glob("[0-9]*"):
            try:
                if f"--user-data-dir={self.root}/".encode() in (entry / "cmdline").read_bytes():
                    found.append(int(entry.name))
            except OSError:
                continue
        return sorted(found)

    def close(self) -> None:
        self.jev.close()
        (self.state / "browser/spaces.sock").unlink(missing_ok=True)
        eventually(lambda: not self.browsers())
        super().close()


class Client:
    """An MCP client. As Claude Code does, it shows each call to the hook first."""

    def __init__(self, home: Home, person: Optional[Callable[[str], str]] = None,
                 revision: str = "2025-11-25") -> None:
        self.home = home
        self.person = person
        self.notices: list[Json] = []
        self.inbox: "queue.Queue[Json]" = queue.Queue()
        self.process = subprocess.Popen([PROGRAM, "mcp"], env=home.env, text=True, bufsize=1,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self.listen, daemon=True).start()
        capabilities: Json = {"elicitation": {"form": {}}} if person else {}
        self.greeting = self.reply(self.request(
            "initialize", {"protocolVersion": revision, "capabilities": capabilities}))
        self.send({"method": "notifications/initialized"})

    def listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self.inbox.put(json.loads(line))

    def write(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + "\n")

    def send(self, message: Json) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}))

    def request(self, method: str, params: Json) -> str:
        name = str(uuid.uuid4())
        self.send({"id": name, "method": method, "params": params})
        return name

    def reply(self, name: Optional[str]) -> Json:
        while True:
            message = self.inbox.get(timeout=60)
            if message.get("method") == "elicitation/create" and self.person:
                choice = self.person(message["params"]["message"])
                self.send({"id": message["id"],
                           "result": {"action": "accept", "content": {"next": choice}}})
            elif "method" not in message and message.get("id") == name:
                return message
            else:
                self.notices.append(message)

    def start(self, tool: str, arguments: Json, call_id: str = "") -> str:
        """With a `call_id`, the hook is the caller's business."""
        if not call_id:
            call_id = "toolu_" + uuid.uuid4().hex
            script, self.home.jev.script = self.home.jev.script, permissive
            self.home.hook(tool, arguments, call_id)
            self.home.jev.script = script
        meta = {"claudecode/toolUseId": call_id, "progressToken": call_id}
        return self.request("tools/call", {"name": tool, "arguments": arguments, "_meta": meta})

    def result(self, name: str) -> Json:
        return dict(json.loads(self.reply(name)["result"]["content"][0]["text"]))

    def call(self, tool: str, /, **arguments: Any) -> Json:
        return self.result(self.start(tool, arguments))

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait(20)


needs_browser = unittest.skipUnless(
    sys.platform == "linux" and any(map(shutil.which, ("chromium", "google-chrome"))), "needs Linux and Chromium")


@needs_browser
class BrowserCase(unittest.TestCase):
    """Tests of one class share a home, and through space 1 a browser."""

    home: Home

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Home()
        cls.addClassCleanup(cls.home.close)

    def setUp(self) -> None:
        self.site, self.other = Shop(), Site("localhost")
        self.site.other, self.other.other = self.other.url, self.site.url
        self.addCleanup(self.site.close)
        self.addCleanup(self.other.close)
        self.jev = self.home.jev
        self.jev.requests.clear()
        self.jev.fault = None
        self.jev.script = permissive

    def command(self, *arguments: str) -> Json:
        done = self.home.run(*arguments)
        *lines, last = done.stdout.splitlines() or [json.dumps({"stderr": done.stderr})]
        return {**json.loads(last), "exit": done.returncode, "lines": lines}

    def do(self, script: Callable[[Json], Json], path: str, *arguments: str) -> Json:
        """Runs a task from `path` on the shop, or from a whole URL, or with neither in place."""
        self.jev.script = script
        url = self.site.url + path if path.startswith("/") else path
        return self.command("browse", "do", "Do what the plan says", *arguments, "--space", "1",
                            *(["--url", url] if url else []))

    def do_on(self, page: str, script: Callable[[Json], Json], *arguments: str) -> Json:
        self.site.pages["/page"] = page
        return self.do(script, "/page", *arguments)

    def said(self) -> list[str]:
        """What pages have reported through SAY."""
        return [fields.get("what", "") for fields in self.site.got("/said")]

    def assert_status(self, result: Json, status: str) -> None:
        self.assertEqual(result.get("status"), status, json.dumps(result, indent=1))

    def assert_no_browser(self) -> None:
        self.assertTrue(eventually(lambda: not self.home.browsers()), self.home.browsers())

    def client(self, person: Optional[Callable[[str], str]] = None, revision: str = "2025-11-25") -> Client:
        client = Client(self.home, person, revision)
        self.addCleanup(client.close)
        return client


class WheelCase(BrowserCase):
    """A user with no key, who looks and acts. `rows` is the latest table."""

    def setUp(self) -> None:
        super().setUp()
        self.key = self.home.env.pop("TYPESAFE_API_KEY")
        self.addCleanup(self.use_key)
        self.rows: list[str] = []

    def use_key(self) -> None:
        self.home.env["TYPESAFE_API_KEY"] = self.key

    def browse(self, *arguments: str) -> Json:
        result = self.command("browse", *arguments, "--space", "1")
        self.rows = result.get("elements", self.rows)
        return result

    def look(self, page: str = "", *arguments: str) -> Json:
        if page:
            self.site.pages["/page"] = SAY + page
        result = self.browse("look", *arguments, *(["--url", self.site.url + "/page"] if page else []))
        self.assert_status(result, "done")
        return result

    def names(self) -> list[str]:
        """Role, label and context of each row."""
        return [re.findall(r'\] (\w+ "[^"]*"(?: in "[^"]*")?)', row)[0] for row in self.rows]

    def row(self, pattern: str) -> str:
        found = [row for row in self.rows if re.search(pattern, row)]
        self.assertTrue(found, f"no {pattern} in\n" + "\n".join(self.rows))
        return found[0]

    def index(self, pattern: str) -> str:
        return self.row(pattern)[1:].split("]")[0]

    def act(self, operation: str, pattern: str = "", *arguments: str, status: str = "done") -> Json:
        result = self.browse("act", operation, *([self.index(pattern)] if pattern else []), *arguments)
        self.assert_status(result, status)
        return result
