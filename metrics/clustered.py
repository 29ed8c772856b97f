"""Variances for rows that come in clusters, such as several lesions in one patient."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats
from .paired import placements

# More clusters than this are pooled at random before they are drawn, which keeps their variance.
_MOST_DRAWN = 500
# From a cluster's (caught, false alarms, positives, negatives) to its four cells.
_TO_CELLS = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [-1, 0, 1, 0], [0, -1, 0, 1]], dtype=np.float64)
_MOVING = ((0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3))


@dataclass(frozen=True, eq=False)
class CellProducts:
    """Running sums from which `at` gives `Seen.products` at any threshold."""

    scores: Floats
    running: Floats
    totals: Floats
    clusters: int

    def at(self, cuts: Floats) -> Floats:
        flagged = np.searchsorted(-self.scores, -cuts, "right")
        products = np.zeros((4, 4, *np.shape(cuts)))
        products[2:, 2:] = self.totals.reshape(2, 2, *[1] * np.ndim(cuts))
        for (i, j), running in zip(_MOVING, self.running, strict=True):
            products[i, j] = products[j, i] = running[flagged]
        return np.asarray(np.einsum("ai,ij...,bj->ab...", _TO_CELLS, products, _TO_CELLS))


@dataclass(frozen=True, eq=False)
class Clusters:
    """Rows, with higher scores meaning positive. `codes` number the clusters from 0."""

    is_positive: NDArray[np.bool_]
    scores: Floats
    mass: Floats
    codes: NDArray[np.intp]
    amount: Floats | None = None

    def products(self) -> CellProducts:
        """Flagging one more row changes only its own cluster, so each sum has a running total."""
        order = np.argsort(-self.scores)
        codes, truth = self.codes[order], self.is_positive[order]
        adds = np.stack([truth, ~truth]) * self.mass[order]
        totals = np.stack([np.bincount(codes, each) for each in adds])
        by_cluster, before = np.argsort(codes, kind="stable"), np.empty_like(adds)
        before[:, by_cluster] = np.cumsum(adds[:, by_cluster], axis=1)
        before -= adds + (np.cumsum(totals, axis=1) - totals)[:, codes]
        running = np.zeros((len(_MOVING), len(order) + 1))
        for row, (i, j) in zip(running, _MOVING, strict=True):
            if j < 2:
                step = adds[i] * before[j] + adds[j] * before[i] + adds[i] * adds[j]
            else:
                step = adds[i] * totals[j - 2][codes]
            np.cumsum(step, out=row[1:])
        return CellProducts(
            self.scores[order], running, np.asarray(totals @ totals.T, np.float64), totals.shape[1]
        )

    def band_products(self, edges: Floats) -> Floats:
        """`Seen.products` for flagging, by itself, each band between ascending edges."""
        inside = self._binned(np.searchsorted(edges, self.scores, "right"), len(edges) + 1)
        outside = inside.sum(axis=2, keepdims=True) - inside
        cells = np.concatenate([inside, outside], axis=1)[..., 1:-1]
        return np.asarray(np.einsum("cit,cjt->ijt", cells, cells))

    def resample(
        self, cuts: Floats, times: int, padded: bool, prevalence: float | None, total: float
    ) -> Counts:
        """Counts of shape (times, cuts) that each sum to `total`, as `Bins.resample` gives."""
        random, size = np.random.default_rng(0), int(self.codes.max()) + 1
        pools = min(size, _MOST_DRAWN)
        pooled = replace(self, codes=(random.permutation(size) % pools)[self.codes])
        bins, draws = np.searchsorted(-cuts, -self.scores), _draws(pools, times)
        seen = pooled._binned(bins, len(cuts) + 1)
        drawn = np.tensordot(draws, seen, 1)
        if padded:
            # A mistake not yet seen can still happen.
            is_gap = (seen.sum(axis=0) == 0) & (seen.sum(axis=(0, 2)) > 0)[:, None]
            drawn += is_gap * random.poisson(0.5, drawn.shape) * self.mass.mean()
        with np.errstate(invalid="ignore", divide="ignore"):
            sizes = drawn.sum(axis=2, keepdims=True)
            by = total / sizes.sum(axis=1, keepdims=True)
            if prevalence is not None:
                by = total * np.array([[prevalence], [1 - prevalence]]) / sizes
            found = Counts.between(drawn * by)
            if self.amount is None:
                return found
            money = replace(pooled, mass=self.amount)._binned(bins, len(cuts) + 1)
            return replace(found, amounts=Counts.between(np.tensordot(draws, money, 1) * by))

    def ordering(self) -> Floats:
        """For each row, the share of the other class that it is rightly ordered with."""
        other = np.where(self.is_positive, *(self.mass @ each for each in self._classes()[::-1]))
        return placements(self.is_positive, self.scores, self.mass) / other

    def auc_variance(self, ordering: Floats) -> float | None:
        """By Obuchowski (1997), Biometrics 53, 567–578. None unless two clusters hold each class.

        Given the difference of two models' `ordering`, it is that of their difference in AUC.
        """
        parts, variance = [], 0.0
        for rows in self._classes():
            mass = self.mass * rows
            if (holding := np.count_nonzero(np.bincount(self.codes, mass))) < 2:
                return None
            residual = mass * (ordering - mass @ ordering / mass.sum())
            parts.append(part := np.bincount(self.codes, residual) / mass.sum())
            variance += holding / (holding - 1) * (part @ part)
        variance += 2 * len(part) / (len(part) - 1) * (parts[0] @ parts[1])
        return float(variance) if variance > 1e-24 else 0.0

    def _classes(self) -> list[NDArray[np.bool_]]:
        return [self.is_positive, ~self.is_positive]

    def _binned(self, bins: NDArray[np.intp], size: int) -> Floats:
        """The mass in each cluster, class and bin."""
        clusters, places = int(self.codes.max()) + 1, (self.codes * 2 + ~self.is_positive) * size
        found = np.bincount(places + bins, self.mass, clusters * 2 * size)
        return found.astype(np.float64).reshape(clusters, 2, size)


@lru_cache(maxsize=2)
def _draws(clusters: int, times: int) -> NDArray[np.int16]:
    """How often each resample draws each cluster."""
    shares = np.full(clusters, 1 / clusters)
    return np.random.default_rng(0).multinomial(clusters, shares, times).astype(np.int16)
