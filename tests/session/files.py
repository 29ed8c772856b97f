"""Small simulated files with the shapes that make a viewer's choices hard to keep."""

import numpy as np
import pandas as pd

from cutline.reading import Source


def source(name, table):
    return Source(name, pd.DataFrame(table).to_csv(index=False).encode())


def month(name, seed):
    """Two models, of which `margin` is low for the positives, and some rows without a truth."""
    random = np.random.default_rng(seed)
    truth = np.arange(60) % 3 == 0
    return source(
        name,
        {
            "id": [f"r{n}" for n in range(60)],
            "label": [*np.where(truth, "spam", "ham")[:-2], None, None],
            "probability": (0.3 * truth + 0.7 * random.random(60)).round(2),
            "margin": (random.normal(size=60) - 2 * truth).round(1),
            "site": [*"ab"] * 30,
        },
    )


def rival(name, column, rows=60):
    scores = 30 * (np.arange(rows) % 3 == 0) + np.random.default_rng(rows).integers(0, 70, rows)
    return source(name, {"id": [f"r{n}" for n in range(rows)], column: scores})


def animals():
    random, names = np.random.default_rng(3), ["cat", "dog", "fox", "owl"]
    shares = random.dirichlet([2] * 4, 60) * 0.7 + 0.3 * np.eye(4)[np.arange(60) % 4]
    table = {"id": [f"r{n}" for n in range(60)], "label": names * 15}
    table |= {f"prob_{name}": shares[:, place] for place, name in enumerate(names)}
    return source("animals.csv", table | {"size": random.integers(1, 9, 60)})


MARCH, APRIL, ANIMALS = month("march.csv", 1), month("april.csv", 2), animals()
RIVAL, PARTIAL = rival("rival.csv", "new_score"), rival("partial.csv", "risk_score", 40)
OTHER = source("other.csv", {"is_fraud": [1, 0, 0, 1, 0, 0], "risk": [9, 2, 5, 4, 1, 3]})
TIE = source("tie.csv", {"label": ["cat", "dog"], "score": [0.9, 0.2]})
