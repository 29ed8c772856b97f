"""How well probabilities match what happened. Every score here lies in [0, 1]."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .counts import Counts, Floats, ratio

if TYPE_CHECKING:
    from .engine import Sweep

_MOST_STEPS = 200
# Working a block at a time keeps the temporary arrays small, and in the processor's cache.
_BLOCK = 2**14
_ONE_CLASS = "the data has only one class"
_CERTAIN_AND_WRONG = "a case was given a probability of exactly 0 or 1 and went the other way"
_ALL_CERTAIN = "every probability given to one of the classes is exactly 0 or 1"
_SEPARATED = "the scores separate the classes completely, so it is infinite"
_UNSETTLED = "the probabilities are too extreme for the fit to settle"


class _Block(NamedTuple):
    """Some cases of one class: log-odds, outcome and weights."""

    x: Floats
    y: bool
    w: Floats


def calibration(sweep: "Sweep") -> dict[str, float | str]:
    """The figures that need no threshold. In place of a missing one stands the reason."""
    classes = (sweep.tally.positive, sweep.tally.negative)
    total = sum(own.total * scale for own, scale in zip(classes, sweep.scale, strict=True))
    loss = brier = observed = expected = 0.0
    blocks, all_open = list[_Block](), True
    for y, own, scale in zip((True, False), classes, sweep.scale, strict=True):
        for start in range(0, len(own.scores), _BLOCK):
            p = own.scores[start : start + _BLOCK]
            w = own.weight[start : start + _BLOCK] * scale / total
            with np.errstate(divide="ignore"):
                log_p, log_q = np.log(p), np.log1p(-p)
            loss -= float((w * (log_p if y else log_q)).sum())
            brier += float((w * (p - y) ** 2).sum())
            observed += y * float(w.sum())
            expected += float((w * p).sum())
            # A case that is certain and right has no pull on either fit.
            open_ = (p > 0) & (p < 1)
            all_open &= bool(open_.all())
            if open_.any():
                blocks.append(_Block((log_p - log_q)[open_], y, w[open_]))
    oe_ratio = float(ratio(observed, expected))
    slope: float | str
    intercept: float | str
    if not sweep.tally.has_both_classes:
        slope = intercept = _ONE_CLASS
    elif math.isinf(loss):
        slope = intercept = _CERTAIN_AND_WRONG
    elif len({each.y for each in blocks}) < 2:
        slope = intercept = _ALL_CERTAIN
    else:
        slope, intercept = _slope(blocks), _intercept(blocks)
        if isinstance(slope, float) and slope <= 0 and not all_open:
            slope = "the probabilities of exactly 0 or 1 point one way and the rest do not"
    return {
        "brier": brier,
        "log_loss": loss if math.isfinite(loss) else f"{_CERTAIN_AND_WRONG}, so it is infinite",
        "calibration_slope": slope,
        "calibration_intercept": intercept,
        "oe_ratio": oe_ratio if math.isfinite(oe_ratio) else "the model expects no positives",
    }


def net_benefit(counts: Counts, threshold: Floats | float) -> Floats:
    """Catches per case, less false alarms priced at the threshold's odds. NaN outside [0, 1)."""
    t = np.asarray(threshold, dtype=np.float64)
    odds = np.where((t >= 0) & (t < 1), ratio(t, 1 - t), np.nan)
    return ratio(counts.tp - counts.fp * odds, counts.total)


def net_benefit_at(sweep: "Sweep", threshold: float) -> float | str:
    benefit = float(net_benefit(sweep.counts(threshold), threshold))
    return benefit if math.isfinite(benefit) else "it needs a threshold of at least 0 and under 1"


@dataclass(frozen=True, eq=False)
class Reliability:
    """Bands of scores, ascending. `size` is on the sweep's scale."""

    lowest: Floats
    predicted: Floats
    observed: Floats
    size: Floats


