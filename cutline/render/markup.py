"""A board's views as still HTML or SVG. Every string is escaped here, and nowhere else."""

import html
import re
from collections.abc import Sequence

import numpy as np

from cutline.board.views import Child, View, el
from cutline.document.table import ResultTable

_VOID = {"col", "input", "meta"}
# XML allows none of these, and a lone surrogate, as from a badly encoded file name, is not UTF-8.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def markup(*children: Child, prefix: str = "still-") -> str:
    """Elements and values, at their first stop.

    A board's classes change from "cl-" to `prefix`. By default that is out of reach of its
    stylesheet, which needs a recent browser.
    """
    return _joined(el("div", *children)["children"], prefix)


def table(still: ResultTable) -> View | None:
    if not still.rows:
        return None
    names = [row[0] for row in still.texts]
    _, *columns = zip(*still.rows, strict=True)
    kinds = [".words" * all(isinstance(each, str) for each in column) for column in columns]

    def cell(row: int, column: int) -> View:
        tag = "td" + (".diagonal" if still.is_matrix and row == column else kinds[column])
        if isinstance(value := columns[column][row], str):
            return el(tag, value)
        ends = value.interval(still.words)
        return el(tag, value.text(still.words), [" ", el("span.interval", ends)] if ends else None)

    headings = zip(["", *kinds], still.header, strict=True)
    head = el("tr", [el(f"th{kind}", each, attrs={"scope": "col"}) for kind, each in headings])
    rows = [
        el("tr", el("th", name, attrs={"scope": "row"}), [cell(r, c) for c in range(len(columns))])
        for r, name in enumerate(names)
    ]
    return el("table.figures" + ".matrix" * still.is_matrix, el("thead", head), el("tbody", rows))


def document(title: str, style: str, body: str, meta: dict[str, str] | None = None) -> str:
    """A whole page, which the browser will not let fetch anything."""
    policy = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"
    named = {"viewport": "width=device-width, initial-scale=1", **(meta or {})}
    head = markup(
        el("meta", attrs={"charset": "utf-8"}),
        el("meta", attrs={"http-equiv": "Content-Security-Policy", "content": policy}),
        [el("meta", attrs={"name": name, "content": each}) for name, each in named.items()],
        el("title", title),
    )
    return (
        f'<!doctype html>\n<html lang="en">\n<head>{head}\n<link rel="icon" href="data:,">\n'
        f"<style>\n{style}</style>\n</head>\n<body>\n{body}\n</body>\n</html>\n"
    )


def _joined(children: Sequence[str | View], prefix: str) -> str:
    # Without a stylesheet, neighbouring elements would run together.
    apart = all(isinstance(each, dict) and each["view"] == "element" for each in children)
    return ("\n" if apart else "").join(_one(each, prefix) for each in children)


def _one(view: str | View, prefix: str) -> str:
    if isinstance(view, str):
        return _escaped(view)
    if view["view"] == "value":
        return _escaped(str(np.ravel(view["texts"])[0]))
    tag, attrs = view["tag"], dict(view.get("attrs", {}))
    if "classes" in view:
        attrs["class"] = view["classes"].replace("cl-", prefix)
    opening = " ".join([tag, *(f'{name}="{_escaped(each)}"' for name, each in attrs.items())])
    return f"<{opening}>" + ("" if tag in _VOID else f"{_joined(view['children'], prefix)}</{tag}>")


def _escaped(text: str) -> str:
    return html.escape(_UNWRITABLE.sub("\ufffd", text))
