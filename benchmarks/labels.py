"""Tuning 100 labels of 100,000 rows, beside a loop over scikit-learn's curve and AUC."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve, roc_auc_score

from benchmarks.measure import Result, seconds
from cutline.core import Labels
from cutline.data.dataset import Dataset
from cutline.loading import load
from cutline.settings import Settings
from cutline.wording.labels import labels_table

ROWS, LABELS = 100_000, 100


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    truth = random.random((LABELS, ROWS)) < 0.05
    scores = 1 / (1 + np.exp(3 - random.normal(2.0 * truth)))
    columns = {f"tag{at}": truth[at] for at in range(LABELS)}
    table = pd.DataFrame(columns | {f"tag{at}_score": scores[at] for at in range(LABELS)})
    settings = Settings(best="f1")
    rows = load(table, settings).countable()
    ours = seconds(lambda: labels_table(Labels(Dataset.of(rows), settings)), 3)
    pairs = list(zip(truth, scores, strict=True))
    theirs = seconds(lambda: [(precision_recall_curve(*p), roc_auc_score(*p)) for p in pairs], 3)
    detail = f"{ours:.2f} s, after {seconds(lambda: load(table, settings), 1):.1f} s of reading"
    yield Result("100 labels, tuned", theirs / ours, "x scikit-learn", at_least=5, detail=detail)
