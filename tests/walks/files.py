"""Simulated files for the random walks: related, unrelated and broken."""

import numpy as np

from cutline.reading import Source
from tests.session.files import ANIMALS, OTHER, TIE, source

ROWS = 180


def payments(name, seed, regions=("north", "south", "west"), **replaced):
    """Two models, of which `margin` is low for the positives, and a column for every role."""
    random, place = np.random.default_rng(seed), np.arange(ROWS)
    truth = place % 4 == 0
    table = {
        "id": [f"r{n}" for n in place],
        "label": [*np.where(truth, "fraud", "ok")[:-3], None, None, None],
        "probability": (0.3 * truth + 0.7 * random.random(ROWS)).round(2),
        "margin": (random.normal(size=ROWS) - 2 * truth).round(1),
        "region": random.choice(regions, ROWS),
        "cohort": np.where(place % 3, "early", "late"),
        "date": np.datetime64("2026-01-01") + place // 2,
        "amount": random.integers(5, 900, ROWS),
        "size": random.integers(1, 4, ROWS),
        "customer": [f"c{n}" for n in random.integers(0, 40, ROWS)],
    }
    return source(name, table | replaced)


def several_labels():
    random, table = np.random.default_rng(5), {}
    for name in ("toxic", "spam", "threat"):
        table[name] = (random.random(80) < 0.3).astype(int)
        table[f"{name}_score"] = (0.4 * table[name] + 0.6 * random.random(80)).round(2)
    return source("labels.csv", table | {"region": ["north", "south"] * 40})


_WORDS = ["high", "low", "medium", "low", "medium", "high", "low", "low"] * ROWS
PAYMENTS = payments("march.csv", 1)
LABELS = several_labels()
RATINGS = payments("ratings.csv", 3, probability=_WORDS[:ROWS], margin=None)
GUESSES = source("guesses.csv", {"actual": [*"aabbab"] * 5, "predicted": [*"abbbaa"] * 5})
RIVAL = source(
    "rival.csv",
    {
        "id": [f"r{n}" for n in range(ROWS)],
        "rival_score": 30 * (np.arange(ROWS) % 4 == 0) + np.arange(ROWS) * 37 % 70,
    },
)
RELATED = (PAYMENTS, payments("april.csv", 2, regions=("east", "south")))
UNRELATED = (RATINGS, ANIMALS, OTHER, LABELS, GUESSES, TIE)
BROKEN = (
    Source("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
    Source("empty.csv", b""),
    Source("letter.txt", b"Dear all, the figures follow tomorrow."),
    source("unlabelled.csv", {"id": ["a", "b", "c"], "probability": [0.9, 0.4, 0.1]}),
)
PASTED = (
    "truth\tchance\n1\t0.9\n1\t0.4\n0\t0.6\n0\t0.1\n0\t0.2\n",
    "truth\tchance\n1\t0.8\n0\t0.7\n1\t0\n0\t0.3\n0\t0.2\n0\t0.1\n",
)
