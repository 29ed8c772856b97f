"""A choice stays with what it was made for, and Cutline says when it moves or goes."""

import pytest

from cutline.reading import Source
from cutline.render.exports import pinned
from cutline.session import Data, Files, Session, compared_models
from cutline.session.data import sample_data
from cutline.session.links import link_of, session_from
from cutline.session.samples import SAMPLES
from cutline.session.serving import Serving
from cutline.settings import Settings
from tests.session.files import ANIMALS, APRIL, MARCH, OTHER, PARTIAL, RIVAL, TIE, rival, source

COSTS = {"best": "cost", "cost_fn": 5, "cost_fp": 1}


def opened(file=MARCH, **changes):
    session = session_from({}, None)
    assert session.read(Files(file))
    assert session.change(**changes)
    return session


def about(session):
    return session.data.dataset.about


def warnings(session):
    return " ".join(each.text for each in session.analysis.notes if each.level == "warning")


def team_viewer():
    files = Files(MARCH)
    data = Data("served", files.read(Settings().reading), Settings(), files)
    return Session(Serving(data, is_shared=True).data_for({}))


def test_dragging_onto_the_recommendation_follows_the_goal_again():
    session = opened(best="recall", max_flagged=15)
    recommended = session.analysis.threshold
    session.drag(0.1)
    session.drag(recommended)
    assert session.settings.threshold is None


def test_a_percentage_on_scores_up_to_100_is_questioned():
    session = opened(source("marks.csv", {"label": [0, 0, 1, 1], "score": [0, 40, 70, 100]}))
    session.change(threshold="90%")
    assert (session.settings.threshold, session.notice.button) == (0.9, "Use 90")
    session.take_offer(session.notice)
    assert (session.settings.threshold, session.notice) == (90, None)


def test_reading_the_same_scores_another_way_keeps_the_threshold():
    session = opened(threshold=0.3, today=0.4, **COSTS)
    assert session.change(missing_as_negative=True)
    assert (about(session).rows, session.settings.threshold, session.settings.today) == (
        60,
        0.3,
        0.4,
    )


@pytest.mark.parametrize(
    ("away", "back", "costs_stay"),
    [
        ({"positive": "ham"}, {"positive": "spam"}, False),
        ({"score": "margin"}, {"score": "probability"}, True),
    ],
)
def test_a_class_or_a_model_gets_its_choices_back(away, back, costs_stay):
    session = opened(threshold=0.3, positive_name="spam email", **COSTS)
    assert session.change(**away)
    assert session.settings.threshold is None
    assert (session.settings.cost_fn == 5) == bool(session.settings.positive_name) == costs_stay
    assert "will be back when you return to" in session.notice.text
    assert session.change(**back)
    assert session.settings == Settings(threshold=0.3, positive_name="spam email", **COSTS, **back)


def test_costs_can_be_taken_to_another_class_but_not_its_name():
    session = opened(positive_name="spam email", **COSTS)
    session.change(positive="ham")
    session.take_offer(session.notice)
    assert session.settings == Settings(positive="ham", **COSTS)


def test_a_new_goal_clears_the_threshold_of_a_model_that_is_not_on_show():
    session = opened(threshold=0.3)
    session.change(score="margin")
    session.change(**COSTS)
    session.change(score="probability")
    assert session.analysis.rule.origin == "tuned on this file"


@pytest.mark.parametrize("viewer", [team_viewer, opened])
def test_a_look_at_a_sample_loses_nothing(viewer):
    session = viewer()
    home = session.data
    session.change(threshold=0.34, **COSTS)
    session.open(sample_data(SAMPLES["spam"]))
    assert session.settings == SAMPLES["spam"].settings
    session.change(beta=2)
    session.open(home)
    assert session.settings == Settings(threshold=0.34, beta=2, **COSTS)


def test_a_file_with_the_same_columns_keeps_the_analysis_and_offers_a_fresh_start():
    session = opened()
    session.load(Settings(threshold=0.3, group="site", **COSTS))
    assert session.read(Files(APRIL))
    assert (session.settings.threshold, session.settings.cost_fn, session.settings.group) == (
        0.3,
        5,
        "site",
    )
    assert session.notice.text.startswith("april.csv has the same columns")
    session.take_offer(session.notice)
    assert (about(session).name, session.settings) == ("april.csv", Settings())


def test_a_file_says_nothing_where_nothing_was_chosen():
    session = opened()
    assert session.read(Files(APRIL))
    assert (session.notice, session.settings) == (None, Settings())


def test_another_kind_of_file_starts_afresh_and_offers_the_choices():
    session = opened(lower_is_positive=True, **COSTS)
    assert session.read(Files(OTHER))
    assert session.settings == Settings()
    assert "without the goal" in session.notice.text
    session.take_offer(session.notice)
    assert session.settings == Settings(**COSTS)


def test_a_truth_column_of_the_same_name_does_not_make_the_same_kind_of_file():
    session = opened(ANIMALS, cases="animals")
    assert session.read(Files(MARCH))
    assert session.settings == Settings()


def test_the_next_file_comes_without_the_joined_model():
    session = opened(**COSTS)
    compared_models.join(session, RIVAL)
    compared_models.show(session, "new_score")
    session.drag(50.0)
    assert session.read(Files(APRIL))
    assert (about(session).scores, session.settings.cost_fn) == (("probability",), 5)
    assert session.settings.threshold is None


