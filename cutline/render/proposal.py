"""The brief's opening: the decision in plain words, and the figures behind it."""

from collections.abc import Sequence

from cutline.board.matrix import matrix
from cutline.board.still import scrolling
from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.core.choosing import SET_BY_YOU
from cutline.core.limits import Check
from cutline.data import numerals
from cutline.data.phrases import counted
from cutline.document.table import ResultTable, named
from cutline.metrics import TERMS
from cutline.render.choice_curve import choice_curve
from cutline.render.hundred import hundred
from cutline.render.markup import table
from cutline.render.methods import tuned_for
from cutline.render.paper import measures
from cutline.render.roc_figure import roc_figure
from cutline.wording import sentences, unknown
from cutline.wording.bands import bands_table
from cutline.wording.certainty import chance_of_breaking, how_sure, too_few
from cutline.wording.decision import today_breaks
from cutline.wording.limits import conflict, judged, keeping, verdict
from cutline.wording.over_time import covered, since
from cutline.wording.pitch import expectation, options_table, pitch, rule_in_words

_FIGURES = ("recall", "precision", "specificity", "accuracy", "f1", "fbeta", "roc_auc")
_FLAGS_ALONE = "These rates and the dot on the curve count cases sent to review as not flagged."
_PLAIN_AXES = ("Share wrongly flagged", "Share caught")


def proposal(analysis: Analysis, warnings: int) -> View:
    """The decision, which names no metric. It points to the `warnings`, which follow the slider."""
    said, alerts = pitch(analysis), limit_alerts(analysis)
    if not analysis.slice.unknown and since(analysis):
        # The totals alone would mislead, so the forecast stands right under them.
        alerts.append(expectation(analysis) or since(analysis))
    labels = analysis.about.labels_sentence
    if analysis.about.sampled and not (analysis.slice.unknown or since(analysis)):
        labels = f"{labels} {expectation(analysis)}".strip()
    pointer = f"Read the {counted(warnings, 'caution')} about this data."
    return el(
        "section.decision",
        el("h2.question", said.question),
        el("p.answer", said.stakes),
        el("p.warning", labels) if labels else None,
        el("p.origin", el("b", rule_in_words(analysis)), f" {_origin(analysis)}"),
        [el("p.warning", each) for each in alerts],
        el("p.risk", risk) if (risk := chance_of_breaking(analysis)) else None,
        el("p", el("a", pointer, attrs={"href": "#cautions"})) if warnings else None,
    )


def evidence(analysis: Analysis) -> View:
    """The figures behind the decision. The live board takes the place of those marked `still`."""
    if analysis.slice.unknown:
        return el("p.still", el("b", "What was missed? "), unknown.why_unknown(analysis))
    options, curve = options_table(analysis), choice_curve(analysis)
    is_said_above = since(analysis) or analysis.about.sampled
    sure = [None if is_said_above else expectation(analysis), _caveat(analysis)]
    sure.append(sentences.restated(analysis.settings, analysis.words))
    sure += ["This assumes that reviewers make no mistakes."] * bool(analysis.review_point)
    still = ".still" * (analysis.has_scores and not analysis.review_point)
    return el(
        "div.evidence",
        el(
            f"div.options{still}",
            el("h3", options.title),
            scrolling(options.title, table(options)),
            el("p.hint", options.key),
        ),
        hundred(analysis),
        el(f"div.why{still}", el("h3", curve[0]), curve[1]) if curve else None,
        el("p.sure", el("b", "How sure? "), " ".join(filter(None, sure))),
    )


def limit_alerts(analysis: Analysis) -> list[str]:
    alerts = [_alert(analysis, each) for each in analysis.checks if not each.met]
    if analysis.goal_is_unmet and not analysis.slice.unknown:
        alerts.insert(0, "No threshold meets the goal and its limits together.")
    return list(dict.fromkeys(alerts))


