"""95% intervals in closed form, at one threshold or at thousands."""

from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats, ratio
from .table import METRICS

Z = 1.959963984540054
# Under this many, a share near a half is uncertain by more than 17 points either way.
FEW_CASES = 30
_FEWEST_CLUSTERS = 3
Bounds = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Seen:
    """What intervals rest on: the counts before any rescaling."""

    counts: Counts
    squares: Counts | None = None
    """With weights, the sum of the squared weights in each cell; likewise for amounts."""
    prevalence: float | None = None
    """The share of positives to reweight to, which is taken as known."""
    products: Floats | None = None
    """With clusters, shape (4, 4, …): each pair of cells' product, summed over the clusters."""
    clusters: int = 0
    units: Counts | None = None
    """Where weights follow the score: what one more case found in each cell would weigh."""


@dataclass(frozen=True, eq=False)
class Share:
    """A proportion, and the number of equally weighted cases that would pin it down as well."""

    value: Floats
    cases: Floats
    sides: Bounds | None = None
    """The cases behind the lower and the upper end, where they differ. `cases` is the fewer."""

    @property
    def bounds(self) -> Bounds:
        if self.sides is None:
            return wilson(self.value, self.cases)
        return wilson(self.value, self.sides[0])[0], wilson(self.value, self.sides[1])[1]


def wilson(share: Floats, cases: Floats) -> Bounds:
    """Wilson's score interval, without continuity correction. NaN where there are no cases."""

    def lower(p: Floats) -> Floats:
        # The usual form, rearranged to subtract nothing: it is exactly 0 at a share of 0.
        pull = ratio(Z**2 / 2, cases)
        with np.errstate(invalid="ignore"):
            return ratio(p**2, p + pull + np.sqrt(2 * pull * p * (1 - p) + pull**2))

    return lower(share), 1 - lower(1 - share)


def share_of(metric: str, seen: Seen) -> Share:
    """One of the table's proportions."""
    parts = METRICS[metric].parts
    assert parts is not None
    top, bottom = parts(seen.counts)
    p = np.minimum(ratio(top, bottom), 1)
    cases, sides = bottom, None
    if seen.squares is not None:
        inside, everywhere = parts(seen.squares)
        spread = (1 - p) ** 2 * inside + p**2 * (everywhere - inside)
        cases = _effective(p, bottom, spread, everywhere)
    if seen.units is not None:
        # An audit that happened to find no miss is no surer than one that found a few.
        (inside, everywhere), (tops, cells) = parts(seen.units), parts(Counts.of(1, 1, 1, 1))
        inside, outside = inside / tops, (everywhere - inside) / (cells - tops)
        seen_cases, cases = cases, np.minimum(cases, ratio(bottom, (1 - p) * inside + p * outside))
        # Cases not yet found could move the share only towards the cell in which they weigh more.
        sides = (
            np.where(inside > 2 * outside, seen_cases, cases),
            np.where(outside > 2 * inside, seen_cases, cases),
        )
    if seen.products is not None:
        in_top, in_bottom = parts(Counts.of(*np.eye(4)))
        residual = np.multiply.outer(in_top, np.ones_like(p)) - np.multiply.outer(in_bottom, p)
        spread = np.einsum("i...,ij...,j...->...", residual, seen.products, residual)
        spread = spread.clip(0) * seen.clusters / max(seen.clusters - 1, 1)
        everywhere = np.einsum("i,ij...,j->...", in_bottom, seen.products, in_bottom)
        cases = np.minimum(cases, _effective_in_clusters(p, bottom, spread, everywhere))
        sides = None
    return Share(p, cases, sides)


def _effective(p: Floats, bottom: Floats, spread: Floats, squares: Floats) -> Floats:
    """The number of plain cases whose share would vary as much."""
    kish = ratio(bottom**2, squares)
    # At 0% and 100% the variance is zero and says nothing, so Kish's effective size stands in.
    cases = np.where((p > 0) & (p < 1), ratio(bottom**2 * p * (1 - p), spread), kish)
    # A few heavy rows that happen to agree would otherwise pass for many.
    return np.minimum(cases, kish * np.maximum(kish / FEW_CASES, 1))


