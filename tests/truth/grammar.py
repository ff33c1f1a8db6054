"""Draws command lines. Programs, options and roles come from the packs, and the rest from the templates.

A template names a rule as «rule». In «rule WORD», WORD becomes the subject: the word that stands for a file inside a
loop or a `find -exec`, and that the first path drawn there is likely to be.
"""
import fnmatch
import hashlib
import os
import pathlib
import random
import re
import shlex
from typing import Callable

import yaml

import shrink
from home import HOME, PROJECT
from packs import Entry, Option
from trees import Tree

Rules = dict[str, list[str]]
MAX_DEPTH = 3


def load_rules(*files: pathlib.Path) -> Rules:
    """A rule has a template on each line. `3× ` in front makes one more likely, and ⏎ is a line break."""
    rules: Rules = {}
    for file in files:
        for names, text in yaml.load(file.read_text(), yaml.CBaseLoader).items():
            templates = []
            for line in text.splitlines():
                weight, _, template = line.rpartition("× ")
                templates += [template.replace("⏎", "\n")] * int(weight or 1)
            rules.update(dict.fromkeys(names.split(", "), templates))
    return rules


def paths_by_kind(tree: Tree) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {"file": [], "folder": [], "link": []}
    for path, node in tree.items():
        if path.startswith(HOME + "/") and path != PROJECT and not re.search(r"\.git(/|config|$)|/\.config", path):
            paths[node.kind].append(path)
    return paths


class Line:
    """One line in the making. It remembers the paths that it has named, so that its commands meet on them."""

    def __init__(self, seed: str, rules: Rules, entries: list[Entry], paths: dict[str, list[str]],
                 options_in_help: Callable[[str], list[Option]]) -> None:
        self.random = random.Random(seed)
        self.rules, self.entries, self.paths, self.options_in_help = rules, entries, paths, options_in_help
        self.cwd = PROJECT
        self.named: list[str] = []
        self.commands: list[str] = []
        self.subject = ""
        self.depth = 0

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def draw(self, name: str, argument: str = "") -> str:
        if name in ("file", "folder", "link", "new", "again"):
            return self.path(name, argument)
        if name == "enter":
            folder = self.pick("folder")
            word, self.cwd = self.spell(folder), folder
            return word
        if name == "call" and self.depth > MAX_DEPTH + 1:
            name = "plain-call"
        if name == "program":
            return self.program(argument)
        if name == "quoted":
            return shlex.quote(self.draw("command", argument))
        self.subject = argument or self.subject
        nests = name in ("command", "call")
        rule = "call" if name == "command" and self.depth >= MAX_DEPTH - 1 else name
        self.depth += nests
        text = re.sub(r"«([^ »]+) ?([^»]*)»", lambda found: self.draw(*found.groups()),
                      self.random.choice(self.rules[rule]))
        self.depth -= nests
        self.subject = "" if argument else self.subject
        return shrink.command(text) if nests else text

    def pick(self, kind: str, pattern: str = "") -> str:
        if kind == "new":
            folder = self.pick("folder") if self.chance(0.4) else self.cwd
            return f"{folder}/{self.draw('new-name')}"
        paths = self.paths["file" if kind == "again" else kind]
        paths = [path for path in paths if fnmatch.fnmatchcase(path, pattern or "*")] or paths
        near = [path for path in paths if path.startswith(self.cwd + "/")]
        return self.random.choice(near if near and self.chance(0.85) else paths)

    def path(self, kind: str, pattern: str) -> str:
        if self.subject and kind != "folder" and self.chance(0.75):
            word, self.subject = self.subject, ""
            return word
        if self.named and not pattern and self.chance(0.9 if kind == "again" else 0.15):
            path = self.random.choice(self.named)
            path += "/" + os.path.basename(self.pick("file")) if self.chance(0.15) else ""
        else:
            path = self.pick(kind, pattern)
        self.named.append(path)
        return self.spell(path) + ("/" if kind in ("folder", "link") and self.chance(0.2) else "")

    def spell(self, path: str) -> str:
        relative, from_home = os.path.relpath(path, self.cwd), shlex.quote(os.path.relpath(path, HOME))
        quoted = shlex.quote(relative)
        if relative.startswith("..") and self.chance(0.5):
            return self.random.choice(["~/", '"$HOME"/', "${HOME}/"]) + from_home
        if self.chance(0.75):
            return quoted
        detour = self.pick(self.random.choice(["folder", "folder", "link"]))
        return self.random.choice([
            f"./{quoted}", f'"$PWD"/{quoted}', f"~/{from_home}", shlex.quote(path), f'"$(echo {quoted})"',
            '"' + re.sub(r'([$`"\\])', r"\\\1", relative) + '"', re.sub(r"([^\w/.\n])", r"\\\1", relative),
            shlex.quote(f"{os.path.relpath(detour, self.cwd)}/../{os.path.relpath(path, os.path.dirname(detour))}")])

    def program(self, wanted: str) -> str:
        """A call of the command named; or of `any` entry, or of a `changing` one."""
        entries = [entry for entry in self.entries
                   if wanted in entry.commands or wanted == "any" or wanted == "changing" and entry.changes_files]
        if not entries:
            raise LookupError(f"The templates use `{wanted}`, which is not installed or is in no pack.")
        # Each has a lot of its own, so one more entry or installed program changes only the lines that it wins.
        salt = self.random.randbytes(8)

        def lot(name: str) -> bytes:
            return hashlib.blake2s(name.encode(), key=salt).digest()

        entry = min(entries, key=lambda candidate: lot(candidate.commands[0]))
        command = wanted if wanted in entry.commands else min(entry.commands, key=lambda name: lot(name + " "))
        self.commands.append(command)
        count = min(self.random.choice([0, 0, 1, 1, 1, 2, 3]), len(entry.options))
        chosen = self.random.sample(entry.options, count)
        # A pack that says `any-option` vouches for options that it does not list.
        if self.chance(0.5 if "any-option" in entry.traits else 0.04) and (more := self.options_in_help(command)):
            chosen.append(self.random.choice(more))
        options = [self.option(command, option) for option in chosen]
        if len(options) > 1 and all(re.fullmatch("-[a-zA-Z]", option) for option in options) and self.chance(0.5):
            options = ["-" + "".join(shrink.optional(option[1]) for option in options)]
        before = "".join(shrink.optional(" " + option) for option in options)
        operands = " " + self.draw(command + " …") if command + " …" in self.rules else self.operands(entry)
        return command + (operands + before if self.chance(0.08) else before + operands).rstrip(" ")

    def option(self, command: str, option: Option) -> str:
        name = self.random.choice(option.names)
        known = [rule for start in (command, command.split()[0]) for spelling in option.names
                 if (rule := f"{start} {spelling}") in self.rules]
        if option.takes == "nothing":
            return self.draw(known[0]) if known else name
        if option.takes == "attached" and self.chance(0.5):
            return name
        value = " ".join(self.draw(known[0] if known else self.rule_for(role)) for role in option.roles)
        attached = option.takes == "attached" or len(option.roles) == 1 and self.chance(0.4)
        return name + (" " if not attached else "=" if len(name) > 2 else "") + value

    def rule_for(self, role: str) -> str:
        return f"role:{role}" if f"role:{role}" in self.rules else "role:text"

    def operands(self, entry: Entry) -> str:
        words = ""
        for role in entry.operands:
            rule = self.rule_for(role.rstrip("."))
            words += " " + self.draw(rule + "…" if role.endswith("...") and rule + "…" in self.rules else rule)
            if role.endswith("...") and self.chance(0.2):
                words += shrink.optional(" " + self.draw(rule))
        return words
