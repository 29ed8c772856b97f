import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

import cutline
from cutline.core import analyse
from cutline.features.probabilities import document as calibration
from cutline.features.probabilities.measure import bands
from cutline.render.sections import result_tables
from cutline.settings import Settings
from tests.built_data import several_classes, two_classes
from tests.random_data import random_rows


def forecast(slope=1.0, shift=0.0):
    random = np.random.default_rng(1)
    log_odds = random.normal(0, 1.5, 5000)
    return two_classes(random.random(5000) < expit(log_odds), expit(slope * log_odds + shift))


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ({}, "match what happened"),
        ({"shift": 1}, "run too high"),
        ({"shift": -1}, "run too low"),
        ({"slope": 3}, "too extreme"),
        ({"slope": 0.3}, "too timid"),
    ],
)
def test_the_verdict_names_the_fault_that_was_put_in(fault, verdict):
    assert verdict in calibration.verdict(forecast(**fault))


def test_a_lean_too_slight_for_any_one_band_shows_in_the_total():
    said = np.arange(30, 70, 4) / 100
    positives = np.round(100 * said) - 7
    analysis = two_classes(
        [1] * 10 + [0] * 10, [*said, *said], count=[*positives, *(100 - positives)]
    )
    assert calibration.verdict(analysis).endswith(
        "too high on the whole: they add up to 480 positives, against 410 in fact."
    )


def test_each_band_has_its_own_wilson_interval():
    analysis = forecast()
    found = bands(analysis.slice, analysis.uncertainty)
    for index, (share, size) in enumerate(zip(found.of.observed, found.of.size, strict=True)):
        wanted = binomtest(round(share * size), int(size)).proportion_ci(method="wilson")
        assert (found.low[index], found.high[index]) == pytest.approx(tuple(wanted))


def test_worth_is_against_the_better_blind_policy():
    analysis = two_classes([1, 1, 0, 0], [0.9, 0.6, 0.7, 0.1])
    low, high, outside = calibration.worth(analysis, [0.2, 0.65, 1])
    assert "beats flagging everybody by 62.5 catches per 1,000" in low
    assert "does worse than flagging nobody by 214 catches" in high
    assert "under 1" in outside


def test_many_classes_are_told_in_words_and_in_a_matrix():
    dataset = several_classes([0, 0, 0, 1, 2], [0, 1, 1, 1, 0], "abc")
    overall, classes, matrix = result_tables(analyse(dataset, Settings()))
    assert overall.sentence.startswith("Gets 2 of 5 cases right (40.0%)")
    assert "Precision is averaged as 0 for “c”" in overall.sentence
    assert (
        classes.sentence == "Most often it mistakes “a” for “b” (2 times) and “c” for “a” (once)."
    )
    assert classes.texts[2] == ["c", "0", "1", "0", "0%", "—", "0.000"]
    assert matrix.texts[0] == ["a", "1", "2", "0"]
    assert result_tables(analyse(dataset, Settings(transpose=True)))[2].texts[0] == [
        "a",
        "1",
        "0",
        "1",
    ]


@pytest.mark.parametrize("more", [{}, {"prevalence": 0.01}, {"min_recall": 1, "min_precision": 1}])
@pytest.mark.parametrize("seed", range(10))
def test_awkward_data_gives_whole_tables_with_no_nan(seed, more):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    models = {"a": expit(scores), "b": scores[::-1], "c": scores * 0}
    column = np.random.default_rng(seed).choice(["x", "y", None], len(truth))
    analysis = two_classes(truth, models, weight, columns={"g": column}, group="g", **more)
    tables = result_tables(analyse(analysis.dataset, analysis.given))
    assert len(tables) == 5
    for table in tables:
        assert all(len(row) == len(table.header) for row in table.rows)
        assert table.sentence
        assert "nan" not in repr((table.sentence, table.key, table.texts))


def test_a_finding_reads_without_its_table():
    truth, good = [1, 1, 1, 0, 0, 0], [9, 8, 4, 5, 2, 1]
    models = {"a": good, "same": good, "poor": [1, 8, 4, 5, 2, 9]}
    analysis = two_classes(truth, models, None, [40] * 6, {"g": list("xyxyxz")}, group="g")
    _, _, pairs, groups = result_tables(analyse(analysis.dataset, analysis.given))
    assert "in 2 of the 3 pairs" in pairs.sentence
    for words in ("Brackets", "marked as small"):
        assert words in groups.key
        assert words not in groups.sentence


def test_the_commands_summary_states_each_finding_in_words():
    truth = [1, 1, 1, 1, 0, 0, 0, 0]
    models = {"sharp": [9, 8, 7, 0, 6, 3, 2, 1], "steady": [8, 7, 6, 5, 9, 3, 2, 1]}
    said = str(cutline.evaluate(truth, models, count=[50] * 8, group=list("xyxyxyxy")))
    assert "The curves cross" in said
    assert "The largest gap" in said
    said = str(cutline.evaluate(list("aaabc"), predicted=list("abbbc")))
    assert "mistakes “a” for “b” (2 times)" in said


@pytest.mark.parametrize("seed", range(5))
def test_a_slope_of_0_7_is_too_extreme_when_positives_are_rare_too(seed):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-3.5, 1.2, 8000)
    analysis = two_classes(random.random(8000) < expit(log_odds), expit(log_odds / 0.7))
    assert "too extreme" in calibration.verdict(analysis)
