"""The groups' rates at any thresholds, and the largest gap between them in words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.groups import group_analyses
from cutline.analysis.intervals import intervals_at
from cutline.analysis.two_classes import Analysis
from cutline.data import numerals
from cutline.metrics import METRICS, Counts, Floats, cases_behind, shares_differ

RATES = ("recall", "fpr", "precision", "flagged_share")
FEW = 30
SMALL = (
    f"A group with fewer than {FEW} cases of either class is marked as small: "
    "a few cases can swing its rates."
)
NO_VERDICT = (
    "When positives are commoner in some groups than in others, a useful model that raises any "
    "false alarms cannot give every group the same recall, false positive rate and precision. "
    "Which gap matters most depends on what a mistake does to someone, so these figures give no "
    "verdict of fair or unfair."
)
_PHRASES = {
    "recall": "the model catches {high} of {positives} in {a} but {low} in {b}",
    "fpr": "the model wrongly flags {high} of {negatives} in {a} but {low} in {b}",
    "precision": "{high} of flags are right in {a} but {low} in {b}",
    "flagged_share": "the model flags {high} of {cases} in {a} but {low} in {b}",
}


@dataclass(frozen=True, eq=False)
class Rate:
    """One metric, with a row for each group and a column for each threshold."""

    value: Floats
    low: Floats
    high: Floats


class GroupRates:
    """The groups as a screen or a page shows them, with the smallest pooled."""

    def __init__(self, analysis: Analysis, thresholds: ArrayLike) -> None:
        self.analysis = analysis
        self.groups = group_analyses(analysis, pooled=True)
        self.counts: list[Counts] = [g.sweep.counts(thresholds) for g in self.groups.values()]
        bounds = [intervals_at(each, thresholds) for each in self.groups.values()]
        self.rates = {
            id: Rate(
                np.array([METRICS[id].formula(each, analysis.params) for each in self.counts]),
                *np.array([each[id] for each in bounds]).swapaxes(0, 1),
            )
            for id in RATES
        }

    @cached_property
    def small(self) -> set[str]:
        tallies = {name: each.tally for name, each in self.groups.items()}
        return {n for n, t in tallies.items() if min(t.positive.cases, t.negative.cases) < FEW}

    @cached_property
    def sentences(self) -> list[str]:
        """The largest gap at each threshold. One beyond chance comes before a wider one within."""
        if len(self.groups) < 2:
            alone = f"Every row has the same “{self.analysis.settings.group}”, so there is no gap."
            return [alone] * len(self.counts[0].tp)
        first, second = np.triu_indices(len(self.groups), 1)
        widths, real = [], []
        for rate in self.rates.values():
            cases = cases_behind(rate.value, (rate.low, rate.high))
            a, b, looks = rate.value[first], rate.value[second], len(first) * len(RATES)
            widths.append(np.nan_to_num(abs(a - b)))
            real.append(shares_differ(a, cases[first], b, cases[second], looks))
        width, beyond = np.concatenate(widths), np.concatenate(real)
        widest = width.max(axis=0)
        sentences = []
        for stop, chosen in enumerate((width + beyond * 2).argmax(axis=0)):
            metric, pair = divmod(chosen, len(first))
            gap = self._gap(RATES[metric], first[pair], second[pair], stop)
            if widest[stop] < 1e-12:
                sentences.append("The groups' rates do not differ at this threshold.")
            elif not beyond[chosen, stop]:
                sentences.append(f"The largest gap: {gap}. Chance could explain it.")
            elif width[chosen, stop] == widest[stop]:
                sentences.append(f"The largest gap: {gap}. Chance is unlikely to explain it.")
            else:
                sentences.append(f"The largest gap that chance is unlikely to explain: {gap}.")
        return sentences

    def _gap(self, metric: str, one: int, other: int, stop: int) -> str:
        values, names, words = (
            self.rates[metric].value[:, stop],
            list(self.groups),
            self.analysis.words,
        )
        a, b = (one, other) if values[one] >= values[other] else (other, one)
        return _PHRASES[metric].format(
            high=numerals.of_kind("share", float(values[a])),
            low=numerals.of_kind("share", float(values[b])),
            a=f"{self.analysis.settings.group} “{names[a]}”",
            b=f"“{names[b]}”",
            positives=words.positive.many,
            negatives=words.negatives,
            cases=words.case.many,
        )
