"""The calculator, the glossary, the address for a class, and the teacher's page."""

from pathlib import Path

import numpy as np
import pytest

from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.lessons import calculator, glossary
from cutline.lessons.address import is_local
from cutline.lessons.course import LESSONS
from cutline.lessons.exercises import EXERCISES
from cutline.lessons.lesson import Display
from cutline.lessons.parts import stated
from cutline.metrics import METRICS, TERMS, Counts, Params, from_precision
from tests.lessons.screens import parts

DOCS = Path(__file__).parents[2] / "docs"
TYPED = {"tp": "80", "fn": "20", "fp": "90", "tn": "810"}
RATES = {"recall": "90%", "specificity": "0.91", "prevalence": "1 in 100", "total": "10,000"}


def fields(node):
    if isinstance(node, dict) and "field" in node:
        return {node["field"]: node["values"][0]}
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
    return {name: value for child in children for name, value in fields(child).items()}


def calculated(counts):
    board = calculator.calculator_board(counts, Params(2, 10, 1), Display())
    assert board.packed().data
    return fields(board.root)


def test_rates_give_the_counts_and_every_metric():
    shown = calculated(calculator.read_rates(RATES))
    assert [shown[each] for each in TYPED] == pytest.approx([90, 10, 891, 9009])
    assert [shown["precision"], shown["cost"]] == pytest.approx([90 / 981, 991])
    assert set(METRICS) - set(shown) == {"profit", "amount_recall"}


def test_every_mix_of_zeros_and_billions_is_calculated():
    for cells in np.ndindex(2, 2, 2, 2):
        typed = {
            name: "8,000,000,001" if on else "0" for name, on in zip(TYPED, cells, strict=True)
        }
        shown = calculated(calculator.read_counts(typed))
        tp, fn = cells[:2]
        assert shown["tp"] == tp * 8_000_000_001
        assert shown["recall"] == pytest.approx(tp / (tp + fn) if tp + fn else np.nan, nan_ok=True)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("-3", "never negative"),
        ("", "empty"),
        ("many", "a number"),
        ("1e300", "at most"),
        ("5%", "plain"),
        ("1e-300", "at least"),
        ("12.500", "12500 for thousands, or 12.5000 for a decimal"),
    ],
)
def test_a_bad_count_is_refused_by_name(typed, said):
    with pytest.raises(Refusal, match=f"Missed.*{said}"):
        calculator.read_counts(TYPED | {"fn": typed})


def test_a_rate_without_its_percent_sign_is_refused():
    with pytest.raises(Refusal, match=r"Sensitivity.*90%"):
        calculator.read_rates(RATES | {"recall": "90"})


@pytest.mark.parametrize(
    ("typed", "caught"), [("9/10", 90), ("9 in 10", 90), ("45 out of 50", 90), ("7 of 7", 100)]
)
def test_any_rate_may_be_a_fraction(typed, caught):
    assert calculator.read_rates(RATES | {"recall": typed}).tp == pytest.approx(caught)


@pytest.mark.parametrize("typed", ["1/0", "3/2", "-1/2", "1/", "a in b"])
def test_a_fraction_that_is_no_share_is_refused(typed):
    with pytest.raises(Refusal, match="Prevalence"):
        calculator.read_rates(RATES | {"prevalence": typed})


def test_the_crowd_is_always_a_thousand_whole_people():
    for shares in np.random.default_rng(0).dirichlet([0.3] * 4, 200):
        people = calculator.whole_people(shares)
        assert people.sum() == 1000
        assert (np.abs(people - 1000 * shares) < 1).all()


def test_a_term_is_found_by_any_of_its_names():
    assert glossary.matching("") == list(TERMS.values())
    assert glossary.matching("SENSITIVITY")[0].id == "recall"
    assert glossary.matching("fall-out")[0].id == "fpr"
    assert glossary.matching("fallout")[0].id == "fpr"
    assert "Missed (FN)" in str(glossary.glossary_board("type II error").root)
    assert glossary.matching("no such thing") == []
    assert glossary.facts(TERMS["precision"])["Formula"] == "TP / (TP + FP)"


@pytest.mark.parametrize(
    ("wanted", "first"),
    [
        ("Type 2 error", "Missed (FN)"),
        ("False negative", "Missed (FN)"),
        ("cut-off", "Threshold"),
        ("treshold", "Threshold"),
        ("imbalanced", "Imbalanced classes"),
        ("lift", "Lift"),
        ("accuracy paradox", "Accuracy paradox"),
        ("F1-score", "F1"),
        ("TPR", "Recall"),
        ("TNR", "Specificity"),
        ("AUROC", "AUC"),
        ("AUPRC", "Average precision"),
        ("sensitivty", "Recall"),
        ("What is recall?", "Recall"),
        ("margin of error", "Margin of error"),
        ("test set", "Test set"),
        ("macro f1", "Macro F1"),
    ],
)
def test_the_glossary_opens_on_the_term_that_was_meant(wanted, first):
    found = parts(glossary.glossary_board(wanted).root)
    assert next(each["children"][0] for each in found if each.get("tag") in ("dt", "h2")) == first


def test_thousands_may_have_spaces_and_a_rate_a_colon():
    typed = RATES | {"total": "10 000", "prevalence": "1:100"}
    assert calculator.read_rates(typed).tp == pytest.approx(90)


@pytest.mark.parametrize("host", ["localhost", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0"])
def test_an_address_that_only_this_computer_can_open_is_local(host):
    assert is_local(f"http://{host}:8501/f-beta")


@pytest.mark.parametrize("host", ["192.168.1.20", "localhost.example.org", "classroom"])
def test_a_network_address_is_not_local(host):
    assert not is_local(f"http://{host}:8501/f-beta")


def test_every_released_step_keeps_its_address():
    released = {
        "accuracy-paradox": "illness airport",
        "four-outcomes": "cells measures more",
        "which-mistake": "screening fraud court spam shortcuts",
        "harmonic-mean": "means map not-accuracy",
        "f-beta": "dial",
        "roc-curve": "trace better-model rarer-illness",
        "worked-example": "by-hand curve why-it-matters",
        "sampling-luck": "test-sets more-ill more-healthy intervals",
        "overfitting": "tuning promise kept-aside margin",
        "calibration": "count stretch costs",
    }
    assert {each.address: " ".join(s.anchor for s in each.steps) for each in LESSONS} == released


def test_the_teachers_page_has_every_address_and_the_right_answers():
    page = (DOCS / "teaching.md").read_text(encoding="utf-8")
    first = Counts.of(30, 10, 20, 940)
    f2, f_half = (
        numerals.index(METRICS["fbeta"].value(from_precision(0.5, 1), Params(beta)))
        for beta in (2, 0.5)
    )
    expected = [
        *(f"`/{each.address}`" for each in LESSONS),
        "{}, {}, {} and {}.".format(
            *(stated(each, first) for each in ("accuracy", "precision", "recall", "f1"))
        ),
        f"| {stated('accuracy', Counts.of(0, 0, 50, 950))}. ",
        f"| {stated('precision', calculator.read_rates(RATES))}: ",
        f"{f2} against {f_half}",
        *(f"| {question} | {answer} |" for question, answer in EXERCISES.items()),
    ]
    assert [each for each in expected if each not in page] == []
