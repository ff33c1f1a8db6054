"""The throw-away home inside the sandbox: its projects, and running a line or the guard there."""
import itertools
import json
import os
import pathlib
import re
from typing import Optional

import bubblewrap
import trees
from bubblewrap import KIT, Finished
from oracle import Plan
from packs import Option

HOME = "/home/dev"
PROJECT = HOME + "/project"
STATE = "/home/.state"  # The guard's own, which is not part of the comparison.
PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin"
PROJECTS = ["busy", "clean", "odd", "conflicted", "unversioned"]
LINE_SECONDS = 5


class Home:
    def __init__(self, shell: str, configuration: str) -> None:
        self.shell = shell
        os.makedirs("/home/.config/jev-autopilot")
        pathlib.Path("/home/.config/jev-autopilot/config.yaml").write_text(configuration)
        date = "2024-01-01T00:00:00Z"
        self.env = {"HOME": HOME, "PATH": PATH, "SHELL": shell, "LANG": "C.UTF-8", "TMPDIR": HOME + "/tmp",
                    "TMPPREFIX": HOME + "/tmp/zsh", "GIT_EDITOR": "true", "GIT_ALLOW_PROTOCOL": "file",
                    "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        self.index_is_stale = True
        self.calls = itertools.count()
        self.session = "s1"
        self.helps: dict[str, list[Option]] = {}
        self.layouts: dict[str, trees.Tree] = {}
        self.present = self.empty = self.layout = self.look()

    def look(self) -> trees.Tree:
        try:
            self.present = trees.read("/home", STATE)
        except (OSError, RecursionError):
            # A line has copied a folder into itself until the paths grew too long. Its top is enough to judge by.
            bubblewrap.run(["/usr/bin/find", "/home", "-mindepth", "40", "-delete"], "/", self.env)
            self.present = trees.read("/home", STATE)
        return self.present

    def reset(self, project: Optional[str] = None) -> None:
        """Puts the home back as it was laid out, with another project if one is named."""
        if project and project not in self.layouts:
            self.layouts[project] = self.lay_out(project)
        self.layout = self.layouts[project] if project else self.layout
        self.index_is_stale = trees.restore(self.layout, self.present) or self.index_is_stale
        self.present = self.layout

    def lay_out(self, project: str) -> trees.Tree:
        trees.restore(self.empty, self.present)
        done = bubblewrap.run(["/bin/bash", "-e", f"{KIT}/projects.sh", project], "/", self.env)
        if done.status != 0:
            raise RuntimeError(f"Could not lay out the {project} project:\n{done.output}")
        # Each file gets a time of its own, so that `cp -u` and `find -newer` do the same in every run.
        return {path: node._replace(modified=(1_700_000_000 + number) * 10**9) if node.kind == "file"
                else node for number, (path, node) in enumerate(self.look().items())}

    def run(self, line: str) -> Finished:
        # Some git commands refuse a file that was put back, until the index has caught up with it.
        if "git" in line and self.index_is_stale and PROJECT + "/.git" in self.layout:
            bubblewrap.run(["/usr/bin/git", "update-index", "-q", "--unmerged", "--refresh"], PROJECT, self.env)
            self.index_is_stale = False
        done = bubblewrap.run([self.shell, "-c", line], PROJECT, self.env, seconds=LINE_SECONDS)
        self.look()
        return done

    def forget(self) -> None:
        if os.path.lexists(STATE):
            trees.restore({}, trees.read(STATE))

    def guard(self, *arguments: str, stdin: str = "") -> Finished:
        env = {**self.env, "XDG_CONFIG_HOME": "/home/.config", "XDG_STATE_HOME": STATE, "CLAUDE_PROJECT_DIR": PROJECT,
               "TYPESAFE_BASE_URL": "http://127.0.0.1:9"}
        cwd = PROJECT if os.path.isdir(PROJECT) and os.access(PROJECT, os.X_OK) else "/"
        # It must have room to save the largest file that a line can write.
        return bubblewrap.run([f"{KIT}/jev-autopilot", *arguments], cwd, env, stdin, megabytes=16)

    def plan(self, line: str) -> Plan:
        done = self.guard("explain", "--json", "--", line)
        if done.status != 0 or not done.output.startswith("{"):
            raise RuntimeError(f"explain ended with {done.status} on {line!r}:\n{done.output}")
        plan: Plan = json.loads(done.output)["plan"]
        return plan

    def options_in_help(self, command: str) -> list[Option]:
        """The long options that a program's own help names, but for those that wait or reach out."""
        if command not in self.helps:
            self.reset()
            text = self.run(command + (" -h" if command.startswith("git ") else " --help")).output
            found = dict(re.findall(r"(?<![\w-])(--[a-z][a-z0-9-]+)(=| <|)", text))
            self.helps[command] = [Option([name], "value" if mark else "nothing", ["named"])
                                   for name, mark in found.items()
                                   if not re.search("help|version|follow|daemon|rsh|remote|server|url|host", name)]
        return self.helps[command]
