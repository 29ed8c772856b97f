"""Short random walks, and the steps at which the pages once went wrong."""

from contextlib import closing
from urllib.parse import urlencode

import pytest

from cutline.reading import Source
from cutline.ui.messages import naming_controls
from tests.rig.tab import Tab
from tests.walks.files import BROKEN, PASTED, PAYMENTS, RELATED, RIVAL
from tests.walks.options import outcome, try_sets
from tests.walks.pages import logged_app, walk

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("walks")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("walks")


@pytest.fixture(scope="module")
def server(folder):
    with logged_app(folder) as running:
        yield running


@pytest.fixture
def tab(server, folder):
    """With a file open."""
    logged = (folder / "log").stat().st_size
    with closing(Tab(server, "choose")) as opened:
        opened.upload(PAYMENTS)
        yield opened
    assert b"Traceback" not in (folder / "log").read_bytes()[logged:]


def own(tab):
    return {n: each[0] for n, each in tab.address.items() if n not in ("v", "data", "made_for")}


def spend_the_least(tab):
    tab.set("What would cost us the least?")
    tab.set("Cost of a miss", "£400")
    tab.set("Cost of a false alarm", "8")


def test_a_random_walk_over_the_pages_shows_what_a_fresh_evaluation_gives(server, folder):
    counts = walk(server, folder, 60, 0, pytest.fail)
    assert counts["boards compared"] > 10 and counts["returns compared"]


def test_random_sets_of_options_are_refused_or_reported(tmp_path):
    assert try_sets(tmp_path, 15, 0, pytest.fail)["made"] > 3


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"weak_spots": True}, "made"),
        ({"date": "date", "max_per_day": 1, "prevalence": 0.1, "where": "label=ok"}, "refused"),
    ],
)
def test_options_that_leave_nothing_to_count_are_refused_or_reported(options, wanted, tmp_path):
    (path := tmp_path / PAYMENTS.name).write_bytes(PAYMENTS.data)
    assert outcome(path, {"positive": "fraud", **options}) == wanted


def test_a_broken_file_can_follow_one_that_kept_the_threshold(tab):
    tab.tell("threshold", "0.3")
    tab.upload(RELATED[1])
    tab.upload(BROKEN[0])
    tab.set("Put this file aside")
    assert (tab.source, own(tab)["threshold"]) == ("april.csv", "0.3")
    tab.set("Start afresh")
    assert own(tab) == {}


def test_a_message_sent_before_the_page_was_redrawn_undoes_nothing(tab):
    spend_the_least(tab)
    tab.upload(Source("other.csv", PASTED[0].encode()))
    tab.echo()
    assert (tab.source, own(tab)) == ("other.csv", {})


def test_a_removed_model_takes_its_threshold_and_its_place_as_baseline(tab):
    tab.go_to("models")
    tab.upload(RIVAL, "scores")
    tab.set("Compare at", ["Each at its own threshold"])
    assert tab.shown("Baseline") == "probability"
    tab.set("Threshold of model 2", "soon")
    assert "The threshold must be a number, not “soon”" in tab.html
    tab.set("Threshold of model 2", "60")
    tab.set("Baseline", "rival_score")
    tab.use(*next(each for each in tab.widgets if "panel-open" in each[1].id))
    tab.set("Choose the models")
    tab.set("Columns of scores", ["probability"])
    assert not own(tab).keys() & {"baseline", "compare_at"}
    assert tab.address["model_threshold"] == ["probability=0.5"]
    tab.go_to("")
    tab.tell("threshold", "0.3")
    assert tab.threshold == 0.3


def test_costs_leave_with_their_goal_or_stay_in_sight(tab):
    spend_the_least(tab)
    assert (own(tab)["currency"], tab.shown("Cost of a false alarm")) == ("£", "£8")
    tab.set("Goal", "Earn the most")
    assert own(tab) == {"currency": "£"}
    tab.set("Goal", "Spend the least")
    assert own(tab) == {"currency": "£", "best": "cost", "cost_fn": "400", "cost_fp": "8"}
    tab.set("Goal", "Get the best score")
    assert tab.shown("Cost of a miss") == "£400"


def test_a_budget_holds_when_the_cost_of_a_flag_changes(tab):
    tab.set("What would earn us the most?")
    tab.set("Value of a catch", "60")
    tab.set("Cost of a flag", "12")
    tab.set("Budget", "6.000")
    assert "Type 6000 if the point marks thousands, or 6 if" in tab.html
    tab.set("Add a limit", "Flag at most…")
    tab.set("Budget", "6 000")
    tab.set("Cost of a flag", "15")
    assert (tab.shown("Budget"), tab.shown("Flag at most")) == ("6000", "400")
    tab.set("Flag at most", "1.500")
    tab.set("Cost of a flag", "0.125")
    assert (tab.shown("Budget"), tab.shown("Flag at most")) == ("", "1500")


def test_a_second_paste_replaces_the_first(tab):
    for cells in PASTED:
        tab.paste(cells)
    assert any("6 rows" in each.label for _, each in tab.widgets)


def test_a_press_on_the_calculators_board_keeps_cases_that_have_a_typo(tab):
    tab.open("calculator", urlencode({"my.way": "cases", "my.cases": "1 0.9; 0 0.2"}))
    boards, box = tab.boards, next(each for each in tab.widgets if each[0] == "text_area")
    tab.use(*box, "1 0.9; 0 0.2; 1 o.7; 0 0.4")
    assert not tab.boards
    tab.boards = boards
    tab.tell("add", "1")
    assert tab.shown(box[1].label) == "1 0.9; 0 0.2; 1 o.7; 0 0.4"


def test_the_app_names_a_setting_where_the_command_names_a_flag():
    said = "The cost of a miss (--cost-fn) was not used in “--score”. Name a --baseline."
    assert (
        naming_controls(said) == "The cost of a miss was not used in “--score”. Name a “Baseline”."
    )
