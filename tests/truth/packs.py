"""The entries of the packs that can be tried here: the program is installed, and works on local files."""
import dataclasses
import itertools
import pathlib
import re
import shutil
import string
from typing import Iterator, Literal

import yaml

# The other packs are of clients and system tools, so a new pack is left out until it is named here.
PACKS = {"core", "git", "compiled", "python", "scripting"}
# These talk to a service, a terminal or other processes, or fetch packages.
LEFT_OUT_TRAITS = {"network", "uploads", "downloads", "remote", "fetches"}
LEFT_OUT_ROLES = {"url", "package"}
LEFT_OUT = set("""gh glab go cargo rustup mvn gradle dotnet bazel bazelisk pip pipx uv poetry pdm pipenv hatch rye pixi
    conda mamba micromamba gem bundle bundler composer mise pre-commit tox nox golangci-lint govulncheck tmux xclip xsel
    open xdg-open code xvfb-run script watch less more man gdb perf strace ltrace valgrind chroot hostname lsof netstat
    ss nvidia-smi sync""".split())
# These never end, or take seconds to start.
LEFT_OUT |= set("yes java javac kotlinc clang-tidy mypy pylint hyperfine venv virtualenv".split())
KEPT = {"rsync", "sqlite3"}  # From the other packs. They are given local files only.

CHANGING_ROLES = {"write", "append", "edit", "create", "mkdir", "fill", "delete", "chmod", "run", "line", "shell"}
CHANGING_TRAITS = {"commits", "edits", "switches"}


@dataclasses.dataclass(frozen=True)
class Option:
    names: list[str]
    takes: Literal["nothing", "value", "attached"]
    roles: list[str]


@dataclasses.dataclass(frozen=True)
class Entry:
    commands: list[str]  # Each is a program and its subcommands.
    options: list[Option]
    operands: list[str]
    traits: set[str]
    changes_files: bool


def spellings(pattern: str) -> list[str]:
    """The words that `a|b`, `-[ab]` and `-[0-9]*` stand for, with a star taken as nothing."""
    def letters(piece: str) -> list[str]:
        if not piece.startswith("["):
            return [piece.replace("*", "")]
        return [letter for letter in string.ascii_letters + string.digits + ".#" if re.fullmatch(piece, letter)]

    return ["".join(pieces) for name in pattern.split("|")
            for pieces in itertools.product(*map(letters, re.split(r"(\[.*?\])", name)))]


def options_in(text: str) -> Iterator[Option]:
    for spec in text.split():
        names, mark, roles = re.split(r"([=?]|$)", spec, maxsplit=1)
        real = [name for name in spellings(names) if not name.endswith("-")]
        # `-a|--all` is one option, and `-[ab]` is two.
        for group in [[name] for name in real] if "[" in names else [real] if real else []:
            yield Option(group, "value" if mark == "=" else "attached" if mark else "nothing",
                         (roles or "text").split(","))


def load(folder: pathlib.Path, search_path: str) -> list[Entry]:
    entries = []
    for pack in sorted(folder.glob("*.yaml")):
        for fields in yaml.load(pack.read_text(), yaml.CBaseLoader).get("programs", []):
            programs, *rest = fields["command"].split()
            usable = [name for name in programs.split("|") if name not in LEFT_OUT
                      and (pack.stem in PACKS or name in KEPT) and shutil.which(name, path=search_path)]
            commands = [" ".join(words) for words in itertools.product(usable, *map(spellings, rest))]
            options = list(options_in(fields.get("options", "")))
            operands, traits = fields.get("operands", "").split(), set(fields.get("does", "").split())
            roles = {role.rstrip(".") for role in operands} | {role for option in options for role in option.roles}
            if commands and not traits & LEFT_OUT_TRAITS and not roles & LEFT_OUT_ROLES:
                changes = bool(roles & CHANGING_ROLES or traits & CHANGING_TRAITS or "edits" in fields
                               or fields.get("handler") == "compress")
                entries.append(Entry(commands, options, operands, traits, changes))
    return entries
