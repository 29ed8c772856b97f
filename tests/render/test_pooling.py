"""What leaves the owner singles nobody out, and still gives the owner's own answer."""

import base64
import csv
import gzip
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.cli import main
from cutline.core import Analysis, analyse
from cutline.core.pooling import pooled
from cutline.features.models.document import models_tables
from cutline.loading import load
from cutline.metrics import reliability, sweep
from cutline.reading import Source
from cutline.render.brief import brief_html
from cutline.render.exports import thresholds_csv
from cutline.render.result import Result
from cutline.session.data import Data, Files
from cutline.session.serving import Serving
from cutline.settings import Settings

GOALS = (
    {},
    {"best": "f1"},
    {"best": "precision", "min_recall": 0.8},
    {"best": "specificity", "min_recall": 0.3, "confidence": 0.8},
    {"best": "cost", "cost_fn": 9, "cost_fp": 4, "cost_review": 1},
)


def cases(seed, rows=90):
    random = np.random.default_rng(seed)
    label = random.permutation(rows) < 0.4 * rows
    noisy = 1 / (1 + np.exp(1 - 2 * label - random.normal(size=(2, rows))))
    return pd.DataFrame({"label": label * 1, "score": noisy[0].round(4), "other": noisy[1]})


def read(frame, **options):
    settings = Settings(**({"label": "label", "score": ("score",)} | options))
    return load(Source("mine.csv", frame.to_csv(index=False).encode()), settings), settings


def stops_of(page):
    """As a reader could take them out of the file."""
    packed = re.search(r'id="packed-board">([^<]+)', page)[1]
    board = json.loads(gzip.decompress(base64.b64decode(packed)))
    return np.array(board["arrays"][board["spec"]["controls"][0]["values"]["$"]])


def both(frame, **options):
    dataset, settings = read(frame, **options)
    return Result(dataset, settings).to_dict(), Result(
        pooled(dataset, settings), settings
    ).to_dict()


def size(result):
    return sum(result["counts"].values())


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.sweep
def test_a_briefs_steps_hold_five_cases_except_between_two_exact_thresholds(seed):
    random = np.random.default_rng(seed)
    frame = cases(seed, int(random.choice([25, 90, 300])))
    options, sign = dict(GOALS[seed % 5]), -1 if seed % 3 == 0 else 1
    frame["score"] = sign * (frame.score * random.choice([1, 1, 800])).round(random.choice([1, 4]))
    frame["n"], frame["part"] = 1, np.where(np.arange(len(frame)) % 3, "late", "early")
    if seed % 4 == 1:
        frame["n"], options["count"] = random.integers(0, 4, len(frame)), "n"
    if seed % 4 == 2:
        frame["w"], options["weight"] = random.lognormal(2, 1, len(frame)), "w"
    if seed % 7 == 3:
        options |= {"split": "part", "tune_on": "early"}
    if seed % 2 and "cost_review" not in options:
        options["today"] = float(random.choice(frame.score))
    dataset, settings = read(frame, lower_is_positive=sign < 0, **options)
    exact, stops = Analysis(dataset, settings), stops_of(brief_html(dataset, settings))

    shown = frame[frame.part == "late"] if exact.split else frame
    steps = abs(np.diff([shown.n[sign * shown.score >= sign * each].sum() for each in stops]))
    named = [p.threshold for p in (exact.point, exact.review_point, exact.today) if p]
    is_exact = np.isin(stops, [*named, stops[0], stops[-1]])
    assert set(named) <= set(stops)
    assert steps.sum() == shown.n.sum()
    assert ((steps >= 5) | (is_exact[:-1] & is_exact[1:])).all()

    hidden = Analysis(pooled(dataset, settings), settings)
    assert hidden.threshold == exact.threshold
    for cell in ("tp", "fp"):
        found, true = (getattr(each.sweep.counts(stops), cell) for each in (hidden, exact))
        assert found == pytest.approx(true)


