"""A result as a notebook displays it."""

import html
from collections.abc import Callable
from dataclasses import replace

from cutline.board import Board
from cutline.board.screens.results import results_board
from cutline.board.views import el, following
from cutline.core import Analysis, Targets
from cutline.registry import Hook
from cutline.render.embedding import embedded
from cutline.render.markup import document, markup, table
from cutline.render.sections import result_tables
from cutline.wording import sentences
from cutline.wording.limits import judged
from cutline.wording.unknown import what_is_known

_BOARDS = Hook[Callable[[Analysis], tuple[str, Board] | None]]("board", "in_notebook")
_STYLE = """body { margin: 0; padding: 4px 12px 12px; font-family: system-ui, sans-serif; }
html { background: light-dark(#fff, #12161c); }"""


def notebook_html(targets: Targets) -> str:
    """All of it in one piece, which needs no kernel and no other output."""
    return in_words(targets) + (frame(targets.only) if targets.only else "")


def frame(analysis: Analysis, link: str = "") -> str:
    """The board in a frame of its own, so that neither it nor the notebook restyles the other.

    With a `link`, it reports drags under that name, and uses the notebook's copy of Plotly.
    """
    board = embedded(_board(analysis), analysis.has_scores and not link, "notebook.js")
    page = document("Cutline", _STYLE, f'<main id="board" data-link="{link}"></main>\n{board}')
    return (
        '<iframe class="cutline-frame" title="The live board" height="960" '
        f'style="width: 100%; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )


def in_words(targets: Targets) -> str:
    """An untrusted notebook, or one shown on a code host, drops the frame and keeps these lines."""
    if (analysis := targets.only) is None:
        return markup(
            [
                [el("p", el("b", x.title), f" {x.sentence}"), table(x)]
                for x in result_tables(targets)
            ],
            el("p", targets.about.caveat) if targets.about.caveat else None,
        )
    said = (
        what_is_known(analysis)
        if analysis.slice.unknown
        else sentences.as_text(sentences.headline(analysis.point.counts, analysis.words))
    )
    if analysis.threshold is not None:
        said = f"At {analysis.words.rule(analysis.threshold)}: {said}"
    said = f"{said} {analysis.about.caveat}".strip()
    warnings = [each.text for each in analysis.notes if each.level == "warning"]
    warnings += [judged(each) for each in analysis.checks if not each.met]
    return markup(el("p", said), [el("p", el("b", "Warning: "), each) for each in warnings])


def _board(analysis: Analysis) -> Board:
    """The results, then each feature's board. One with another control gets its own slider."""
    board = results_board(analysis)
    parts, others = [board.root], board.others
    found = () if analysis.slice.unknown else (each(analysis) for each in _BOARDS.each())
    for question, own in filter(None, found):
        root = own.root
        if own.control.name != board.control.name:
            others += ((own.control, own.start),)
            root = following(len(others), root)
        parts.append(el("section.cl-spaced", el("h2", question), root))
    return replace(board, root=el("div", parts), others=others)
