"""The board for choosing: the recommendation, what straying costs, and the change from today."""

from collections.abc import Callable

import numpy as np

from cutline.board.columns import Column
from cutline.board.matrix import matrix
from cutline.board.screens.bands import bands_board
from cutline.board.screens.threshold import restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.tiles import Tiles
from cutline.board.views import Child, View, chart, el, point, rule, view
from cutline.charts.decision import cost_figure, gains_figure, profit_figure
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.metrics import METRICS, Counts
from cutline.registry import Hook
from cutline.wording import decision, sentences
from cutline.wording.bands import named_rule
from cutline.wording.certainty import too_few
from cutline.wording.limits import conflict
from cutline.wording.margin import Margin, margin

_GREY = "Thresholds in the grey band break a limit."
_SECTIONS = Hook[Callable[[Analysis], View | None]]("board", "on_choose")
_BESIDE_A_BAND = Hook[Callable[[Analysis], list[str]]]("board", "beside_a_band")
_BUTTONS = Hook[View]("board", "BUTTON_ON_CHOOSE")
COSTLIEST_MISSES = "costliest"
"""What the button sends in place of a cell's name."""


def decision_board(analysis: Analysis) -> Board:
    counts, words = analysis.sweep.counts(analysis.stops), analysis.words
    near, spare = decision.nearly_best(analysis), margin(analysis)
    if analysis.review_point:
        above = _pair_recommendation(analysis), _margin(spare) if spare else None
        return bands_board(analysis, above)
    marks = [(spare.other, spare.mark)] if spare and spare.other is not None else []
    return threshold_board(
        analysis,
        _recommendation(analysis, near),
        _margin(spare) if spare else None,
        [el("p.cl-warning", each) for each in too_few(analysis)],
        threshold_bar(analysis, underlined=near.stops if near else None, more_marks=marks),
        el("p.cl-answer", _answer(analysis, counts)),
        money_line(analysis, counts),
        restatement(analysis),
        consequences(analysis, counts),
        [each(analysis) for each in _SECTIONS.each()],
        el("div.cl-pair", _options(analysis, counts), cost_chart(analysis, counts)),
        el(
            "div.cl-first",
            matrix_section(analysis, counts, f"Which {words.case.many} are they?"),
            _rates(analysis, counts),
            gains_chart(analysis, counts),
        ),
    )


def _answer(analysis: Analysis, counts: Counts) -> sentences.Sentence:
    if analysis.money_metric is METRICS["profit"]:
        return decision.earnings(counts, analysis)
    return sentences.headline(counts, analysis.words)


def money_line(analysis: Analysis, counts: Counts, lists_cases: bool = True) -> View | None:
    if counts.amounts is None:
        return None
    button = el("button.cl-button", "Costliest misses", action=("cases", COSTLIEST_MISSES))
    said = el("p", sentences.money_caught(counts, analysis.words))
    return el("div.cl-money", said, button if lists_cases else None)


def matrix_section(analysis: Analysis, counts: Counts, title: str) -> View:
    words = analysis.words
    return el(
        "section.cl-outcomes",
        el("h2", title),
        el("p.cl-caption.cl-press-hint", f"Press a cell to list its {words.case.many}."),
        matrix(counts, words, analysis.settings.transpose, lists_cases=True),
    )


def _recommendation(analysis: Analysis, near: decision.NearlyBest | None) -> View:
    if clash := conflict(analysis):
        return el("p.cl-verdict.cl-conflict", clash, attrs={"role": "alert"})
    if analysis.recommended is None or near is None:
        waiting = el("p", "Set a goal above to get a recommendation.")
        return el("div.cl-verdict.cl-waiting", waiting, _BUTTONS.each())
    if nothing := decision.nothing_earned(analysis):
        return el("p.cl-verdict.cl-conflict", nothing)
    implied = "" if analysis.settings.best else " With limits and no goal, the best F1 is used."
    if analysis.goal_rows is not analysis.tuning:
        implied += " The model has fallen, so only the rows since then were used."
    threshold = analysis.recommended.threshold
    attrs = {"data-field": "recommended", "data-value": repr(threshold)}
    return el(
        "div.cl-verdict",
        el(
            "p",
            f"To {decision.goal_in_words(analysis)}: flag when ",
            el("b", analysis.words.rule(threshold), attrs=attrs),
            ".",
            el("span.cl-caption", near.sentence + implied),
        ),
        view("copy", label="Copy the threshold", text=analysis.words.cut(threshold)),
        _BUTTONS.each(),
    )


