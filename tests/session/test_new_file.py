"""New cases beside a viewer's labelled data, and a budget."""

import gc
import gzip
import weakref
from dataclasses import replace

import pytest

from cutline.board.screens.threshold import packed
from cutline.features.new_cases.board import new_cases_board
from cutline.features.new_cases.new_file import Applying, apply_to
from cutline.reading import Source
from cutline.session import Session
from cutline.session.data import sample_data
from cutline.session.goals import GOALS, within_budget
from cutline.session.samples import SAMPLES
from cutline.settings import Settings

NEW = Source("new.csv", b"id,churn_probability\n=a,0.2\nb,0.9\n@c,0.6\n")


@pytest.fixture
def session():
    opened = Session(sample_data(SAMPLES["churn"]))
    assert apply_to(opened, NEW)
    return opened


def test_a_file_that_does_not_fit_leaves_the_open_one(session):
    assert not apply_to(session, Source("other.csv", b"id,risk\n1,0.5\n"))
    assert "no column “churn_probability”" in session.message
    assert Applying.of(session).file.under(session.analysis).flagged == 2


def test_new_cases_are_scored_again_only_when_the_reading_changes(session):
    session.change(threshold=0.7)
    assert Applying.of(session).file.fits(session.analysis)
    for change in ({"lower_is_positive": True}, {"where": ["plan=monthly"]}):
        apply_to(session, NEW)
        session.change(**change)
        assert not Applying.of(session).file.fits(session.analysis)


def test_apostrophes_are_counted_up_to_each_row(session):
    assert list(Applying.of(session).file.apostrophes) == [0, 0, 1, 2]


def test_a_shared_datasets_cache_keeps_no_viewers_new_cases(session):
    held = weakref.ref(Applying.of(session).file.ranking)
    packed(session.analysis, new_cases_board, held)
    session.open(sample_data(SAMPLES["spam"]))
    gc.collect()
    assert held() is None


def test_hidden_rows_stay_out_of_the_board():
    session = Session(replace(sample_data(SAMPLES["churn"]), shows_rows=False))
    assert apply_to(session, NEW)
    board = packed(
        session.analysis, new_cases_board, weakref.ref(Applying.of(session).file.ranking)
    )
    sent = gzip.decompress(board.data).decode()
    assert "3 new customers" in sent
    assert '"000001"' not in sent
    assert "monthly" not in sent


def test_a_budget_buys_whole_flags():
    settings = Settings(value_tp=1, cost_flag=0.1)
    assert [within_budget(settings, each) for each in (0.3, 0.39, None)] == [3, 3, None]


def test_leaving_the_profit_goal_takes_its_prices_along():
    settings = Settings(best="profit", value_tp=60, cost_flag=12)
    after = settings.changed(**GOALS["cost"].taking_over(GOALS["profit"], settings))
    assert (after.value_tp, after.cost_flag) == (None, None)
