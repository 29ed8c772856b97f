"""How well probabilities match what happened. A score just outside [0, 1] counts as its end."""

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
# The width in log-odds of a coarse fit's bins. That fit is then out by about its square.
_COARSE = 2**-9
# After a step of Newton's this small, the error left is about its square.
_SETTLED = 1e-6
# Any nearer, and 1 less this would round to 1.
_LEAST_MARGIN = 1e-15
_ONE_CLASS = "the data has only one class"
_CERTAIN_AND_WRONG = "every probability is exactly 0 or 1, and some went the other way"
_ALL_CERTAIN = "every probability given to one of the classes is exactly 0 or 1"
_SEPARATED = "the scores separate the classes completely, so it is infinite"
_UNSETTLED = "the probabilities are too extreme for the fit to settle"


class _Block(NamedTuple):
    """Some cases of one class: log-odds ascending, outcome and weights."""

    x: Floats
    y: bool
    w: Floats


class _Line(NamedTuple):
    """Log-odds of `level + slope × (x − centre)`."""

    level: float
    slope: float
    centre: float


def calibration(sweep: "Sweep") -> dict[str, float | str]:
    """The figures that need no threshold. In place of a missing one stands the reason."""
    classes = (sweep.tally.positive, sweep.tally.negative)
    total = sum(own.total * scale for own, scale in zip(classes, sweep.scale, strict=True))
    loss = brier = observed = expected = 0.0
    blocks, all_open, (wrong, margin) = list[_Block](), True, _certain_and_wrong(sweep)
    for y, own, scale in zip((True, False), classes, sweep.scale, strict=True):
        shares = own.weight_times(scale / total)
        for start in range(0, len(own.scores), _BLOCK):
            given = _clipped(own.scores[start : start + _BLOCK], 0)
            p, w = _clipped(given, margin), shares[start : start + _BLOCK]
            with np.errstate(divide="ignore"):
                log_p, log_q = np.log(p), np.log1p(-p)
            loss -= float((w * (log_p if y else log_q)).sum())
            brier += float((w * (given - y) ** 2).sum())
            observed += float(w.sum()) if y else 0
            expected += float((w * given).sum())
            # A case that is certain and right has no pull on either fit.
            open_ = slice(np.searchsorted(p, 0, "right"), np.searchsorted(p, 1, "left"))
            all_open &= bool(p[0] > 0 and p[-1] < 1)
            if len(p[open_]):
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
        slope, intercept = _fits(blocks)
        if isinstance(slope, float) and slope <= 0 and not all_open:
            slope = "the probabilities of exactly 0 or 1 point one way and the rest do not"
    return {
        "brier": brier,
        "log_loss": loss if math.isfinite(loss) else f"{_CERTAIN_AND_WRONG}, so it is infinite",
        "calibration_slope": slope,
        "calibration_intercept": intercept,
        "oe_ratio": oe_ratio if math.isfinite(oe_ratio) else "the model expects no positives",
        "certain_and_wrong": wrong,
        "margin": margin,
    }


def _clipped(ascending: Floats, margin: float) -> Floats:
    is_inside = ascending[0] >= margin and ascending[-1] <= 1 - margin
    return ascending if is_inside else ascending.clip(margin, 1 - margin)


def _certain_and_wrong(sweep: "Sweep") -> tuple[float, float]:
    """How many cases were given 0 or 1 and went the other way, and how far in those then move.

    Such a probability was rounded, so it lay nearer to its end than any other does: half as far.
    Nothing moves if no case went the other way, or if there is no other probability.
    """
    positive, negative = sweep.tally.positive, sweep.tally.negative
    ends = np.searchsorted(positive.scores, 0, "right"), np.searchsorted(negative.scores, 1)
    if not (wrong := float(positive.count[: ends[0]].sum() + negative.count[ends[1] :].sum())):
        return 0.0, 0.0
    scores = np.concatenate([positive.scores, negative.scores])
    inside = scores[(scores > 0) & (scores < 1)]
    if not len(inside):
        return wrong, 0.0
    return wrong, max(float(f"{min(inside.min(), 1 - inside.max()) / 2:.3g}"), _LEAST_MARGIN)


def logistic_line(sweep: "Sweep", slope: float) -> float:
    """The level that goes with a fitted slope: the one that expects as many positives as came."""
    blocks, margin = [], float(sweep.calibration["margin"])
    classes = (sweep.tally.positive, sweep.tally.negative)
    for y, own, scale in zip((True, False), classes, sweep.scale, strict=True):
        p = own.scores.clip(margin, 1 - margin)
        p = p[is_open := (p > 0) & (p < 1)]
        blocks.append(_Block(slope * (np.log(p) - np.log1p(-p)), y, own.weight[is_open] * scale))
    return math.nan if isinstance(level := _intercept(blocks, 0.0), str) else level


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
    expected = mass * scores.clip(0, 1)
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


