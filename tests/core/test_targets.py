"""Every feature works for each of several labels and each of many classes."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.settings import OPTIONS, Settings
from cutline.settings.plan import plan
from tests.settings.test_rules import value_of

LABELS, CLASSES = ("spam", "rude", "scam"), np.array(["cat", "dog", "fox"])


def context(random, size):
    return pd.DataFrame(
        {
            "site": random.choice(["a", "b", "c"], size),
            "day": (np.datetime64("2026-01-01") + random.integers(0, 120, size)).astype(str),
            "cohort": random.choice(["early", "late"], size),
            "fold": random.integers(0, 3, size),
            "owner": random.integers(0, 40, size),
            "value": random.integers(1, 90, size),
            "w": random.integers(1, 4, size),
        }
    )


def some_options(random):
    choices = [
        {"weight": "w"},
        {"cluster": "owner"},
        {"amount": "value"},
        {"folds": "fold"},
        {"where": "value>10"},
        {"split": "cohort", "tune_on": "early"},
    ]
    options = {"group": "site", "date": "day", "period": "month", "min_recall": 0.5}
    return options | {k: v for each in choices if random.random() < 0.5 for k, v in each.items()}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sweep
def test_each_label_has_the_results_that_it_would_have_alone(seed):
    random = np.random.default_rng(seed)
    shared, options = context(random, 400), some_options(random)
    own = {}
    for name in LABELS:
        own[name] = truth = (random.random(400) < 0.3).astype(int)
        own[f"{name}_score"] = (0.4 * truth + 0.6 * random.random(400)).round(3)
    together = cutline.evaluate(shared.assign(**own), **options).to_dict()["labels"]
    name = LABELS[seed % 3]
    table = shared.assign(label=own[name], score=own[f"{name}_score"])
    alone = cutline.evaluate(table, **options).to_dict()
    assert together[name]["groups"] and together[name]["periods"]
    assert together[name] == {key: alone[key] for key in together[name]}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sweep
def test_each_class_has_the_counts_of_a_direct_count(seed, tmp_path):
    random = np.random.default_rng(seed)
    table, options = context(random, 400), some_options(random)
    truth = random.integers(0, 3, 400)
    guess = np.where(random.random(400) < 0.7, truth, random.integers(0, 3, 400))
    table = table.assign(label=CLASSES[truth], predicted=CLASSES[guess])
    result = cutline.evaluate(table, **options)
    found, name = result.to_dict(), CLASSES[seed % 3]

    def counts(rows):
        weight = rows.w if "weight" in options else np.ones(len(rows))
        is_true, is_said = rows.label == name, rows.predicted == name
        cells = (is_true & is_said, ~is_true & is_said, is_true & ~is_said, ~is_true & ~is_said)
        return dict(zip(("tp", "fp", "fn", "tn"), (weight[c].sum() for c in cells), strict=True))

    kept = table[table.value > 10] if "where" in options else table
    judged, own = (
        kept[kept.cohort == "late"] if "split" in options else kept,
        found["classes"][name],
    )
    parts = {"groups": judged.groupby("site"), "periods": judged.groupby(judged.day.str[:7])}
    parts |= {"splits": kept.groupby("cohort")} if "split" in options else {}
    assert own["counts"] == counts(judged)
    for key, groups in parts.items():
        assert {n: each["counts"] for n, each in own[key].items()} == {
            n: counts(g) for n, g in groups
        }
    [check] = [each for each in found["checks"] if each["model"] == name]
    assert check["value"] == pytest.approx(own["metrics"]["recall"])
    result.save_brief(tmp_path / "brief.html")
    for text in (str(result), (tmp_path / "brief.html").read_text()):
        assert f"Class “{name}”. Has it changed over time?" in text


def test_many_classes_refuse_few_options():
    about = cutline.evaluate([0, 1, 2], np.eye(3) * 0.7 + 0.1)._dataset.about
    # Each option comes with those that it needs on any data.
    beside = {"date": "day", "amount": "value", "group": "site"}
    refused = [
        name
        for name in OPTIONS
        if name in plan(about, Settings(**beside | {name: value_of(name)})).unusable
    ]
    assert len(refused) <= 15, refused
