"""The mathematics, in numpy alone. Only `sweep` is public; the rest may change in any release."""

from .counts import CELLS, Counts, Floats, Point, ratio
from .engine import Sweep, sweep
from .metric import Metric, Params, Term
from .search import Limit, best_index, merit, within
from .stops import MOST_STOPS, stop_thresholds
from .table import GOALS, METRICS, TERMS, goal_named
from .tally import ClassTally, Tally

__all__ = [
    "CELLS",
    "GOALS",
    "METRICS",
    "MOST_STOPS",
    "TERMS",
    "ClassTally",
    "Counts",
    "Floats",
    "Limit",
    "Metric",
    "Params",
    "Point",
    "Sweep",
    "Tally",
    "Term",
    "best_index",
    "goal_named",
    "merit",
    "ratio",
    "stop_thresholds",
    "sweep",
    "within",
]
