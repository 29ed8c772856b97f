"""A list is right or refused: its limits, its scale, its filter, its model and its rows."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cli.commands import main
from cutline.settings import Settings
from cutline.settings.saved import to_file

_RANDOM = np.random.default_rng(4)
_P = _RANDOM.random(400).round(3)
OLD = pd.DataFrame(
    {
        "truth": (_RANDOM.random(400) < _P) * 1,
        "score": _P,
        "day": np.resize([f"2026-03-{each:02}" for each in range(1, 21)], 400),
        "region": np.resize(["north", "south", "south"], 400),
    }
)
NEW = OLD.drop(columns="truth").assign(day=OLD.day.str.replace("-03-", "-04-"))


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """The exit status, and the JSON or else the refusal."""

    def run(flags, new=NEW, old=OLD):
        new.to_csv("new.csv", index=False)
        old.to_csv("old.csv", index=False)
        status = main(["apply", "new.csv", "-o", "list.csv", "--json", *flags.split()])
        said = capsys.readouterr()
        return status, said.err if status == 2 else json.loads(said.out)

    return run


@pytest.mark.parametrize(
    "limit",
    ["--min-recall 0.9", "--min-npv 0.9", "--min-auc 0.7", "--each-group", "--max-per-day 5"],
)
def test_a_limit_that_new_cases_cannot_answer_is_refused_by_name(run, limit):
    status, said = run(f"--threshold 0.5 {limit}")
    assert status == 2 and limit.split()[0] in said
    assert not Path("list.csv").exists()


def test_saved_settings_apply_unless_the_scale_has_changed(run):
    saved = to_file(Settings(threshold=0.5, min_recall=0.7))
    Path("saved.json").write_text(saved)
    assert run("--settings saved.json")[0] == 0
    assert run("--settings saved.json", NEW.assign(score=100 * NEW.score))[0] == 2
    assert run("--threshold 0.5", NEW.assign(score=100 * NEW.score))[0] == 0


@pytest.mark.parametrize("how", ["--threshold 0.5", "--from old.csv --threshold 0.5", "--top 200"])
def test_a_daily_limit_is_checked_on_the_new_days(run, how):
    crowded = NEW.assign(day=np.resize(["2026-04-01", "2026-04-02"], 400))
    assert run(f"{how} --date day --max-per-day 30")[0] == 0
    status, said = run(f"{how} --date day --max-per-day 30", crowded)
    flagged = pd.read_csv("list.csv").query("decision == 'Flagged'")
    assert (status, said["checks"][0]["value"]) == (1, flagged.day.value_counts().max())


def test_without_dates_a_daily_limit_holds_only_if_the_total_does(run):
    flags, undated = "--from old.csv --date day --max-per-day 30", NEW.drop(columns="day")
    assert run(f"{flags} --top 30", undated)[0] == 0
    status, said = run(f"{flags} --top 40", undated)
    assert status == 2 and "--max-per-day" in said


def test_a_share_is_checked_in_each_new_group(run):
    flags = "--from old.csv --threshold 0.6 --max-flagged 70% --group region --each-group"
    assert run(flags)[0] == 0
    status, said = run(flags, NEW.assign(score=NEW.score.where(NEW.region == "south", 0.9)))
    assert (status, [c["group"] for c in said["checks"] if not c["met"]]) == (1, ["north"])
    assert run(flags, NEW.drop(columns="region"))[0] == 2


def test_the_top_is_held_to_the_limits_on_labels(run):
    assert [run(f"--from old.csv --top 40 --min-auc {each}")[0] for each in (0.6, 0.99)] == [0, 1]
    status, said = run("--from old.csv --top 40 --min-recall 0.9")
    caught = OLD.score[OLD.truth == 1] >= said["applied"]["threshold"]
    assert (status, said["checks"][0]["value"]) == (1, pytest.approx(caught.mean()))


@pytest.mark.parametrize(
    ("old", "new", "is_other"),
    [
        (_P, 100 * _P, True),
        (_P, 100 * _P[:1], True),
        (_P, 100 * _P**20, True),
        (_P, 8 * _P - 4, True),
        (100 * _P, _P[:8], True),
        (8 * _P - 4, _P, True),
        (1000 * _P, 100 * _P, True),
        (100 * _P, 300 + 550 * _P, True),
        (_P, 1.1 * _P - 0.05, False),
        (_P, [*_P, 37], False),
        (300 + 550 * _P, 750 + 100 * _P, False),
        (300 + 550 * _P, 300 + 100 * _P, False),
        (8 * _P - 4, [0.3, 0.7], False),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_another_scale_is_refused_unless_the_top_decides(old, new, is_other):
    result, new = cutline.evaluate(OLD.truth, old, best="f1"), np.array(new)
    assert len(result.apply(new, top=1)) == len(new)
    if is_other:
        with pytest.raises(ValueError, match="another scale"):
            result.apply(new)
    else:
        assert len(result.apply(new)) == len(new)


def test_the_top_on_another_scale_cannot_answer_for_recall(run):
    status, said = run("--from old.csv --top 9 --min-recall 0.5", NEW.assign(score=100 * NEW.score))
    assert status == 2 and "--min-recall" in said


@pytest.mark.parametrize(
    ("where", "status"),
    [("region=north", 2), ("day<2026-03-15", 0), ("part=test", 0), ("checked=yes", 0)],
)
def test_a_filter_that_no_new_case_meets_is_refused_unless_it_is_for_the_past(run, where, status):
    old, new = OLD.assign(part="test", checked="yes"), NEW.assign(region="N", part="live")
    found, said = run(f"--from old.csv --label truth --where {where}", new, old)
    assert found == status
    assert "north" in said if status else said["applied"]["rows"] == 400


@pytest.mark.parametrize("order", ["--score was --score score", "--score score --score was"])
def test_the_list_follows_the_model_that_is_checked(run, order):
    old, new = (each.assign(was=each.score[::-1].to_numpy()) for each in (OLD, NEW))
    flags = f"--from old.csv {order} --baseline was --min-recall 0.8 --best precision"
    status, said = run(flags, new, old)
    alone = cutline.evaluate(OLD, min_recall=0.8, best="precision").to_dict()["threshold"]
    assert (status, said["applied"]["threshold"]) == (0, alone)
    listed = pd.read_csv("list.csv")
    assert ((listed.decision == "Flagged") == (listed.score >= alone)).all()


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_damaged_row_is_listed_as_skipped(ending):
    rows = "".join(f"c{at},Ann,0.{at}\n" for at in range(1, 9))
    Path("new.csv").write_text(f"id,name,score\nc0,Bo,0.95\nlong,Lee, Jo,0.99\n{rows}short,Al\n")
    flags = ["apply", "new.csv", "--threshold", "0.9", "-o", name := f"list.{ending}"]
    assert (main(flags), main([*flags, "--max-skipped", "1"])) == (0, 1)
    workbook = partial(pd.read_excel, engine="openpyxl")
    listed = {"csv": pd.read_csv, "xlsx": workbook, "parquet": pd.read_parquet}[ending](name)
    assert list(listed.id[listed.decision == "Skipped"]) == ["long", "short"]
    assert (len(listed), listed.score.dtype, listed["rank"].count()) == (11, float, 9)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_row_keeps_its_place_among_several_labels():
    old = {"a": OLD.truth, "a_score": _P, "b": 1 - OLD.truth, "b_score": 1 - _P}
    Path("new.csv").write_text("id,a_score,b_score\nx,0.9,0.1\ny,0.2\nz,0.1,0.9\nw,0.1,0.2\n")
    listed = cutline.evaluate(pd.DataFrame(old), each_label=["a", "b"]).apply("new.csv")
    assert list(listed.id) == list("xyzw")
    assert list(listed.decision_b) == ["Not flagged", "Skipped", "Flagged", "Not flagged"]


def test_two_thresholds_for_one_model_are_refused(run):
    assert run("--model-threshold score=0.2 --model-threshold score=0.6")[0] == 2
    assert run("--model-threshold score=0.2 --model-threshold score=0.20")[0] == 0
