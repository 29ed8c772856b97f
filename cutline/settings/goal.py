"""What each goal needs beside its name."""

from cutline.data.refusal import Refusal
from cutline.settings.model import Settings


def refuse_incomplete_goal(settings: Settings) -> None:
    if settings.best is None:
        return
    from cutline.metrics import goal_named

    try:
        goal = goal_named(settings.best[:60]).id
    except ValueError as error:
        raise Refusal(str(error), "best") from None
    given = settings.chosen().keys()
    both_costs = "The cheapest threshold needs the cost of a miss and the cost of a false alarm"
    both_sides = (
        "Reviewing the fewest needs a limit on the cleared (recall or NPV) and one on the flagged "
        "(specificity, precision or the number flagged)"
    )
    needs = {
        "cost": (both_costs, ("cost_fn", "cost_fn_share"), ("cost_fp", "cost_fp_share")),
        "profit": ("Earning the most needs what a catch is worth", ("value_tp",)),
        "amount_recall": ("Catching the most money needs a column of amounts", ("amount",)),
        "review": (
            both_sides,
            ("min_recall", "min_npv"),
            ("min_specificity", "min_precision", "max_flagged"),
        ),
    }
    message, *groups = needs.get(goal, ("",))
    for one_of in groups:
        if given.isdisjoint(one_of):
            raise Refusal(f"{message}. Give {'both' if groups[1:] else 'it'}.", one_of[0])
