"""Makes a failing line smaller. The generator leaves marks in a line that show where it can be cut."""
from typing import Callable, Iterator

MARKS = "⟪⟫⟦⟧"


def command(text: str) -> str:
    """Marks text that can stand alone, or give way to `:` or to a command inside it."""
    return f"⟪{text}⟫"


def optional(text: str) -> str:
    return f"⟦{text}⟧"


def plain(marked: str) -> str:
    return marked.translate(dict.fromkeys(map(ord, MARKS)))


def smaller(marked: str) -> Iterator[str]:
    opened, spans = [], []
    for at, character in enumerate(marked):
        if character in "⟪⟦":
            opened.append(at)
        elif character in "⟫⟧":
            spans.append((opened.pop(), at + 1))
    for start, end in spans:
        if marked[start] == "⟪":
            yield marked[start:end]
    for start, end in sorted(spans):
        yield marked[:start] + (":" if marked[start] == "⟪" else "") + marked[end:]
        for inner_start, inner_end in spans:
            if start < inner_start < end and marked[start] == marked[inner_start] == "⟪":
                yield marked[:start] + marked[inner_start:inner_end] + marked[end:]


def shrink(marked: str, fails: Callable[[str], bool]) -> str:
    tried = set()
    while True:
        for candidate in smaller(marked):
            line = plain(candidate)
            if len(line) < len(plain(marked)) and line not in tried:
                tried.add(line)
                if fails(line):
                    marked = candidate
                    break
        else:
            return plain(marked)
