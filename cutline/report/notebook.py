"""A result as a notebook displays it."""

import html

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.board.screens.results import results_board
from cutline.board.views import Child, el
from cutline.report.embedding import embedded
from cutline.report.markup import document, markup, table
from cutline.report.sections import still_tables
from cutline.wording import sentences
from cutline.wording.limits import checked

_STYLE = """body { margin: 0; padding: 4px 12px 12px; font-family: system-ui, sans-serif; }
html { background: light-dark(#fff, #12161c); }"""


def notebook_html(analysis: Analysis | ManyClassAnalysis) -> str:
    """The board in a frame of its own, so that neither it nor the notebook restyles the other."""
    if isinstance(analysis, ManyClassAnalysis):
        return markup(
            _tables(analysis),
            el("p", analysis.about.filter_sentence) if analysis.about.where else None,
        )
    board = embedded(results_board(analysis), analysis.has_scores)
    is_compared = len(analysis.about.scores) > 1 or analysis.settings.group
    more = markup(el("div.cl-board", _tables(analysis))) if is_compared else ""
    page = document("Cutline", _STYLE, f'<main id="board"></main>\n{more}{board}')
    frame = (
        '<iframe class="cutline-frame" title="The live board" height="960" '
        f'style="width: 100%; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )
    # An untrusted notebook, or one shown on a code host, drops the frame and keeps these lines.
    said = sentences.as_text(sentences.headline(analysis.point.counts, analysis.words))
    if analysis.threshold is not None:
        said = f"At {analysis.words.rule(analysis.threshold)}: {said}"
    said = f"{said} {analysis.about.filter_sentence}".strip()
    warnings = [each.text for each in analysis.notes if each.level == "warning"]
    warnings += [checked(each) for each in analysis.checks if not each.met]
    return markup(el("p", said), [el("p", el("b", "Warning: "), each) for each in warnings]) + frame


def _tables(analysis: Analysis | ManyClassAnalysis) -> Child:
    return [
        [el("p", el("b", each.title), f" {each.sentence}"), table(each)]
        for each in still_tables(analysis)
    ]
