import numpy as np
import pytest
from scipy.stats import chi2_contingency

from cutline.features.groups.document import largest_gaps
from cutline.features.groups.measure import GroupRates
from cutline.metrics import cases_behind, shares_differ, wilson
from tests.built_data import two_classes


def by_counts(cells, weight=None):
    """From each group's (tp, fp, fn, tn)."""
    names = np.repeat(list(cells), 4)
    truth, scores = [1, 0, 1, 0] * len(cells), [0.9, 0.9, 0.1, 0.1] * len(cells)
    count = np.ravel(list(cells.values()))
    return GroupRates(two_classes(truth, scores, weight, count, {"g": names}, group="g"), [0.5])


def test_a_real_gap_is_named_with_both_groups():
    found = by_counts({"a": (90, 90, 10, 810), "b": (50, 50, 50, 850), "c": (70, 70, 30, 830)})
    assert largest_gaps(found) == [
        "The largest gap: the model catches 90.0% of positives in g “a” but 50.0% in “b”. "
        "Chance is unlikely to explain it."
    ]
    assert not found.small


def test_a_gap_between_a_few_cases_is_left_to_chance():
    found = by_counts({"a": (90, 1, 10, 999), "b": (1, 1, 1, 4)})
    assert largest_gaps(found)[0].endswith("Chance could explain it.")
    assert found.small == {"b"}


def test_a_tiny_group_does_not_hide_a_real_gap():
    found = by_counts({"a": (900, 90, 100, 900), "b": (700, 70, 300, 900), "c": (0, 0, 1, 1)})
    assert (
        "unlikely to explain: the model catches 90.0% of positives in g “a”"
        in largest_gaps(found)[0]
    )


def test_weights_add_no_certainty():
    cells = {"a": (9, 2, 1, 8), "b": (6, 2, 4, 8)}
    plain, heavy = by_counts(cells), by_counts(cells, weight=[1000] * 8)
    assert largest_gaps(heavy) == largest_gaps(plain)
    assert heavy.rates["recall"].low == pytest.approx(plain.rates["recall"].low)


@pytest.mark.slow
def test_groups_that_differ_only_by_chance_are_seldom_said_to_differ():
    claims = 0
    for seed in range(200):
        random = np.random.default_rng(seed)
        sizes = {"a": 5, "b": 20, "c": 100, "d": 400, "e": 2000, "f": 2000}
        cells = {name: random.multinomial(n, [0.1, 0.1, 0.05, 0.75]) for name, n in sizes.items()}
        claims += "unlikely" in largest_gaps(by_counts(cells))[0]
    assert claims <= 10


@pytest.mark.parametrize("seed", range(30))
def test_one_look_is_the_likelihood_ratio_test(seed):
    table = np.random.default_rng(seed).integers(1, 40, (2, 2))
    cases = table.sum(axis=1)
    a, b = table[:, 0] / cases
    p = chi2_contingency(table, lambda_="log-likelihood").pvalue
    assert shares_differ(a, cases[0], b, cases[1], 1) == (p < 0.05)


def test_an_interval_gives_back_its_cases():
    share, cases = np.array([0, 0.2, 0.5, 1]), np.array([3.0, 10, 500, 7])
    assert cases_behind(share, wilson(share, cases)) == pytest.approx(cases)
