"""What the lessons show, read from their boards and checked against published values."""

import math
from statistics import NormalDist, geometric_mean, harmonic_mean

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, fbeta_score, roc_auc_score

from cutline.lessons import mistakes, worked
from cutline.lessons.lesson import Display
from cutline.lessons.people import CLINIC
from cutline.metrics import METRICS, Counts, Params, f1_contour
from tests.lessons.screens import STEPS, Screen

ESSAY = {  # Threshold: TP, FP, TN, FN, in the essay's own order.
    0.0: (50, 50, 0, 0),
    0.1: (48, 47, 3, 2),
    0.2: (47, 40, 9, 4),
    0.3: (45, 31, 16, 8),
    0.4: (44, 23, 22, 11),
    0.5: (42, 16, 29, 13),
    0.6: (36, 12, 34, 18),
    0.7: (30, 11, 38, 21),
    0.8: (20, 4, 43, 33),
    0.9: (12, 3, 45, 40),
    1.0: (0, 0, 50, 50),
}


@pytest.mark.parametrize("name", STEPS)
def test_every_step_asks_a_question_and_starts_and_answers_on_a_stop(name):
    screen = Screen(name)
    assert STEPS[name].question.endswith("?")
    assert screen.stops == sorted(set(screen.stops))
    assert {screen.board.start, screen.guess["shownAt"]} <= set(screen.stops)
    assert screen.board.control.sends is None
    assert STEPS[name].packed(Display()) is STEPS[name].packed(Display())


def test_finding_no_one_among_a_thousand_is_99_8_percent_accurate():
    screen = Screen("The illness")
    assert screen.board.start == 2
    assert screen.at(2, "tn", "fn", "tp") == [998, 2, 0]
    assert screen.shown(2, "accuracy", "recall", "precision") == ["99.8%", "0%", "—"]


def test_precision_with_nothing_flagged_is_zero_only_by_choice_but_f1_is_zero():
    assert Screen("The illness", undefined_as_zero=True).shown(2, "precision") == ["0%"]
    assert Screen("By hand").shown(1.0, "precision", "f1") == ["—", "0.000"]


def test_the_airport_scores_nine_nines():
    screen = Screen("The airport")
    assert screen.stops[-1] == 18 * 800_000_000
    assert screen.at(screen.stops[-1], "accuracy") == [pytest.approx(1 - 19 / 14.4e9, abs=1e-15)]
    assert screen.shown(screen.stops[-1], "accuracy") == [screen.answer] == ["99.9999999%"]


@pytest.mark.parametrize(
    ("name", "cast"),
    [
        ("Four cells", CLINIC),
        ("Screening", mistakes.SCREENING),
        ("Fraud", mistakes.FRAUD),
        ("Court", mistakes.COURT),
        ("Spam", mistakes.SPAM),
    ],
)
def test_the_matrix_counts_the_people_in_the_queue(name, cast):
    screen = Screen(name)
    queue = np.array([each["outcomes"] for each in screen.parts if "outcomes" in each])
    for stop in range(0, 101, 7):
        threshold, cells = screen.stops[stop], ("tn", "fp", "fn", "tp")
        expected = confusion_matrix(cast.truth, cast.scores >= threshold).ravel().tolist()
        assert screen.at(threshold, *cells) == expected
        assert [(queue[:, stop] == cell).sum() for cell in cells] == expected


def test_false_alarms_are_shares_of_different_wholes():
    assert Screen("Three more").at(0.25, "specificity", "fpr", "fdr") == [9 / 24, 15 / 24, 15 / 30]


@pytest.mark.parametrize(
    ("name", "cell"), [("Four cells", "fn"), ("Screening", "fn"), ("Fraud", "fn"), ("Spam", "fp")]
)
def test_an_answer_that_promises_no_mistakes_of_a_kind_shows_none(name, cell):
    screen = Screen(name)
    assert screen.at(screen.board.start, cell) != [0]
    assert screen.at(screen.guess["shownAt"], cell) == [0]


def test_jailing_everyone_looks_more_accurate_than_sparing_the_innocent():
    court = Screen("Court")
    assert court.shown(0, "accuracy") == [court.answer] == ["85.0%"]
    assert court.at(0.45, "fp", "accuracy") == [0, 0.7]


def test_each_shortcut_is_perfect_on_one_measure():
    screen = Screen("Shortcuts")
    assert screen.at(mistakes.EVERYONE, "recall") == [1]
    assert screen.at(mistakes.ONE_SURE_CASE, "tp", "fp", "precision") == [1, 0, 1]
    assert screen.shown(mistakes.NO_ONE, "tp", "fp", "precision") == ["0", "0", "—"]


def test_the_three_means_are_the_standard_librarys():
    screen, means = Screen("Three means"), ("average", "fowlkes_mallows", "f1")
    assert screen.shown(0.01, *means) == ["0.505", "0.100", "0.020"]
    assert screen.at(screen.stops[0], "average", "f1") == pytest.approx([0.5, 0], abs=0.002)
    for each, other in ((screen, 1), (Screen("The F1 map"), 0.3)):
        for value in each.stops:
            pair = [value, other]
            expected = [sum(pair) / 2, geometric_mean(pair), harmonic_mean(pair)]
            assert each.at(value, *means) == pytest.approx(expected)


def test_a_contour_keeps_its_f1_from_edge_to_edge():
    precision, recall = f1_contour(0.4)
    assert 2 * precision * recall / (precision + recall) == pytest.approx(0.4)
    assert [recall[0], precision[-1]] == pytest.approx([1, 1])