def period_of(analysis: Analysis) -> str:
    """What the dates say that the data covers. Empty if the settings say it, or nothing does."""
    settings, time = analysis.settings, analysis.over_time
    is_open = settings.date and not (settings.covers or settings.volume)
    return covered(time) if time and is_open else ""


def details(analysis: Analysis) -> View:
    limits = [judged(each) for each in analysis.checks]
    return el(
        "section.points",
        _point("Limits", [conflict(analysis), *limits, today_breaks(analysis)]),
        _point("How sure, in full", how_sure(analysis)),
    )


def still_results(analysis: Analysis) -> View:
    """What stands in for the live board on paper, and where scripts are off."""
    left_out = {"fbeta": analysis.params.beta == 1, "roc_auc": not analysis.has_scores}
    names = {id: named(id) for id in _FIGURES if not left_out.get(id)}
    if "fbeta" in names:
        names["fbeta"] += f", β = {numerals.exact(analysis.params.beta)}"
    if analysis.review_point:
        # The proposal counts a positive that is reviewed as caught, and these do not.
        own = (id for id in names if id not in ("fbeta", "roc_auc"))
        names |= {id: f"{TERMS[id].name} of the flags alone" for id in own}
    figures = ResultTable("", "", ["Figure", "Value", "95% interval"], measures(analysis, names))
    counts, words = analysis.point.counts, analysis.words
    outcomes: View | None = matrix(counts, words, analysis.settings.transpose, as_slider=True)
    if analysis.review_point:
        outcomes = table(bands_table(analysis))
    flattery = None
    if sentences.accuracy_flatters(counts) and not analysis.review_point:
        flattery = el("p.hint", sentences.as_text(sentences.flattery(counts, words)))
    curve = None if analysis.slice.unknown else roc_figure(analysis, _PLAIN_AXES, font=18)
    return el(
        "section.still.halves",
        el("div.half", el("h2", "Confusion matrix"), outcomes),
        el("div.half.curve", el("h2", "What does catching more cost?"), curve) if curve else None,
        el("div.whole", table(figures), flattery),
        el("p.hint", _FLAGS_ALONE) if analysis.review_point else None,
    )


def _origin(analysis: Analysis) -> str:
    if analysis.threshold is None:
        return ""
    if aim := tuned_for(analysis):
        # The other goals are known only by a metric's technical name.
        is_plain = not aim.startswith("get the best")
        return f"It was chosen to {aim}." if is_plain else "It balances misses and false alarms."
    if analysis.rule.origin != SET_BY_YOU:
        return "This is the usual default, not tuned to a goal."
    if best := analysis.recommended:
        cut = analysis.words.cut(best.threshold)
        if review := analysis.following_goal().review_point:
            cut += f", with review from {analysis.words.cut(review.threshold)}"
        return f"The author set it. For the goal, the best would be {cut}."
    return "The author set it."


def _alert(analysis: Analysis, check: Check) -> str:
    """Such as "A limit is broken: catching at least 90% of frauds."."""
    if check.limit.id == "max_skipped":
        wanted = "skipping few enough rows"
    elif check.limit.quantity in ("roc_auc", "auc_drop"):
        wanted = "ranking the cases well enough"
    else:
        wanted = keeping(check.limit, analysis.words)
    where = " in every group" * bool(check.group)
    why = " It holds here, but there are too few cases to be sure." * check.holds
    return f"A limit is {verdict(check).lower()}: {wanted}{where}.{why}"


def _caveat(analysis: Analysis) -> str:
    """The one thing that most limits or supports the range."""
    if few := too_few(analysis):
        return few[0].partition(": ")[0].rstrip(".") + "."
    if analysis.split and tuned_for(analysis):
        return "These figures come from rows that played no part in choosing the threshold."
    if tuned_for(analysis):
        return "The threshold was chosen on this same data, so it may do a little worse in use."
    return "Ranges like this hold about 19 times in 20."


def _point(title: str, said: Sequence[str | None]) -> View | None:
    paragraphs = [el("p", each) for each in said if each]
    return el("div.point", el("h3", title), el("div", paragraphs)) if paragraphs else None
