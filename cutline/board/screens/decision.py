"""The board for choosing: the recommendation, what it gains and costs, and the curve behind it."""

from collections.abc import Callable, Iterable

import numpy as np

from cutline.board.columns import Column
from cutline.board.screens.bands import bands_board
from cutline.board.screens.threshold import onward, restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.still import scrolling
from cutline.board.views import Child, View, chart, el, jump, point, rule, view
from cutline.charts.decision import cost_figure, gains_figure, profit_figure
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.metrics import METRICS, Counts, within
from cutline.registry import Hook
from cutline.wording import decision, sentences
from cutline.wording.bands import named_rule
from cutline.wording.certainty import too_few
from cutline.wording.limits import conflict
from cutline.wording.margin import Margin, margin
from cutline.wording.pitch import prices

_GREY = "Grey breaks a limit."
_SECTIONS = Hook[Callable[[Analysis], View | None]]("board", "on_choose")
_BESIDE_A_BAND = Hook[Callable[[Analysis], list[str]]]("board", "beside_a_band")
_IN_BRIEF = Hook[Callable[[Analysis], View | None]]("board", "comparison_in_brief")
_BUTTONS = Hook[View]("board", "BUTTON_ON_CHOOSE")
COSTLIEST_MISSES = "costliest"
"""What the button sends in place of a cell's name."""


def decision_board(analysis: Analysis) -> Board:
    counts, words = analysis.sweep.counts(analysis.stops), analysis.words
    near, spare = decision.nearly_best(analysis), margin(analysis)
    if analysis.review_point:
        above = _pair_recommendation(analysis), _margin(spare) if spare else None
        return bands_board(analysis, above, el("div.cl-buttons", _BUTTONS.each()))
    marks = [(spare.other, spare.mark)] if spare and spare.other is not None else []
    underlined = near.stops if near else None
    return threshold_board(
        analysis,
        _recommendation(analysis),
        [el("p.cl-warning", each) for each in too_few(analysis)],
        threshold_bar(analysis, underlined, shows_scores=True, more_marks=marks),
        el("p.cl-answer.cl-change", _answer(analysis, counts)),
        _straying(analysis, counts),
        restatement(analysis),
        _margin(spare) if spare else None,
        comparison(analysis, counts),
        money_line(analysis, counts),
        el(
            "div.cl-buttons",
            onward("Next: share it", "share"),
            _BUTTONS.each(),
            view("copy", label="Copy the threshold", text=words.cut(best.threshold))
            if (best := analysis.recommended)
            else None,
            el("p.cl-caption", near.sentence) if near else None,
        ),
        [each(analysis) for each in _SECTIONS.each()],
        el(
            "details.cl-more",
            el("summary", "What does more reviewing buy?"),
            gains_chart(analysis, counts),
        ),
    )


def _answer(analysis: Analysis, counts: Counts) -> Child:
    said = sentences.headline(counts, analysis.words)
    if analysis.money_metric is METRICS["profit"]:
        said = decision.earnings(counts, analysis)
    if analysis.today is None:
        return said
    there = analysis.stops == analysis.today.threshold
    return [
        el("span", decision.change_from_today(counts, analysis), when=~there),
        el("span", "As today. ", said, when=there),
    ]


def money_line(analysis: Analysis, counts: Counts, lists_cases: bool = True) -> View | None:
    if counts.amounts is None:
        return None
    button = el("button.cl-button", "Costliest misses", action=("cases", COSTLIEST_MISSES))
    said = el("p", sentences.money_caught(counts, analysis.words))
    return el("div.cl-money", said, button if lists_cases else None)