def _effective_in_clusters(p: Floats, bottom: Floats, spread: Floats, squares: Floats) -> Floats:
    """A few large clusters can be worth many cases, if they agree.

    Their spread is then itself uncertain, which Student's t allows for (Korn and Graubard, 1998).
    """
    clusters = ratio(bottom**2, squares)
    freedom = np.maximum(clusters - 1, 1)
    cases = ratio(bottom**2 * p * (1 - p), spread) * (Z / _student(freedom)) ** 2
    can_tell = (p > 0) & (p < 1) & (clusters >= _FEWEST_CLUSTERS)
    return np.maximum(_effective(p, bottom, spread, squares), np.where(can_tell, cases, 0))


def _student(freedom: Floats) -> Floats:
    """The 97.5th percentile of Student's t, by Fisher's expansion: within 4% from 2 degrees."""
    return Z + 2.372272 / freedom + 2.8225 / freedom**2 + 2.555852 / freedom**3


def sum_bounds(a: Share, by_a: float, b: Share, by_b: float) -> Bounds:
    """For a weighted sum of independent proportions: Newcombe's square-and-add of Wilson limits."""
    total = by_a * a.value + by_b * b.value
    down, up = (
        np.hypot(by_a * (end_a - a.value), by_b * (end_b - b.value))
        for end_a, end_b in zip(a.bounds, b.bounds, strict=True)
    )
    return np.maximum(total - down, 0), np.minimum(total + up, by_a + by_b)


def ratio_bounds(a: Share, b: Share) -> Bounds:
    """For a / b, from Wilson limits (Donner and Zou's MOVER). It holds when either one is zero."""

    def lower(top: Share, bottom: Share) -> Floats:
        low, high = top.bounds[0], bottom.bounds[1]
        product, reach = top.value * bottom.value, low * (2 * top.value - low)
        root = np.sqrt(np.maximum(product**2 - reach * high * (2 * bottom.value - high), 0))
        return np.where(top.value == 0, 0.0, ratio(reach, product + root))

    return lower(a, b), ratio(1, lower(b, a))


def log_bounds(a: Share, b: Share) -> Bounds:
    """The log method for a / b. Where that has no answer, as at a ratio of 0, `ratio_bounds`."""
    variance = sum(ratio(1 - each.value, each.value * each.cases) for each in (a, b))
    works = np.isfinite(variance) & np.greater(variance, 0)
    factor = np.exp(Z * np.sqrt(np.where(works, np.minimum(variance, 1e4), 0)))
    value, (low, high) = ratio(a.value, b.value), ratio_bounds(a, b)
    return np.where(works, value / factor, low), np.where(works, value * factor, high)


def closed_form(seen: Seen) -> dict[str, Bounds]:
    """Every interval that has a formula."""
    shares = {id: share_of(id, seen) for id, each in METRICS.items() if each.parts}
    recall, fnr, fpr, specificity = (shares[id] for id in ("recall", "fnr", "fpr", "specificity"))
    found = {id: each.bounds for id, each in shares.items()}
    low, high = found["balanced_accuracy"] = sum_bounds(recall, 0.5, specificity, 0.5)
    found["youden"] = 2 * low - 1, 2 * high - 1
    found["lr_plus"] = log_bounds(recall, fpr)
    found["lr_minus"] = log_bounds(fnr, specificity)
    if (prevalence := seen.prevalence) is not None:
        odds = prevalence / (1 - prevalence)
        low, high = found["precision"] = _chance(ratio_bounds(recall, fpr), odds)
        found["fdr"] = 1 - high, 1 - low
        found["npv"] = _chance(ratio_bounds(specificity, fnr), 1 / odds)
        found["accuracy"] = sum_bounds(recall, prevalence, specificity, 1 - prevalence)
        found["flagged_share"] = sum_bounds(recall, prevalence, fpr, 1 - prevalence)
        del found["prevalence"]
    return found


def _chance(likelihood_ratio: Bounds, odds: float) -> Bounds:
    low, high = (ratio(1, 1 + ratio(1, odds * end)) for end in likelihood_ratio)
    return low, high
