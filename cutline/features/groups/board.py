"""Each group's counts and rates, following the one threshold."""

import numpy as np

from cutline.board.columns import Column, cell_columns, metric_column
from cutline.board.screens.threshold import BoardPart, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.still import scrolling
from cutline.board.views import Child, View, el, view
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.features.groups import Options
from cutline.features.groups.document import NO_VERDICT, SMALL, largest_gaps
from cutline.features.groups.measure import GroupRates, Rate
from cutline.metrics import METRICS, Floats

_CELLS = ("tp", "fn", "fp", "tn")
_AXIS_ENDS = np.array([0.001, 0.01, 0.05, 0.2, 0.5, 1])


def groups_board(
    analysis: Analysis, is_grouped: bool = True, parts: tuple[BoardPart, ...] = ()
) -> Board:
    """`parts` come from other features, and follow the same slider."""
    return threshold_board(
        analysis,
        threshold_bar(analysis),
        [build(analysis, argument) for build, argument in parts],
        _groups(analysis) if is_grouped else None,
    )


def in_notebook(analysis: Analysis) -> tuple[str, Board] | None:
    is_grouped = Options.of(analysis.settings).group
    return ("Who bears the mistakes?", groups_board(analysis)) if is_grouped else None


def _groups(analysis: Analysis) -> list[View]:
    found = GroupRates(analysis, analysis.stops)
    ends = {metric: _axis_end(rate) for metric, rate in found.rates.items()}
    head = el(
        "tr",
        el(
            "th",
            " and ".join(found.options.columns),
            attrs={"scope": "col"},
        ),
        [_rate_heading(analysis, metric, end) for metric, end in ends.items()],
        [
            el("th.cl-tally", name, attrs={"scope": "col", "data-of": cell})
            for cell, name in _tallied(analysis).items()
        ],
    )
    rows = [_row(found, row, ends) for row in range(len(found.groups))]
    reading = "Each dot is a group's rate, and its line is the 95% interval. "
    return [
        el("p.cl-answer.cl-gap", Column.words(largest_gaps(found))),
        el("p.cl-caption.cl-more-sideways", "Scroll the table sideways for more."),
        scrolling("Groups", el("table.cl-table.cl-groups", el("thead", head), el("tbody", rows))),
        el("p.cl-caption.cl-section", reading, SMALL if found.small else None),
        el("p.cl-aside.cl-section", analysis.words.adapt(NO_VERDICT)),
    ]


def _tallied(analysis: Analysis) -> dict[str, str]:
    names = {cell: OUTCOMES[cell].name for cell in _CELLS}
    return names | {"review": "Reviewed"} if analysis.review_point else names


def _axis_end(rate: Rate) -> Floats:
    """A round end for each threshold, so that 1% and 3% do not look alike."""
    highest = np.nan_to_num(rate.value).max(axis=0)
    ends: Floats = _AXIS_ENDS[np.searchsorted(_AXIS_ENDS, np.minimum(highest * 1.2, 1))]
    return ends


def _rate_heading(analysis: Analysis, id: str, end: Floats) -> View:
    metric = METRICS[id]
    return el(
        "th.cl-rate",
        el("b", metric.plain),
        el("span.cl-rate-term", metric.mid_sentence),
        el(
            "span.cl-rate-axis",
            el("span", "0"),
            el("span", Column.of(end, lambda each: f"{each * 100:g}%")),
            attrs={"aria-hidden": "true"},
        ),
        attrs={"scope": "col", "title": analysis.words.adapt(metric.question)},
    )


def _row(found: GroupRates, row: int, ends: dict[str, Floats]) -> View:
    analysis, counts, name = found.analysis, found.counts[row], list(found.groups)[row]
    prefix, as_zero = f"groups.{name}.", analysis.settings.undefined_as_zero
    words, total = analysis.words, float(counts.total[0])
    base_rate = numerals.percent(float(counts.positives[0]) / total)
    heading: list[Child] = [
        name,
        [" ", el("span.cl-small", "small")] if name in found.small else None,
        el("span.cl-rate-term", f"{words.case.counted(total)}, {base_rate} {words.positive.many}"),
    ]
    cells = []
    for id, rate in found.rates.items():
        value = metric_column(METRICS[id], counts, analysis.params, as_zero, prefix)
        at, low, high = (
            np.minimum(each[row] / ends[id], 1).round(3)
            for each in (rate.value, rate.low, rate.high)
        )
        plot = view("range", at=at, low=low, high=high)
        interval = el("span.cl-rate-interval", _interval(rate.low[row], rate.high[row]))
        cells.append(el("td", el("div.cl-rate-cell", el("b", value), interval, plot)))
    tallies = cell_columns(counts, prefix, analysis.words.count)
    if analysis.review_point:
        reviewed = found.groups[name].reviewed(analysis.stops)
        tallies["review"] = Column.of(reviewed, numerals.count, f"{prefix}reviewed")
    return el(
        "tr",
        el("th", heading, attrs={"scope": "row"}),
        cells,
        [el("td", el("div.cl-tally-cell", tallies[cell])) for cell in _tallied(analysis)],
    )


def _interval(low: Floats, high: Floats) -> Column:
    """Rounded outwards: to whole points when it is wide, and more finely when it is near zero."""
    decimals = np.where(high - low >= 0.06, 0, np.where(high < 0.005, 2, 1))
    texts = np.full(len(low), "", dtype=object)
    for places in np.unique(decimals).tolist():
        own, steps = (decimals == places) & np.isfinite(low), 10**places
        first, last = (
            Column.of(end / steps, f"{{:.{places}f}}".format).texts
            for end in (np.floor(low[own] * 100 * steps), np.ceil(high[own] * 100 * steps))
        )
        texts[own] = first + "–" + last + "%"
    return Column(texts)
