import numpy as np
import pytest
from scipy.stats import beta, binom

from metrics import cases_to_show, lower_bound, shows_at_least


@pytest.mark.parametrize("cases", [1, 7, 29, 208, 57.3, 10_000, 3_000_000])
@pytest.mark.parametrize("seen", [0.001, 0.3, 0.85, 1])
@pytest.mark.parametrize("confidence", [0.6, 0.95, 0.999])
def test_the_bound_is_clopper_and_pearsons(cases, seen, confidence):
    hits = seen * cases
    wanted = beta.ppf(1 - confidence, hits, cases - hits + 1)
    assert lower_bound(hits, cases, confidence) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9, 0.99])
@pytest.mark.parametrize("risk", [0.2, 0.05, 0.001])
def test_the_quick_test_agrees_with_the_binomial_tail_everywhere(share, risk):
    cases, hits = np.tril_indices(400)
    shown = shows_at_least(hits.astype(float), cases.astype(float), share, risk)
    assert (shown == (binom.sf(hits - 1, cases, share) <= risk)).all()


def test_90_percent_at_95_takes_29_cases_that_all_go_well():
    assert cases_to_show(1, 0.9, 0.95) == 29
    assert cases_to_show(0.9, 0.9, 0.95) is None
    size = cases_to_show(0.85, 0.8, 0.95)
    bounds = [beta.ppf(0.05, 0.85 * n, 0.15 * n + 1) for n in (size - 1, size)]
    assert bounds[0] < 0.8 <= bounds[1]
