import pytest

from cutline.reading import Source
from cutline.session import Files, Session
from cutline.session.data import sample_data
from cutline.session.goals import GOALS, goal_of
from cutline.session.samples import SAMPLES
from cutline.settings import Settings

MINE = b"label,score,other\n1,0.9,3\n1,0.4,9\n0,0.6,2\n0,0.1,1\n"


@pytest.fixture
def session():
    opened = Session(sample_data(SAMPLES["spam"]))
    assert opened.read(Files(Source("mine.csv", MINE)))
    return opened


def test_a_drag_makes_the_threshold_explicit_and_a_new_goal_clears_it(session):
    revision = session.revision
    session.drag(0.7)
    assert (session.analysis.threshold, session.analysis.rule.origin) == (0.7, "set by you")
    assert session.revision == revision
    session.change(cases="payments", beta=2, volume=1000)
    assert session.analysis.threshold == 0.7
    session.change(best="recall")
    assert (session.analysis.point.fn, session.analysis.rule.origin) == (0, "tuned on this file")


def test_another_kind_of_file_clears_the_threshold_and_the_words_but_not_the_layout(session):
    session.change(threshold=0.7, cases="payments", transpose=True)
    session.read(Files(Source("next.csv", MINE.replace(b"label", b"truth"))))
    assert session.settings == Settings(transpose=True)


def test_another_score_column_clears_thresholds_that_were_in_the_old_units(session):
    session.change(threshold=0.7, today=0.5)
    assert session.change(score="other")
    assert (session.settings.threshold, session.settings.today) == (None, None)
    assert session.analysis.value("roc_auc") == 1


@pytest.mark.parametrize(
    "changes", [{"cost_fn": "-1"}, {"prevalence": "0"}, {"min_recall": "120%"}, {"best": "luck"}]
)
def test_a_refused_setting_changes_nothing_and_says_why(session, changes):
    before = session.settings
    assert not session.change(**changes)
    assert session.settings == before
    assert next(iter(changes.values())) in session.message


def test_an_unreadable_file_waits_as_a_draft_until_its_question_is_answered(session):
    before = session.data
    assert not session.read(Files(Source("tie.csv", b"label,score\ncat,.9\ndog,.2\n")))
    assert session.data is before
    assert session.draft.refusal.setting == "positive"
    assert session.answer(positive="cat")
    assert (session.draft, session.data.dataset.about.name) == (None, "tie.csv")


def test_a_sample_is_read_once_for_all_viewers():
    assert sample_data(SAMPLES["spam"]) is sample_data(SAMPLES["spam"])


@pytest.mark.parametrize("name", GOALS)
def test_each_goal_is_recognised_from_its_settings_alone(name):
    goal = GOALS[name]
    blanks = dict.fromkeys(goal.blanks, 1)
    settings = Settings().changed(**goal.changes(Settings(), **blanks))
    assert settings.best is not None
    assert goal_of(settings, "cost") == name


def test_a_goal_waits_for_its_blanks_and_does_not_linger_as_a_limit():
    assert GOALS["cost"].changes(Settings(), cost_fn=5)["best"] is None
    catching = Settings(best="specificity", min_recall=0.9)
    changed = catching.changed(**GOALS["metric"].taking_over(GOALS["catch"], catching))
    assert changed == Settings(best="f1")
