"""`cross_validate` beside scikit-learn's `TunedThresholdClassifierCV`, on simulated data."""

from collections.abc import Iterator

from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV, cross_val_predict

import cutline
from benchmarks.measure import Result, seconds


def run() -> Iterator[Result]:
    X, y = make_classification(200_000, weights=[0.95], random_state=0)
    model, cv, found = LogisticRegression(), StratifiedKFold(5), dict[str, float | None]()

    def ours() -> None:
        """It ends as theirs does, with a model fitted on all the rows."""
        result = cutline.cross_validate(model, X, y, cv, best="f1")
        found["ours"] = result.to_estimator(LogisticRegression().fit(X, y)).threshold

    def theirs() -> None:
        tuned = TunedThresholdClassifierCV(model, scoring="f1", cv=cv).fit(X, y)
        found["theirs"] = tuned.best_threshold_

    rounds = [[seconds(each, 1) for each in (ours, theirs)] for _ in range(2)]
    own, other = map(min, zip(*rounds, strict=True))
    detail = f"{own:.2f} s against {other:.2f} s"
    yield Result("Tuning on 200,000 rows", own / other, "times theirs", at_most=1, detail=detail)
    scores = cross_val_predict(model, X, y, cv=cv, method="predict_proba")[:, 1]
    own, other = (f1_score(y, scores >= found[each]) for each in ("ours", "theirs"))
    detail = f"{own:.5f} against {other:.5f}"
    yield Result("F1 out of fold", own / other, "times theirs", at_least=1, detail=detail)
