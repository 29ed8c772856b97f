"""Small pieces of the sentences in notes and refusals."""

from collections.abc import Sequence


def quoted(text: object) -> str:
    words = "".join(c if c.isprintable() else " " for c in str(text)[:61])
    return f"“{words[:59]}…”" if len(words) > 60 else f"“{words}”"


def listed(items: Sequence[object], most: int = 8, last: str = "and") -> str:
    shown = [quoted(each) for each in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def opening(name: str) -> str:
    """A table's name at the start of a sentence. A file's own name keeps its case."""
    return name.capitalize() if name.startswith("the ") and "." not in name else name


def counted(number: int, noun: str = "row") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
