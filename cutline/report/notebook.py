"""A result as a notebook displays it."""

import html
from dataclasses import replace

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.analysis.matching import RECALL
from cutline.board import Board
from cutline.board.screens.groups import groups_board
from cutline.board.screens.models import models_board
from cutline.board.screens.results import results_board
from cutline.board.views import Child, View, el, following
from cutline.report.embedding import embedded
from cutline.report.markup import document, markup, table
from cutline.report.sections import still_tables
from cutline.wording import sentences
from cutline.wording.limits import judged
from cutline.wording.unknown import what_is_known

_STYLE = """body { margin: 0; padding: 4px 12px 12px; font-family: system-ui, sans-serif; }
html { background: light-dark(#fff, #12161c); }"""


def notebook_html(analysis: Analysis | ManyClassAnalysis) -> str:
    """The board in a frame of its own, so that neither it nor the notebook restyles the other."""
    if isinstance(analysis, ManyClassAnalysis):
        return markup(
            _tables(analysis),
            el("p", analysis.about.filter_sentence) if analysis.about.where else None,
        )
    board = embedded(_board(analysis), analysis.has_scores)
    page = document("Cutline", _STYLE, f'<main id="board"></main>\n{board}')
    frame = (
        '<iframe class="cutline-frame" title="The live board" height="960" '
        f'style="width: 100%; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )
    # An untrusted notebook, or one shown on a code host, drops the frame and keeps these lines.
    said = (
        what_is_known(analysis)
        if analysis.slice.unknown
        else sentences.as_text(sentences.headline(analysis.point.counts, analysis.words))
    )
    if analysis.threshold is not None:
        said = f"At {analysis.words.rule(analysis.threshold)}: {said}"
    said = f"{said} {analysis.about.filter_sentence}".strip()
    warnings = [each.text for each in analysis.notes if each.level == "warning"]
    warnings += [judged(each) for each in analysis.checks if not each.met]
    return markup(el("p", said), [el("p", el("b", "Warning: "), each) for each in warnings]) + frame


def _board(analysis: Analysis) -> Board:
    """The results, then the groups at the same threshold, then the models on their own slider."""
    board = results_board(analysis)
    if analysis.slice.unknown:
        return board
    parts, others = [board.root], board.others
    if analysis.settings.group:
        parts.append(_section("Who bears the mistakes?", groups_board(analysis).root))
    if len(analysis.about.scores) > 1 and analysis.tally.has_both_classes:
        models = models_board(analysis, analysis.settings.compare_at or RECALL)
        others += ((models.control, models.start),)
        parts.append(_section("Which model is better?", following(len(others), models.root)))
    return replace(board, root=el("div", parts), others=others)


def _section(question: str, answer: View) -> View:
    return el("section.cl-spaced", el("h2", question), answer)


def _tables(analysis: ManyClassAnalysis) -> Child:
    return [
        [el("p", el("b", each.title), f" {each.sentence}"), table(each)]
        for each in still_tables(analysis)
    ]
