import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as sk

from metrics import CELLS, METRICS, Counts, Params, Sweep, Tally, row_sums, stop_thresholds, sweep
from metrics.shortest import shortest_between
from tests.random_data import direct_count, random_rows

NAN = {"zero_division": np.nan}
SKLEARN = {
    "accuracy": sk.accuracy_score,
    "precision": lambda *a, **k: sk.precision_score(*a, **k, **NAN),
    "recall": sk.recall_score,
    "specificity": lambda *a, **k: sk.recall_score(*a, **k, pos_label=False),
    "npv": lambda *a, **k: sk.precision_score(*a, **k, pos_label=False, **NAN),
    "f1": sk.f1_score,
    "fbeta": lambda *a, **k: sk.fbeta_score(*a, **k, beta=2.5),
    "balanced_accuracy": sk.balanced_accuracy_score,
    "youden": lambda *a, **k: sk.balanced_accuracy_score(*a, **k, adjusted=True),
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "lr_plus": lambda *a, **k: sk.class_likelihood_ratios(*a, **k)[0],
    "lr_minus": lambda *a, **k: sk.class_likelihood_ratios(*a, **k)[1],
}


def cells(point):
    return {cell: float(getattr(point, cell)) for cell in CELLS}


@pytest.mark.parametrize("seed", range(40))
def test_every_metric_agrees_with_scikit_learn(seed):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    swept = sweep(truth, scores, weight)
    assert swept.roc_auc == pytest.approx(sk.roc_auc_score(truth, scores, sample_weight=weight))
    assert swept.average_precision == pytest.approx(
        sk.average_precision_score(truth, scores, sample_weight=weight)
    )
    threshold = scores[seed % len(scores)]
    counts = swept.at(threshold).counts
    for name, theirs in SKLEARN.items():
        with warnings.catch_warnings(action="ignore"):
            expected = theirs(truth, scores >= threshold, sample_weight=weight)
        ours = METRICS[name].value(counts, Params(beta=2.5))
        if ours is None:
            assert np.isnan(expected) or (name, expected) == ("mcc", 0)
        else:
            assert ours == pytest.approx(expected, abs=1e-12), name


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_the_formula_on_screen_is_the_one_computed(metric):
    counts = replace(Counts.of(42, 16, 13, 29), amounts=Counts.of(700, 90, 300, 50))
    params = Params(2, 5, 3, cost_fn_share=0.5, value_tp=60, cost_flag=12)
    filled = metric.written_for(counts, params).format(tp=42, fp=16, fn=13, tn=29, **vars(params))
    for words, money in {"caught": 700, "missed": 300, "in all positives": 1000}.items():
        filled = filled.replace(f"the money {words}", str(money))
    python = filled.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "root"}))
    value = metric.value(counts, params)
    assert eval(python, {"root": np.sqrt}) == pytest.approx(value)


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_a_value_is_missing_exactly_when_it_has_a_named_reason(metric):
    counts = Counts.of(*np.indices((2, 2, 2, 2)).reshape(4, -1))
    reasons = metric.reasons(counts, Params())
    assert ((reasons == "") == np.isfinite(metric.formula(counts, Params()))).all()
    assert not any("extreme" in reason for reason in reasons)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("lower", [False, True])
def test_stops_reach_every_split_with_exact_counts(seed, lower):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    swept = Sweep(Tally.of(truth, scores, row_sums(weight)), lower)
    stops = stop_thresholds(swept)
    for threshold in [*stops, *scores]:
        assert cells(swept.at(threshold)) == direct_count(truth, scores, threshold, weight, lower)
    distinct = set(scores if weight is None else scores[weight > 0])
    assert len(set(swept.counts(stops).flagged)) == len(stops) == len(distinct) + 1


def test_stops_stay_fine_among_rare_positives():
    random = np.random.default_rng(0)
    truth = np.arange(200_000) < 300
    swept = sweep(truth, random.random(200_000) ** np.where(truth, 0.01, 8))
    counts = swept.counts(stop_thresholds(swept))
    assert len(counts.tp) <= 2001
    assert set(counts.tp) == set(range(301))
    assert (counts.flagged[0], counts.flagged[-1]) == (200_000, 0)


@pytest.mark.parametrize("seed", range(10))
def test_a_count_is_that_many_rows_in_any_order(seed):
    truth, scores, _ = random_rows(seed)
    times = np.random.default_rng(seed).integers(1, 4, len(truth))
    counted = Sweep(Tally.of(truth, scores, row_sums(count=times.astype(float))))
    repeated = sweep(np.repeat(truth, times)[::-1], np.repeat(scores, times)[::-1])
    assert counted.roc_auc == pytest.approx(repeated.roc_auc)
    assert counted.best("f1") == repeated.best("f1")
    assert not counted.tally.weighted


def test_prevalence_keeps_the_total_and_the_rates():
    tally = Tally.of(
        np.array([1, 1, 0, 0], bool),
        np.array([0.9, 0.1, 0.9, 0.1]),
        row_sums(count=np.array([90.0, 10, 10, 90])),
    )
    point = Sweep(tally, prevalence=0.002).at(0.5)
    assert cells(point) == pytest.approx({"tp": 0.36, "fn": 0.04, "fp": 19.96, "tn": 179.64})


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(11.92, 48.37, 30), (3, 4, 4), (4, 5, 5), (-0.2, 7, 0), (0.123, 0.1249, 0.124), (-5, -4, -4)],
)
def test_a_chosen_threshold_is_short(low, high, expected):
    assert shortest_between(low, high) == expected


def test_neighbouring_floats_are_told_apart():
    scores = [0.3, np.nextafter(0.3, 1)]
    swept = sweep([0, 1], scores)
    assert (swept.roc_auc, swept.best("f1").threshold) == (1, scores[1])


def test_one_class_has_no_auc():
    assert sweep([1, 1], [0.2, 0.4]).roc_auc is None
    assert sweep([0, 0], [0.2, 0.4]).average_precision is None


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (([1, 2], [0.1, 0.2]), "booleans"),
        ((["a", "b"], [0.1, 0.2]), "booleans"),
        (([1, 0], [0.1, np.nan]), "missing"),
        (([1, 0], [0.1]), "length"),
        (([], []), "empty"),
        (([1, 0], [0.1, 0.2], [1, -1]), "negative"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(arguments, word):
    with pytest.raises(ValueError, match=word):
        sweep(*arguments)
