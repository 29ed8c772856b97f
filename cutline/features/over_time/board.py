"""Each period's rates, work and money, following the one threshold."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.board.columns import Column
from cutline.board.screens.threshold import restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.views import View, el, view
from cutline.core import Analysis
from cutline.core.over_time import OverTime
from cutline.data import numerals
from cutline.features.over_time.document import ESTIMATES, period_name
from cutline.features.over_time.measure import Trend, Trends
from cutline.metrics import Floats

MOST_SHOWN = 60
_MOST_WITH_NUMBERS = 14
_MOST_LABELS, _MOST_NARROW_LABELS = 14, 5
_LABELS = {"day": "{0.day} {0:%b}", "week": "{0.day} {0:%b}", "month": "{0:%b}"}


def over_time_board(analysis: Analysis, since: int | None, can_filter: bool) -> Board:
    """`since` is the first period after a change, which was found at the threshold in force."""
    time = analysis.over_time
    assert time
    first = max(0, len(time.periods) - MOST_SHOWN)
    found = Trends(time, time.periods[first:], analysis.stops, since or 0)
    words, kind = analysis.words, time.calendar.kind
    strip, work = partial(_strip, found), f"{words.case.many} a {kind}"
    strips = [
        strip(found.rate("recall"), "Caught", "recall", _share, "tp"),
        strip(found.rate("precision"), "Right when flagged", "precision", _share, "fp"),
        strip(found.flagged, "Flagged", work, _briefly),
    ]
    if analysis.review_point:
        strips.append(strip(found.reviewed, "Reviewed", work, _briefly, "review"))
    if analysis.tally.has_amounts:
        strips.append(strip(found.money_missed, "Money missed", words.currency, _briefly, "fn"))
    key = ["A pale bar behind a dot is its 95% interval."]
    key += [f"Press a {kind} to see only its {words.case.many}."] * can_filter
    key += [f"The upright line marks the {kind} of the change."] * ((since or -1) >= first)
    key += [f"A shaded {kind} is partial."] * any(each.is_partial for each in found.periods)
    key += [f"These are the last {MOST_SHOWN}. A longer period shows them all."] * bool(first)
    waiting = f"A hatched {kind} is waiting for labels, and an open dot is an estimate. {ESTIMATES}"
    columns = [
        _column(time, at, first, since, can_filter) for at in range(first, len(time.periods))
    ]
    return threshold_board(
        analysis,
        threshold_bar(analysis),
        restatement(analysis),
        el("div.cl-trends", el("div.cl-periods", columns), strips),
        el("p.cl-caption", " ".join(key)),
        el("p.cl-caption", waiting) if not all(p.is_complete for p in found.periods) else None,
    )


def _column(time: OverTime, at: int, first: int, since: int | None, can_filter: bool) -> View:
    period, shown = time.periods[at], len(time.periods) - first
    step = math.ceil(shown / _MOST_LABELS)
    narrow_step = step * math.ceil(shown / step / _MOST_NARROW_LABELS)
    # Labels start half a step in, so that the first has room on its left.
    place = at - first - step // 2
    kinds = {
        ".cl-waits": not period.is_complete,
        ".cl-partial": period.is_partial,
        ".cl-since": at == since,
        ".cl-minor": place % narrow_step,
    }
    label, starts = [], time.calendar.starts.tolist()
    if place % step == 0:
        form = _LABELS.get(time.calendar.kind)
        label.append(el("span", form.format(starts[at]) if form else period.name))
        if time.calendar.is_pooled(at):
            label.append(el("small", "onwards"))
        if form and (place == 0 or starts[at].year != starts[at - step].year):
            label.append(el("small", str(starts[at].year)))
        elif step == 1 and (period.is_partial or not period.is_complete):
            label.append(el("small", "partial" if period.is_complete else "waiting"))
    can_press = can_filter and period.rows is not None
    name = period_name(period)
    return el(
        "div.cl-period" + "".join(each for each in kinds if kinds[each]),
        label,
        attrs={"title": name} | ({"aria-label": f"Show only {name}"} if can_press else {}),
        action=("period", period.name) if can_press else None,
    )


def _strip(
    found: Trends, trend: Trend, title: str, term: str, show: Callable[[float], str], of: str = ""
) -> View:
    end = _axis_end(trend.value, is_share=show is _share)
    at, low, high = (
        None if each is None else np.minimum(100 * each / end[:, None], 100).round()
        for each in (trend.value, trend.low, trend.high)
    )
    numbers = []
    if len(found.periods) <= _MOST_WITH_NUMBERS:
        for place, period in enumerate(found.periods):
            is_guess = bool(trend.estimated[place])
            field = f"periods.{period.name}.{'estimated.' * is_guess}{trend.id}"
            worded = partial(_marked, show) if is_guess else show
            numbers.append(el("span", Column.of(trend.value[:, place], worded, field)))
    scale = Column.of(end, "{:.0%}".format if show is _share else show)
    return el(
        "section.cl-strip",
        el(
            "div",
            el("h2", title),
            el("span.cl-rate-term", f"{term}, " * bool(term), "0 to ", scale),
        ),
        el(
            "div.cl-strip-plot",
            el("div.cl-trend-values", numbers) if numbers else None,
            view("trend", at=at, low=low, high=high, estimated=trend.estimated),
        ),
        attrs={"data-of": of} if of else None,
    )


def _axis_end(values: Floats, is_share: bool) -> Floats:
    """A round end for each threshold, so that small figures still show their shape."""
    highest = np.maximum(np.nan_to_num(values).max(axis=1), 0.009 if is_share else 1)
    decade, ends = 10 ** np.floor(np.log10(highest)), np.array([1, 2, 5, 10, 20])
    end: Floats = decade * ends[np.searchsorted(ends, highest / decade)]
    return np.minimum(end, 1) if is_share else end


def _marked(show: Callable[[float], str], value: float) -> str:
    return f"≈{show(value)}"


def _share(value: float) -> str:
    return f"{value:.0%}" if 0.095 < value < 0.985 else numerals.percent(value)


def _briefly(value: float) -> str:
    """At most seven characters, to fit a period's column."""
    for size, letter in ((1e12, "T"), (1e9, "bn"), (1e6, "M")):
        if value >= size:
            return f"{value / size:,.1f}{letter}"
    return numerals.count(round(value) if value >= 10 else value)