def reliability(sweep: "Sweep", most: int = 10) -> Reliability:
    """Bands that are narrow where cases crowd, and still reach the few high scores.

    They take even steps in a blend of the share of cases and the share of expected positives.
    With rare positives, steps in cases alone would put every score worth acting on in one band.
    """
    positive, negative = sweep.tally.positive, sweep.tally.negative
    scores = np.union1d(positive.scores, negative.scores)
    weights = np.zeros((2, len(scores)))
    for row, own in zip(weights, (positive, negative), strict=True):
        row[np.searchsorted(scores, own.scores)] = own.weight
    mass = sweep.scale[0] * weights[0] + sweep.scale[1] * weights[1]
    expected = mass * scores
    blend = mass / mass.sum() + (expected / expected.sum() if expected.any() else 0)
    band = ((np.cumsum(blend) - blend / 2) / blend.sum() * most).astype(np.intp).clip(max=most - 1)
    starts = np.arange(len(scores))
    if len(scores) > most:
        starts = np.flatnonzero(np.diff(band, prepend=-1))
    size = np.add.reduceat(mass, starts)
    return Reliability(
        lowest=scores[starts],
        predicted=np.add.reduceat(expected, starts) / size,
        observed=np.add.reduceat(sweep.scale[0] * weights[0], starts) / size,
        size=size,
    )


def _chance(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return ratio(1, 1 + np.exp(-log_odds))


def _weight(blocks: list[_Block], y: bool) -> float:
    return sum(float(each.w.sum()) for each in blocks if each.y == y)


def _span(blocks: list[_Block], *outcomes: bool) -> tuple[float, float]:
    own = [each.x for each in blocks if each.y in outcomes]
    return min(float(x.min()) for x in own), max(float(x.max()) for x in own)


def _intercept(blocks: list[_Block]) -> float | str:
    """The shift in log-odds that makes the expected positives equal the observed."""
    observed = _weight(blocks, True)
    base = math.log(observed / _weight(blocks, False))
    least, most = _span(blocks, True, False)
    low, high = base - most, base - least
    shift = min(max(0.0, low), high)
    for _ in range(_MOST_STEPS):
        excess, curvature = -observed, 0.0
        for x, _y, w in blocks:
            chance = _chance(x + shift)
            excess += float((w * chance).sum())
            curvature += float((w * chance * (1 - chance)).sum())
        low, high = (low, shift) if excess > 0 else (shift, high)
        step = float(ratio(excess, curvature))
        if excess == 0 or abs(step) < 1e-10 or high - low < 1e-12:
            return shift
        # Newton's step flies off where the curve is flat; halving the bracket cannot.
        shift = shift - step if low < shift - step < high else (low + high) / 2
    return _UNSETTLED


def _fit_sums(blocks: list[_Block], level: float, slope: float, centre: float) -> list[float]:
    """Of the line `level + slope × (x − centre)`: its loss, and the sums for Newton's step."""
    sums = np.zeros(6)
    for x, y, w in blocks:
        centred = x - centre
        log_odds = level + slope * centred
        wrong = -log_odds if y else log_odds
        loss = w * (np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong))))
        chance = _chance(log_odds)
        residual, curvature = w * (y - chance), w * chance * (1 - chance)
        lean = curvature * centred
        terms = (loss, residual, residual * centred, curvature, lean, lean * centred)
        sums += [each.sum() for each in terms]
    return [float(each) for each in sums]


def _slope(blocks: list[_Block]) -> float | str:
    """Of a logistic regression, by Newton's method with steps halved until they help."""
    (low, high), (other_low, other_high) = _span(blocks, True), _span(blocks, False)
    if low == high == other_low == other_high:
        return "every case has the same probability"
    if low >= other_high or high <= other_low:
        return _SEPARATED
    slope, level = 0.0, math.log(_weight(blocks, True) / _weight(blocks, False))
    centre = sum(float((w * x).sum()) for x, _, w in blocks) / sum(each.w.sum() for each in blocks)
    sums = _fit_sums(blocks, level, slope, centre)
    for _ in range(_MOST_STEPS):
        least, residual, pull, curvature, lean, spread = sums
        # Centring uncouples the two coefficients, so there is no matrix to invert.
        offset = float(ratio(lean, curvature))
        turn = float(ratio(pull - offset * residual, spread - offset * lean))
        lift = float(ratio(residual, curvature))
        if not math.isfinite(turn + lift):
            break
        if abs(turn) < 1e-7 * max(1, abs(slope)) and abs(lift) < 1e-7:
            return slope + turn
        centre, level = centre + offset, level + slope * offset
        for _ in range(_MOST_STEPS):
            sums = _fit_sums(blocks, level + lift, slope + turn, centre)
            if sums[0] <= least * (1 + 1e-12):
                break
            lift, turn = lift / 2, turn / 2
        level, slope = level + lift, slope + turn
    return _UNSETTLED
