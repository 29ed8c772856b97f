"""The lessons on luck, overfitting and calibration, against SciPy, scikit-learn and simulation."""

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import beta, binom, binomtest, norm
from sklearn.metrics import f1_score, roc_auc_score

from cutline.lessons import luck, overfitting
from tests.lessons.screens import Screen

DRAWS = np.random.default_rng(0).random((2, 200_000))
SCORES, IS_ILL = DRAWS[0], DRAWS[1] < DRAWS[0]


def heights(screen, value):
    """The dots on show, from left to right."""
    at = screen.stops.index(value)
    points = [(each["x"][at], each["y"][at]) for each in screen.marks("point")]
    return [y for _, y in sorted(each for each in points if not np.isnan(each[1]))]


def test_twenty_test_sets_show_a_true_80_percent_as_60_to_95():
    screen, caught = Screen("Twenty tests"), [sum(each[:20]) for each in luck.IS_CAUGHT.tolist()]
    assert luck.IS_CAUGHT.mean() == pytest.approx(0.8, abs=0.01)
    for number, count in enumerate(caught, 1):
        assert screen.at(number, "tp", "recall") == [count, count / 20]
        assert heights(screen, number) == [each / 20 for each in caught[:number]]
    assert screen.shown(20, "lowest", "highest") == [screen.answer, "95%"] == ["60%", "95%"]


def test_four_times_the_ill_halve_the_margin_and_the_dots_keep_to_it():
    screen, inside = Screen("Larger tests"), []
    for size in screen.stops:
        (spread,) = screen.at(size, "spread")
        assert spread == pytest.approx(norm.ppf(0.975) * binom.std(size, 0.8) / size)
        inside += [abs(each - 0.8) <= spread for each in heights(screen, size)]
    assert np.mean(inside) == pytest.approx(0.95, abs=0.04)
    assert screen.at(int(screen.answer), "spread")[0] * 2 == pytest.approx(*screen.at(20, "spread"))


def test_more_healthy_people_steady_specificity_alone():
    screen = Screen("Healthy people")
    few, many = (screen.at(each, "spread", "specificity_spread") for each in (20, 1280))
    assert many == pytest.approx([few[0], few[1] / 8])


def test_nineteen_of_the_twenty_intervals_hold_the_truth():
    screen, held = Screen("Intervals"), 0
    for number, row in enumerate(luck.IS_CAUGHT, 1):
        low, high = binomtest(int(row[:20].sum()), 20).proportion_ci(method="wilson")
        held += low <= 0.8 <= high
        assert screen.at(number, "low", "high", "held") == pytest.approx([low, high, held])
    assert screen.answer == f"About {held}" == "About 19"


def test_the_tuned_threshold_is_the_best_here_and_worse_on_new_people():
    screen, sample = Screen("Tuning"), overfitting.SAMPLE
    here = [f1_score(sample.truth, sample.scores >= cut) for cut in screen.stops]
    assert [screen.at(cut, "f1")[0] for cut in screen.stops] == pytest.approx(here)
    for cut in (0.1, 0.8, screen.board.start):
        new = f1_score(IS_ILL, cut <= SCORES)
        assert screen.at(cut, "new_f1") == pytest.approx([new], abs=0.005)
    assert screen.at(screen.board.start, "f1") == pytest.approx([max(here)])
    assert new < max(here) - 0.05


def clinics(ill, caught):
    """Each clinic's recall on simulated new people, by trying its thresholds from the top."""
    new = np.sort(SCORES[IS_ILL])
    for row in overfitting.SCORES[:, :ill]:
        cut = max(each for each in row if (row >= each).sum() >= caught)
        yield 1 - new.searchsorted(cut) / len(new)


@pytest.mark.parametrize("ill", [20, 100, 500])
def test_a_threshold_that_just_catches_80_percent_falls_short_about_half_the_time(ill):
    screen, caught = Screen("A promise"), ill * 4 // 5
    shown = heights(screen, ill)
    assert shown == pytest.approx(list(clinics(ill, caught)), abs=0.006)
    short, risk = screen.at(ill, "short", "risk")
    assert short == sum(each < 0.8 for each in shown)
    assert risk == pytest.approx(beta.cdf(0.8, caught, ill + 1 - caught))
    assert 0.5 < risk < 0.65


def test_people_kept_aside_expose_the_unluckiest_clinic():
    screen, truth = Screen("Kept aside"), min(clinics(20, 16))
    recall, low, high = screen.at(300, "recall", "low", "high")
    interval = binomtest(round(300 * recall), 300).proportion_ci(method="wilson")
    assert [low, high] == pytest.approx(list(interval))
    assert low < truth < high < 0.8 < screen.at(10, "high")[0]


def test_the_answer_is_the_least_margin_that_cuts_the_risk_to_one_in_twenty():
    screen = Screen("Safety margin")
    risks = [binom.sf(caught - 1, 50, 0.8) for caught in range(40, 51)]
    assert [screen.at(aim, "risk")[0] for aim in screen.stops] == pytest.approx(risks)
    assert risks[4] > 0.05 > risks[5]
    assert screen.answer == "90%"
    assert heights(screen, 0.9) == pytest.approx(list(clinics(50, 45)), abs=0.006)
    cuts = np.sort(overfitting.SCORES[:, :50])[:, 5]
    alarms = np.mean([np.mean(SCORES[~IS_ILL] >= cut) for cut in cuts])
    assert screen.at(0.9, "fpr") == pytest.approx([alarms], abs=0.005)


def test_the_hundred_people_are_those_whom_an_overconfident_model_rates_so():
    screen, ratings = Screen("Count them"), expit(2 * logit(SCORES))
    for rating in screen.stops:
        counted = 100 * IS_ILL[abs(ratings - rating) < 0.02].mean()
        assert screen.at(rating, "ill") == pytest.approx([counted], abs=2.5)
    assert screen.at(0.3, "ill") + screen.at(0.9, "ill") == [40, int(screen.answer)] == [40, 75]


def test_stretching_ruins_the_probabilities_and_leaves_the_roc_curve():
    screen = Screen("Stretch them")
    auc = roc_auc_score(IS_ILL, expit(4 * logit(SCORES)))
    for stretch in screen.stops:
        expected = [expit(logit(0.9) / stretch), expit(logit(0.3) * stretch)]
        assert screen.at(stretch, "really_ill", "rating") == pytest.approx(expected)
        assert screen.at(stretch, "roc_auc") == pytest.approx([auc], abs=0.003)
        assert screen.shown(stretch, "roc_auc") == ["0.833"]
    roc = screen.marks("curve")[-1]
    assert not np.ptp(roc["x"], axis=0).any() and not np.ptp(roc["y"], axis=0).any()


def test_the_cheapest_threshold_is_the_false_alarms_share_of_the_costs():
    screen, cuts = Screen("Use them"), np.arange(101) / 100
    missed = np.array([np.mean(IS_ILL & (cut > SCORES)) for cut in cuts])
    alarms = np.array([np.mean(~IS_ILL & (cut <= SCORES)) for cut in cuts])
    for miss in screen.stops:
        costs = 100 * (miss * missed + alarms)
        assert screen.at(miss, "threshold") == pytest.approx([cuts[costs.argmin()]], abs=0.025)
        shown = screen.at(miss, "cost", "cost_at_half")
        assert shown == pytest.approx([costs.min(), costs[50]], rel=0.02)
    assert screen.shown(9, "threshold") == [screen.answer] == ["10%"]
