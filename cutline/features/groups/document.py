"""The groups in tables, and their largest gap in words."""

from dataclasses import replace

import numpy as np

from cutline.core import Analysis
from cutline.data import numerals
from cutline.document.json_parts import measured
from cutline.document.section import Section
from cutline.document.table import ResultTable, measured_table
from cutline.features.groups import Options
from cutline.features.groups.dividing import groups_are_ids
from cutline.features.groups.measure import RATES, GroupRates, by_group
from cutline.metrics import CELLS, FEW_CASES, cases_behind, shares_differ

_TITLE = "Who bears the mistakes?"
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
        alone = f"“{found.options.group}” gives only one group to show, so there is no gap."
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
        a=f"{found.options.group} “{names[a]}”",
        b=f"“{names[b]}”",
        positives=words.positive.many,
        negatives=words.negatives,
        cases=words.case.many,
    )


def groups_table(analysis: Analysis) -> list[ResultTable]:
    """For a page that others will read, so without groups that may name single cases."""
    if groups_are_ids(analysis.slice, analysis.settings):
        left_out = f"Groups are left out, because “{_column(analysis)}” may name single cases."
        return [ResultTable(_TITLE, left_out, [], [])]
    found, words = GroupRates(analysis, [analysis.point.threshold]), analysis.words
    parts = {name + ", small" * (name in found.small): each for name, each in found.groups.items()}
    table = measured_table(_column(analysis), parts, (*CELLS, "reviewed", *RATES), words, True)
    key = ["Brackets hold 95% intervals."]
    key += [SMALL] * bool(found.small) + [REVIEWED] * bool(analysis.review_point)
    sentence = f"{largest_gaps(found)[0]} {words.adapt(NO_VERDICT)}"
    return [replace(table, title=_TITLE, sentence=sentence, key=" ".join(key))]


def _narrow_table(analysis: Analysis) -> list[ResultTable]:
    columns = ("cases", "tp", "fp", *RATES)
    table = measured_table(_column(analysis), by_group(analysis), columns, analysis.words)
    gap = largest_gaps(GroupRates(analysis, [analysis.point.threshold]))[0]
    return [replace(table, sentence=gap)]


def _column(analysis: Analysis) -> str:
    return Options.of(analysis.settings).group or ""


SECTIONS = (
    Section(
        "groups",
        _column,
        lambda a: {name: measured(each) for name, each in by_group(a).items()},
        empty={},
        tables=groups_table,
        summary=_narrow_table,
        refuse=by_group,
        holds="`{value: results}` for each group.",
    ),
)
