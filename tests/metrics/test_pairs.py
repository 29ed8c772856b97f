"""Two thresholds, against trying every pair on the rows themselves."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

from metrics import PAIR_GOALS, Limit, Params, Sweep, Tally, amount_sums, best_pair, row_sums


def problem(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 30))
    truth = np.append(random.random(size) < 0.4, [True, False])
    scores = (random.normal(size=size + 2) + truth).round(seed % 2)
    weight = random.integers(1, 9, size + 2) / 4 if seed % 3 == 0 else np.ones(size + 2)
    amount = random.integers(0, 50, size + 2).astype(float)
    prices = dict(
        zip(
            ("cost_fn", "cost_fp", "cost_review", "value_tp", "cost_flag"),
            random.integers(0, 12, 5).tolist(),
            strict=True,
        )
    )
    shares = {"cost_fn_share": 0.5, "cost_fp_share": 0.125} if seed % 4 == 0 else {}
    offered = [
        Limit("", "recall", 0.8, True),
        Limit("", "npv", 0.75, True),
        Limit("", "specificity", 0.8, True),
        Limit("", "precision", 0.6, True),
        Limit("", "flagged", size // 2, False),
        Limit("", "reviewed", size // 4, False),
        Limit("", "reviewed_share", 0.4, False),
    ]
    limits = [each for each in offered if random.random() < 0.3]
    return truth, scores, weight, amount, Params(**prices, **shares), limits


def judged(truth, weight, amount, p, limits, goal, flag, seen):
    """The loss, false alarms, misses and reviews of a pair, or None if it breaks a limit."""

    def share(top, bottom):
        return weight[top & bottom].sum() / weight[bottom].sum() if bottom.any() else np.nan

    missed, alarm, reviewed = truth & ~seen, ~truth & flag, seen & ~flag
    values = {
        "recall": share(seen, truth),
        "npv": share(~truth, ~seen),
        "specificity": share(~flag, ~truth),
        "precision": share(truth, flag),
        "flagged": weight[flag].sum(),
        "reviewed": weight[reviewed].sum(),
        "reviewed_share": weight[reviewed].sum() / weight.sum(),
    }
    for each in limits:
        if not (values[each.quantity] - each.wanted) * (1 if each.at_least else -1) >= -1e-12:
            return None
    cost = missed * (p.cost_fn + (p.cost_fn_share or 0) * amount) + reviewed * p.cost_review
    cost = cost + alarm * (p.cost_fp + (p.cost_fp_share or 0) * amount)
    caught = truth & seen
    profit = caught * p.value_tp - (caught | alarm) * p.cost_flag - cost
    loss = {"cost": cost, "profit": -profit, "review": reviewed}[goal]
    return tuple(round(float(weight @ each), 9) for each in (loss, alarm, missed, reviewed))


@pytest.mark.parametrize("goal", PAIR_GOALS)
@pytest.mark.parametrize("seed", range(150))
def test_the_best_pair_is_the_best_of_all_pairs(seed, goal):
    truth, scores, weight, amount, params, limits = problem(seed)
    sign = -1 if seed % 5 == 0 else 1
    tally = Tally.of(truth, sign * scores, row_sums(weight) | amount_sums(amount, weight, None))
    found = best_pair(Sweep(tally, sign < 0), PAIR_GOALS[goal], params, limits)

    def outcome(flag, review):
        return judged(truth, weight, amount, params, limits, goal, scores >= flag, scores >= review)

    cuts = [np.inf, *np.unique(scores)[::-1]]
    best = min(
        filter(None, (outcome(*pair) for pair in combinations_with_replacement(cuts, 2))),
        default=None,
    )
    assert (found and outcome(sign * found[0], sign * found[1])) == best