@pytest.mark.parametrize("reloads", [False, True])
@pytest.mark.parametrize(
    ("scores", "stays"),
    [
        ([0.2, 0.1, 0.7, 0.9], True),
        ([0.9, 0.7, 0.1, 0.2], False),
        ([20, 10, 70, 90], False),
        (["low", "low", "medium", "high"], False),
    ],
)
def test_a_threshold_and_a_direction_are_only_offered_to_another_kind_of_file(
    scores, stays, reloads
):
    def file(scores):
        return source("scores.csv", {"label": [1, 1, 0, 0], "score": scores})

    session = opened(file([0.1, 0.3, 0.6, 0.8]), lower_is_positive=True, threshold=0.3)
    for _ in range(2 * reloads):
        session = session_from(link_of(session, None), None)
    assert session.read(Files(file(scores)))
    assert session.settings.lower_is_positive == stays == (session.settings.threshold == 0.3)
    assert stays or session.notice.changes == {"threshold": 0.3}


@pytest.mark.parametrize("earlier", [{"score": "margin"}, {"lower_is_positive": True}])
@pytest.mark.parametrize("file", [OTHER, TIE])
def test_after_a_reload_another_file_starts_afresh_even_if_it_raises_a_question(earlier, file):
    session = session_from(link_of(opened(**earlier), None), None)
    assert session.read(Files(file)) or session.answer(positive="cat")
    assert session.settings.changed(positive=None) == Settings()
    assert session.analysis.value("roc_auc") > 0.8


def test_a_filter_that_matches_nothing_is_all_that_the_next_file_loses():
    session = opened(where="site=a", **COSTS)
    assert session.read(Files(Source("may.csv", APRIL.data.replace(b",a\n", b",c\n"))))
    assert (session.settings.where, session.settings.cost_fn) == ((), 5)
    assert "The filter was left out. There is no row in may.csv where" in session.notice.text


def test_the_open_files_switches_leave_a_waiting_file_alone():
    session = opened()
    assert not session.read(Files(TIE))
    compared_models.set_direction(session, "probability", True)
    session.change(missing_as_negative=True)
    assert (session.settings.lower_is_positive, session.draft.settings) == (True, Settings())


def test_a_team_viewer_loads_what_they_or_the_owner_saved():
    for saver in (team_viewer(), opened()):
        session = team_viewer()
        session.load(pinned(saver.data.dataset, Settings(threshold=0.34, **COSTS)))
        assert (session.waiting, session.analysis.threshold) == (None, 0.34)
        session.take_offer(session.notice)
        assert session.settings == Settings()
    session.load(Settings(score="margin"))
    assert "do not fit" in session.notice.text
    session.start_afresh()
    assert (session.waiting, about(session).scores) == (None, ("probability",))


def test_a_rejected_truth_column_is_no_prediction():
    table = {"label": [0, 0, 1, 1] * 9, "outcome": [0, 1] * 18, "score": [0.1, 0.9, 0.2, 0.8] * 9}
    session = opened()
    assert session.read(Files(source("two.csv", table)), Settings(label="label"))
    assert session.change(label="outcome")
    assert (session.analysis.value("roc_auc"), warnings(session)) == (1, "")


def test_a_joined_model_can_be_shown_and_keeps_its_place_when_another_joins():
    session = opened()
    assert compared_models.join(session, RIVAL)
    assert compared_models.show(session, "new_score")
    assert compared_models.join(session, PARTIAL)
    assert about(session).scores == ("new_score", "probability", "risk_score")


def test_removing_a_partial_files_model_brings_the_rows_back():
    session = opened()
    compared_models.join(session, PARTIAL)
    assert about(session).rows == 40
    assert compared_models.compare(session, ["probability"])
    assert (about(session).rows, about(session).scores) == (58, ("probability",))
    session.take_offer(session.notice)
    assert about(session).scores == ("probability", "risk_score")


def test_a_joined_model_outlasts_its_namesake():
    session = opened()
    for name in ("b.csv", "c.csv"):
        compared_models.join(session, rival(name, "new_score"))
    assert compared_models.compare(session, ["probability", "new_score (from c.csv)"])
    assert [each.name for each in session.data.files.others] == ["c.csv"]


def test_each_model_has_its_own_direction():
    session = opened(threshold=0.3)
    compared_models.compare(session, ["probability", "margin"])
    assert "The AUC of “margin”" in warnings(session)
    compared_models.set_direction(session, "margin", True)
    assert ("AUC" in warnings(session), session.settings.threshold) == (False, 0.3)
    for scores in (["margin"], ["probability"], ["margin", "probability"]):
        compared_models.compare(session, scores)
        assert min(each.value("roc_auc") for each in session.analysis.models.values()) > 0.7


@pytest.mark.parametrize("detour", ["join", "column"])
def test_all_classes_and_the_other_classes_outlast_a_comparison(detour):
    session = opened(ANIMALS, positive="cat")
    if detour == "join":
        assert compared_models.join(session, PARTIAL)
    else:
        assert compared_models.compare(session, ["prob_cat", "size"])
        assert compared_models.compare(session, ["prob_cat"])
    of_cat = about(session).scores
    assert session.can_show_all_classes
    assert session.change(positive=None)
    assert (session.data.dataset.has_many_classes, about(session).rows) == (True, 60)
    for name, scores in (("dog", ("prob_dog",)), ("cat", of_cat)):
        assert session.change(positive=name)
        assert about(session).scores == scores