def test_the_command_and_the_library_pool_unless_asked_to_show_rows(tmp_path):
    frame, path, out = cases(1)[["label", "score"]], tmp_path / "a.csv", tmp_path / "brief.html"
    frame.to_csv(path, index=False)
    for asked, least, most in ((False, 11, 20), (True, 88, 93)):
        assert main(["report", str(path), "-o", str(out), *["--show-rows"] * asked]) == 0
        assert least <= len(stops := stops_of(out.read_text())) <= most
        cutline.evaluate(frame).save_brief(out, show_rows=asked)
        assert stops_of(out.read_text()).tolist() == stops.tolist()


def test_two_exact_thresholds_may_lie_one_case_apart():
    frame = pd.DataFrame({"label": np.arange(40) % 2, "score": np.arange(40) + 100.0})
    stops = stops_of(brief_html(*read(frame, threshold=120, today=121)))
    at = stops.tolist().index(120)
    assert stops[at - 1] <= 115 and stops[at + 1] == 121 and stops[at + 2] > 125


def test_scores_that_many_cases_share_keep_every_stop():
    frame = cases(2, 400).assign(score=lambda f: (f.score * 4).round() + 1)
    dataset, settings = read(frame, threshold=3)
    pages = (brief_html(dataset, settings, show_rows=each) for each in (False, True))
    assert np.array_equal(*map(stops_of, pages))


def test_figures_of_all_the_scores_are_those_of_the_file():
    frame = cases(3).assign(who=np.arange(90) // 2)
    options = {"score": ("score", "other"), "best": "f1", "cluster": "who", "min_auc": 0.6}
    exact, hidden = both(frame, confidence=0.9, **options)
    assert hidden["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(frame.label, frame.score))
    for key in ("metrics", "intervals", "models", "comparisons", "tuning", "checks"):
        assert hidden[key] == exact[key], key


def test_the_reliability_diagram_and_the_compared_models_are_those_of_the_file():
    dataset, settings = read(cases(11, 1500), score=("score", "other"))
    exact, hidden = (Analysis(each, settings) for each in (dataset, pooled(dataset, settings)))
    found, true = (reliability(each.sweep) for each in (hidden, exact))
    assert found.observed == pytest.approx(true.observed)
    assert found.predicted == pytest.approx(true.predicted)
    assert models_tables(hidden)[-1] == models_tables(exact)[-1]


def test_scores_at_the_ends_of_the_floats_are_pooled():
    frame = cases(12).assign(score=lambda f: (f.score - 0.5) * 1e308 * 3)
    assert 10 < len(stops_of(brief_html(*read(frame)))) <= 20


def test_cases_that_only_one_model_scored_are_pooled_for_its_limits():
    frame = cases(13).assign(other=lambda f: f.other.where(f.index % 4 > 0))
    dataset, settings = read(frame, score=("score", "other"))
    hidden = pooled(dataset, settings)
    for wanted in (0.3, 0.5, 0.7, 0.9):
        found = Analysis(hidden, settings.changed(best="precision", min_recall=wanted))
        assert found.threshold in found.plain_stops
        caught = (frame.score[frame.label == 1] >= found.threshold).mean()
        assert found.checks[0].value == pytest.approx(caught) and caught >= wanted


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ([50, 30, 9, 1], {"a": 50, "b": 30, "(2 smallest, pooled)": 10}),
        ([50, 34, 3, 3], {"a": 50, "b": 34, "(2 smallest, pooled)": 6}),
        ([50, 30, 5, 5], {"a": 50, "b": 30, "c": 5, "d": 5}),
    ],
)
def test_small_groups_are_pooled_so_that_subtraction_cannot_find_them(sizes, shown):
    frame = cases(4).assign(ward=np.repeat(list("abcd"), sizes), w=100)
    _, hidden = both(frame, group="ward", weight="w")
    assert {name: size(each) / 100 for name, each in hidden["groups"].items()} == shown


def test_a_limit_that_only_a_pooled_group_breaks_is_still_not_met():
    frame = cases(4).assign(ward=np.repeat(["large", "middling", "lone"], [60, 29, 1]))
    frame.loc[89, ["label", "score"]] = 1, 0.01
    exact, hidden = both(frame, group="ward", each_group=True, threshold=0.2, min_recall=0.5)
    assert [each["group"] for each in exact["checks"] if not each["met"]] == ["lone"]
    unmet = [(c["group"], c["verdict"], c["value"]) for c in hidden["checks"] if not c["met"]]
    assert unmet == [("(smallest groups)", "broken", None)]
    assert "lone" not in json.dumps(hidden)


