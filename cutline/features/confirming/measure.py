"""Each fold, judged at the threshold that was tuned on the others."""

from dataclasses import replace

import numpy as np

from cutline.core import Analysis
from cutline.core.choosing import FOLLOW_LABELS, TUNED_ELSEWHERE, Goal, Rule, choose, is_flagged
from cutline.core.dividing import by_role, others
from cutline.core.measuring import Measurement
from cutline.core.slices import Slice, remembered
from cutline.data.dataset import Dataset
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows

_MOST_FOLDS = 100


class _OutOfFold(Measurement):
    """Counts follow each row's own fold's threshold. The scores are those of `scored`."""

    scored: Slice

    @property
    def ranked(self) -> Slice:
        return self.scored


def by_fold(analysis: Analysis) -> dict[str, Measurement]:
    whole, rule, found = analysis.tuning, analysis.rule, {}
    for name, rows in by_role(whole.bare, "folds", _MOST_FOLDS).items():
        if analysis.rule.goal:
            if (threshold := _tuned_without(whole, rows, analysis.rule.goal)) is None:
                raise Refusal(
                    f"Without the fold {quoted(name)}, no threshold meets the goal. "
                    "Loosen a limit, or leave out the folds.",
                    "folds",
                )
            rule = Rule(threshold, TUNED_ELSEWHERE)
        found[name] = analysis.under(rule).on(whole.part(rows))
    return found


def shown_folds(analysis: Analysis) -> dict[str, Measurement]:
    """None of them if one is too small to show, since the others and the total would give it."""
    folds = by_fold(analysis)
    is_small = (each.slice.cases.sum() < each.slice.fewest for each in folds.values())
    return {} if any(is_small) else folds


def cross_validated(analysis: Analysis) -> Measurement:
    """The folds together, as predicted labels that no row's own truth helped to make."""
    whole = analysis.tuning
    rows = whole.dataset.countable()
    predicted = np.full(len(rows.truth), 0 if whole.target else 1, dtype=np.int16)
    for fold in by_fold(analysis).values():
        predicted[
            fold.slice.rows.of(np.arange(len(predicted)))[is_flagged(fold.slice, fold.rule)]
        ] = whole.target
    decided = Dataset.of(replace(rows, predicted=predicted))
    own = Rows(whole.rows.places, whole.rows.incomplete)
    slice = replace(whole, dataset=decided, rows=own, model=None, lower_is_positive=False)
    found = _OutOfFold(slice, FOLLOW_LABELS, analysis.params, analysis.uncertainty)
    found.scored = whole
    return found


@remembered
def _tuned_without(whole: Slice, fold: Rows, goal: Goal) -> float | None:
    # Restated at the whole's size, so that a limit on a count means the same share.
    population = replace(whole.population, volume=whole.sweep.total)
    rest = replace(whole, rows=others(whole.bare, fold), population=population, workload=None)
    if population.prevalence is not None and not rest.tally.has_both_classes:
        return None
    rule = choose(rest, goal)
    return rule.threshold if rule else None
