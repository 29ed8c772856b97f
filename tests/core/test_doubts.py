"""Settings that may not mean what was intended are questioned, in words."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.board.screens.decision import decision_board
from cutline.features.models.measure import WORKLOAD, matching
from cutline.features.models.wording import outcome
from cutline.render.brief import brief_html
from cutline.settings import Settings
from cutline.wording.decision import today_breaks
from cutline.wording.limits import conflict
from tests.built_data import two_classes

TRUTH = np.arange(200) % 4 == 0
SCORES = (0.3 * TRUTH + 0.7 * np.random.default_rng(0).random(200)).round(3)


def notes(scores, **options):
    return " ".join(cutline.evaluate(TRUTH, scores, **options).to_dict()["input"]["notes"])


@pytest.mark.parametrize(
    ("scores", "options", "said"),
    [
        (SCORES, {"today": 50}, "it flags nobody. Did you mean 0.5?"),
        (10 + 90 * SCORES, {"threshold": "90%"}, "it flags everybody. Did you mean 90?"),
        (SCORES, {"threshold": -3}, "it flags everybody."),
    ],
)
def test_a_threshold_outside_the_scores_is_questioned(scores, options, said):
    assert notes(scores, **options).endswith(said)


def test_the_sliders_own_ends_are_not_questioned():
    for end in two_classes(TRUTH, SCORES).stops[[0, -1]]:
        assert "outside" not in notes(SCORES, threshold=end)


def test_one_models_direction_is_its_own():
    models = {"a": SCORES, "b": -SCORES.round(1)}
    assert "The AUC of “b”" in notes(models)
    found = cutline.evaluate(TRUTH, models, lower_is_positive_for="b").to_dict()
    turned = cutline.evaluate(TRUTH, models | {"b": SCORES.round(1)}).to_dict()
    assert found["comparisons"] == turned["comparisons"]
    area = found["models"]["b"]["metrics"]["roc_auc"]
    assert area == pytest.approx(roc_auc_score(TRUTH, SCORES.round(1)))
    with pytest.raises(ValueError, match="no model called “c”"):
        notes(models, lower_is_positive_for="c")


def test_a_saved_direction_goes_with_its_model():
    saved = Settings(score=["a", "b"], lower_is_positive_for="b")
    assert saved.overridden({"score": ["b", "c"]}).is_lower("b")
    assert saved.overridden({"score": ["a"]}) == Settings(score="a")


def test_every_clash_among_three_limits_is_named():
    said = conflict(two_classes(TRUTH, SCORES, min_recall=1, min_precision=0.9, max_flagged=30))
    assert said.count("these together") == 2
    assert "being right in at least 90%" in said
    assert "flagging at most 30" in said


def test_a_today_that_breaks_a_limit_is_said_to():
    broken, kept = (two_classes(TRUTH, SCORES, today=t, min_recall=0.9) for t in (0.8, 0.1))
    assert today_breaks(kept) == ""
    assert "0.8 breaks your limit: catching at least 90%" in repr(decision_board(broken).root)
    assert (
        "0.8 breaks your limit" in brief_html(broken.dataset, broken.settings).split("<script")[0]
    )


def test_a_limit_with_no_goal_gets_a_recommendation_and_no_prompt():
    said = repr(decision_board(two_classes(TRUTH, SCORES, min_recall=0.9)).root)
    assert ("Fill in the goal" in said, "the best F1 is used" in said) == (False, True)


def test_workloads_that_ties_leave_unequal_are_named():
    for other, is_named in ((np.floor(SCORES * 4), True), (SCORES**2, False)):
        analysis = two_classes(TRUTH, {"fine": SCORES, "other": other}, max_flagged=70)
        matched = matching(analysis, WORKLOAD)
        said = outcome(analysis, matched, matched.start)
        assert ("far from equal: “fine” flags 69 and “other” 16" in said) == is_named


@pytest.mark.parametrize("typed", ["1:500", "1 In 500", "1 : 500", "1/500", "0.2%"])
def test_a_rate_may_be_written_in_the_usual_ways(typed):
    assert Settings(prevalence=typed).prevalence == 0.002
