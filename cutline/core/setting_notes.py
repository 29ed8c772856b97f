"""Warnings that a setting may not mean what the user intended."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cutline.core.choosing import default_rule, slider_stops
from cutline.core.judged import work_rows
from cutline.data import numerals
from cutline.data.notes import Note, Private
from cutline.data.phrases import quoted
from cutline.reading.detect.profile import profiles_of
from cutline.reading.table import Table
from cutline.reading.vocabulary import words_of
from cutline.settings import OPTIONS

if TYPE_CHECKING:
    from cutline.core.analysis import Analysis

_MOST_PARTS = 6
_SPLIT_NAMES = {"split", "cohort", "partition", "subset", "dataset", "set"}
_TUNING_VALUES = {"train", "training", "development", "dev", "derivation", "tuning", "internal"}
_SPLIT_VALUES = {
    *_TUNING_VALUES,
    *("test", "testing", "validation", "valid", "val", "holdout", "external"),
}


def directions(analysis: "Analysis") -> Iterator[Note]:
    """One for each model that ranks the cases worse than chance."""
    for name, model in analysis.models.items():
        if (auc := model.value("roc_auc")) is None or auc >= 0.5 - 1e-12:
            continue
        way = "higher" if model.slice.lower_is_positive else "lower"
        if len(analysis.models) == 1:
            yield Note(
                "AUC is {auc}, worse than chance: {way} scores may mean positive, "
                "or the positive class may be the other one. Nothing was flipped.",
                "warning",
                "lower_is_positive",
                auc=numerals.index(auc),
                way=way,
            )
        else:
            yield Note(
                "The AUC of “{model}” is {auc}, worse than chance: its {way} scores may mean "
                "positive, and then the comparison misleads. Nothing was flipped.",
                "warning",
                "lower_is_positive",
                model=name,
                auc=numerals.index(auc),
                way=way,
            )


def thresholds(analysis: "Analysis") -> Iterator[Note]:
    """One for each given threshold that lies outside the scores, as 50 does for 0 to 1."""
    for name in ("threshold", "review_threshold", "today"):
        given = getattr(analysis.settings, name)
        if given is None or not is_outside(analysis, given):
            continue
        every = work_rows(analysis.slice.unpooled)
        (low, high), point = every.tally.range, every.sweep.at(given)
        # A percentage typed for a share, or a share for a percentage.
        near = [float(f"{given * each:.12g}") for each in (0.01, 100) if low < given * each < high]
        hint = Note(" Did you mean {meant}?", meant=numerals.exact(near[0])) if near else ""
        yield Note(
            "{label}, {given}, is outside the scores, which run from {low} to {high}, so it flags "
            "{whom}.{hint}",
            "warning",
            label=OPTIONS[name].label,
            given=numerals.exact(given),
            low=numerals.exact(float(f"{low:.4g}")),
            high=numerals.exact(float(f"{high:.4g}")),
            whom="everybody" if point.tp + point.fp else "nobody",
            hint=hint,
        )


def splits(analysis: "Analysis") -> Iterator[Note]:
    """When a threshold is tuned across a column that looks like a split of the rows."""
    rows = analysis.dataset.predictions
    if analysis.split or not (rows and isinstance(rows.columns, Table) and analysis.rule.tuned_on):
        return
    used = {analysis.about.label, *analysis.about.roles.values()}
    for name, column in profiles_of(rows.columns).items():
        values = {word for each in list(column.values)[:_MOST_PARTS] for word in words_of(each)}
        is_named = not _SPLIT_NAMES.isdisjoint(words_of(name)) or len(values & _SPLIT_VALUES) > 1
        if is_named and name not in used and 2 <= len(column.values) <= _MOST_PARTS:
            parts = [each for each, _ in column.values.most_common()]
            yield Note(
                "{name} looks like a split, and the threshold was tuned across all of it, which "
                "flatters the results. Choose on one part and confirm on the rest (--split).",
                "warning",
                "split",
                name=quoted(name),
                split=name,
                tune_on=Private(min(parts, key=lambda p: _TUNING_VALUES.isdisjoint(words_of(p)))),
            )
            return


def own_threshold(analysis: "Analysis") -> Iterator[Note]:
    """Offer the threshold behind the file's own predicted labels, unless it is the default."""
    cut, whole = analysis.about.own_cut, analysis.whole.unpooled
    if cut is None or analysis.settings.today is not None:
        return
    if (cut.model, cut.lower_is_positive) != (whole.model, whole.lower_is_positive):
        return
    own, default = (whole.sweep.at(each) for each in (cut.threshold, default_rule(whole).threshold))
    if (own.tp, own.fp) != (default.tp, default.fp):
        yield Note(
            "The predicted labels in {name} differ from the default threshold's. A threshold of "
            "{cut} reproduces them. To compare with it as today's, use --today {today}.",
            "info",
            "today",
            name=quoted(cut.column),
            cut=analysis.words.cut(whole.sweep.shortest(cut.threshold)),
            today=numerals.exact(whole.sweep.shortest(cut.threshold)),
        )


def models(analysis: "Analysis") -> Iterator[Note]:
    """When one threshold, or one check, may be taken to suit every model."""
    settings = analysis.given
    if len(analysis.about.scores) < 2:
        return
    sharing = [m for name, m in analysis.models.items() if settings.threshold_for(name) is None]
    if settings.threshold is not None and sharing[1:]:
        lows, highs = zip(*(each.tally.range for each in sharing), strict=True)
        is_alike = all(each.slice.may_be_probabilities for each in sharing)
        if not is_alike and min(highs) - max(lows) < (max(highs) - min(lows)) / 3:
            yield Note(
                "One threshold is applied to models whose scores are on different scales, so "
                "their counts cannot be compared. Give each its own, with --model-threshold.",
                "warning",
            )
    if settings.baseline is None and (analysis.limits or settings.min_auc is not None):
        text = (
            "Only {model} was checked against the limits. To check the others, name a --baseline."
        )
        yield Note(text, model=quoted(analysis.model))


def is_outside(analysis: "Analysis", threshold: float) -> bool:
    """The slider's own ends lie just past the scores, and are meant."""
    exact = analysis.slice.unpooled
    low, high = exact.tally.range
    if not low <= threshold <= high:
        low, high = work_rows(exact).tally.range
    is_past = analysis.has_scores and not low <= threshold <= high
    is_past &= not analysis.about.is_flagged_only
    return is_past and threshold not in slider_stops(exact)
