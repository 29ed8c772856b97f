"""Sure limits, splits, folds and clusters, against SciPy and slow, obvious versions."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, ks_2samp, norm
from sklearn.metrics import roc_auc_score

import cutline


def cases(seed, size=400, share=0.3):
    random = np.random.default_rng(seed)
    truth = random.random(size) < share
    return truth.astype(int), random.normal(1.5 * truth).round(1 + seed % 3), random


def run(*data, **options):
    return cutline.evaluate(*data, **options).to_dict()


def lowest(hits, among, confidence):
    return beta.ppf(1 - confidence, hits, among - hits + 1) if hits else 0


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("lower", [False, True])
def test_a_sure_limit_takes_the_last_threshold_whose_exact_bound_holds(seed, lower):
    y, s, _ = cases(seed)
    data, options = (y, -s if lower else s), {"lower_is_positive": lower, "confidence": 0.9}
    caught = next(
        k for k in np.unique(s[y == 1])[::-1] if lowest((s[y == 1] >= k).sum(), y.sum(), 0.9) >= 0.8
    )
    found = run(*data, best="specificity", min_recall=0.8, **options)
    assert found["counts"]["fp"] == (s[y == 0] >= caught).sum()
    assert found["checks"][0]["bound"] == pytest.approx(lowest(found["counts"]["tp"], y.sum(), 0.9))
    fits = [k for k in np.unique(s) if 1 - lowest((s < k).sum(), 400, 0.9) <= 0.25]
    found = run(*data, best="recall", max_flagged=100, **options)
    assert found["counts"]["tp"] == (s[y == 1] >= min(fits)).sum()
    assert found["checks"][0]["value"] < found["checks"][0]["bound"] <= 100


@pytest.mark.parametrize(
    ("limit", "wanted", "best"), [("precision", 0.6, "recall"), ("npv", 0.85, "specificity")]
)
@pytest.mark.parametrize("seed", range(5))
def test_a_sure_precision_or_npv_holds_for_its_own_bound_and_in_truth(seed, limit, wanted, best):
    y, s, _ = cases(seed, 1500)
    found = run(y, s, best=best, confidence=0.99, **{f"min_{limit}": wanted})
    assert found["checks"][0]["met"] and found["checks"][0]["bound"] >= wanted
    side = norm.sf if limit == "precision" else norm.cdf
    positives, others = 0.3 * side(found["threshold"] - 1.5), 0.7 * side(found["threshold"])
    assert (positives if limit == "precision" else others) / (positives + others) >= wanted


def test_confidence_is_refused_by_name_where_a_prevalence_leaves_it_unfounded():
    y, s, _ = cases(0)
    with pytest.raises(ValueError, match=r"--confidence.*--prevalence.*--min-recall"):
        run(y, s, min_precision=0.1, confidence=0.95, prevalence=0.02)
    sure = {"min_recall": 0.8, "best": "specificity", "confidence": 0.95}
    assert run(y, s, prevalence=0.02, **sure)["threshold"] == run(y, s, **sure)["threshold"]


def test_copies_of_a_case_in_its_cluster_add_no_certainty():
    y, s, _ = cases(1)
    options = {"min_recall": 0.8, "best": "specificity", "confidence": 0.95}
    other = s + np.cos(np.arange(400))
    alone = run(y, {"a": s, "b": other}, **options)
    copied = run(
        y.repeat(5),
        {"a": s.repeat(5), "b": other.repeat(5)},
        cluster=np.arange(400).repeat(5),
        **options,
    )
    assert copied["threshold"] == alone["threshold"]
    assert copied["comparisons"][0]["z"] == pytest.approx(alone["comparisons"][0]["z"])
    for id, bounds in alone["intervals"].items():
        assert copied["intervals"][id] == pytest.approx(bounds, rel=0.03), id


def test_clustered_intervals_match_resampling_the_clusters():
    random = np.random.default_rng(0)
    cluster = np.arange(300).repeat(random.integers(1, 9, 300))
    y = (random.random(len(cluster)) < random.random(300)[cluster]).astype(int)
    s = (
        random.normal(y * (1.2 + random.normal(size=300)[cluster]), 0.6)
        + random.normal(0, 0.7, 300)[cluster]
    )
    found = run(y, s, cluster=cluster, threshold=0.6)["intervals"]
    again = []
    for _ in range(400):
        w = np.bincount(random.integers(0, 300, 300), minlength=300)[cluster]
        tp, flagged = w @ (y * (s >= 0.6)), w @ (s >= 0.6)
        again.append(
            [
                tp / (w @ y),
                tp / flagged,
                2 * tp / (flagged + w @ y),
                roc_auc_score(y, s, sample_weight=w),
            ]
        )
    for id, spread in zip(
        ("recall", "precision", "f1", "roc_auc"), np.std(again, axis=0), strict=True
    ):
        assert np.ptp(found[id]) == pytest.approx(2 * 1.96 * spread, rel=0.12), id


@pytest.mark.parametrize("seed", range(4))
def test_each_fold_is_judged_at_the_threshold_of_the_others(seed):
    y, s, random = cases(seed)
    fold, weight = random.integers(1, 4, 400), random.uniform(0.5, 2, 400)
    found, total = run(y, s, folds=fold, weight=weight, best="youden"), 0
    for name, own in found["folds"].items():
        inside = fold == int(name)
        tuned = run(y[~inside], s[~inside], weight=weight[~inside], best="youden")["threshold"]
        alone = run(y[inside], s[inside], weight=weight[inside], threshold=tuned)
        assert (own["threshold"], own["counts"]) == (tuned, pytest.approx(alone["counts"]))
        total += alone["counts"]["fp"]
    assert found["cross_validated"]["counts"]["fp"] == pytest.approx(total)
    assert found["threshold"] == run(y, s, weight=weight, best="youden")["threshold"]


def test_a_split_and_a_second_file_confirm_alike():
    y, s, random = cases(2)
    table = pd.DataFrame({"label": y, "score": s, "site": random.choice(list("abc"), 400)})
    goal = {"min_recall": 0.8, "best": "specificity"}
    split = cutline.evaluate(table, split="site", tune_on="A", **goal)
    here, there = table[table.site == "a"], table[table.site != "a"]
    found, files = split.to_dict(), run(here, confirm_file=there, **goal)
    assert found["threshold"] == files["threshold"] == run(here, **goal)["threshold"]
    assert found["threshold_origin"] == "tuned on other rows"
    assert (
        found["metrics"] == files["metrics"] == run(there, threshold=found["threshold"])["metrics"]
    )
    assert (list(found["splits"]), found["splits"]["a"]) == (list("abc"), files["splits"]["tuning"])
    assert "chosen on “a”" in str(split)


@pytest.mark.parametrize(("caught", "said"), [(100, "met"), (70, "broken"), (85, "met")])
def test_each_limit_gets_a_verdict_on_the_confirming_rows(caught, said):
    result = cutline.evaluate(
        [1, 0, 1, 1, 0], [1, 0, 1, 0, 0], count=[5, 5, caught, 100 - caught, 50],
        split=list("aabbb"), tune_on="a", min_recall=0.8, best="specificity",
    )  # fmt: skip
    needed = next(n for n in range(1, 999) if lowest(0.85 * n, n, 0.95) >= 0.8)
    text = " ".join(str(result).split())
    assert f": {said}." in text
    assert (f"about {needed - 100} more positives" in text) == (caught == 85)


@pytest.mark.parametrize("seed", range(6))
def test_gains_and_ks_agree_with_sorting_the_rows(seed):
    y, s, _ = cases(seed, 97)
    found = run(y, s)
    assert found["metrics"]["ks"] == pytest.approx(ks_2samp(s[y == 1], s[y == 0]).statistic)
    for tenths, step in enumerate(found["gains"], 1):
        flagged = s >= np.sort(s)[::-1][-(-97 * tenths // 10) - 1]
        assert ((s >= step["threshold"]) == flagged).all()
        assert (step["flagged"], step["caught"]) == (flagged.sum(), y[flagged].sum())
        assert step["lift"] == pytest.approx(y[flagged].mean() / y.mean())


def test_the_interval_of_a_cost_by_amount_matches_resampling_the_rows():
    y, s, random = cases(3, 3000)
    amount = random.lognormal(4, 0.8, 3000)
    found = run(y, s, amount=amount, threshold=1, cost_fn_share=1, cost_fp=2)
    each = np.where(s >= 1, 2 * (1 - y), y * amount)
    assert found["metrics"]["cost"] == pytest.approx(each.sum())
    assert np.ptp(found["intervals"]["cost"]) == pytest.approx(
        2 * 1.96 * each.std() * 3000**0.5, rel=0.05
    )


def test_limits_that_cannot_yet_be_sure_together_say_how_much_data_would_do():
    y, s, _ = cases(0)
    limits = {"min_recall": 0.72, "min_specificity": 0.72, "confidence": 0.99}
    with pytest.raises(ValueError, match=r"about (\d+) times as many") as refusal:
        run(y, s, **limits)
    times = int(str(refusal.value).split("about ")[1].split()[0])
    assert all(each["met"] for each in run(y, s, count=[times] * 400, **limits)["checks"])
