"""The brief's assumptions as boxes, and the table and curve that follow them."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.board.columns import Column
from cutline.board.views import View, el, view
from cutline.core import Analysis
from cutline.core.choosing import search_limits
from cutline.core.judged import own_rows, work_rows
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.features.what_if.wording import PRICES, how_far
from cutline.metrics import METRICS, Params, merit, within
from cutline.wording.limits import keeping

_NO_PRICES: dict[str, Any] = dict.fromkeys(PRICES, 0.0)


def on_choose(analysis: Analysis) -> View | None:
    best = analysis.recommended
    said = best and how_far(analysis, best.threshold, "The recommendation")
    return el("p.cl-caption", said) if said else None


def comparison_in_brief(analysis: Analysis) -> View | None:
    """None where the threshold was chosen on other rows than those whose counts the brief holds."""
    if analysis.goal_rows is not analysis.slice:
        return None
    stops, words, settings, goal = analysis.stops, analysis.words, analysis.settings, analysis.goal
    counts, money = analysis.sweep.counts(stops), analysis.money_metric
    rows = own_rows(analysis.slice)
    # A sure capacity has a margin that depends on its size, which only Python can work out.
    takes_capacity = settings.confidence is None
    limits = search_limits(rows, goal) if goal else analysis.limits
    fixed = [each for each in limits if not (takes_capacity and each.id == "max_flagged")]
    own_goal = goal.metric if goal else money or METRICS["f1"]
    work = work_rows(analysis.slice).sweep
    before, _, after = words.money(1).rpartition("1")
    columns = {"Today": analysis.today_rule, **analysis.pinned}
    lines = {"flagged": "Flagged"} | {each: OUTCOMES[each].name for each in ("tp", "fn", "fp")}
    return view(
        "whatif",
        boxes=[*_prices(analysis), *_sizes(analysis, takes_capacity)],
        unpriced=_money(analysis, replace(analysis.params, **_NO_PRICES)),
        money=(money or METRICS["cost"]).id,
        currency=(before, after),
        merit=None if own_goal.kind == "money" else merit(counts, own_goal, analysis.params),
        limits=[(keeping(each, words), within(rows.sweep.counts(stops), [each])) for each in fixed],
        work=work.counts(stops).flagged,
        cases=(float(counts.total[0]), work.total, words.case.many, words.per),
        lines=[(field, name, getattr(counts, field)) for field, name in lines.items()],
        isEstimate=words.is_estimate,
        cuts=Column.of(stops, words.cut).texts,
        proposal=_stop(analysis, analysis.point.threshold),
        columns=[(n, _stop(analysis, each.threshold)) for n, each in columns.items() if each],
        hasToday=analysis.today is not None,
        leeway=how_far(analysis, analysis.point.threshold, "The proposal"),
    )


def _stop(analysis: Analysis, threshold: float) -> int:
    return int(np.searchsorted(analysis.stops, analysis.sweep.at(threshold).threshold))


def _money(analysis: Analysis, params: Params) -> Any:
    metric = analysis.money_metric or METRICS["cost"]
    return metric.formula(analysis.sweep.counts(analysis.stops), params)


def _prices(analysis: Analysis) -> list[View]:
    """Each with what one unit of it adds to the money at every stop."""
    params, money = analysis.params, analysis.money_metric
    is_profit = money is METRICS["profit"]
    wanted = ("value_tp", "cost_flag") if is_profit else ("cost_fn", "cost_fp")
    boxes = []
    for name, label in PRICES.items():
        value, share = getattr(params, name), getattr(params, f"{name}_share", None)
        if name in wanted or (is_profit and (value or share)):
            after = f" plus {numerals.exact_percent(share)} of its amount" if share else ""
            term = _money(analysis, Params(**_NO_PRICES | {name: 1.0}))
            # With no price of its own, a mistake may still cost a share of its amount.
            needed = name in wanted and not (money and value is None)
            boxes.append(_box(name, label, value, after) | {"term": term, "isNeeded": needed})
    return boxes


def _sizes(analysis: Analysis, takes_capacity: bool) -> list[View]:
    settings, many, boxes = analysis.settings, f" {analysis.words.case.many}", []
    if takes_capacity:
        among = analysis.words.per or f" of these{many}"
        boxes.append(_box("max_flagged", "we can flag", settings.max_flagged, among))
    if settings.volume is not None:
        boxes.append(_box("volume", "there are", settings.volume, many) | {"isNeeded": True})
    return boxes


def _box(name: str, label: str, value: float | str | None, after: str) -> View:
    text = numerals.exact(value) if isinstance(value, float) else value or ""
    return {"name": name, "label": label, "text": text, "after": after}
