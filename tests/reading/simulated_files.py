"""One simulated model's output, for tests that lay it out in many ways."""

import csv
import io

import numpy as np

ROWS = 200
_random = np.random.default_rng(0)
Y, NOISE = _random.integers(0, 2, (2, ROWS))
P, OTHER = (1 / (1 + np.exp(1 - 2 * Y - _random.normal(size=(2, ROWS))))).round(4)
Q = (1 - P).round(4)
D = (P >= 0.5).astype(int)
TOP = np.maximum(P, Q)
NOISE_P = (1 / (1 + np.exp(1 - 2 * NOISE - _random.normal(size=ROWS)))).round(4)
"""A score for `NOISE`, which has nothing to do with `Y`."""
KIND = _random.integers(0, 4, ROWS)
_powers = np.exp(2 * np.eye(4)[KIND] + _random.normal(size=(ROWS, 4)))
SHARES = (_powers / _powers.sum(axis=1, keepdims=True)).round(6)
BEST = SHARES.argmax(axis=1)
IDS = [f"c{row}" for row in range(ROWS)]


def named(codes, *names):
    return np.take(names, codes)


def columns(cells=None, /, **more):
    cells = (cells or {}) | more
    text = io.StringIO()
    filled = [
        np.broadcast_to(each, ROWS) if np.ndim(each) == 0 else each for each in cells.values()
    ]
    csv.writer(text).writerows([cells, *zip(*filled, strict=True)])
    return text.getvalue()


def warnings_of(found):
    return " ".join(note.text for note in found.about.notes if note.level == "warning")