def _recommendation(analysis: Analysis) -> View:
    if problem := conflict(analysis) or decision.nothing_earned(analysis):
        return el("p.cl-verdict.cl-conflict", problem, attrs={"role": "alert"})
    if analysis.recommended is None or analysis.goal is None:
        return el("p.cl-verdict.cl-waiting", "Fill in the goal above to get a recommendation.")
    implied = "" if analysis.settings.best else " With limits and no goal, the best F1 is used."
    if analysis.goal_rows is not analysis.tuning:
        implied += " The model has fallen, so only the rows since then were used."
    threshold = analysis.recommended.threshold
    attrs = {"data-field": "recommended", "data-value": repr(threshold)}
    cut = f"cut at {analysis.words.cut(threshold)} {analysis.words.unit}".rstrip()
    if not analysis.recommended.tp + analysis.recommended.fp:
        cut = "flag nobody"
    return el(
        "p.cl-verdict",
        f"To {decision.goal_in_words(analysis)}: ",
        el("b", cut, attrs=attrs),
        ".",
        el("span.cl-caption", f"{implied} {decision.today_breaks(analysis)}".strip()),
    )


def _pair_recommendation(analysis: Analysis) -> View:
    if clash := conflict(analysis):
        return el("p.cl-verdict.cl-conflict", clash, attrs={"role": "alert"})
    if not (analysis.goal and analysis.goal.has_band):
        hint = "Give the cost of a review under More, or choose the goal “Review the fewest”."
        return el("p.cl-verdict.cl-waiting", f"No goal is choosing both thresholds. {hint}")
    best = analysis.following_goal()
    flag, review, words = best.point, best.review_point or best.point, best.words
    rule = named_rule(best) or words.decision(flag.threshold, review.threshold)
    aside = [sentence for each in _BESIDE_A_BAND.each() for sentence in each(best)]
    if not sum(best.bands["review"]):
        rule = f"{words.decision(flag.threshold)}, and review nothing"
        is_priced = analysis.goal.metric.kind == "money"
        aside.insert(0, "A review band would not pay." if is_priced else "The limits need no band.")
    said = f"To {decision.goal_in_words(analysis)}: ", el("b", rule), "."
    return el("p.cl-verdict", said, el("span.cl-caption", " ".join(aside)))


def _margin(spare: Margin) -> View:
    button = el("button.cl-button", spare.button, action=("confidence", spare.confidence))
    return el("div.cl-margin", el("p", spare.text), button if spare.button else None)


def trial(analysis: Analysis, counts: Counts) -> View:
    """What the slider's threshold would do, once it has left the proposal."""
    said = el("p.cl-change", _answer(analysis, counts)), _straying(analysis, counts)
    moved = el("div", said, when=analysis.stops != analysis.threshold)
    return el("div.cl-keeps-room.cl-trial", _without_fields(moved))


def _without_fields(part: View) -> View:
    """The table below has the fields, and only it follows a reader's own prices."""
    kept = {name: each for name, each in part.items() if name not in ("field", "values")}
    children = [x if isinstance(x, str) else _without_fields(x) for x in part.get("children", ())]
    return kept | {"children": children} if children else kept


def _straying(analysis: Analysis, counts: Counts) -> View | None:
    broken = [
        el("b.cl-broken", f" {text}", when=where)
        for text, where in decision.broken_limits(counts, analysis)
    ]
    if (best := analysis.recommended) is None:
        return el("p.cl-straying", broken) if broken else None
    is_best = (counts.tp == best.tp) & (counts.fp == best.fp)
    difference = decision.difference(counts, best, analysis)
    return el(
        "p.cl-straying",
        el("span", "Against the recommendation: ", difference, ".", when=~is_best),
        broken,
    )


def comparison(analysis: Analysis, counts: Counts, as_proposal: bool = False) -> View:
    """The table and the curve behind a choice."""
    if as_proposal and (own := next(filter(None, (x(analysis) for x in _IN_BRIEF.each())), None)):
        return own
    pair = "div.cl-pair" + ".cl-wide" * (len(analysis.pinned) > 2)
    return el(pair, _options(analysis, counts, as_proposal), cost_chart(analysis, counts))