def test_a_small_part_of_a_split_is_pooled_too():
    frame = cases(5).assign(site=np.repeat(["home", "b", "c", "lone"], [40, 30, 19, 1]))
    _, hidden = both(frame, split="site", tune_on="home", best="f1")
    sizes = {name: size(each) for name, each in hidden["splits"].items()}
    assert sizes == {"home": 40, "b": 30, "(2 smallest, pooled)": 20}


def test_a_brief_leaves_out_folds_of_a_few_cases():
    frame = cases(5, 30).assign(fold=[f"fold{n // 2}x" for n in range(30)])
    page = brief_html(*read(frame, folds="fold", best="f1"))
    assert "All folds" in page and "fold3x" not in page


def test_a_small_period_runs_on_into_the_next():
    months = np.repeat([1, 2, 4, 5, 7, 8], [30, 2, 20, 7, 30, 1])
    _, hidden = both(cases(6).assign(day=[f"2031-{m:02}-15" for m in months]), date="day")
    sizes = {name: size(each) for name, each in hidden["periods"].items() if each.get("counts")}
    assert sizes == {
        "2031-01": 30,
        "2031-02 to 2031-04": 22,
        "2031-05": 7,
        "2031-07 to 2031-08": 31,
    }


def served(frame, **options):
    settings = Settings(**options)
    files = Files(Source("mine.csv", frame.to_csv(index=False).encode()))
    data = Data("served", files.read(settings.reading), settings, files)
    return Serving(data, is_shared=True).data_for({}), settings


@pytest.mark.parametrize("lower", [False, True])
def test_whatever_a_viewer_of_hidden_rows_types_or_asks_for_is_a_stop(lower):
    frame = cases(7)[["label", "score"]].round(2)
    data, settings = served(frame)
    asks = [{"threshold": each} for each in frame.score]
    asks += [{"best": "specificity", "min_recall": each / 20} for each in range(1, 21)]
    flagged = {0, 90}
    for ask in asks:
        seen = Analysis(data.dataset, settings.changed(lower_is_positive=lower, **ask)).point
        reached = frame.score <= seen.threshold if lower else frame.score >= seen.threshold
        assert (seen.tp, seen.counts.flagged) == (frame.label[reached].sum(), reached.sum())
        flagged.add(reached.sum())
    assert len(flagged) > 9 and np.diff(sorted(flagged)).min() >= 5


def test_a_hidden_files_export_and_brief_stay_pooled():
    data, settings = served(cases(8)[["label", "score"]])
    table = thresholds_csv(Analysis(data.dataset, settings), stops_only=True).decode("utf-8-sig")
    flagged = [float(row["tp"]) + float(row["fp"]) for row in csv.DictReader(io.StringIO(table))]
    assert np.diff(flagged).min() >= 5
    assert len(stops_of(brief_html(data.dataset, settings, show_rows=True))) == len(flagged)


def smallest_step(analysis):
    return abs(np.diff(analysis.sweep.counts(analysis.stops).flagged)).min()


def test_every_label_is_pooled_at_its_own_threshold():
    a, b = cases(9), cases(10)
    columns = {"cat": a.label, "dog": b.label, "cat_score": a.score, "dog_score": b.score}
    data, settings = served(pd.DataFrame(columns), best="f1")
    for name, own in (("cat", a), ("dog", b)):
        chosen = Analysis(data.for_class(name), settings.changed(positive=name))
        for each in (analyse(data.dataset, settings).each[name], chosen):
            assert each.threshold == sweep(own.label, own.score).best("f1").threshold
            assert smallest_step(each) >= 5


def test_a_class_that_a_viewer_chooses_among_many_is_pooled():
    random, names = np.random.default_rng(0), ["ash", "elm", "oak"]
    frame = pd.DataFrame(random.dirichlet([1, 1, 1], 90), columns=[f"p_{n}" for n in names])
    data, settings = served(frame.assign(label=names * 30))
    assert smallest_step(Analysis(data.for_class("elm"), settings.changed(positive="elm"))) >= 5
