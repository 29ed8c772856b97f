"""Several labels for each case, in each layout, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_recall_curve

import cutline
from cutline.cli import main
from cutline.loading import load
from cutline.reading import table_from_frame
from cutline.reading.detect.labels import find_labels
from cutline.render.exports import pinned
from cutline.session import Session
from cutline.session.data import sample_data
from cutline.session.samples import SAMPLES
from cutline.settings import ReadingSettings, Settings
from cutline.settings.saved import to_file

NAMES = ["hate", "irony", "spam", "threat"]


def simulated(seed):
    """No case is a threat."""
    random = np.random.default_rng(seed)
    truth = random.random((200, 4)) < [0.3, 0.2, 0.4, 0]
    return truth, (0.7 * random.random((200, 4)) + 0.3 * truth).round(2), random


def lists(rows, random, write):
    return [write(random.permutation(np.array(NAMES)[row]).tolist()) for row in rows]


def evaluated(layout, truth, scores, random, **options):
    scored = pd.DataFrame(scores, columns=NAMES)
    answers = pd.DataFrame(truth.astype(int), columns=NAMES)
    if layout == "columns":
        return cutline.evaluate(answers.join(scored.add_suffix("_score")), **options)
    if layout == "files":
        ids = {"id": [f"c{n}" for n in range(len(truth))]}
        return cutline.evaluate(
            scored.assign(**ids), labels_file=answers.assign(**ids)[::-1], **options
        )
    if layout == "matrices":
        return cutline.evaluate(answers, scored[NAMES[::-1]], **options)
    writers = {"json": json.dumps, "typed": list, "tuples": lambda each: str(tuple(each))}
    write = writers.get(layout, layout.join)
    table = scored.add_prefix("prob_").assign(labels=lists(truth, random, write))
    return cutline.evaluate(table, **options)


@pytest.mark.parametrize(
    ("seed", "layout"),
    list(enumerate(["columns", "files", "json", ";", ", ", "|", "typed", "matrices", "tuples"])),
)
def test_every_layout_agrees_with_scikit_learn(seed, layout):
    truth, scores, random = simulated(seed)
    found = evaluated(layout, truth, scores, random, label_threshold={"spam": 0.4}).to_dict()
    flagged = scores >= [0.5, 0.5, 0.4, 0.5]
    for way in ("micro", "macro"):
        wanted = f1_score(truth, flagged, average=way, zero_division=0)
        assert found["metrics"][f"{way}_f1"] == pytest.approx(wanted)
    assert found["metrics"]["exact_match"] == pytest.approx(accuracy_score(truth, flagged))
    assert [found["labels"][n]["counts"]["tp"] for n in NAMES] == (truth & flagged).sum(0).tolist()


def test_one_goal_tunes_each_label_and_the_gate_names_one_that_fails():
    truth, scores, random = simulated(9)
    found = evaluated(";", truth, scores, random, best="f1").to_dict()
    for place, name in enumerate(NAMES[:3]):
        precision, recall, _ = precision_recall_curve(truth[:, place], scores[:, place])
        best = np.nanmax(2 * precision * recall / (precision + recall))
        assert found["labels"][name]["metrics"]["f1"] == pytest.approx(best)
    result = evaluated(";", truth, scores, random, min_recall=0.8)
    assert [each["model"] for each in result.to_dict()["checks"] if not each["met"]] == ["threat"]


def test_predicted_lists_are_weighed_like_repeated_rows():
    truth, scores, random = simulated(3)
    flagged, weight = scores >= 0.5, random.integers(1, 4, len(truth))
    both = {"labels": truth, "predicted": flagged}
    table = pd.DataFrame({name: lists(each, random, ";".join) for name, each in both.items()})
    found = cutline.evaluate(table.assign(w=weight), weight="w").to_dict()["metrics"]
    assert found["exact_match"] == pytest.approx(
        accuracy_score(truth, flagged, sample_weight=weight)
    )


def test_bare_matrices_are_numbered_labels_and_take_weights():
    truth, scores, random = simulated(5)
    weight = random.random(len(truth))
    found = cutline.evaluate(truth, scores, sample_weight=weight).to_dict()
    assert list(found["labels"]) == [f"label {n}" for n in range(4)]
    wanted = f1_score(truth, scores >= 0.5, average="micro", sample_weight=weight)
    assert found["metrics"]["micro_f1"] == pytest.approx(wanted)


def test_an_engine_refuses_lists_of_labels_and_does_not_count_them_as_classes():
    truth, scores, random = simulated(6)
    both = {"labels": truth, "predicted": scores >= 0.5}
    frame = pl.LazyFrame({name: lists(each, random, ";".join) for name, each in both.items()})
    with pytest.raises(ValueError, match="can have several labels"):
        cutline.evaluate(frame)


def test_scores_beside_lists_may_have_just_their_labels_names():
    truth, scores, random = simulated(2)
    table = pd.DataFrame(scores[:, :3], columns=NAMES[:3]).assign(tags=lists(truth, random, str))
    found = cutline.evaluate(table).to_dict()["metrics"]["micro_f1"]
    assert found == pytest.approx(f1_score(truth[:, :3], scores[:, :3] >= 0.5, average="micro"))


def wide(seed):
    truth, scores, _ = simulated(seed)
    scored = pd.DataFrame(scores, columns=NAMES).add_suffix("_score")
    return pd.DataFrame(truth.astype(int), columns=NAMES).join(scored)


def test_a_lost_column_of_scores_is_warned_of_and_saved_settings_refuse_it(tmp_path):
    table, saved = wide(7), tmp_path / "settings.json"
    saved.write_text(to_file(pinned(load(table, Settings()), Settings())))
    assert list(cutline.evaluate(table, settings=saved).to_dict()["labels"]) == NAMES
    for name in NAMES:
        rest = table.drop(columns=f"{name}_score")
        assert f"“{name}” was left out" in str(cutline.evaluate(rest))
        with pytest.raises(ValueError, match=f"scores of “{name}”"):
            cutline.evaluate(rest, settings=saved)


def test_rows_that_one_label_lacks_are_said_to_be_its_own():
    table = wide(8).astype({"spam": float})
    table.loc[:49, "spam"] = None
    result = cutline.evaluate(table)
    assert "skipped only for “spam”" in str(result)
    sizes = [sum(each["counts"].values()) for each in result.to_dict()["labels"].values()]
    assert sizes == [200, 200, 150, 200]


def test_lists_of_0_and_1_are_not_taken_for_classes():
    truth, scores, _ = simulated(1)
    cells = {"labels": truth.astype(int), "predicted": (scores > 0.5).astype(int)}
    table = pd.DataFrame({name: map(str, each.tolist()) for name, each in cells.items()})
    with pytest.raises(ValueError, match="without their names"):
        cutline.evaluate(table)


def test_no_list_is_made_while_a_label_has_no_threshold_that_meets_the_limits():
    with pytest.raises(ValueError, match="“threat”, so there is no rule"):
        cutline.evaluate(wide(2), min_recall=0.8).apply(wide(3))


def test_a_new_goal_keeps_the_other_labels_thresholds_or_offers_them_back():
    session = Session(sample_data(SAMPLES["moderation"]))
    session.change(label_threshold={"rude": 0.42})
    session.change(positive="spam")
    session.change(best="f1")
    session.change(positive=None)
    assert session.settings.label_thresholds == {"rude": 0.42}
    session.change(best="youden")
    assert session.settings.label_thresholds == {}
    session.take_offer(session.notice)
    assert (session.settings.best, session.settings.label_thresholds) == ("youden", {"rude": 0.42})


def test_a_class_with_a_comma_is_still_a_class():
    classes = ["Yes, often", "Yes, rarely", "No, never", "No"] * 10
    found = cutline.evaluate(pd.DataFrame({"label": classes, "predicted": classes})).to_dict()
    assert (len(found["classes"]), found["labels"]) == (4, {})


@pytest.mark.filterwarnings("ignore:threat")
def test_new_cases_get_each_labels_own_decision(tmp_path):
    truth, scores, random = simulated(4)
    table = pd.DataFrame(scores, columns=NAMES).add_prefix("prob_")
    table.to_csv(new := tmp_path / "new.csv", index=False)
    table.assign(labels=lists(truth, random, ";".join)).to_csv(
        old := tmp_path / "old.csv", index=False
    )
    output, own = tmp_path / "list.csv", "spam=0.4"
    main(["apply", str(new), "--from", str(old), "--label-threshold", own, "-o", str(output)])
    for listed in (pd.read_csv(output), cutline.evaluate(old, label_threshold=own).apply(new)):
        flagged = listed[[f"decision_{each}" for each in NAMES]] == "Flagged"
        assert np.array_equal(flagged, scores >= [0.5, 0.5, 0.4, 0.5])


def test_columns_with_one_true_in_every_row_are_ordinary_classes():
    random = np.random.default_rng(0)
    names, truth = ["cat", "dog", "fox"], np.eye(3, dtype=int)[random.integers(0, 3, 90)]
    scores = pd.DataFrame(random.dirichlet([1, 1, 1], 90), columns=names).add_prefix("prob_")
    table = pd.DataFrame(truth, columns=names).add_prefix("true_").join(scores)
    assert find_labels(table_from_frame(table, "the table"), ReadingSettings(), {}) == []
    table.loc[0, ["true_cat", "true_dog"]] = 1
    assert len(find_labels(table_from_frame(table, "the table"), ReadingSettings(), {})) == 3


@pytest.mark.parametrize(
    "name", ["call_P1", "high_risk", "risk", "raw_meat", "real_estate", "alert", "hair_loss"]
)
@pytest.mark.parametrize("truth", ["{}", "{}_true", "y_true_{}"])
def test_a_label_may_be_named_with_a_word_that_also_names_columns(name, truth):
    table, last = wide(7), NAMES[-1]
    wanted = cutline.evaluate(table).to_dict()["metrics"]
    names = {each: truth.format(each) for each in NAMES}
    names |= {last: truth.format(name), f"{last}_score": f"{name}_score"}
    assert cutline.evaluate(table.rename(columns=names)).to_dict()["metrics"] == wanted


def test_a_label_whose_scores_are_named_another_way_is_warned_of():
    table, last = wide(7), NAMES[-1]
    apart = table.drop(columns=[last, f"{last}_score"]).assign(
        nudity=table[last], p_nudity=table[f"{last}_score"]
    )
    assert "“nudity” was left out" in str(cutline.evaluate(apart))


def test_a_models_own_flags_are_no_further_labels():
    table = wide(7)
    flags = (table.filter(like="_score") > 0.5).astype(int).set_axis(NAMES, axis=1)
    table.columns = table.columns.str.replace("_score", "_pred_score")
    result = cutline.evaluate(flags.add_suffix("_pred").join(table))
    assert list(result.to_dict()["labels"]) == NAMES
    assert "left out" not in str(result)


@pytest.mark.parametrize("slip", ["spam.", "\uff53\uff50\uff41\uff4d"])
def test_a_misspelt_label_does_not_borrow_anothers_scores(slip):
    lists = ["spam;rude", "spam", "rude", "", slip]
    table = pd.DataFrame({"labels": lists, "prob_spam": [0.9, 0.8, 0.2, 0.1, 0.7]})
    with pytest.raises(ValueError, match="“prob_spam” fits each"):
        cutline.evaluate(table.assign(prob_rude=[0.6, 0.3, 0.8, 0.2, 0.1]))
