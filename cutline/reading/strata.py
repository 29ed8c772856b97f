"""Labels that depend on the score, as when only the flagged cases and an audit were checked.

The cases are put in strata, within which having a label is a matter of chance. Each labelled case
then stands for the unlabelled ones of its stratum (Begg and Greenes, 1983).
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases import NO_STRATUM, Cases
from cutline.data.notes import Note
from cutline.data.phrases import counted, listed, quoted
from cutline.data.predictions import DatasetInfo, Predictions
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import COUNT, WEIGHT, Floats, mass_of, rate_steps
from cutline.reading.arrays import Mask
from cutline.reading.date_columns import MOST_COLUMNS_TRIED, holds_dates
from cutline.reading.dates import read_dates
from cutline.reading.detect.names import are_only_flags
from cutline.reading.detect.profile import Profile
from cutline.reading.table import Table
from cutline.reading.vocabulary import words_of
from cutline.settings import ReadingSettings
from cutline.settings.reading import NO_COLUMN

Codes = NDArray[np.intp]
_CHANCE = 0.001
"""A run of unlabelled cases that is likelier than this is put down to chance."""
_SAMPLE_WEIGHT = (("sample", "weight"), ("sample", "weights"))
_UNDO = f"To count the labelled rows as they stand, give --weight {NO_COLUMN}."
_MOST_WEIGHTS = 50
"""A `sample_weight` with more values than this does not name strata."""


@dataclass(frozen=True, eq=False)
class _Ranges:
    """Ranges of some ordered value. `starts` has the lowest value of each but the first."""

    starts: Floats
    labelled: Floats
    cases: Floats

    @property
    def rates(self) -> Floats:
        return self.labelled / self.cases

    @property
    def differ(self) -> bool:
        """Enough to matter: nearly all against clearly fewer, or at least two to one."""
        best, worst = self.rates.max(), self.rates.min()
        return bool(worst <= 0.8 * best and (best >= 0.9 or worst <= best / 2))

    def codes(self, values: Floats) -> Codes:
        return np.searchsorted(self.starts, values, "right")


def is_flagged_only(columns: Mapping[str, Profile], settings: ReadingSettings) -> bool:
    return not _is_off(settings) and are_only_flags(columns.values())


def with_strata(found: Predictions, settings: ReadingSettings) -> Predictions:
    """Unchanged when labels are missing at random, or are only late."""
    if found.each:
        return _each_with_strata(found, settings)
    text = "This list holds only the flagged cases, so it shows precision, and not recall. {undo}"
    notes = [Note(text, undo=_UNDO)] * found.about.is_flagged_only
    others = found.incomplete
    if others and (others.truth < 0).any() and not _is_off(settings):
        strata = _strata(found, settings)
        if strata is not None:
            own, rest = np.split(strata, [len(found.truth)])
            found = replace(found, strata=own, incomplete=replace(others, strata=rest))
            notes += _notes(found)
    return replace(found, about=replace(found.about, notes=(*notes, *found.about.notes)))


def has_sample_weight(about: DatasetInfo) -> bool:
    return words_of(about.roles.get("weight", "")) in _SAMPLE_WEIGHT


def _is_off(settings: ReadingSettings) -> bool:
    return (settings.weight or "").casefold() == NO_COLUMN


def _each_with_strata(found: Predictions, settings: ReadingSettings) -> Predictions:
    each = {name: with_strata(own, settings) for name, own in found.each.items()}
    notes = []
    if scaled := [name for name, own in each.items() if own.strata is not None]:
        text = (
            "For {names}, which cases have a label depends on the score. Each labelled case stands "
            "for those of like score, and a figure that needs cases unlike any of them is unknown."
        )
        notes.append(Note(text, "warning", names=listed(scaled)))
    return replace(found, each=each, about=replace(found.about, notes=(*notes, *found.about.notes)))


def _strata(found: Predictions, settings: ReadingSettings) -> Codes | None:
    """For the usable cases, and then the incomplete ones."""
    every = found.with_incomplete
    has_label, mass = every.truth >= 0, mass_of(every.sums)
    counts = np.logical_and.reduce([every.has_output(model) for model in every.scores or [None]])
    counts &= True if mass is None else mass > 0
    if (has_label | ~counts).all():
        return None
    design = _by_weight(every, counts) if has_sample_weight(found.about) else None
    if design is None and _by_score(every, counts, lenient=True) is None:
        return None
    late = counts & _late(found, every, counts, settings.date_order)
    if design is not None:
        if (late | has_label).all():
            return None
        return np.where(counts & ~late, _divided(every, design, counts & ~late), NO_STRATUM)
    if late.any() and (codes := _by_score(every, late)) is not None:
        # Reviews have supplied the newest labels, so those are not merely late.
        return np.where(counts, codes, NO_STRATUM)
    codes = _by_score(every, counts & ~late)
    return None if codes is None else np.where(counts & ~late, codes, NO_STRATUM)


def _ranges(values: Floats, cases: Cases, chosen: Mask) -> _Ranges:
    count = cases.sums[COUNT][chosen] if COUNT in cases.sums else np.ones(chosen.sum())
    distinct, places = np.unique(values[chosen], return_inverse=True)
    totals = np.bincount(places, count).astype(np.float64)
    hits = np.bincount(places, count * (cases.truth[chosen] >= 0)).astype(np.float64)
    steps = rate_steps(hits, totals)
    steps = _without_chance_runs(steps, hits, totals)
    labelled, sizes = (np.add.reduceat(each, np.append(0, steps)) for each in (hits, totals))
    return _Ranges(distinct[steps], labelled, sizes)


def _without_chance_runs(steps: Codes, hits: Floats, totals: Floats) -> Codes:
    """A range with no labels gives up the cases at its ends that a neighbour may have missed."""
    edges = np.concatenate([[0], steps, [len(totals)]])
    rates = np.add.reduceat(hits, edges[:-1]) / np.add.reduceat(totals, edges[:-1])
    before = np.append(0, np.cumsum(totals))

    def run(rate: float) -> float:
        return math.log(_CHANCE) / math.log1p(-rate) if rate < 1 else 0

    for at in np.flatnonzero(rates == 0).tolist():
        first, after = edges[at : at + 2].tolist()
        start, end = before[[first, after]]
        if at:
            edges[at] = np.searchsorted(before, start + run(rates[at - 1]), "right") - 1
        if at + 1 < len(rates):
            edges[at + 1] = np.searchsorted(before, end - run(rates[at + 1]))
        if edges[at] >= edges[at + 1]:
            edges[at : at + 2] = first if at + 1 < len(rates) else after
    return np.setdiff1d(edges, [0, len(totals)])


def _outputs(cases: Cases, chosen: Mask) -> list[Floats]:
    """Each model's scores. Predicted classes have no order, so the share labelled gives them one.

    A class whose share is within chance of the whole file's takes the file's (a Chernoff bound).
    """
    if cases.predicted is None or cases.scores:
        return list(cases.scores.values())
    codes = cases.predicted.clip(0)
    count = chosen * cases.sums.get(COUNT, 1.0)
    sizes, hits = np.bincount(codes, count), np.bincount(codes, count * (cases.truth >= 0))
    usual = hits.sum() / sizes.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        sides = ((hits, usual), (sizes - hits, 1 - usual))
        surprise = np.nansum([n * np.log(n / (sizes * share)) for n, share in sides], axis=0)
        return [np.where(surprise > math.log(len(sizes) / _CHANCE), hits / sizes, usual)[codes]]


def _by_score(cases: Cases, chosen: Mask, lenient: bool = False) -> Codes | None:
    """By the model whose score best tells which cases have a label. `lenient` takes any step."""
    if not chosen.any():
        return None
    found = [(_ranges(score, cases, chosen), score) for score in _outputs(cases, chosen)]
    found = [each for each in found if len(each[0].starts) and (lenient or each[0].differ)]
    if not found:
        return None
    ranges, score = min(found, key=lambda each: each[0].labelled @ (1 - each[0].rates))
    return ranges.codes(score)


def _by_weight(cases: Cases, chosen: Mask) -> Codes | None:
    """A stratum for each weight. One that chance left with no label joins the nearest in score."""
    count = cases.sums.get(COUNT, np.ones(len(chosen)))
    weights, codes = np.unique((cases.sums[WEIGHT] / count)[chosen].round(9), return_inverse=True)
    if len(weights) > _MOST_WEIGHTS:
        return None
    count, score = count[chosen], _outputs(cases, chosen)[0][chosen]
    sizes = np.bincount(codes, count)
    labelled = np.bincount(codes, count * (cases.truth[chosen] >= 0))
    middles = np.bincount(codes, count * score) / sizes
    # Flags were all checked, by design, and so cannot stand in for an audit that was not done.
    can_join = (labelled > 0) & ((weights > 1) | (weights[:, None] < 2))
    apart = np.where(can_join, np.abs(middles[:, None] - middles), np.inf)
    chance = (1 - labelled.sum() / sizes.sum()) ** sizes[labelled == 0].sum()
    by_chance = (labelled == 0) & can_join.any(axis=1) & (chance > _CHANCE)
    found = np.full(len(chosen), NO_STRATUM)
    found[chosen] = np.where(by_chance, apart.argmin(axis=1), np.arange(len(weights)))[codes]
    return found


def _divided(cases: Cases, design: Codes, chosen: Mask) -> Codes:
    """A list that was checked from the top has labels that depend on the score within a stratum."""
    found = design.copy()
    for code in np.unique(design[chosen & (cases.truth < 0)]):
        if (ranges := _by_score(cases, own := chosen & (design == code))) is not None:
            found[own] = np.where(ranges, found.max() + ranges, code)[own]
    return found


def _late(found: Predictions, cases: Cases, chosen: Mask, order: str | None) -> Mask:
    """The newest cases, if far fewer of them have a label. Any column of dates can show it."""
    table, about = found.columns, found.about
    used = about.measured_columns
    for name in table.names[:MOST_COLUMNS_TRIED] if isinstance(table, Table) else ():
        assert isinstance(table, Table)
        if name in used or not holds_dates(table, name):
            continue
        try:
            days = read_dates(name, table.fetch([name])[name], order).values[cases.places]
        except Refusal:
            continue
        numbers, dated = days.astype(np.int64).astype(np.float64), chosen & ~np.isnat(days)
        if dated.any():
            ranges = _ranges(numbers, cases, dated)
            last = int(np.flatnonzero(ranges.rates > ranges.rates.max() / 2).max(initial=-1))
            if 0 <= last < len(ranges.starts):
                # The step falls just after the last label, wherever chance might have put it.
                newest = numbers[dated & (cases.truth >= 0) & (ranges.codes(numbers) <= last)].max()
                return np.asarray(dated & (numbers > newest))
    return np.zeros(len(chosen), np.bool_)


def _notes(found: Predictions) -> list[Note]:
    others = found.incomplete
    assert others and others.strata is not None
    count = others.sums.get(COUNT, np.ones(len(others.truth)))
    hidden = int(count[Rows().hidden(found)].sum())
    scaled = int(count[(others.truth < 0) & (others.strata != NO_STRATUM)].sum()) - hidden
    output = "score" if found.scores else "prediction"
    text = "Which rows have a label in {name} depends on the {output}. {done} {undo}"
    done = [
        f"The labelled rows were scaled up to stand for {counted(scaled, 'other')} of like "
        f"{output}, so the counts are estimates." * bool(scaled),
        f"In one range of {output}s, with {counted(hidden)}, none has a label. So recall and AUC "
        "are unknown." * bool(hidden),
    ]
    name, said = quoted(found.about.label), " ".join(done).strip()
    return [Note(text, name=name, output=output, done=said, undo=_UNDO)]
