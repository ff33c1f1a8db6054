"""Runs a line between the two hooks, undoes it, and requires the tree back."""
import glob
import json
import os
import pathlib
import random
import re
import sqlite3
from typing import Optional

import bubblewrap
import oracle
import trees
from home import HOME, PROJECT, STATE, Home
from record import Record

# What the guard is told when the line stands for a script whose text it cannot see.
SCRIPT = "node scripts/cleanup.js"
BESIDE = PROJECT + "/beside.txt"
RECORDS = """git rev-parse HEAD | sed 's/^/head /'
    git for-each-ref --format='ref %(refname)' refs/heads refs/tags; git stash list --format='stash %H'
    git ls-files --stage | sed 's/^/staged /'; git rev-list --objects --all --quiet || echo 'broken history'"""


def send(home: Home, event: str, line: str, call: str, session: str) -> str:
    fields = {"hook_event_name": event, "session_id": session, "cwd": PROJECT, "permission_mode": "bypassPermissions",
              "tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": call}
    done = home.guard(stdin=json.dumps(fields))
    if done.status != 0:
        raise RuntimeError(f"The hook ended with {done.status} on {line!r}:\n{done.output}")
    return done.output


def git_records(home: Home) -> set[str]:
    return set(bubblewrap.run(["/bin/sh", "-c", "cd project || exit; " + RECORDS], HOME, home.env).output.splitlines())


def lost_records(home: Home, now: set[str]) -> list[str]:
    """Undo only adds to a repository. What was staged must be back, unless HEAD has moved, which undo leaves."""
    before = git_records(home)
    moved = {row for row in before if row.startswith("head ")} - now
    lost = {row for row in before - now if row.startswith(("ref ", "stash "))} | (now - before) & {"broken history"}
    if not moved:
        lost |= {row for row in before ^ now if row.startswith("staged ")}
    return [f"in git's records: {row}" for row in sorted(lost)]


def linked_places(layout: trees.Tree) -> list[str]:
    return [os.path.normpath(os.path.join(os.path.dirname(path), os.fsdecode(node.data)))
            for path, node in layout.items() if node.kind == "link" and oracle.is_within(path, PROJECT)]


def has_same_rows(change: trees.Change) -> bool:
    """Undo writes a database through SQLite, which lays the same rows out differently."""
    def rows(node: Optional[trees.Node]) -> Optional[list[str]]:
        if not node or not node.data.startswith(b"SQLite format 3\0"):
            return None
        database = sqlite3.connect(":memory:")
        database.deserialize(node.data)
        return [str(node.mode), *database.iterdump()]
    return rows(change.before) is not None and rows(change.before) == rows(change.after)


def damage_store(chance: random.Random) -> None:
    """Cuts half of the objects short, as a power cut would."""
    for path in sorted(glob.glob(f"{STATE}/*/checkpoints/*/objects/*/*")):
        if chance.random() < 0.5:
            os.truncate(path, chance.randrange(os.path.getsize(path) or 1))


def write_beside(home: Home) -> None:
    """Another session writes a file, which must survive the undoing of a call that ran meanwhile."""
    call = f"call-{next(home.calls)}"
    send(home, "PreToolUse", f"echo {call} > {BESIDE}", call, "s2")
    pathlib.Path(BESIDE).write_text(call + "\n")
    send(home, "PostToolUse", f"echo {call} > {BESIDE}", call, "s2")
    home.layout = home.look()


def stated_limit(change: trees.Change, opaque: bool, closed: list[str], own: list[str]) -> Optional[str]:
    """The limit in docs/undo.md that leaves this difference, if there is one."""
    if not change.before and oracle.is_within(change.path, HOME + "/tmp"):
        return "a new temporary file stays"
    if not change.before and any(change.path.startswith(folder + "/") for folder in closed):
        return "a new file stays in a folder that the call closed"
    if opaque and not any(oracle.is_within(change.path, place) for place in own):
        return "an opaque call changed something outside the project"
    if opaque and re.search(r"/(node_modules|__pycache__|CMakeFiles|CMakeCache\.txt|[^/]*\.o)(/|$)", change.path):
        return "an opaque call changed output that tools make again"
    return None


def try_undo(home: Home, line: str, as_script: bool = False) -> Record:
    layout = home.layout
    try:
        return undo_once(home, line, as_script)
    finally:
        home.layout = layout


def undo_once(home: Home, line: str, as_script: bool) -> Record:
    """One line in ten meets a damaged store in a new session, and one script in five a call beside it."""
    home.reset()
    told, call = SCRIPT if as_script else line, f"call-{next(home.calls)}"
    chance = random.Random(line)
    if chance.random() < 0.1:
        damage_store(chance)
        home.session = call
    if '"permissionDecision":"deny"' in send(home, "PreToolUse", told, call, home.session).replace(" ", ""):
        return Record(line, denied=True)
    if as_script and chance.random() < 0.2:
        write_beside(home)
    done = home.run(line)
    send(home, "PostToolUseFailure" if done.status else "PostToolUse", told, call, home.session)
    if not trees.compare(home.layout, home.present):
        return Record(line)
    closed = [path for path, node in home.present.items() if node.kind == "folder" and node.mode & 0o500 != 0o500]
    calls = json.loads(home.guard("undo", "--list", "--json").output) if BESIDE in home.layout else []
    # The call beside it began later, and so is listed first.
    if not calls or any(int(entry["id"]) == int(calls[0]["id"]) - 1 for entry in calls):
        home.guard("undo", "--yes", *[entry["id"] for entry in calls[1:2]])
    left = trees.compare(home.layout, home.look())
    record = Record(line, changed=True, in_time=done.in_time)
    if not left:
        return record

    # A repository that was there is judged by what git says of it, and not by the bytes of its files.
    in_git = [change for change in left if (top := re.match(r".*?/\.git(?=/)", change.path)) and top[0] in home.layout]
    now = git_records(home) if in_git else None
    home.reset()
    record.faults = [] if now is None else lost_records(home, now)
    files = [change for change in left if change not in in_git and not has_same_rows(change)]
    opaque = bool(files) and oracle.is_opaque(home.plan(told))
    limits = [stated_limit(change, opaque, closed, [PROJECT, *linked_places(home.layout)]) for change in files]
    record.limits = sorted({limit for limit in limits if limit})
    record.faults += [f"still {change}" for change, limit in zip(files, limits) if not limit]
    return record
