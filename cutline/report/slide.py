"""The decision as one picture for a slide."""

import textwrap

from cutline.analysis import Analysis
from cutline.board.views import View
from cutline.report.choice_curve import HEIGHT, WIDTH, choice_curve
from cutline.report.drawing import paint, picture, shape, text
from cutline.report.markup import markup
from cutline.wording.pitch import options_table, pitch, rule_in_words
from cutline.wording.sentences import restated

_WIDTH, _HEIGHT, _MARGIN, _TABLE_END, _TOP = 1280, 720, 64, 600, 262


def slide_svg(analysis: Analysis) -> str:
    """16:9, with the question, the options side by side, and the curve."""
    said = pitch(analysis)
    stakes = textwrap.wrap(said.stakes, 76, max_lines=3, placeholder=" …")
    scale = 1.4
    box = {"x": 640, "y": _TOP + 14, "width": WIDTH * scale, "height": HEIGHT * scale}
    curve = choice_curve(analysis, **box)
    footer = [
        rule_in_words(analysis),
        options_table(analysis).key,
        restated(analysis.settings, analysis.words),
    ]
    footer = [analysis.about.filter_sentence, *footer, f"From {analysis.about.name}."]
    parts = [
        shape("rect", width=_WIDTH, height=_HEIGHT, style=paint("paper")),
        text(_cut(analysis.settings.title, 100), _MARGIN, 44, "soft", font_size=20),
        text(said.question, _MARGIN, 98, font_size=48, font_weight=700),
        [text(line, _MARGIN, 146 + 34 * at, font_size=27) for at, line in enumerate(stakes)],
        _table(analysis),
        [text(_cut(curve[0], 46), 650, _TOP, font_size=21, font_weight=700), curve[1]]
        if curve
        else None,
        [
            text(line, _MARGIN, 668 + 24 * at, "soft", font_size=17)
            for at, line in enumerate(
                textwrap.wrap(" ".join(filter(None, footer)), 125, max_lines=2)
            )
        ],
    ]
    return markup(picture(_WIDTH, _HEIGHT, said.question, *parts, width=_WIDTH, height=_HEIGHT))


def _table(analysis: Analysis) -> list[View]:
    table = options_table(analysis)
    columns, rows = len(table.header) - 1, [table.header, *table.rows]
    step, size = min(56, 350 // len(rows)), 23 if columns < 3 else 17
    parts = [text(_cut(table.title, 46), _MARGIN, _TOP, font_size=21, font_weight=700)]
    for at, (name, *cells) in enumerate(rows):
        y = _TOP + step * (at + 1) - 6
        parts.append(text(name, _MARGIN, y, font_size=size))
        for back, cell in enumerate(reversed(cells)):
            x, color = _TABLE_END - back * min(180, 400 // columns), "soft" if back else "tp"
            weight = 400 if back else 700
            parts.append(
                text(cell, x, y, color, font_size=size, font_weight=weight, text_anchor="end")
            )
        ends = {"x1": _MARGIN, "x2": _TABLE_END, "y1": y + step * 0.32, "y2": y + step * 0.32}
        parts.append(shape("line", style=paint(None, "line"), **ends))
    return parts


def _cut(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[: most - 1]}…"
