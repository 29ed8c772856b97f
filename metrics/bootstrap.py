"""A seeded bootstrap that draws counts and never rows, so its time does not grow with the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats, ratio
from .intervals import Seen
from .metric import Metric, Params
from .pairs import best_places
from .search import Limit, best_index, merit, within
from .table import METRICS

MATRIX_RESAMPLES = 4000
TUNING_RESAMPLES = 400
# A resample holds no new score, so it finds only about two thirds of what tuning adds.
_SHORTFALL = 1.5
_SEED = 0
_MOST_DRAWN = 2**62


@dataclass(frozen=True, eq=False)
class Bins:
    """The cases between thresholds: a row for the positives and one for the negatives.

    `cases` are drawn, and each weighs `unit`. With weights, the two are set so that a bin's drawn
    weight has the mean and variance that drawing its rows would give.
    """

    cases: Floats
    unit: Floats
    prevalence: float | None
    money: tuple[Floats, Floats] | None = None
    """With amounts: their mean and their variance, for each unit of a bin's weight."""

    @staticmethod
    def between(seen: Seen) -> "Bins":
        """From the counts at thresholds ordered from fewest flagged to most."""
        weight = _steps(seen.counts)
        squared = _steps(squares := seen.squares or seen.counts)
        usual = np.nan_to_num(ratio(squared.sum(1), weight.sum(1)), nan=1.0)[:, None]
        unit = np.where((weight > 0) & (squared > 0), ratio(squared, weight), usual)
        if seen.units is not None:
            # The misses that were found may happen to be the light ones.
            unit[0, -1] = max(unit[0, -1], seen.units.fn[-1])
        if not (seen.counts.amounts and squares.amounts):
            return Bins(weight / unit, unit, seen.prevalence)
        amount = _steps(seen.counts.amounts)
        overall = np.nan_to_num(ratio(amount.sum(1), weight.sum(1)))[:, None]
        mean = np.where(weight > 0, ratio(amount, weight), overall)
        variance = np.nan_to_num(
            ratio(_steps(squares.amounts) - mean**2 * squared, weight), posinf=0
        )
        return Bins(weight / unit, unit, seen.prevalence, (mean, variance.clip(0)))

    def padded(self) -> "Bins":
        """With half a case in each empty bin: a mistake not yet seen can still happen."""
        is_gap = (self.cases == 0) & self.cases.any(axis=1, keepdims=True)
        return replace(self, cases=np.where(is_gap, 0.5, self.cases))

    def resample(self, times: int, total: float) -> Counts:
        """Counts of shape (times, thresholds), each summing to `total`.

        With a prevalence, each class is drawn by itself and then scaled to its share.
        """
        random = np.random.default_rng(_SEED)
        if self.prevalence is None:
            drawn = _draw(random, self.cases.ravel(), times).reshape(times, 2, -1) * self.unit
            by = total / drawn.sum(axis=(1, 2), keepdims=True)
        else:
            drawn = np.stack([_draw(random, each, times) for each in self.cases], 1) * self.unit
            shares = np.array([[self.prevalence], [1 - self.prevalence]])
            by = total * shares / drawn.sum(axis=2, keepdims=True)
        found = Counts.between(drawn * by)
        if self.money is None:
            return found
        # A bin's money is a sum of skewed amounts, for which a gamma with its moments stands in.
        mean, variance = self.money
        scale = np.maximum(np.nan_to_num(ratio(variance, mean), posinf=0), 1e-12 * mean + 1e-300)
        return replace(
            found, amounts=Counts.between(random.gamma(drawn * mean / scale, scale) * by)
        )


@dataclass(frozen=True, eq=False)
class Retuned:
    """What happens when the search for the best threshold is run again on each resample."""

    chosen: NDArray[np.intp]
    """The threshold that won, in each resample where one qualified."""
    optimism: float | None
    """The mean lead of a winner on its own resample over the same threshold on the real data."""
    breaks_limit: float
    """The share of resamples in which the threshold tuned on the real data breaks a limit."""
    flattery: dict[str, float]
    """For every metric, about how far its value at the tuned threshold lies above the truth."""


