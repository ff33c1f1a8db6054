"""Reads a folder tree into memory, compares two such trees, and puts one back."""
import os
import stat
import struct
import time
from typing import Literal, NamedTuple, Optional

Kind = Literal["file", "folder", "link", "special"]


class Node(NamedTuple):
    kind: Kind
    mode: int
    data: bytes = b""  # A file's bytes, or a link's target.
    modified: int = 0  # This is put back, but is no change.


Tree = dict[str, Node]
# Files that need not be read again. Only old ones are kept, so that a write in the same tick of the clock still shows.
UNTOUCHED: dict[str, tuple[tuple[int, ...], Node]] = {}


class Change(NamedTuple):
    path: str
    before: Optional[Node]
    after: Optional[Node]

    def __str__(self) -> str:
        if not self.before or not self.after:
            return f"{'deleted' if self.before else 'created'} {self.path}"
        same = (self.before.kind, self.before.data) == (self.after.kind, self.after.data)
        return f"{'changed the mode of' if same else 'changed'} {self.path}"


def read(root: str, skipped: str = "") -> Tree:
    """Folders come before what they hold. What a line has locked is unlocked for the moment of reading it."""
    tree: Tree = {}

    def visit(path: str) -> None:
        facts = os.lstat(path)
        stamp = (facts.st_ino, facts.st_ctime_ns, facts.st_mtime_ns, facts.st_size, facts.st_mode)
        if path in UNTOUCHED and UNTOUCHED[path][0] == stamp:
            tree[path] = UNTOUCHED[path][1]
            return
        mode = stat.S_IMODE(facts.st_mode)
        if stat.S_ISLNK(facts.st_mode):
            tree[path] = Node("link", mode, os.fsencode(os.readlink(path)))
            return
        needed = 0o500 if stat.S_ISDIR(facts.st_mode) else 0o400
        if mode & needed != needed:
            os.chmod(path, mode | needed)
        if stat.S_ISDIR(facts.st_mode):
            tree[path] = Node("folder", mode)
            for name in sorted(os.listdir(path)):
                if f"{path}/{name}" != skipped:
                    visit(f"{path}/{name}")
        elif stat.S_ISREG(facts.st_mode):
            file = os.open(path, os.O_RDONLY)
            tree[path] = Node("file", mode, os.read(file, facts.st_size), facts.st_mtime_ns)
            os.close(file)
            if facts.st_mtime < time.time() - 60:
                UNTOUCHED[path] = stamp, tree[path]
        else:
            tree[path] = Node("special", mode)
        if mode & needed != needed:
            os.chmod(path, mode)

    visit(root)
    return tree


def staged(index: bytes) -> list[bytes]:
    """The mode, object, flags and name of each entry in a git index of version 2 or 3."""
    entries, at = [], 12
    for _ in range(struct.unpack_from(">I", index, 8)[0]):
        end = index.index(b"\0", at + (64 if index[at + 60] & 0x40 else 62))
        entries.append(index[at + 24:at + 28] + index[at + 40:end])
        at += (end - at + 8) & ~7
    return entries


def is_refreshed_index(change: Change) -> bool:
    """Even `git status` rewrites the times that the index caches, which changes nothing that is staged."""
    _, before, after = change
    if not before or not after or before.mode != after.mode or not change.path.endswith("/index"):
        return False
    headers = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
    try:
        return before.data[:8] in headers and after.data[:8] in headers and staged(before.data) == staged(after.data)
    except (ValueError, IndexError, struct.error):
        return False


def is_only_touched(change: Change) -> bool:
    return bool(change.before and change.after and change.before[:3] == change.after[:3])


def compare(before: Tree, after: Tree) -> list[Change]:
    changes = (Change(path, before.get(path), after.get(path)) for path in {**before, **after}
               if before.get(path) != after.get(path))
    return [change for change in changes if not is_only_touched(change) and not is_refreshed_index(change)]


def restore(wanted: Tree, present: Tree) -> bool:
    """Rewrites only what differs, and says whether anything did. Files get back their times too."""
    stale = [path for path, node in present.items() if wanted.get(path) != node]
    if not stale and len(wanted) == len(present):
        return False
    for path, node in present.items():
        if node.kind == "folder" and node.mode & 0o700 != 0o700:
            os.chmod(path, 0o700)
    removed = set()
    for path in reversed(stale):
        if present[path].kind != "folder":
            os.unlink(path)
        elif path in wanted and wanted[path].kind == "folder":
            os.chmod(path, wanted[path].mode)
            continue
        else:
            os.rmdir(path)
        removed.add(path)
    for path, node in wanted.items():
        if path in removed or path not in present:
            create(path, node)
    return True


def create(path: str, node: Node) -> None:
    if node.kind == "link":
        return os.symlink(node.data, path)
    if node.kind == "folder":
        os.mkdir(path)
    else:
        with open(path, "wb") as file:
            file.write(node.data)
        os.utime(path, ns=(node.modified, node.modified))
    os.chmod(path, node.mode)
