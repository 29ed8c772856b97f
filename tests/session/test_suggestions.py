import pytest

from cutline.features.groups.controls import suggested_group
from cutline.reading import Source
from cutline.session import Files, Session
from cutline.session.data import sample_data
from cutline.session.samples import SAMPLES
from cutline.session.suggestions import suggested_goal


@pytest.mark.parametrize("name", [name for name, each in SAMPLES.items() if each.goal])
def test_each_sample_suggests_a_goal_that_moves_the_threshold(name):
    session = Session(sample_data(SAMPLES[name]))
    start = session.analysis.point
    assert session.change(**suggested_goal(session), **suggested_group(session))
    before = session.analysis.today or start
    assert session.analysis.point.counts.flagged != before.counts.flagged
    assert session.data.has_column(session.settings.group)


def test_a_suggestion_keeps_a_dragged_threshold_and_yields_to_a_limit():
    session = Session(sample_data(SAMPLES["spam"]))
    session.drag(0.3)
    session.change(**suggested_goal(session))
    assert (session.analysis.threshold, session.settings.best) == (0.3, "cost")
    limited = Session(session.data, session.data.settings.changed(min_recall=0.9))
    assert suggested_goal(limited) == {}


@pytest.mark.parametrize(("heading", "group"), [("region", "region"), ("links", "kind")])
def test_groups_start_from_a_likely_name_or_else_from_repeated_words(heading, group):
    rows = [f"{n % 2},{n / 20},user{n},{'ab'[n % 3 > 0]},{n % 4 + 3}" for n in range(20)]
    text = "\n".join([f"label,score,who,kind,{heading}", *rows])
    session = Session(sample_data(SAMPLES["spam"]))
    assert session.read(Files(Source("mine.csv", text.encode())))
    assert suggested_group(session) == {"group": group}
