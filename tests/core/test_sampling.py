"""Drawing cases to label, reading them back, and auditing a list."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

import cutline
from cutline.cli.commands import main
from cutline.metrics import draw_sample


def cases(rows=4000, seed=0, rate=0.05):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < rate
    score = 1 / (1 + np.exp(6 - 2.5 * (random.normal(size=rows) + 2.5 * truth)))
    index = pd.Index(10 * np.arange(rows) + 3)
    return pd.DataFrame({"id": index, "score": score}, index), pd.Series(truth.astype(int), index)


NEW, TRUTH = cases()


def labelled(size=200, **options):
    return cutline.sample(NEW, size, **options).assign(label=TRUTH)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    NEW.to_csv("new.csv", index=False)


@pytest.mark.parametrize(
    "scores",
    [
        NEW.score.to_numpy(),
        1000 * NEW.score.to_numpy() - 40,
        np.round(4 * NEW.score.to_numpy()),
        np.ones(500),
        np.where(np.arange(4000) % 9, NEW.score, np.nan),
        np.arange(7.0),
    ],
    ids=["probabilities", "points", "ratings", "equal", "gaps", "few"],
)
@pytest.mark.parametrize("size", [2, 5, 30, 200])
@pytest.mark.parametrize("threshold", [None, 0.5, 1e9])
def test_the_weights_add_up_to_the_cases_and_none_is_drawn_twice(scores, size, threshold):
    places, weights = draw_sample(scores, size, threshold)
    assert len(set(places)) == len(places) == min(size, len(scores))
    assert weights.sum() == pytest.approx(len(scores))
    assert weights.min() >= 1


def test_every_case_counts_once_on_average_even_under_a_useless_model():
    scores, counted = np.linspace(0, 1, 200), np.zeros(200)
    for seed in range(300):
        places, weights = draw_sample(scores, 40, 0.9, seed)
        counted[places] += weights / 300
    assert counted.reshape(10, -1).mean(axis=1) == pytest.approx(1, abs=0.15)


def test_a_larger_sample_begins_with_the_smaller_and_the_order_hides_the_score():
    small, large = (cutline.sample(NEW, size) for size in (50, 400))
    assert list(large.index[:50]) == list(small.index)
    assert abs(np.corrcoef(large.score, np.arange(400))[0, 1]) < 0.1
    assert list(cutline.sample(NEW, 50, seed=1).index) != list(small.index)


def test_a_frame_keeps_its_index_and_columns_and_is_left_alone():
    with pytest.warns(UserWarning, match="leaves 100 rows out"):
        drawn = cutline.sample(NEW, 60, where="id>=1000")
    assert list(drawn) == ["id", "score", "label", "sample_weight"]
    pd.testing.assert_frame_equal(drawn[["id", "score"]], NEW.loc[drawn.index])
    assert drawn.label.isna().all()
    assert drawn.sample_weight.sum() == pytest.approx((NEW.id >= 1000).sum())
    assert list(NEW) == ["id", "score"]
    assert list(cutline.sample(NEW.score, 60).index) == list(cutline.sample(NEW, 60).index)


def test_low_scores_can_be_the_positive_ones():
    drawn = cutline.sample(NEW.assign(score=-NEW.score), 200, -0.5, lower_is_positive=True)
    assert list(drawn.index) == list(cutline.sample(NEW, 200, 0.5).index)


def test_a_models_own_label_makes_room_and_is_not_read_as_the_truth():
    drawn = cutline.sample(NEW.assign(label=(NEW.score >= 0.5) * 1), 200).assign(label=TRUTH)
    assert list(drawn) == ["id", "score", "previous_label", "label", "sample_weight"]
    assert cutline.evaluate(drawn).to_dict()["input"]["label"] == "label"


def test_the_estimates_are_the_weighted_ones_and_say_so_everywhere():
    drawn = labelled(threshold=0.3)
    result = cutline.evaluate(drawn, threshold=0.3)
    found, flagged = result.to_dict(), drawn.score >= 0.3
    for id, reference in (("recall", recall_score), ("precision", precision_score)):
        wanted = reference(drawn.label, flagged, sample_weight=drawn.sample_weight)
        assert found["metrics"][id] == pytest.approx(wanted)
    assert found["counts"]["tp"] + found["counts"]["fp"] == pytest.approx((NEW.score >= 0.3).sum())
    result.save_brief("brief.html")
    said = (str(result), Path("brief.html").read_text(), str(result.apply(NEW).attrs["notes"]))
    assert all("estimated from 200 of 4,000 cases" in " ".join(each.split()) for each in said)


def test_a_result_says_that_it_is_estimated_before_its_figures():
    result, said = cutline.evaluate(labelled()), "estimated from 200 of 4,000 cases"
    assert repr(result).endswith(f"; {said}>")
    assert said in str(result).partition("Flags")[0]
    assert said in result._repr_html_()


@pytest.mark.parametrize(
    "others",
    [[{"seed": 1}], [{}], [{"seed": 1, "size": 60, "threshold": 0.2}], [{"seed": 1}, {"seed": 2}]],
    ids=["another seed", "a copy", "another design", "three"],
)
def test_stacked_samples_are_refused_unless_the_weight_is_named(others):
    rows = pd.concat([labelled(), *(labelled(**each) for each in others)], ignore_index=True)
    rows.loc[len(rows) - 20 :, "label"] = None
    rows.to_csv("both.csv", index=False, float_format="%.9g")
    count = len(others) + 1
    with pytest.raises(ValueError, match=f"holds {count} samples that each stand for 4,000 cases"):
        cutline.evaluate("both.csv")
    counts = cutline.evaluate("both.csv", weight="sample_weight").counts
    assert sum(counts.values()) == pytest.approx(4000 * count)


def test_samples_of_other_cases_and_the_halves_of_one_sample_are_read():
    other, truth = cases(3000, seed=1)
    months = pd.concat([labelled(), cutline.sample(other, 200).assign(label=truth)])
    assert sum(cutline.evaluate(months).counts.values()) == pytest.approx(7000)
    scores, weights = np.tile([0.1, 0.4, 0.9], 40), np.tile([50, 10, 1], 40)
    even = pd.DataFrame({"label": np.arange(120) % 2, "score": scores, "sample_weight": weights})
    assert sum(cutline.evaluate(even).counts.values()) == 2440


def test_a_sample_that_found_no_miss_does_not_promise_full_recall():
    drawn = labelled().assign(label=lambda rows: rows.label * (rows.score >= 0.5))
    found = cutline.evaluate(drawn, threshold=0.5, min_recall=0.85, confidence=0.95).to_dict()
    assert found["metrics"]["recall"] == 1
    assert found["checks"][0]["verdict"] == "not_shown"


@pytest.mark.parametrize(
    "weights",
    [1 + 19 * (NEW.score < 0.5), np.random.default_rng(0).integers(1, 4, 4000)],
    ids=["balancing a perfect model's classes", "of a survey"],
)
def test_other_weights_are_not_taken_for_such_a_sample(weights):
    rows = NEW.assign(label=(NEW.score >= 0.5) * 1, sample_weight=weights)
    assert "estimated from" not in str(cutline.evaluate(rows).to_dict()["input"]["notes"])


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_the_file_comes_back_half_done_and_sorted(ending, capsys):
    assert main(["sample", "new.csv", "-o", f"sample.{ending}"]) == 0
    drawn = (
        pd.read_csv("sample.csv")
        if ending == "csv"
        else pd.read_excel("sample.xlsx", engine="openpyxl")
    )
    drawn["label"] = drawn.id[:100].map(TRUTH).map({0: "no", 1: "yes"})
    drawn.sort_values("id").to_csv("back.csv", index=False, float_format="%.9g")
    capsys.readouterr()
    assert main(["evaluate", "back.csv", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sum(found["counts"].values()) == pytest.approx(4000)
    assert any("estimated from 100 of 4,000 cases" in each for each in found["input"]["notes"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("new.csv -o kept.csv", "--force"),
        ("new.csv -o new.csv --force", "an input"),
        ("new.csv -o s.txt", "must end in"),
        ("new.csv -o s.csv -n many", "whole number"),
        ("new.csv -o s.csv -n 1", "at least 2"),
        ("new.csv -o s.csv --min-recall 0.9", "--min-recall"),
        ("kept.csv -o s.csv", "one row for each case"),
    ],
)
def test_the_command_refuses_by_name(line, words, capsys):
    labelled().to_csv("kept.csv", index=False)
    assert main(["sample", *line.split()]) == 2
    assert words in capsys.readouterr().err


def audited(size=120, **options):
    flags = [f"--{name}={each}" for name, each in options.items()]
    line = ["new.csv", "-o", "list.csv", "--threshold", "0.4", "--audit", str(size), *flags]
    assert main(["apply", *line]) == 0
    return pd.read_csv("list.csv")


def test_an_audit_marks_cases_that_were_not_flagged_and_stands_for_the_rest():
    listed = audited(**{"review-threshold": 0.3})
    assert set(listed.decision[listed.audit]) == {"Not flagged"}
    assert listed.audit.sum() == 120
    assert set(listed.sample_weight[listed.decision != "Not flagged"]) == {1}
    assert listed.sample_weight.sum() == pytest.approx(4000)
    own = cutline.evaluate(TRUTH, {"score": NEW.score}, threshold=0.4, review_threshold=0.3)
    assert list(own.apply(NEW, audit=120).query("audit").id) == list(listed.id[listed.audit])


@pytest.mark.parametrize("truth", ["label", "outcome", "is_fraud"])
def test_an_audited_list_comes_back_with_recall(truth):
    listed = audited()
    checked = listed.assign(**{truth: listed.id.map(TRUTH).where(listed.sample_weight > 0)})
    used = checked.dropna()
    wanted = recall_score(used[truth], used.score >= 0.4, sample_weight=used.sample_weight)
    for rows in (checked, used):
        assert cutline.evaluate(rows, threshold=0.4).to_dict()["metrics"][
            "recall"
        ] == pytest.approx(wanted)


@pytest.mark.parametrize("size", [2, 12, 120])
def test_an_audit_that_nobody_did_gives_no_recall(size):
    listed = audited(size)
    listed["outcome"] = listed.id.map(TRUTH).where(listed.decision == "Flagged")
    found = cutline.evaluate(listed, threshold=0.4).to_dict()
    assert found["metrics"]["recall"] is None
    assert found["counts"]["tp"] == listed.outcome.sum()


def test_the_audit_column_is_never_the_truth():
    with pytest.raises(ValueError, match="labels"):
        cutline.evaluate(audited())


@pytest.mark.parametrize(("kept", "verdict"), [(1, "chance can explain"), (0.5, "worse")])
def test_a_returned_list_is_set_beside_what_was_expected(kept, verdict):
    past, past_truth = cases(seed=1)
    past = past.assign(label=past_truth)
    prices = {"value_tp": 50, "cost_flag": 10}
    listed = cutline.evaluate(past).apply(NEW, top=150).query("decision == 'Flagged'")
    listed["outcome"] = TRUTH * (np.random.default_rng(9).random(4000) < kept)
    result = cutline.evaluate(past, confirm_file=listed, min_recall=0.5, **prices)
    said, right = " ".join(str(result).split()), listed.outcome.sum()
    cut = float(said.partition("The list flagged when score ≥ ")[2].split()[0].rstrip("."))
    assert (NEW.score >= cut).sum() in range(150, 160)
    hoped = 150 * past.label[past.score >= cut].mean()
    assert f"{right} of 150 flags were right, against about {hoped:.0f} expected" in said
    assert verdict in said
    assert f"It earned {50 * right - 1500:,}" in said
    assert "Not shown: Wanted recall" in said
    assert "Without an audit" in said


def test_a_file_with_its_own_decisions_is_no_returned_list():
    rows = NEW.assign(
        label=TRUTH, rank=NEW.id, decision=np.resize(["Flagged", "Not flagged"], 4000)
    )
    assert "Did it work?" not in str(cutline.evaluate(rows))


@pytest.mark.parametrize("audit", [None, 100])
def test_the_top_of_a_list_does_not_stand_for_its_unchecked_flags(audit):
    past, past_truth = cases(seed=1)
    listed = cutline.evaluate(past.assign(label=past_truth), threshold=0.1).apply(NEW, audit=audit)
    is_checked = (listed["rank"] <= 100) | listed.get("audit", False)
    listed["outcome"] = TRUTH.where(is_checked)
    result = cutline.evaluate(listed, threshold=0.1, min_precision=0.3)
    assert "precision" not in result.metrics and not result.passed
    right = listed.outcome[listed["rank"] <= 100].sum()
    said = " ".join(str(result).split())
    assert f"Only its top 100 flags have an outcome, and {right:.0f} of those" in said


def test_doubtful_answers_are_no_labels():
    rows = labelled().astype({"label": object})
    blank, worded = rows.copy(), rows.copy()
    blank.loc[rows.index[:6], "label"] = None
    worded.loc[rows.index[:6], "label"] = ["skip", "Unsure"] * 3
    assert cutline.evaluate(worded).counts == cutline.evaluate(blank).counts


def test_blanks_beside_ticks_may_not_have_been_reached():
    rows = labelled()
    rows["label"] = np.where(rows.label, "x", None)
    with pytest.raises(ValueError, match="If nobody has checked them"):
        cutline.evaluate(rows)
