import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.core import Analysis
from cutline.loading import load
from cutline.render.rows import rows_csv
from cutline.settings import Settings

random, N = np.random.default_rng(1), 60
TRUTH = (random.random(N) < 0.4).astype(int)
SCORES = {
    name: (lift * TRUTH + random.random(N)) / 2 for name, lift in (("tree", 0.2), ("net", 0.7))
}
WIDE = pd.DataFrame({"case_id": [f"c{n}" for n in range(N)], "label": TRUTH, **SCORES})
LONG = WIDE.melt(["case_id", "label"], var_name="model", value_name="prob")
SHUFFLED = pd.concat([LONG[:1], LONG[1:].sample(frac=1, random_state=0)])
LAYOUTS = {
    "in blocks": LONG,
    "shuffled": SHUFFLED,
    "ids by another name": SHUFFLED.rename(columns={"case_id": "picture", "model": "Algorithm"}),
    "no id": LONG.drop(columns="case_id"),
    "a row number for an id": LONG.assign(case_id=range(2 * N)),
    "alternating, with no id": LONG.sort_values("case_id", kind="stable").drop(columns="case_id"),
}


def result(data, **options):
    return cutline.evaluate(data, **options).to_dict()


def notes(found):
    return " ".join(found["input"]["notes"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_stacked_models_give_what_a_column_for_each_gives(layout):
    found, wanted = result(LAYOUTS[layout]), result(WIDE, score=list(SCORES))
    assert found["models"] == wanted["models"]
    assert found["comparisons"][0]["p"] == pytest.approx(wanted["comparisons"][0]["p"])
    assert found["input"]["rows"] == N
    assert "repeat" not in notes(found)


def test_the_truth_may_come_from_a_second_file():
    found = result(SHUFFLED.drop(columns="label"), labels_file=WIDE[["case_id", "label"]])
    assert found["models"]["net"]["metrics"]["roc_auc"] == pytest.approx(
        roc_auc_score(TRUTH, SCORES["net"])
    )


def test_models_are_compared_on_the_cases_that_all_of_them_scored():
    rows = LONG.drop(index=[0, N + 1])
    rows.loc[2, "prob"] = None
    found = result(rows)
    assert (found["input"]["rows"], found["input"]["rows_skipped"]) == (N - 3, 4)
    area = roc_auc_score(TRUTH[3:], SCORES["net"][3:])
    assert found["models"]["net"]["metrics"]["roc_auc"] == pytest.approx(area)


def test_a_model_is_chosen_as_a_score_and_its_own_rows_are_exported():
    settings = Settings(score=("net", "prob", "tree"))
    dataset = load(LONG, settings)
    assert dataset.about.scores == ("net", "tree")
    exported = rows_csv(Analysis(dataset, settings)).decode()
    assert (exported.count("net"), exported.count("tree")) == (N, 0)


def test_repeated_folds_are_paired_in_turn_and_still_get_their_warning():
    found = result(pd.concat([LONG, LONG.assign(prob=LONG.prob**2)]))
    assert (list(found["models"]), found["input"]["rows"]) == (["tree", "net"], 2 * N)
    assert "repeat" in notes(found)


@pytest.mark.parametrize("options", [{"model_column": "none"}, {"group": "model"}])
def test_the_rows_can_be_pooled_or_grouped_instead(options):
    assert result(LONG, **options)["input"]["rows"] == 2 * N


def test_a_phones_model_is_only_a_column():
    phones = (
        WIDE.drop(columns="tree").rename(columns={"net": "prob"}).assign(model=[*"AB"] * (N // 2))
    )
    for rows in (phones, phones.assign(case_id=np.arange(N) // 2)):
        found = result(rows)["input"]
        assert (found["rows"], found["model_column"]) == (N, None)


def test_doubtful_layouts_get_a_question():
    with pytest.raises(ValueError, match="model_column="):
        result(LONG.drop(columns="case_id").sort_values(["model", "label"]))
    unpaired = SHUFFLED.drop(columns="case_id")
    with pytest.raises(ValueError, match="as many cases of each class"):
        result(unpaired)
    assert result(unpaired, model_column="none")["input"]["rows"] == len(unpaired)
    with pytest.raises(ValueError, match="cannot be paired"):
        result(unpaired, model_column="model")


def test_many_classes_are_judged_one_model_at_a_time():
    classes = np.tile(random.choice([*"abc"], N), 2)
    rows = LONG.drop(columns="prob").assign(label=classes, pred=[*classes[:N], *"a" * N])
    with pytest.raises(ValueError, match='"model=tree"'):
        result(rows)
    assert result(rows, where="model=tree")["metrics"]["accuracy"] == 1
    assert result(rows, positive="a")["models"]["net"]["metrics"]["specificity"] == 0
