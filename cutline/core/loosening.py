"""How near a limit can come, when no pair of thresholds meets them all."""

import math
from dataclasses import replace

from cutline.core.choosing import Goal, choose
from cutline.core.measuring import Measurement
from cutline.metrics import Limit


def nearest(measured: Measurement, goal: Goal, limit: Limit) -> tuple[float, Measurement] | None:
    """Its best value while the goal's other limits hold, and the pair that gives it.

    None if the others conflict by themselves. A share is found to 0.01%, and a count to one case.
    """
    others = tuple(each for each in goal.limits if each != limit)

    def attempt(*own: Limit) -> tuple[float, Measurement] | None:
        rule = choose(measured.slice, replace(goal, limits=(*others, *own), confidence=None))
        if rule is None:
            return None
        there = measured.under(rule)
        value = there.check(limit, None, goal.dates).value
        return None if value is None else (value, there)

    is_count = not limit.at_least and not limit.quantity.endswith("_share")
    best = attempt(replace(limit, wanted=0)) if limit.at_least else attempt()
    failed = limit.wanted
    while best and abs(best[0] - failed) > (1 if is_count else 1e-4):
        middle = (best[0] + failed) / 2
        found = attempt(replace(limit, wanted=middle))
        if found and not math.isclose(found[0], best[0]):
            best = found
        else:
            failed = middle
    return best
