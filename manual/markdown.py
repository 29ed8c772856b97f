"""Markdown that reads alike on the site and in a repository's browser."""

from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
