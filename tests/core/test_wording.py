import numpy as np
import pandas as pd
import pytest

from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import Noun, listed
from cutline.loading import load
from cutline.metrics import Counts
from cutline.settings import Settings
from cutline.wording import sentences


@pytest.mark.parametrize(
    ("show", "value", "shown"),
    [
        (numerals.percent, 47 / 100_000, "0.05%"),
        (numerals.percent, 1 - 1 / 20_000_000, "99.999995%"),
        (numerals.percent, 1, "100%"),
        (numerals.index, 0.99996, "0.99996"),
        (numerals.index, -0.25, "−0.250"),
        (numerals.count, 14_399_999_981, "14,399,999,981"),
        (numerals.count, 0.0036, "0.0036"),
        (numerals.money, 12.5, "12.50"),
        (numerals.exact, -0.0, "0"),
    ],
)
def test_rounding_never_turns_a_little_into_none(show, value, shown):
    assert show(value) == shown


def test_a_written_threshold_reads_back_as_the_same_number():
    random = np.random.default_rng(0)
    for value in random.normal(size=300) * 10.0 ** random.integers(-20, 20, 300):
        assert float(numerals.exact(value)) == value


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("payment", "payments"),
        ("ill person", "ill people"),
        ("anomaly", "anomalies"),
        ("match", "matches"),
        ("illness", "illnesses"),
        ("day", "days"),
    ],
)
def test_either_form_of_a_noun_gives_both(one, many):
    assert Noun.of(one) == Noun.of(many) == Noun(one, many)


def test_the_rule_and_the_headline_use_the_users_words():
    settings = Settings(cases="payments", positive_name="fraud", unit="€", lower_is_positive=True)
    words = words_of(settings, "1", "balance")
    assert words.rule(-3.5) == "balance ≤ -3.5 €"
    assert sentences.as_text(sentences.headline(Counts.of(634, 1, 353, 99_012), words)) == (
        "Flags 635 of 100,000 payments. Catches 634 of 987 frauds; 1 flag is a false alarm."
    )


def test_a_class_that_says_something_names_the_positives():
    names = [
        words_of(Settings(), each, "score").positive.many for each in ("malignant", "Yes", "1.0")
    ]
    assert names == ["“malignant” cases", "positives", "positives"]


def test_accuracy_flatters_only_where_the_rare_class_fares_badly():
    counts = Counts.of([0, 19, 45], [0, 1, 5], [2, 1, 5], [998, 979, 45])
    assert [bool(sentences.accuracy_flatters(counts[i])) for i in range(3)] == [True, False, False]


def test_lists_read_as_prose():
    assert [listed(list(each)) for each in ("a", "ab", "abc")] == ["a", "a and b", "a, b and c"]


def test_a_half_rounds_up_and_nearly_one_case_is_not_one():
    assert [numerals.percent(1 / 16), numerals.percent(13 / 16)] == ["6.3%", "81.3%"]
    assert [numerals.count(each) for each in (922.5, 1.004, 1)] == ["923", "1.00", "1"]


def words_of(settings, positive, score):
    table = pd.DataFrame({"label": [positive, "other"], score: [0.9, 0.1]})
    reading = Settings(label="label", score=score, positive=positive)
    return Analysis(load(table, reading), settings).words