def retune(
    real: Counts,
    resamples: Counts,
    tuned: int,
    goal: Metric,
    params: Params,
    limits: Sequence[Limit] = (),
    checked: Sequence[Limit] | None = None,
) -> Retuned:
    """`checked` are the limits as asked for, when the search used stricter ones."""
    found = (best_index(resamples[row], goal, params, limits) for row in range(len(resamples.tp)))
    pairs = [(row, index) for row, index in enumerate(found) if index is not None]
    rows, chosen = np.array(pairs, dtype=np.intp).reshape(-1, 2).T

    def lead(at: NDArray[np.intp] | int) -> Floats:
        return merit(resamples[rows, at], goal, params) - merit(real[at], goal, params)

    # A fixed threshold's lead averages to nothing, and taking it off cancels most of the noise.
    with np.errstate(invalid="ignore"):
        leads = lead(chosen) - lead(tuned)
    known = leads[np.isfinite(leads)]
    breaks = ~within(resamples[:, tuned], limits if checked is None else checked)
    optimism = float(known.mean()) if len(known) else None
    won, fixed = (resamples[rows, chosen], real[chosen]), (resamples[:, tuned], real[tuned])
    return Retuned(chosen, optimism, float(breaks.mean()), _flattery(won, fixed, params))


def pair_flattery(
    real: Counts,
    resamples: Counts,
    tuned: tuple[int, int],
    goal: Metric,
    params: Params,
    limits: Sequence[Limit] = (),
) -> tuple[dict[str, float], dict[str, float]]:
    """`Retuned.flattery` at the flag and at the review threshold. Money is that of the pair."""
    found = (best_places(resamples[row], goal, params, limits) for row in range(len(resamples.tp)))
    triples = [(row, *places) for row, places in enumerate(found) if places]
    rows, *chosen = np.array(triples, dtype=np.intp).reshape(-1, 3).T
    flag, review = (
        (resamples[rows, won], real[won], resamples[:, fixed], real[fixed])
        for won, fixed in zip(chosen, tuned, strict=True)
    )
    ended = [a.after_review(b) for a, b in zip(flag, review, strict=True)]
    at_flag, at_review, at_end = (_flattery(c[:2], c[2:], params) for c in (flag, review, ended))
    money = {id: each for id, each in at_end.items() if METRICS[id].kind == "money"}
    return at_flag | money, at_review | money


def _flattery(won: Sequence[Counts], fixed: Sequence[Counts], params: Params) -> dict[str, float]:
    """Each is the counts in the resamples, and those at the same thresholds in the real data."""
    return {
        id: _SHORTFALL * (_mean_gap(each, params, *won) - _mean_gap(each, params, *fixed))
        for id, each in METRICS.items()
        if not each.lacks(fixed[1], params)
    }


def _mean_gap(metric: Metric, params: Params, drawn: Counts, real: Counts) -> float:
    with np.errstate(invalid="ignore"):
        gaps = metric.formula(drawn, params) - metric.formula(real, params)
    known = gaps[np.isfinite(gaps)]
    return float(known.mean()) if len(known) else 0.0


def middle_95(values: Floats) -> tuple[float, float] | None:
    """The percentile interval of the values that are defined. Each end is one of the values."""
    known = np.sort(values[np.isfinite(values)])
    if not len(known):
        return None
    outside = int(0.025 * len(known))
    return float(known[outside]), float(known[-1 - outside])


def _steps(c: Counts) -> Floats:
    flagged = np.diff(np.stack([c.tp, c.fp]), prepend=0, axis=1)
    return np.concatenate([flagged, [c.fn[-1:], c.tn[-1:]]], axis=1)


def _draw(random: np.random.Generator, cases: Floats, times: int) -> Floats:
    used, total = np.flatnonzero(cases), float(cases.sum())
    drawn = np.zeros((times, len(cases)))
    size = min(max(round(total), 1), _MOST_DRAWN)
    drawn[:, used] = random.multinomial(size, cases[used] / total, times)
    return drawn
