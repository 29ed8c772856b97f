"""MAPIE's threshold for each file, with its defaults and 95% confidence. None if it finds none."""

import json
import sys
import warnings
from typing import Any

import numpy as np
from mapie.risk_control import BinaryClassificationController


def threshold(truth: Any, chance: Any, risk: str, level: float) -> float | None:
    controller = BinaryClassificationController(lambda p: np.c_[1 - p, p], risk, level, 0.95)
    controller.calibrate(chance, truth)
    best = controller.best_predict_param
    return None if best is None else float(best)


warnings.simplefilter("ignore")
data = np.load(sys.argv[1])
files = list(zip(data["truth"], data["chance"], strict=True))
limits = {"recall": float(data["recall"]), "precision": float(data["precision"])}
print(json.dumps({r: [threshold(*f, r, level) for f in files] for r, level in limits.items()}))
