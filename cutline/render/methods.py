"""How the numbers were worked out, for the brief and for a paper."""

from cutline import __version__
from cutline.core import Analysis
from cutline.core.choosing import SET_BY_YOU
from cutline.data import numerals
from cutline.data.dataset import Dataset
from cutline.data.phrases import counted, quoted
from cutline.data.roles import ROLES
from cutline.metrics import MATRIX_RESAMPLES
from cutline.wording.decision import goal_in_words
from cutline.wording.limits import describe, verdict


def tuned_for(analysis: Analysis) -> str | None:
    """The aim that the threshold in force was tuned to, even if it was then typed or dragged to."""
    rule = analysis.default_rule
    if rule.goal is None or rule.threshold != analysis.point.threshold:
        return None
    return goal_in_words(analysis) if analysis.recommended else "get the best F1"


def methods(analysis: Analysis) -> str:
    about = analysis.about
    judged = quoted(analysis.model or about.predicted)
    parts = [
        f"{judged} was compared with the true class in {quoted(about.label)}, taking "
        f"{quoted(about.positive)} as positive.",
        _rows(analysis.dataset),
        _threshold(analysis),
        _confidence(analysis),
        _population(analysis),
        _intervals(analysis),
        f"The analysis used Cutline {__version__}.",
    ]
    return " ".join(filter(None, parts))


def many_class_methods(dataset: Dataset) -> str:
    about = dataset.about
    if about.labels:
        return (
            f"Each of the {len(about.labels)} labels was judged as a question of its own, with its "
            f"own threshold. {_rows(dataset)} The analysis used Cutline {__version__}."
        )
    return (
        f"Each case's predicted class was compared with its true class in {quoted(about.label)}. "
        f"{_rows(dataset)} The figures for each of the {len(about.classes)} classes set it against "
        f"all the others. The analysis used Cutline {__version__}."
    )


def _rows(dataset: Dataset) -> str:
    about = dataset.about
    excluded = f"{counted(about.rows_skipped)} with a missing or unusable value"
    none = "no other" if about.where else "none"
    said = [
        f"The analysis covered {counted(about.rows)}, "
        + (f"after excluding {excluded}." if about.rows_skipped else f"and {none} was excluded.")
    ]
    if about.where:
        left = counted(about.rows_filtered)
        said.insert(0, f"Only the rows where {about.where} were used, which left out {left}.")
    if training := about.row_counts.training:
        said.append(f"It left out {counted(training)} on which the model was trained.")
    if dataset.predictions and dataset.predictions.strata is not None:
        said.append(
            "Which cases had a label depended on the score, so each labelled case was weighted to "
            "stand for the unlabelled cases of its stratum (Begg and Greenes, 1983)."
        )
    said += [
        ROLES[role].methods.format(name=quoted(name)) for role, name in sorted(about.roles.items())
    ]
    return " ".join(said)


def _threshold(analysis: Analysis) -> str:
    if analysis.threshold is None:
        return "The data held predicted labels and no scores, so no threshold was applied."
    rule = f"A case was flagged as positive when {analysis.words.rule(analysis.threshold)}"
    if review := analysis.review_point:
        rule += f", and otherwise sent to review when {analysis.words.rule(review.threshold)}"
    if (aim := tuned_for(analysis)) and analysis.split:
        return (
            f"{rule}. This threshold was chosen on {quoted(analysis.split.tuned_on)} to {aim}, and "
            "then locked. The other rows served only to confirm it."
        )
    if aim:
        return (
            f"{rule}. This threshold was chosen on the same data to {aim}, so the results at it "
            "may be optimistic"
            + ("." if review else ", and their intervals were widened for that.")
        )
    origin = (
        "set by the author" if analysis.rule.origin == SET_BY_YOU else "that is the usual default"
    )
    return f"{rule}, a threshold {origin}."


def _confidence(analysis: Analysis) -> str:
    if not (analysis.settings.confidence and analysis.limits):
        return ""
    sure = numerals.exact_percent(analysis.settings.confidence)
    where = " on the confirming rows" * bool(analysis.split)
    each = (
        f"{describe(check.limit)} was {verdict(check).lower()}"
        for check in analysis.checks
        if check.confidence
    )
    return (
        f"Each limit was tested by itself, with a one-sided exact binomial test at {sure} "
        f"confidence{where}: {'; '.join(dict.fromkeys(each))}."
    )


def _population(analysis: Analysis) -> str:
    settings, said = analysis.settings, []
    if settings.prevalence is not None:
        share = numerals.percent(settings.prevalence)
        said.append(f"The classes were reweighted to a prevalence of {share}, taken as known.")
    if settings.volume is not None:
        said.append(f"Counts were scaled to {analysis.words.case.counted(settings.volume)}.")
    return " ".join(said)


def _intervals(analysis: Analysis) -> str:
    if obstacle := analysis.uncertainty.obstacle(analysis.slice):
        return f"No confidence interval is given, because {obstacle}."
    found = analysis.intervals
    used = ["the Wilson score method for proportions"]
    if analysis.settings.prevalence is not None:
        used.append("combined Wilson limits (MOVER) for proportions that depend on the prevalence")
    used.append("the log method for likelihood ratios (combined Wilson limits where it fails)")
    if "roc_auc" in found.bounds:
        used.append("DeLong's method for the area under the ROC curve (AUC)")
    if "cost" in found.bounds:
        used.append(f"a percentile bootstrap of {MATRIX_RESAMPLES:,} resamples for the cost")
    weighted = " With weights they rest on effective sample sizes." * analysis.tally.weighted
    listing = f"{', '.join(used[:-1])}, and {used[-1]}"
    if "cluster" in analysis.about.roles:
        return (
            f"The 95% confidence intervals use {listing}. They allow for clusters: proportions "
            "rest on effective sample sizes, AUC's variance is Obuchowski's (1997), and resamples "
            "draw whole clusters."
        )
    return f"The 95% confidence intervals treat cases as independent, and use {listing}.{weighted}"
