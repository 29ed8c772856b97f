"""The largest gap between groups, in words."""

import numpy as np

from cutline.analysis.groups import RATES, GroupRates
from cutline.data import numerals
from cutline.metrics import FEW_CASES, cases_behind, shares_differ

REVIEWED = "Reviewed cases also count under Missed or Cleared, since they are not flagged."
SMALL = (
    f"A group with fewer than {FEW_CASES} cases of either class is marked as small: "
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


def largest_gaps(found: GroupRates) -> list[str]:
    """The largest gap at each threshold. One beyond chance comes before a wider one within."""
    if len(found.groups) < 2:
        alone = f"Every row has the same “{found.analysis.settings.group}”, so there is no gap."
        return [alone] * len(found.counts[0].tp)
    first, second = np.triu_indices(len(found.groups), 1)
    widths, real = [], []
    for rate in found.rates.values():
        cases = cases_behind(rate.value, (rate.low, rate.high))
        a, b, looks = rate.value[first], rate.value[second], len(first) * len(RATES)
        widths.append(np.nan_to_num(abs(a - b)))
        real.append(shares_differ(a, cases[first], b, cases[second], looks))
    width, beyond = np.concatenate(widths), np.concatenate(real)
    widest = width.max(axis=0)
    sentences = []
    for stop, chosen in enumerate((width + beyond * 2).argmax(axis=0)):
        metric, pair = divmod(chosen, len(first))
        gap = _gap(found, RATES[metric], first[pair], second[pair], stop)
        if widest[stop] < 1e-12:
            sentences.append("The groups' rates do not differ at this threshold.")
        elif not beyond[chosen, stop]:
            sentences.append(f"The largest gap: {gap}. Chance could explain it.")
        elif width[chosen, stop] == widest[stop]:
            sentences.append(f"The largest gap: {gap}. Chance is unlikely to explain it.")
        else:
            sentences.append(f"The largest gap that chance is unlikely to explain: {gap}.")
    return sentences


def _gap(found: GroupRates, metric: str, one: int, other: int, stop: int) -> str:
    values, names, words = (
        found.rates[metric].value[:, stop],
        list(found.groups),
        found.analysis.words,
    )
    a, b = (one, other) if values[one] >= values[other] else (other, one)
    return _PHRASES[metric].format(
        high=numerals.of_kind("share", float(values[a])),
        low=numerals.of_kind("share", float(values[b])),
        a=f"{found.analysis.settings.group} “{names[a]}”",
        b=f"“{names[b]}”",
        positives=words.positive.many,
        negatives=words.negatives,
        cases=words.case.many,
    )
