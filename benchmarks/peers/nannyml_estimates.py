"""NannyML's CBPE, fitted on the labelled months: each later month's recall and precision."""

import json
import os
import sys
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"
warnings.simplefilter("ignore")

import nannyml  # noqa: E402


def estimate(truth: Any, chance: Any) -> tuple[list[list[float]], float]:
    rows = pd.DataFrame({"day": data["day"].astype("M8[ns]"), "truth": truth.astype(int)})
    rows = rows.assign(chance=chance, flag=(chance >= data["threshold"]).astype(int))
    known, waiting = rows[~data["waits"]], rows[data["waits"]].drop(columns="truth")
    start = time.perf_counter()
    estimator = nannyml.CBPE(
        metrics=["recall", "precision"],
        y_pred="flag",
        y_pred_proba="chance",
        y_true="truth",
        timestamp_column_name="day",
        chunk_period="M",
        problem_type="classification_binary",
    )
    found = estimator.fit(known).estimate(waiting).filter(period="analysis").to_df()
    took = time.perf_counter() - start
    return found[[("recall", "value"), ("precision", "value")]].to_numpy().tolist(), took


data = dict(np.load(sys.argv[1]))
print(json.dumps([estimate(*each) for each in zip(data["truth"], data["chance"], strict=True)]))
