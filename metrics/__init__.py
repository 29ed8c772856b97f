"""The mathematics, in numpy alone. Only `sweep` is public; the rest may change in any release."""

from .bootstrap import MATRIX_RESAMPLES, TUNING_RESAMPLES, Bins, middle_95, pair_flattery, retune
from .calibration import Reliability, logistic, logistic_line, net_benefit, reliability
from .chance import cases_behind, share_strays, shares_differ, surprise_needed
from .clustered import CellProducts, Clusters
from .counts import CELLS, Counts, Floats, Point, ratio
from .delong import auc_variance
from .drift import earliest_starts, isotonic
from .engine import Sweep, sweep
from .exact import cases_to_show, lower_bound, shows_at_least, upper_tail
from .intervals import FEW_CASES, Bounds, Seen, Z, closed_form, share_of, wilson
from .metric import UNLABELLED, Metric, Params, Term
from .money import CAUGHT
from .multiclass import (
    against_the_rest,
    class_matrix,
    class_summary,
    confused_pairs,
    quadratic_kappa,
)
from .paired import Difference, paired_variance, placements
from .pairs import best_pair
from .sampling import STRATA, draw_sample
from .search import Limit, best_index, merit, within
from .shifts import (
    Shift,
    confined_surprise,
    ended_fall,
    fall_surprise,
    lasting_fall,
    likeliest_to_fall,
    slope_start,
)
from .shortest import outer_edges, shortest_between
from .simulated import bell_counts, f1_contour, from_precision, from_rates, plain_average, two_bells
from .spots import MOST_PAIRED, Feature, looks, weak_spots
from .steps import rate_steps
from .stops import MOST_STOPS, stop_thresholds
from .table import GOALS, METRICS, PAIR_GOALS, SCORE_METRICS, TERMS, goal_named, metrics_for
from .tally import (
    AMOUNT,
    AMOUNT_SQUARED,
    COUNT,
    ROUNDING,
    WEIGHT,
    WEIGHT_SQUARED,
    ClassTally,
    Sums,
    Tally,
    amount_sums,
    mass_of,
    reweighted,
    row_sums,
)

__all__ = [
    "AMOUNT",
    "AMOUNT_SQUARED",
    "CAUGHT",
    "CELLS",
    "COUNT",
    "FEW_CASES",
    "GOALS",
    "MATRIX_RESAMPLES",
    "METRICS",
    "MOST_PAIRED",
    "MOST_STOPS",
    "PAIR_GOALS",
    "ROUNDING",
    "SCORE_METRICS",
    "STRATA",
    "TERMS",
    "TUNING_RESAMPLES",
    "UNLABELLED",
    "WEIGHT",
    "WEIGHT_SQUARED",
    "Bins",
    "Bounds",
    "CellProducts",
    "ClassTally",
    "Clusters",
    "Counts",
    "Difference",
    "Feature",
    "Floats",
    "Limit",
    "Metric",
    "Params",
    "Point",
    "Reliability",
    "Seen",
    "Shift",
    "Sums",
    "Sweep",
    "Tally",
    "Term",
    "Z",
    "against_the_rest",
    "amount_sums",
    "auc_variance",
    "bell_counts",
    "best_index",
    "best_pair",
    "cases_behind",
    "cases_to_show",
    "class_matrix",
    "class_summary",
    "closed_form",
    "confined_surprise",
    "confused_pairs",
    "draw_sample",
    "earliest_starts",
    "ended_fall",
    "f1_contour",
    "fall_surprise",
    "from_precision",
    "from_rates",
    "goal_named",
    "isotonic",
    "lasting_fall",
    "likeliest_to_fall",
    "logistic",
    "logistic_line",
    "looks",
    "lower_bound",
    "mass_of",
    "merit",
    "metrics_for",
    "middle_95",
    "net_benefit",
    "outer_edges",
    "pair_flattery",
    "paired_variance",
    "placements",
    "plain_average",
    "quadratic_kappa",
    "rate_steps",
    "ratio",
    "reliability",
    "retune",
    "reweighted",
    "row_sums",
    "share_of",
    "share_strays",
    "shares_differ",
    "shortest_between",
    "shows_at_least",
    "slope_start",
    "stop_thresholds",
    "surprise_needed",
    "sweep",
    "two_bells",
    "upper_tail",
    "weak_spots",
    "wilson",
    "within",
]
