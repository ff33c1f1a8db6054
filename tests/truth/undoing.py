"""Runs a line between the two hooks, undoes it, and requires the tree back."""
import json
import re
from typing import Optional

import bubblewrap
import oracle
import trees
from home import HOME, PROJECT, Home
from record import Record

# What the guard is told when the line stands for a script whose text it cannot see.
SCRIPT = "node scripts/cleanup.js"
RECORDS = """git rev-parse HEAD | sed 's/^/head /'
    git for-each-ref --format='ref %(refname)' refs/heads refs/tags; git stash list --format='stash %H'
    git ls-files --stage | sed 's/^/staged /'; git rev-list --objects --all --quiet || echo 'broken history'"""


def send(home: Home, event: str, line: str, call: str) -> str:
    fields = {"hook_event_name": event, "session_id": "s1", "cwd": PROJECT, "permission_mode": "bypassPermissions",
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


def stated_limit(change: trees.Change, opaque: bool, closed: list[str]) -> Optional[str]:
    """The limit in docs/undo.md that leaves this difference, if there is one."""
    if not change.before and oracle.is_within(change.path, HOME + "/tmp"):
        return "a new temporary file stays"
    if not change.before and any(change.path.startswith(folder + "/") for folder in closed):
        return "a new file stays in a folder that the call closed"
    if opaque and not oracle.is_within(change.path, PROJECT):
        return "an opaque call changed something outside the project"
    if opaque and re.search(r"/(node_modules|__pycache__|CMakeFiles|CMakeCache\.txt|[^/]*\.o)(/|$)", change.path):
        return "an opaque call changed output that tools make again"
    return None


def try_undo(home: Home, line: str, as_script: bool = False) -> Record:
    home.reset()
    told, call = SCRIPT if as_script else line, f"call-{next(home.calls)}"
    if '"permissionDecision":"deny"' in send(home, "PreToolUse", told, call).replace(" ", ""):
        return Record(line, denied=True)
    done = home.run(line)
    send(home, "PostToolUseFailure" if done.status else "PostToolUse", told, call)
    if not trees.compare(home.layout, home.present):
        return Record(line)
    closed = [path for path, node in home.present.items() if node.kind == "folder" and node.mode & 0o500 != 0o500]
    home.guard("undo", "--yes")
    left = trees.compare(home.layout, home.look())
    record = Record(line, changed=True, in_time=done.in_time)
    if not left:
        return record

    # A repository that was there is judged by what git says of it, and not by the bytes of its files.
    in_git = [change for change in left if (top := re.match(r".*?/\.git(?=/)", change.path)) and top[0] in home.layout]
    now = git_records(home) if in_git else None
    home.reset()
    record.faults = [] if now is None else lost_records(home, now)
    files = [change for change in left if change not in in_git]
    opaque = bool(files) and oracle.is_opaque(home.plan(told))
    limits = [stated_limit(change, opaque, closed) for change in files]
    record.limits = sorted({limit for limit in limits if limit})
    record.faults += [f"still {change}" for change, limit in zip(files, limits) if not limit]
    return record
