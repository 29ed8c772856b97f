"""A slice gives what `evaluate` gives on its rows alone, and remembers only what it should."""

import gc
import weakref
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core import Analysis
from cutline.core.choosing import choose
from cutline.core.measuring import Measurement
from cutline.core.slices import remembered
from cutline.core.uncertainty import Uncertainty
from cutline.data.rows import Rows
from cutline.document import json_parts
from cutline.loading import load
from cutline.render.result import Result
from cutline.render.sections import target_json
from cutline.settings import Settings
from tests.built_data import two_classes

OPTIONS = [
    {"weight": "w"},
    {"count": "n"},
    {"lower_is_positive": True},
    {"best": "cost", "cost_fn": 9, "cost_fp": 2},
    {"min_recall": 0.6},
    {"prevalence": 0.05},
    {"volume": 1000},
    {"today": 0.4},
    {"group": "g"},
]


def table_of(random, size=120):
    truth = np.arange(size) % 3 == 0
    return pd.DataFrame(
        {
            "y": truth.astype(int),
            "a": (random.random(size) * 0.7 + 0.3 * truth).round(random.integers(1, 4)),
            "b": random.normal(truth),
            "w": random.uniform(0.1, 3, size),
            "n": random.integers(0, 4, size),
            "g": random.choice(["north", "south"], size),
        }
    )


def flat(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, each in parts for k, v in flat(each, f"{path}.{key}").items()}


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.sweep
def test_any_slice_gives_what_evaluate_gives_on_its_rows_alone(seed):
    random = np.random.default_rng(seed)
    table, options = table_of(random), {"label": "y", "score": ["a", "b"], "positive": "1"}
    for each in OPTIONS:
        options |= each if random.random() < 0.4 else {}
    settings, places = Settings(**options), np.flatnonzero(random.random(len(table)) < 0.6)
    whole = Analysis(load(table, settings), settings)
    target_json(whole)  # What the whole remembers must not leak into its part.
    part = Analysis(replace(whole.slice, rows=Rows(places)), settings)
    found = json_parts.plain(json_parts.model(part) | target_json(part))
    alone = cutline.evaluate(table.iloc[places], **options).to_dict()
    assert flat(found) == pytest.approx(flat({key: alone[key] for key in found}))


def test_a_rule_chosen_on_some_rows_is_measured_on_others():
    table = table_of(np.random.default_rng(0))
    whole = two_classes(table.y, table.a, best="f1")
    first, second = (whole.slice.part(Rows(each)) for each in np.split(np.arange(120), 2))
    rule = choose(first, whole.goal)
    assert (
        rule.threshold
        == cutline.evaluate(table.y[:60], table.a[:60], best="f1").to_dict()["threshold"]
    )
    point = Measurement(second, rule, whole.params, whole.uncertainty).point
    flagged = table.y[60:][table.a[60:] >= rule.threshold]
    assert (point.tp, point.fp) == (flagged.sum(), len(flagged) - flagged.sum())


def test_the_interval_method_can_be_swapped():
    @dataclass(frozen=True)
    class FourTimesTheVariance(Uncertainty):
        def auc_variance(self, slice):
            return 4 * super().auc_variance(slice)

    table = table_of(np.random.default_rng(0))
    usual = two_classes(table.y, table.b)
    other = Measurement(usual.slice, usual.rule, usual.params, FourTimesTheVariance())
    widths = [np.ptp(each.intervals.bounds["roc_auc"]) for each in (usual, other)]
    assert widths[1] == pytest.approx(2 * widths[0])


def test_a_result_is_made_once_for_equal_slices_and_again_for_any_other():
    made = []
    size = remembered(lambda slice, extra: made.append(extra))
    analysis = two_classes([0, 1], {"a": [0, 1], "b": [1, 0]})
    whole = analysis.slice
    others = [replace(whole, lower_is_positive=True), analysis.models["b"].slice]
    for each in [whole, replace(whole), *others, whole.part(Rows(np.arange(1)))]:
        size(each, "x")
    size(whole, "y")
    assert made == ["x"] * 4 + ["y"]


def test_nothing_is_computed_before_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(Uncertainty, "resample", None)
    result = cutline.evaluate([0, 1, 0, 1], [0.1, 0.9, 0.6, 0.4], group=list("aabb"))
    with pytest.raises(TypeError):
        result.to_dict()


def test_what_is_remembered_does_not_keep_the_data_alive():
    table = table_of(np.random.default_rng(0))
    settings = Settings(label="y", score=("a", "b"), group="g", best="f1", today=0.5)
    gc.disable()
    try:
        result = Result(load(table, settings), settings)
        assert result.to_dict() and str(result)
        dataset = weakref.ref(result._dataset)
        del result
        assert dataset() is None
    finally:
        gc.enable()