def logistic(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return ratio(1, 1 + np.exp(-log_odds))


def _weight(blocks: list[_Block], y: bool) -> float:
    return sum(float(each.w.sum()) for each in blocks if each.y == y)


def _span(blocks: list[_Block], *outcomes: bool) -> tuple[float, float]:
    own = [each.x for each in blocks if each.y in outcomes]
    return min(float(x[0]) for x in own), max(float(x[-1]) for x in own)


def _fits(blocks: list[_Block]) -> tuple[float | str, float | str]:
    """The slope and intercept. From a coarse fit's answer, one pass over the scores is enough."""
    line, shift = None, 0.0
    if len(blocks) > 2:
        coarse = [_binned([each for each in blocks if each.y == y]) for y in (True, False)]
        if not isinstance(found := _line(coarse, None), str):
            line = found
        if not isinstance(rough := _intercept(coarse, shift), str):
            shift = rough
    fitted = _line(blocks, line)
    return fitted if isinstance(fitted, str) else fitted.slope, _intercept(blocks, shift)


def _binned(blocks: list[_Block]) -> _Block:
    """One class, with each narrow run of log-odds merged at its mean."""
    xs, ws = [], []
    for x, _, w in blocks:
        bins = np.floor(x * (1 / _COARSE))
        starts = np.append(0, np.flatnonzero(bins[1:] != bins[:-1]) + 1)
        ws.append(np.add.reduceat(w, starts))
        xs.append(ratio(np.add.reduceat(w * x, starts), ws[-1]))
    return _Block(np.concatenate(xs), blocks[0].y, np.concatenate(ws))


def _intercept(blocks: list[_Block], start: float) -> float | str:
    """The shift in log-odds that makes the expected positives equal the observed."""
    observed = _weight(blocks, True)
    base = math.log(observed / _weight(blocks, False))
    least, most = _span(blocks, True, False)
    low, high = base - most, base - least
    shift = min(max(start, low), high)
    for _ in range(_MOST_STEPS):
        excess, curvature = -observed, 0.0
        for x, _y, w in blocks:
            p = logistic(x + shift)
            expected = w * p
            excess += float(expected.sum())
            curvature += float((expected * (1 - p)).sum())
        low, high = (low, shift) if excess > 0 else (shift, high)
        step = float(ratio(excess, curvature))
        if abs(step) < _SETTLED:
            return shift - step
        if excess == 0 or high - low < 1e-12:
            return shift
        # Newton's step flies off where the curve is flat; halving the bracket cannot.
        shift = shift - step if low < shift - step < high else (low + high) / 2
    return _UNSETTLED


def _fit_sums(blocks: list[_Block], level: float, slope: float, centre: float) -> list[float]:
    """The sums for Newton's step."""
    sums = np.zeros(5)
    for x, y, w in blocks:
        centred = x - centre
        log_odds = level + slope * centred
        odds = np.exp(-np.abs(log_odds))
        likelier, sign = 1 / (1 + odds), 1 if y else -1
        # From here each term overwrites the last, so that the arrays stay in the cache.
        residual = np.multiply(w, odds, out=odds)
        curvature = residual * likelier
        np.copyto(residual, w, where=log_odds < 0 if y else log_odds > 0)
        for place, factor in enumerate((likelier, centred)):
            sums[place] += sign * np.multiply(residual, factor, out=residual).sum()
        for place, factor in enumerate((likelier, centred, centred), 2):
            sums[place] += np.multiply(curvature, factor, out=curvature).sum()
    return [float(each) for each in sums]


def _loss(blocks: list[_Block], level: float, slope: float, centre: float) -> float:
    loss = 0.0
    for x, y, w in blocks:
        wrong = (level + slope * (x - centre)) * (-1 if y else 1)
        loss += float((w * (np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong))))).sum())
    return loss


def _line(blocks: list[_Block], start: _Line | None) -> _Line | str:
    """A logistic regression, by Newton's method with steps halved until they help."""
    (low, high), (other_low, other_high) = _span(blocks, True), _span(blocks, False)
    if low == high == other_low == other_high:
        return "every case has the same probability"
    if low >= other_high or high <= other_low:
        return _SEPARATED
    if start is None:
        positive, negative = _weight(blocks, True), _weight(blocks, False)
        mean = sum(float((w * x).sum()) for x, _, w in blocks) / (positive + negative)
        start = _Line(math.log(positive / negative), 0.0, mean)
    level, slope, centre = start
    loss = None
    for _ in range(_MOST_STEPS):
        residual, pull, curvature, lean, spread = _fit_sums(blocks, level, slope, centre)
        # Centring uncouples the two coefficients, so there is no matrix to invert.
        offset = float(ratio(lean, curvature))
        turn = float(ratio(pull - offset * residual, spread - offset * lean))
        lift = float(ratio(residual, curvature))
        if not math.isfinite(turn + lift):
            break
        centre, level = centre + offset, level + slope * offset
        if abs(turn) < _SETTLED * max(1, abs(slope)) and abs(lift) < _SETTLED:
            return _Line(level + lift, slope + turn, centre)
        least = _loss(blocks, level, slope, centre) if loss is None else loss
        for _ in range(_MOST_STEPS):
            if (loss := _loss(blocks, level + lift, slope + turn, centre)) <= least * (1 + 1e-12):
                break
            lift, turn = lift / 2, turn / 2
        level, slope = level + lift, slope + turn
    return _UNSETTLED
