"""Every row that is read ends in exactly one count, however it was read."""

from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import cutline


def messy(seed, size=300):
    random = np.random.default_rng(seed)

    def with_gaps(values):
        return np.where(random.random(size) < random.uniform(0, 0.15), np.nan, values)

    truth = random.random(size) < 0.4
    return pd.DataFrame(
        {
            "id": [f"c{each}" for each in range(size)],
            "region": random.choice(["north", "south"], size, p=[0.8, 0.2]),
            "part": random.choice(["train", "test", "validation"], size),
            "label": with_gaps(truth),
            "score": with_gaps((0.7 * random.random(size) + 0.3 * truth).round(3)),
            "w": with_gaps(random.integers(1, 4, size)),
        }
    )


def place(row):
    """The slow and obvious version."""
    reasons = {
        "filtered": row.region != "north",
        "training": row.part == "train",
        "no_score": np.isnan(row.score),
        "no_label": np.isnan(row.label),
        "damaged": np.isnan(row.w),
    }
    return next((name for name, holds in reasons.items() if holds), "used")


def ledger(data, **options):
    found = cutline.evaluate(data, **options).to_dict()["input"]
    counts = found["row_counts"]
    skipped = sum(counts[each] for each in ("no_label", "no_score", "unmatched", "damaged"))
    assert (found["rows_skipped"], found["rows_filtered"]) == (skipped, counts["filtered"])
    return +Counter(counts)


def saved(table, path):
    {
        ".csv": lambda: table.to_csv(path, index=False),
        ".tsv": lambda: table.to_csv(path, index=False, sep="\t"),
        ".parquet": lambda: table.to_parquet(path),
        ".xlsx": lambda: table.to_excel(path, index=False),
        ".jsonl": lambda: table.to_json(path, orient="records", lines=True),
    }[path.suffix]()
    return path


def in_folder(table, folder, ending):
    for at, rows in enumerate((table[:100], table[100:])):
        saved(rows, folder / f"part-{at}{ending}")
    return folder


READERS = {
    "frame": lambda table, _: table,
    **{
        ending: lambda table, folder, ending=ending: saved(table, folder / f"rows{ending}")
        for ending in (".csv", ".tsv", ".parquet", ".xlsx", ".jsonl")
    },
    "polars": lambda table, _: pl.from_pandas(table).lazy(),
    "duckdb": lambda table, _: duckdb.from_df(table),
    "csv folder": lambda table, folder: in_folder(table, folder, ".csv"),
    "parquet folder": lambda table, folder: in_folder(table, folder, ".parquet"),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("reader", READERS)
@pytest.mark.sweep
def test_each_row_is_counted_in_its_one_place(reader, seed, tmp_path):
    table = messy(seed)
    found = ledger(READERS[reader](table, tmp_path), where="region=north", weight="w")
    assert found == Counter(map(place, table.itertuples()))


@pytest.mark.parametrize("seed", range(6))
def test_a_join_counts_each_pair_once_and_every_row_with_no_partner(seed):
    table = messy(seed)
    in_scores, in_labels = np.random.default_rng(seed).random((2, len(table))) < 0.9
    moved = [["region"], ["part"], []][seed % 3]
    scores = table[in_scores].drop(columns=["label", *moved])
    labels = table[in_labels][["id", "label", *moved]].sample(frac=1, random_state=seed)
    found = ledger(scores, labels_file=labels, where="region=north", weight="w")
    assert found.total() == (in_scores | in_labels).sum()
    paired = Counter(map(place, table[in_scores & in_labels].itertuples()))
    assert [found[n] for n in ("used", "no_score", "no_label", "damaged")] == [
        paired[n] for n in ("used", "no_score", "no_label", "damaged")
    ]


@pytest.mark.parametrize("seed", range(4))
def test_stacked_models_count_the_files_rows(seed):
    table = messy(seed).drop(columns="w")
    models = [
        table.assign(model=name).sample(frac=0.95, random_state=at) for at, name in enumerate("abc")
    ]
    stacked = pd.concat(models)
    found = ledger(stacked, where="region=north", score=["a", "b"][: 1 + seed % 2])
    assert found.total() == len(stacked)


def test_a_second_file_and_damaged_lines_are_counted_too(tmp_path):
    first, second = saved(messy(0), tmp_path / "a.csv"), saved(messy(1), tmp_path / "b.csv")
    second.write_text(second.read_text() + "c900,north,test,1,0.5,1,extra,cells\n,,,,,\n")
    found = ledger(first, confirm_file=second)
    assert (found.total(), found["damaged"]) == (601, 1)


def auc(data, **options):
    return cutline.evaluate(data, **options).to_dict()["metrics"]["roc_auc"]


def parts(column, values):
    table = messy(3).dropna()[["label", "score"]]
    return table.assign(**{column: np.resize(values, len(table))})


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("split", ["train", "test"]),
        ("kind", ["Training", "Hold-out", "VALIDATION"]),
        ("partition", ["train", "test", "extra"]),
        ("is_train", [True, False]),
        ("in_training_set", [1, 0]),
    ],
)
def test_training_rows_are_left_out_unless_a_filter_brings_them_back(column, values):
    table = parts(column, values)
    rest = table[table[column] != values[0]]
    assert auc(table) == pytest.approx(roc_auc_score(rest.label, rest.score))
    assert auc(table, where=f"{column}!=") == pytest.approx(roc_auc_score(table.label, table.score))


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("travel", ["train", "bus", "car"]),
        ("cohort", ["development", "validation"]),
        ("split", ["train"]),
        ("had_training", [1, 0]),
        ("topic", ["training", "test", "payroll", "leave"]),
    ],
)
def test_a_column_that_only_looks_like_a_split_drops_nothing(column, values):
    table = parts(column, values)
    assert ledger(table, label="label", score="score") == {"used": len(table)}


@pytest.mark.parametrize("as_arrays", [False, True])
def test_training_rows_are_tuned_on_only_when_named(as_arrays):
    table = parts("part", ["train", "validation", "test"])

    def splits(tune_on):
        if not as_arrays:
            return cutline.evaluate(table, split="part", tune_on=tune_on, best="f1").to_dict()
        given = {"split": table.part, "group": table.part, "tune_on": tune_on}
        return cutline.evaluate(table.label, table.score, best="f1", **given).to_dict()

    test = table[table.part == "test"]
    found = splits("validation")
    assert found["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(test.label, test.score))
    assert list(found["groups"]) == ["test"] * as_arrays
    assert splits("train")["splits"].keys() == {"train", "validation", "test"}