def _options(analysis: Analysis, counts: Counts, as_proposal: bool) -> View:
    """The slider's threshold beside today's, and beside using no model at all."""
    others = {"Flag nobody": analysis.sweep.nobody, "Flag all": analysis.sweep.everybody}
    pins = {name: analysis.under(each).point for name, each in analysis.pinned.items()}
    if (today := analysis.today) or pins:
        others = ({"Today": today} if today else {}) | (pins if pins or as_proposal else others)
    cells = ("tp", "fn", "fp") if as_proposal else ("tp", "fn", "fp", "tn")
    lines = {"flagged": "Flagged"} | {c: OUTCOMES[c].name for c in cells}
    rows = [
        el(
            "tr",
            el("th", name, attrs={"scope": "row"}),
            el("td", Column.of(getattr(counts, cell), analysis.words.count, cell)),
            [
                el("td", analysis.words.count(float(getattr(each.counts, cell))))
                for each in others.values()
            ],
        )
        for cell, name in lines.items()
    ]
    if money := analysis.money_metric:
        params, words = analysis.params, analysis.words
        fixed = (words.of_kind("money", money.value(p.counts, params)) for p in others.values())
        live = el("td", Column.of(money.formula(counts, params), words.money, money.id))
        name = el("th", money.name, attrs={"scope": "row"})
        # Pins make the table taller than a screen, so what decides between them comes first.
        rows.insert(0 if pins else len(rows), el("tr", name, live, [el("td", x) for x in fixed]))
    if pins:
        places = np.searchsorted(analysis.stops, [each.threshold for each in others.values()])
        kept = np.where(within(counts, analysis.limits), "met", "broken").tolist()
        cuts = Column.of(analysis.stops, analysis.words.cut)
        limits = [_worded_row("Limits", Column.words(kept), places)] * bool(analysis.limits)
        rows = [_worded_row("Threshold", cuts, places), *limits, *rows]
    is_trial = as_proposal & (analysis.stops != analysis.point.threshold)
    own = Column.words(np.where(is_trial, "Your trial", "Proposed").tolist())
    headings: dict[str, Child] = {name: name for name in others}
    for number, (label, pin) in enumerate(pins.items(), 1):
        headings[label] = jump(label, pin.threshold) | {"pin": str(number)}
    names = [el("th", each, attrs={"scope": "col"}) for each in (own, *headings.values())]
    table = el(
        "table.cl-table.cl-options", el("thead", el("tr", el("td"), names)), el("tbody", rows)
    )
    among = analysis.words.case.counted(float(counts.total[0])) + analysis.words.per
    key = el("p.cl-caption", prices(analysis)) if as_proposal else None
    table = scrolling("Options", table) if pins else table
    return el("section", el("h2", f"Among {among}"), table, key)


def _worded_row(name: str, column: Column, places: Iterable[int]) -> View:
    fixed = (column.texts[at] for at in places)
    cells = el("td", column), [el("td.cl-broken" if x == "broken" else "td", x) for x in fixed]
    return el("tr", el("th", name, attrs={"scope": "row"}), cells)


def cost_chart(analysis: Analysis, counts: Counts) -> View:
    stops = analysis.stops
    if analysis.money_metric is METRICS["profit"]:
        return _profit_chart(analysis, counts)
    if analysis.params.has_costs:
        cost = METRICS["cost"].formula(counts, analysis.params)
        name, caption = "Cost", ""
    else:
        cost = counts.fn + counts.fp
        name, caption = "Mistakes", "Each mistake counts as one until you give their costs. "
    caption += _GREY if analysis.limits else ""
    figure = cost_figure(analysis, cost, name)
    marks = rule(stops), point(stops, cost, name="cost")
    return chart(
        "Where is it cheapest to cut?", figure, *marks, caption=caption, pick=(stops, None)
    )


def _profit_chart(analysis: Analysis, counts: Counts) -> View:
    stops, profit = analysis.stops, METRICS["profit"].formula(counts, analysis.params)
    return chart(
        "Where do we earn the most?",
        profit_figure(analysis, profit),
        rule(stops),
        point(stops, profit, name="profit"),
        caption=_GREY if analysis.limits else "",
        pick=(stops, None),
    )


def gains_chart(analysis: Analysis, counts: Counts) -> View:
    x, y = (METRICS[each].formula(counts, analysis.params) for each in ("flagged_share", "recall"))
    caption: Child = [
        "Review ",
        Column.of(x, numerals.percent),
        " to catch ",
        Column.of(y, numerals.percent),
        ".",
    ]
    figure, mark = gains_figure(analysis, x, y), point(x, y, name="gains")
    return chart("Gains curve", figure, mark, caption=caption, pick=(x, y))
