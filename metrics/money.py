"""The metrics that are sums of money, or of work."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .counts import Counts, Floats, ratio
from .metric import Gap, Metric, Params

Formula = Callable[[Counts, Params], Floats]


def _priced(
    formula: Formula, lacks: Callable[[Counts, Params], str | None], **entry: Any
) -> Metric:
    def where_given(c: Counts, p: Params) -> Floats:
        return np.full_like(c.tp, np.nan) if lacks(c, p) else formula(c, p)

    entry.setdefault("undefined_when", ())
    return Metric(formula=where_given, lacks=lacks, **entry)


def _cost(c: Counts, p: Params) -> Floats:
    """A price that was not given counts as nothing."""
    terms = [(p.cost_fn, c.fn), (p.cost_fp, c.fp)]
    if c.amounts:
        terms += [(p.cost_fn_share, c.amounts.fn), (p.cost_fp_share, c.amounts.fp)]
    if c.reviewed is not None:
        terms.append((p.cost_review, c.reviewed))
    # A count that is unknown must not spoil the total when it has no price.
    return sum((price * count for price, count in terms if price), np.zeros_like(c.tp))


def _cost_terms(c: Counts, p: Params) -> list[str]:
    terms = {
        "cost_fn": "{fn}",
        "cost_fp": "{fp}",
        "cost_fn_share": "the money missed",
        "cost_fp_share": "the money wrongly flagged",
        **({} if c.reviewed is None else {"cost_review": "the cases reviewed"}),
    }
    return [f"{{{name}}} × {what}" for name, what in terms.items() if getattr(p, name) is not None]


def _profit_terms(c: Counts, p: Params) -> list[str]:
    flags = [] if p.cost_flag is None else ["{cost_flag} × ({tp} + {fp})"]
    return ["{value_tp} × {tp}", *flags, *_cost_terms(c, p)]


COST = _priced(
    _cost,
    lambda _, p: None if p.has_costs else "it needs the cost of a miss and of a false alarm",
    id="cost",
    name="Cost",
    plain="Cost of mistakes",
    also=("misclassification cost",),
    question="What do the misses and false alarms cost together?",
    written="{cost_fn} × {fn} + {cost_fp} × {fp}",
    written_with=lambda c, p: " + ".join(_cost_terms(c, p)),
    better="lower",
    kind="money",
    use_when="You can put a price, even a rough one, on each mistake.",
    misleads="It is only as good as its prices. Without amounts, every miss is equally dear.",
)
PROFIT = _priced(
    lambda c, p: (p.value_tp or 0) * c.tp - (p.cost_flag or 0) * c.flagged - _cost(c, p),
    lambda _, p: "it needs the value of a catch" if p.value_tp is None else None,
    id="profit",
    name="Profit",
    plain="Earned",
    also=("net gain", "expected value"),
    question="What do the catches earn, after paying for every flag?",
    written="{value_tp} × {tp} − {cost_flag} × ({tp} + {fp})",
    written_with=lambda c, p: " − ".join(_profit_terms(c, p)),
    better="higher",
    kind="money",
    use_when="Acting on a case costs money, and pays only when the case is a real positive.",
    misleads="It takes every catch to pay. If only a third respond, use a third of the value.",
)
AMOUNT_RECALL = _priced(
    lambda c, _: ratio(c.amounts.tp, c.amounts.positives) if c.amounts else c.tp,
    lambda c, _: None if c.amounts else "it needs a column of amounts",
    id="amount_recall",
    name="Recall by amount",
    plain="Money caught",
    also=("value detection rate", "dollar recall"),
    question="Of the money in the real positives, how much was caught?",
    written="the money caught / the money in all positives",
    better="higher",
    kind="share",
    undefined_when=(Gap("the positives have no money", lambda c: np.full_like(c.tp, 1, np.bool_)),),
    use_when="Cases differ in size, as payments or loans do.",
    misleads="A few very large cases can decide it.",
)
CAUGHT = Metric(
    id="caught",
    name="Number caught",
    plain="Caught",
    question="How many real positives were flagged?",
    formula=lambda c, _: c.tp,
    written="{tp}",
    better="higher",
    kind="money",
    undefined_when=(),
    use_when="Only the flagged cases have labels, so that recall is unknown.",
    misleads="It says nothing of how many were missed.",
)
REVIEWED = Metric(
    id="review",
    name="Cases reviewed",
    plain="Sent to review",
    question="How many cases fall between the two thresholds?",
    formula=lambda c, _: np.zeros_like(c.tp) if c.reviewed is None else c.reviewed,
    written="the cases in the review band",
    better="lower",
    kind="money",
    undefined_when=(),
    use_when="The cleared and the flagged must each be safe enough, and reviews are scarce.",
    misleads="It takes every review to end right.",
)
