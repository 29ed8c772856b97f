"""The decision as one picture for a slide."""

from cutline.board.views import Child, View
from cutline.core import Analysis
from cutline.document.table import ResultTable
from cutline.render.choice_curve import HEIGHT, WIDTH, choice_curve
from cutline.render.drawing import paint, picture, shape, text
from cutline.render.lettering import fitted, width_of
from cutline.render.markup import markup
from cutline.render.proposal import limit_alerts, period_of
from cutline.wording.over_time import since, span
from cutline.wording.pitch import options_table, pitch, rule_in_words
from cutline.wording.sentences import restated

_WIDTH, _HEIGHT, _MARGIN, _TOP, _BOTTOM = 1280, 720, 64, 280, 620
_ACROSS, _TABLE, _CURVE_START, _CURVE_SCALE = _WIDTH - 2 * _MARGIN, 556, 660, 1.32


def slide_svg(analysis: Analysis) -> str:
    """16:9, with the question, the options side by side, and the curve."""
    if period := period_of(analysis):
        analysis = Analysis(analysis.whole, analysis.given.changed(covers=period))
    said, table, time = pitch(analysis), options_table(analysis), analysis.over_time
    size = {"width": WIDTH * _CURVE_SCALE, "height": HEIGHT * _CURVE_SCALE}
    curve = choice_curve(analysis, x=_CURVE_START - 10, y=_TOP + 12, **size)
    footer = [
        rule_in_words(analysis),
        analysis.about.caveat,
        span(time) if time else "",
        restated(analysis.settings, analysis.words),
        table.key,
        f"From {analysis.about.name}.",
    ]
    alerts = " ".join([*limit_alerts(analysis), since(analysis)]).strip()
    parts: list[Child] = [
        shape("rect", width=_WIDTH, height=_HEIGHT, style=paint("paper")),
        _block(analysis.settings.title, _MARGIN, 24, _ACROSS, 26, 20, "soft"),
        _block(said.question, _MARGIN, 50, _ACROSS, 60, 48, is_bold=True),
        _block(said.stakes, _MARGIN, 118, _ACROSS, 88 if alerts else 120, 27),
        _block(alerts, _MARGIN, 208, _ACROSS, 44, 21, "fn", is_bold=True),
        _block(table.title, _MARGIN, _TOP - 22, _TABLE, 38, 21, is_bold=True),
        _table(table),
        [_block(curve[0], _CURVE_START, _TOP - 22, _TABLE, 38, 21, is_bold=True), curve[1]]
        if curve
        else None,
        _block(" ".join(filter(None, footer)), _MARGIN, _BOTTOM + 16, _ACROSS, 72, 17, "soft"),
    ]
    return markup(picture(_WIDTH, _HEIGHT, said.question, *parts, width=_WIDTH, height=_HEIGHT))


def _block(
    words: str,
    x: float,
    top: float,
    width: float,
    height: float,
    largest: int,
    color: str = "ink",
    is_bold: bool = False,
) -> list[View]:
    size, lines = fitted(words, width, height, largest, is_bold)
    look = {"font_size": size, "font_weight": 700 if is_bold else 400}
    return [text(n, x, top + size * (1 + 1.25 * at), color, **look) for at, n in enumerate(lines)]


def _table(table: ResultTable) -> list[View]:
    """Each column is as wide as its cells. A heading takes a line for each word."""
    headings = [each.split() or [""] for each in table.header]
    lines = max(map(len, headings))
    head = list(zip(*([""] * (lines - len(each)) + each for each in headings), strict=True))
    names, *columns = zip(*head, *table.texts, strict=True)
    widths = [1 + max(width_of(each, cells is columns[-1]) for each in cells) for cells in columns]
    named = min(max(map(width_of, names)), 11)
    size = min(23, _TABLE / (named + sum(widths)))
    spare = (_TABLE / size - named - sum(widths)) / len(widths)
    below_head = _TOP + 16 + 1.2 * size * lines
    step = min(52, (_BOTTOM - below_head - 16) / len(table.rows))
    levels = [below_head - 1.2 * size * back for back in reversed(range(lines))]
    levels += [below_head + step * (at + 1) for at in range(len(table.rows))]
    parts = []
    for y, (name, *cells) in zip(levels, [*head, *table.texts], strict=True):
        own, (shown, *_) = fitted(name, named * size + 1, 0, size)
        parts.append(text(shown, _MARGIN, y, font_size=own))
        x = _MARGIN + named * size
        for at, cell in enumerate(cells):
            x += (widths[at] + spare) * size
            color, weight = ("tp", 700) if at == len(cells) - 1 else ("soft", 400)
            look = {"font_size": size, "font_weight": weight, "text_anchor": "end"}
            parts.append(text(cell, x, y, color, **look))
        if y >= below_head:
            ends = {"x1": _MARGIN, "x2": x, "y1": y + step * 0.32, "y2": y + step * 0.32}
            parts.append(shape("line", style=paint(None, "line"), **ends))
    return parts