def _pair_recommendation(analysis: Analysis) -> View | None:
    if clash := conflict(analysis):
        return el("p.cl-verdict.cl-conflict", clash, attrs={"role": "alert"})
    if not (analysis.goal and analysis.goal.has_band):
        hint = "Give the cost of a review under More, or choose the goal “Review the fewest”."
        waiting = el("p", f"No goal is choosing both thresholds. {hint}")
        return el("div.cl-verdict.cl-waiting", waiting, _BUTTONS.each())
    best = analysis.following_goal()
    flag, review, words = best.point, best.review_point or best.point, best.words
    rule = f"flag when {words.rule(flag.threshold)}, and review from {words.cut(review.threshold)}"
    rule = named_rule(best) or rule
    aside = [sentence for each in _BESIDE_A_BAND.each() for sentence in each(best)]
    if not sum(best.bands["review"]):
        rule = f"flag when {words.rule(flag.threshold)}, and review nothing"
        is_priced = analysis.goal.metric.kind == "money"
        aside.insert(0, "A review band would not pay." if is_priced else "The limits need no band.")
    said = f"To {decision.goal_in_words(analysis)}: ", el("b", rule), "."
    return el(
        "div.cl-verdict", el("p", said, el("span.cl-caption", " ".join(aside))), _BUTTONS.each()
    )


def _margin(spare: Margin) -> View:
    button = el("button.cl-button", spare.button, action=("confidence", spare.confidence))
    return el("div.cl-margin", el("p", spare.text), button if spare.button else None)


def consequences(analysis: Analysis, counts: Counts) -> list[View | None]:
    """What the slider's threshold changes from today's, and gives up against the recommendation."""
    return [_change(analysis, counts), _straying(analysis, counts)]


def _change(analysis: Analysis, counts: Counts) -> View | None:
    if analysis.today is None:
        return None
    there, same = analysis.stops == analysis.today.threshold, "This is the threshold in use today."
    return el(
        "p.cl-change",
        el("span", decision.change_from_today(counts, analysis), when=~there),
        el("span", same, " Move it to see what changes.", when=there),
        el("span", f" {breaks}") if (breaks := decision.today_breaks(analysis)) else None,
    )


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
        el("span", "This is the recommendation. Drag to see what straying costs.", when=is_best),
        el("span", "Against the recommendation: ", difference, ".", when=~is_best),
        broken,
    )


def _options(analysis: Analysis, counts: Counts) -> View:
    """The slider's threshold beside today's, and beside using no model at all."""
    others = {"Flag nobody": analysis.sweep.nobody, "Flag everybody": analysis.sweep.everybody}
    if today := analysis.today:
        others = {f"Today, {analysis.words.cut(today.threshold)}": today} | others
    lines = {"flagged": "Flagged"} | {cell: OUTCOMES[cell].name for cell in ("tp", "fn", "fp")}
    rows = [
        el(
            "tr",
            el("th", name, attrs={"scope": "row"}),
            el("td", Column.of(getattr(counts, cell), numerals.count)),
            [
                el("td", numerals.count(float(getattr(each.counts, cell))))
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
        rows.append(el("tr", name, live, [el("td", each) for each in fixed]))
    names = [el("th", each, attrs={"scope": "col"}) for each in ("Proposed", *others)]
    table = el(
        "table.cl-table.cl-options", el("thead", el("tr", el("td"), names)), el("tbody", rows)
    )
    return el("section", el("h2", "How does it compare?"), table)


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
    return chart("What does more reviewing buy?", figure, mark, caption=caption, pick=(x, y))


def _rates(analysis: Analysis, counts: Counts) -> View:
    tiles = Tiles(counts, analysis.params, analysis.words, analysis.settings.undefined_as_zero)
    bounds = analysis.intervals_at(analysis.stops)
    shown = ["recall", "precision", "specificity", "flagged_share"]
    if analysis.goal and analysis.goal.metric.id not in (*shown, "cost", "profit"):
        shown.append(analysis.goal.metric.id)

    def likely(metric: str) -> View | None:
        if metric not in bounds:
            return None
        show = numerals.BY_KIND[METRICS[metric].kind]
        low, high = (Column.of(end, show) for end in bounds[metric])
        return el(
            "span",
            "likely ",
            el("span.cl-range", low, " to ", high),
            when=np.isfinite(bounds[metric][0]),
        )

    each = [tiles.tile(metric, likely(metric)) for metric in shown]
    return el("section.cl-headline", each, attrs={"aria-label": "Rates, with 95% intervals"})
