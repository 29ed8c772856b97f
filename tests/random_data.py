"""Seeded predictions with ties, and the slow and obvious count that results are held against."""

import numpy as np


def random_rows(seed, weighted=False, size=None):
    random = np.random.default_rng(seed)
    size = size or int(random.integers(4, 60))
    truth = random.random(size) < random.uniform(0.15, 0.85)
    truth[:2] = True, False
    scores = random.normal(size=size) + truth * random.uniform(-0.5, 2)
    scores = np.round(scores, int(random.integers(0, 3))) * 10.0 ** int(random.integers(-3, 4))
    weight = random.choice([0, 0.25, 1, 1.5, 7], size) if weighted else None
    if weighted:
        weight[:2] = 1
    return truth, scores, weight


def direct_count(truth, scores, threshold, weight=None, lower=False):
    truth, scores = np.asarray(truth, dtype=bool), np.asarray(scores)
    flagged = scores <= threshold if lower else scores >= threshold
    weight = np.ones(len(truth)) if weight is None else weight
    cells = {
        "tp": truth & flagged,
        "fp": ~truth & flagged,
        "fn": truth & ~flagged,
        "tn": ~truth & ~flagged,
    }
    return {name: float(weight[rows].sum()) for name, rows in cells.items()}
