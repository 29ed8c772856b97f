"""The brief's opening: the decision in plain words, and the figures behind it."""

from collections.abc import Sequence

from cutline.analysis import Analysis
from cutline.analysis.choosing import SET_BY_YOU
from cutline.board.matrix import matrix
from cutline.board.views import Child, View, el
from cutline.data import numerals
from cutline.report.markup import table
from cutline.report.methods import tuned_for
from cutline.report.paper import measures
from cutline.report.roc_figure import roc_figure
from cutline.wording import sentences
from cutline.wording.certainty import how_sure
from cutline.wording.decision import change_from_today, goal_in_words, today_breaks
from cutline.wording.limits import checked, conflict
from cutline.wording.tables import StillTable, named

_FIGURES = ("recall", "precision", "specificity", "accuracy", "f1", "fbeta", "roc_auc")
_PLAIN_AXES = ("Share wrongly flagged", "Share caught")


def proposal(analysis: Analysis, warnings: Child) -> View:
    counts, words = analysis.point.counts, analysis.words
    cautions = [
        conflict(analysis),
        *(f"A limit is broken. {checked(each)}" for each in analysis.checks if not each.met),
    ]
    return el(
        "section.decision",
        _rule(analysis),
        el("p.answer", sentences.as_text(sentences.headline(counts, words))),
        el("ul.cards", _cards(analysis)),
        [el("p.warning", each) for each in cautions if each],
        warnings,
        el(
            "div.points",
            _point("What changes", [_change(analysis), today_breaks(analysis)]),
            _point("The counts", [sentences.restated(analysis.settings, words)]),
            _point("Within limits", [checked(each) for each in analysis.checks if each.met]),
            _point("How sure", how_sure(analysis)),
        ),
    )


def still_results(analysis: Analysis) -> View:
    """What stands in for the live board on paper, and where scripts are off."""
    left_out = {"fbeta": analysis.params.beta == 1, "roc_auc": not analysis.has_scores}
    names = {id: named(id) for id in _FIGURES if not left_out.get(id)}
    if "fbeta" in names:
        names["fbeta"] += f", β = {numerals.exact(analysis.params.beta)}"
    figures = StillTable("", "", ["Figure", "Value", "95% interval"], measures(analysis, names))
    counts, words = analysis.point.counts, analysis.words
    outcomes = matrix(counts, words, analysis.settings.transpose)
    flattery = None
    if sentences.accuracy_flatters(counts):
        flattery = el("p.hint", sentences.as_text(sentences.flattery(counts, words)))
    curve = roc_figure(analysis, _PLAIN_AXES, font=18)
    return el(
        "section.still",
        el("div.half", el("h2", f"Where did the {words.case.many} go?"), outcomes),
        el("div.half.curve", el("h2", "What does catching more cost?"), curve) if curve else None,
        el("div.whole", table(figures), flattery),
        el("p.hint.on-screen", "Open this file in a browser to try other thresholds.")
        if analysis.has_scores
        else None,
    )


def _rule(analysis: Analysis) -> list[View]:
    if analysis.threshold is None:
        return [el("h2.kicker", "The result, from predicted labels with no threshold to move")]
    if aim := tuned_for(analysis):
        origin = f"It was tuned on this file to {aim}."
    elif analysis.rule.origin != SET_BY_YOU:
        origin = "This is the usual default. It was not tuned to a goal."
    elif best := analysis.recommended:
        origin = (
            f"The author set it. To {goal_in_words(analysis)}, the recommended threshold would be "
            f"{numerals.exact(best.threshold)}."
        )
    else:
        origin = "The author set it."
    return [
        el("h2.kicker", "The proposed threshold"),
        el("p.rule", "Flag when ", el("b", analysis.words.rule(analysis.threshold))),
        el("p.origin", origin),
    ]


def _cards(analysis: Analysis) -> list[View]:
    point, words, params = analysis.point, analysis.words, analysis.params
    positives, flagged = point.tp + point.fn, point.tp + point.fp
    cases = words.case.counted(float(point.counts.total))

    def card(kind: str, name: str, amount: str, among: str, metric: str | None = None) -> View:
        if metric and (share := analysis.value(metric)) is not None:
            among += f" ({numerals.percent(share)})"
        return el(f"li.{kind}", el("span", name), el("b", amount), el("span", among))

    count, of_positives = numerals.count, f"of {words.positive.counted(positives)}"
    flags = f"of {count(flagged)} flag{'' if flagged == 1 else 's'}"
    cards = [
        card("tp", "Catches", count(point.tp), of_positives, "recall"),
        card("fn", "Misses", count(point.fn), of_positives, "fnr"),
        card("fp", "False alarms", count(point.fp), flags, "fdr"),
    ]
    if params.cost_fn is None or params.cost_fp is None:
        return [*cards, card("tn", "Flags", count(flagged), f"of {cases}", "flagged_share")]
    miss, alarm = numerals.money(params.cost_fn), numerals.money(params.cost_fp)
    cost = numerals.of_kind("money", analysis.value("cost"))
    return [*cards, card("tn", "Mistakes cost", cost, f"at {miss} a miss, {alarm} a false alarm")]


def _change(analysis: Analysis) -> str:
    if analysis.today is None:
        return ""
    if analysis.today.threshold == analysis.point.threshold:
        return "Nothing: this is the threshold in use today." * (analysis.today is not None)
    return sentences.as_text(change_from_today(analysis.point.counts, analysis))


def _point(title: str, said: Sequence[str | None]) -> View | None:
    paragraphs = [el("p", each) for each in said if each]
    return el("div.point", el("h3", title), el("div", paragraphs)) if paragraphs else None