def test_f1_is_not_accuracy_on_balanced_data():
    screen = Screen("Not accuracy")
    shown = screen.shown(screen.board.start, "tp", "fn", "fp", "tn", "accuracy", "f1")
    assert shown == ["40", "10", "30", "20", "0.600", "0.667"]
    assert [tn for tn in screen.stops if math.isclose(*screen.at(tn, "accuracy", "f1"))] == [40]


def test_f1_equals_accuracy_only_when_tp_equals_tn_or_nothing_is_wrong():
    c = Counts.of(*np.indices((6, 6, 6, 6)).reshape(4, -1) + np.array([[1], [0], [0], [0]]))
    same = np.isclose(*(METRICS[each].formula(c, Params()) for each in ("f1", "accuracy")))
    assert (same == ((c.tp == c.tn) | (c.fp + c.fn == 0))).all()


def test_a_larger_beta_lowers_the_best_threshold():
    screen = Screen("The dial")
    best = [screen.at(beta, "threshold")[0] for beta in screen.stops]
    assert best == sorted(best, reverse=True)
    assert len(set(best)) >= 6
    for beta in (0.5, 1, 2):
        threshold, shown = screen.at(beta, "threshold", "fbeta")
        chosen, *others = (
            fbeta_score(CLINIC.truth, CLINIC.scores >= cut, beta=beta)
            for cut in (threshold, *CLINIC.scores)
        )
        assert [chosen, max(others)] == pytest.approx([shown, shown])


def test_the_roc_curve_is_recall_against_the_false_positive_rate():
    screen = Screen("Trace it")
    (trail,) = screen.marks("path")
    x, y = trail["x"][::-1], trail["y"][::-1]
    assert [(x[0], y[0]), (x[-1], y[-1])] == [(0, 0), (1, 1)]
    assert (trail["x"][50], trail["y"][50]) == (7 / 24, 13 / 16)
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(CLINIC.truth, CLINIC.scores))


def test_only_a_better_model_lifts_the_curve_from_the_diagonal():
    screen = Screen("A better model")
    roc = screen.marks("curve")[-1]
    assert screen.at(0, "roc_auc") == [0.5]
    assert (roc["x"][0] == roc["y"][0]).all()
    for stop, gap in enumerate(screen.stops):
        auc = pytest.approx(NormalDist().cdf(gap / math.sqrt(2)), abs=1e-3)
        assert screen.at(gap, "roc_auc") == [auc]
        assert -np.trapezoid(roc["y"][stop], roc["x"][stop]) == auc


def test_rarity_sinks_the_precision_recall_curve_and_leaves_the_roc_curve():
    screen = Screen("A rarer illness")
    roc, precision_recall = screen.marks("curve")
    assert np.ptp(roc["x"], axis=0).max() == np.ptp(roc["y"], axis=0).max() == 0
    areas = -np.trapezoid(precision_recall["y"], precision_recall["x"])
    assert areas[0] > 0.9 and areas[-1] < 0.1 and (np.diff(areas) < 0).all()
    fpr = 1 - NormalDist().cdf(2 - NormalDist().inv_cdf(0.8))
    assert screen.at(1000, "precision") == [pytest.approx(0.8 / (0.8 + 999 * fpr))]


def test_the_worked_example_has_the_essays_eleven_matrices():
    formulas, curve = Screen("By hand"), Screen("The curve")
    assert formulas.stops == list(ESSAY)
    for threshold, (tp, fp, tn, fn) in ESSAY.items():
        assert formulas.at(threshold, "tp", "fp", "tn", "fn") == [tp, fp, tn, fn]
        assert formulas.at(threshold, "f1") == [2 * tp / (2 * tp + fp + fn)]
        assert curve.at(threshold, "recall", "fpr") == [tp / (tp + fn), fp / (fp + tn)]
    assert set(worked.KOEHRSEN.total) == {100}
    assert (worked.KOEHRSEN.positives.min(), worked.KOEHRSEN.positives.max()) == (50, 55)
    assert formulas.answer == "0.5"
    assert formulas.shown(0.5, "precision", "recall", "f1") == ["0.724", "0.764", "0.743"]


def test_the_worked_example_says_how_many_thresholds_do_better():
    verdicts = next(
        each["texts"] for each in Screen("By hand").parts if "beaten" in str(each.get("texts"))
    )
    f1 = [2 * tp / (2 * tp + fp + fn) for tp, fp, _, fn in ESSAY.values()]
    assert verdicts[2] == f"beaten by {sum(each > f1[2] for each in f1)} of the eleven."
    assert verdicts[5] == "the best of the eleven."


def test_the_words_in_the_matrix_are_explained_on_the_screen_that_first_shows_it():
    bold = {
        each["children"][0]
        for each in Screen("Four cells").parts
        if each.get("tag") == "b" and isinstance(each["children"][0], str)
    }
    assert {"caught", "missed", "false alarm", "cleared", "true", "positive", "negative"} <= bold


@pytest.mark.parametrize("name", ["Court", "Shortcuts", "A better model", "Three means"])
def test_the_right_guess_is_not_the_only_one_written_as_an_exact_number(name):
    choices = Screen(name).guess["choices"]
    assert len({len(each.partition(".")[2]) for each in choices}) == 1
    assert all(each[0].isdigit() for each in choices)


def test_precision_can_fall_while_recall_falls():
    screen = Screen("The curve")
    assert screen.shown(0.6, "precision", "recall") == ["0.750", "0.667"]
    assert screen.shown(0.7, "precision", "recall") == ["0.732", "0.588"]


def test_overall_recall_is_true_of_neither_town():
    fields = ("recall", "Town A.recall", "Town B.recall")
    assert Screen("Why it matters").at(0.6, *fields) == [0.75, 1, 0.5]
