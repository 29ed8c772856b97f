import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.data.refusal import Refusal
from cutline.features.groups.measure import by_group
from tests.built_data import two_classes
from tests.random_data import direct_count, random_rows

CELLS = ("tp", "fp", "fn", "tn")


def sizes(values, pooled=False, **more):
    truth = np.arange(len(values)) % 2
    whole = two_classes(truth, truth, columns={"g": values}, group="g", **more)
    return {name: each.tally.total for name, each in by_group(whole, pooled).items()}


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"prevalence": 0.01},
        {"prevalence": 0.9, "volume": 7},
        {"volume": 1e6, "min_recall": 0.8},
    ],
)
@pytest.mark.parametrize("seed", range(10))
def test_groups_sum_to_the_whole_at_every_threshold(seed, more):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    column = np.random.default_rng(seed).choice(["a", "b", "c", None], len(truth))
    more = {"columns": {"g": column}, "group": "g", "lower_is_positive": seed % 3 == 0, **more}
    whole = two_classes(truth, scores, weight, **more)
    groups = by_group(whole).values()
    for cell in CELLS:
        total = sum(getattr(each.sweep.counts(whole.stops), cell) for each in groups)
        assert total == pytest.approx(getattr(whole.sweep.counts(whole.stops), cell))
        at_point = sum(getattr(each.point, cell) for each in groups)
        assert at_point == pytest.approx(getattr(whole.point, cell))


def test_a_group_counts_its_own_rows_when_others_were_skipped():
    truth, scores, _ = random_rows(3, size=40)
    column, kept = np.random.default_rng(0).choice(["a", "b"], 80), np.arange(1, 80, 2)
    whole = two_classes(truth, scores, columns={"g": column}, kept=kept, group="g", threshold=0)
    own, point = column[kept] == "a", by_group(whole)["a"].point
    assert {cell: getattr(point, cell) for cell in CELLS} == direct_count(
        truth[own], scores[own], 0
    )


def test_under_another_prevalence_a_groups_interval_covers_its_own_precision():
    shares, covered = np.array([0.2, 0.05, 0.1, 0.15, 0.02, 0.05, 0.03, 0.4]), 0
    truth, scores, column = [1, 0, 1, 0] * 2, [1, 1, 0, 0] * 2, "aaaabbbb"
    caught, alarms = 0.2 * 0.1 / 0.35, 0.05 * 0.9 / 0.65
    for seed in range(200):
        count = np.random.default_rng(seed).multinomial(2000, shares)
        whole = two_classes(truth, scores, None, count, {"g": column}, group="g", prevalence=0.1)
        low, high = by_group(whole)["a"].intervals_at(0.5)["precision"]
        covered += low <= caught / (caught + alarms) <= high
        assert high - low < 0.2
    assert covered >= 184


def test_missing_values_are_one_group():
    assert sizes(["x", None, " ", "x ", "(missing)"]) == {"x": 2, "(missing)": 3}


def test_few_numbers_are_kept_in_order():
    found = sizes([10.0, 1.0, 2.5, None, 1])
    assert list(found.items()) == [("1", 2), ("2.5", 1), ("10", 1), ("(missing)", 1)]


def test_a_word_among_numbers_is_a_group_unless_it_means_missing(tmp_path):
    file = tmp_path / "visits.csv"
    visits = ["1", "2"] * 20 + ["5+", "NA", ""]
    file.write_text(
        "label,score,g\n" + "".join(f"{i % 2},0.{i},{g}\n" for i, g in enumerate(visits))
    )
    groups = cutline.evaluate(file, group="g").to_dict()["groups"]
    found = {name: sum(each["counts"].values()) for name, each in groups.items()}
    assert found == {"1": 20, "2": 20, "5+": 1, "(missing)": 2}


def test_codes_keep_their_leading_zeros():
    assert list(sizes(["007", "7", "010"])) == ["007", "7", "010"]


def test_many_numbers_are_cut_at_round_edges():
    assert sizes(list(range(100))) == {
        "under 20": 20,
        "20 to under 40": 20,
        "40 to under 60": 20,
        "60 to under 80": 20,
        "80 and over": 20,
    }


@pytest.mark.parametrize("common", [0, 31])
def test_one_very_common_number_still_leaves_bands(common):
    assert sorted(sizes([common] * 900 + list(range(1, 31))).values()) == [30, 900]


def test_only_the_screen_pools_the_smallest():
    values = [f"g{size:02}" for size in range(1, 26) for _ in range(size)]
    assert len(sizes(values)) == 25
    pooled = sizes(values, pooled=True)
    assert len(pooled) == 20
    assert pooled["(6 smallest, pooled)"] == 21


def test_an_unknown_column_is_refused_with_the_real_ones():
    whole = two_classes([0, 1], [0, 1], columns={"site": "ab", "age": [1, 2]}, group="sight")
    with pytest.raises(Refusal, match=r"sight.*site, age"):
        by_group(whole)


def test_an_id_is_refused():
    with pytest.raises(Refusal, match="probably an id"):
        sizes([f"id{each}" for each in range(6000)])


@pytest.mark.parametrize(
    ("name", "kind", "groups"),
    [
        ("postcode", None, 30),
        ("Store ID", None, 30),
        ("area", None, 5),
        ("area", "codes", 30),
        ("zip", "ranges", 5),
        ("paid", None, 5),
    ],
)
def test_postcodes_are_codes_and_either_reading_can_be_asked_for(name, kind, groups):
    columns = {name: [10115 + each // 2 for each in range(60)]}
    whole = two_classes([0, 1] * 30, [0, 1] * 30, columns=columns, group=name, group_as=kind)
    assert len(by_group(whole)) == groups


def test_text_has_no_ranges():
    with pytest.raises(Refusal, match="holds text"):
        sizes(["a", "b"], group_as="ranges")


@pytest.mark.parametrize(
    ("cross", "said"),
    [("shop", "80 values of “town” and the 75 of “shop” make 6,000 pairs"), ("ref", "“ref” has")],
)
def test_too_many_crossed_groups_are_blamed_on_the_pair_or_on_the_column_at_fault(cross, said):
    n = np.arange(6000)
    table = {"label": n % 2, "score": n / 6000, "town": n % 80, "shop": n // 80, "ref": n}
    table |= {name: [f"x{each}" for each in table[name]] for name in ("town", "shop", "ref")}
    with pytest.raises(ValueError, match=said):
        cutline.evaluate(pd.DataFrame(table), group="town", cross=cross)
