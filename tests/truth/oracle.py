"""Says which of the changes that a line really made its plan does not account for."""
import fnmatch
import re
from typing import Any

from trees import Change

Step = dict[str, Any]
Plan = list[Step]

# The ways of writing that may put another file in the old one's place, with another mode.
REPLACING = {"replace", "output", "tree", "records", "restore"}


def is_opaque(plan: Plan) -> bool:
    return any(step["effect"] == "opaque" for step in plan)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_wide(step: Step) -> bool:
    return bool(step.get("tree")) or step.get("how") in ("tree", "records")


def covers(step: Step, path: str) -> bool:
    if "path" not in step or not is_within(path, step["path"]):
        return False
    if "below" in step:
        # As in the guard, the folder's own name counts, and letter case does not.
        names = path[step["path"].rindex("/") + 1:].lower().split("/")
        pattern = re.sub(r"\\(.)", r"[\1]", step["below"].lower())
        return any(fnmatch.fnmatchcase(name, pattern) for name in names)
    return path == step["path"] or is_wide(step) or step["effect"] == "move"


def is_blanket(plan: Plan, project: str) -> bool:
    """Such a plan says little more than an opaque one, so the two are counted side by side."""
    return any(step["effect"] in ("write", "delete") and step.get("how") != "create"
               and covers(step, project + "/any/file") for step in plan)


def accounts_for(plan: Plan, change: Change) -> bool:
    path, before, after = change
    steps = [step for step in plan if covers(step, path)]
    writes = {step["how"] for step in steps if step["effect"] == "write"}
    removed = any(step["effect"] in ("delete", "move") or is_wide(step) and step.get("how") in REPLACING
                  for step in steps)

    def lies_above(*effects: str) -> bool:
        return any(step["effect"] in effects and is_within(step.get("path", ""), path) for step in plan)

    if not after:
        emptied_by_git = any(step.get("how") == "records" for step in plan) and lies_above("delete", "move")
        return removed or bool(before and before.kind == "folder" and emptied_by_git)
    made = bool(writes) or lies_above("write") if after.kind == "folder" else bool(writes - {"folder"})
    if not before or removed and made or writes & REPLACING:
        return made
    if before.kind != after.kind:
        return False
    if before.mode != after.mode and not any(step["effect"] == "chmod" for step in steps):
        return False
    return before.data == after.data or "edit" in writes or "append" in writes and after.data.startswith(before.data)


def unpredicted(plan: Plan, changes: list[Change]) -> list[Change]:
    return [] if is_opaque(plan) else [change for change in changes if not accounts_for(plan, change)]
