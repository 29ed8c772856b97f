"""How well probabilities match what happened. Every score here lies in [0, 1]."""

import math
from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats, ratio
from .engine import Sweep

_MOST_STEPS = 200
_ONE_CLASS = "the data has only one class"
_CERTAIN_AND_WRONG = "a case was given a probability of exactly 0 or 1 and went the other way"
_ALL_CERTAIN = "every probability given to one of the classes is exactly 0 or 1"
_SEPARATED = "the scores separate the classes completely, so it is infinite"
_UNSETTLED = "the probabilities are too extreme for the fit to settle"


def calibration(sweep: Sweep) -> dict[str, float | str]:
    """The figures that need no threshold. In place of a missing one stands the reason."""
    positive, negative = sweep.tally.positive, sweep.tally.negative
    p = np.concatenate([positive.scores, negative.scores])
    y = np.arange(len(p)) < len(positive.scores)
    w = np.concatenate([positive.weight * sweep.scale[0], negative.weight * sweep.scale[1]])
    w /= w.sum()
    with np.errstate(divide="ignore"):
        log_p, log_q = np.log(p), np.log1p(-p)
    loss = 0.0 - float((w * np.where(y, log_p, log_q)).sum())
    oe_ratio = float(ratio(w[y].sum(), (w * p).sum()))

    # A case that is certain and right has no pull on either fit.
    open_ = (p > 0) & (p < 1)
    x, outcome, weight = (log_p - log_q)[open_], y[open_], w[open_]
    slope: float | str
    intercept: float | str
    if not sweep.tally.has_both_classes:
        slope = intercept = _ONE_CLASS
    elif math.isinf(loss):
        slope = intercept = _CERTAIN_AND_WRONG
    elif outcome.all() or not outcome.any():
        slope = intercept = _ALL_CERTAIN
    else:
        slope, intercept = _slope(x, outcome, weight), _intercept(x, outcome, weight)
        if isinstance(slope, float) and slope <= 0 and not open_.all():
            slope = "the probabilities of exactly 0 or 1 point one way and the rest do not"
    return {
        "brier": float((w * (p - y) ** 2).sum()),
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


@dataclass(frozen=True, eq=False)
class Reliability:
    """Bands of scores, ascending. `size` is on the sweep's scale."""

    lowest: Floats
    predicted: Floats
    observed: Floats
    size: Floats


def reliability(sweep: Sweep, most: int = 10) -> Reliability:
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


def _intercept(x: Floats, y: np.typing.NDArray[np.bool_], w: Floats) -> float | str:
    """The shift in log-odds that makes the expected positives equal the observed."""
    observed = float(w[y].sum())
    base = math.log(observed / float(w[~y].sum()))
    low, high = base - float(x.max()), base - float(x.min())
    shift = min(max(0.0, low), high)
    for _ in range(_MOST_STEPS):
        chance = _chance(x + shift)
        excess = float((w * chance).sum()) - observed
        low, high = (low, shift) if excess > 0 else (shift, high)
        step = float(ratio(excess, (w * chance * (1 - chance)).sum()))
        if excess == 0 or abs(step) < 1e-10 or high - low < 1e-12:
            return shift
        # Newton's step flies off where the curve is flat; halving the bracket cannot.
        shift = shift - step if low < shift - step < high else (low + high) / 2
    return _UNSETTLED


def _slope(x: Floats, y: np.typing.NDArray[np.bool_], w: Floats) -> float | str:
    """Of a logistic regression, by Newton's method with steps halved until they help."""
    if x.min() == x.max():
        return "every case has the same probability"
    if x[y].min() >= x[~y].max() or x[y].max() <= x[~y].min():
        return _SEPARATED
    against = np.where(y, -1.0, 1.0)

    def loss(log_odds: Floats) -> float:
        wrong = against * log_odds
        return float((w * (np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong))))).sum())

    slope, log_odds = 0.0, np.full(len(x), math.log(w[y].sum() / w[~y].sum()))
    least = loss(log_odds)
    for _ in range(_MOST_STEPS):
        chance = _chance(log_odds)
        residual, curvature = w * (y - chance), w * chance * (1 - chance)
        # Centring uncouples the two coefficients, so there is no matrix to invert.
        centred = x - ratio((curvature * x).sum(), curvature.sum())
        turn = float(ratio((residual * centred).sum(), (curvature * centred**2).sum()))
        lift = float(ratio(residual.sum(), curvature.sum()))
        if not math.isfinite(turn + lift):
            break
        if abs(turn) < 1e-7 * max(1, abs(slope)) and abs(lift) < 1e-7:
            return slope + turn
        size, move = 1.0, lift + turn * centred
        while (reached := loss(log_odds + size * move)) > least * (1 + 1e-12):
            size /= 2
        slope, log_odds, least = slope + size * turn, log_odds + size * move, reached
    return _UNSETTLED
