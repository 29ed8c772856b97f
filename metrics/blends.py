"""The metrics that weigh both kinds of mistake in one number."""

import numpy as np

from .counts import Counts, Floats, ratio
from .metric import (
    ALL_FLAGGED,
    NO_FALSE_ALARMS,
    NO_NEGATIVES,
    NO_POSITIVES,
    NONE_CLEARED,
    NONE_FLAGGED,
    ONLY_CLEARED,
    Metric,
    Params,
)


def _f_score(c: Counts, beta: float) -> Floats:
    # From counts, so that it is 0 and not 0/0 when nothing is caught.
    return ratio((1 + beta**2) * c.tp, (1 + beta**2) * c.tp + beta**2 * c.fn + c.fp)


def _mcc(c: Counts, _: Params) -> Floats:
    spread = np.sqrt(c.flagged * c.positives) * np.sqrt(c.negatives * c.unflagged)
    return np.clip(ratio(c.tp * c.tn - c.fp * c.fn, spread), -1, 1)


def _kappa(c: Counts, _: Params) -> Floats:
    by_chance = c.flagged * c.negatives + c.positives * c.unflagged
    return ratio(2 * (c.tp * c.tn - c.fn * c.fp), by_chance)


F1 = Metric(
    id="f1",
    name="F1",
    plain="Both at once",
    also=("F1-score", "F-score", "F-measure", "Dice coefficient"),
    question="Are precision and recall both high? It is their harmonic mean.",
    formula=lambda c, _: _f_score(c, 1.0),
    written="2 × {tp} / (2 × {tp} + {fp} + {fn})",
    better="higher",
    kind="index",
    undefined_when=(ONLY_CLEARED,),
    use_when="You need one number, positives are rare, and neither mistake is clearly worse.",
    misleads="It ignores the cleared cases, and treats a miss and a false alarm as equal.",
)
FBETA = Metric(
    id="fbeta",
    name="F-beta",
    plain="Both, weighted",
    also=("Fβ", "F2", "F0.5"),
    question="Are both high, when recall matters β times as much as precision?",
    formula=lambda c, p: _f_score(c, p.beta),
    written="(1 + {beta}²) × {tp} / ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
    better="higher",
    kind="index",
    undefined_when=(ONLY_CLEARED,),
    use_when="One mistake is worse but you cannot price it: β = 2 for misses, 0.5 for alarms.",
    misleads="β is a judgement, and scores with different β cannot be compared.",
)
FOWLKES_MALLOWS = Metric(
    id="fowlkes_mallows",
    name="Fowlkes–Mallows index",
    plain="Both, more gently",
    also=("G-measure",),
    question="What is the geometric mean of precision and recall?",
    formula=lambda c, _: ratio(c.tp, np.sqrt(c.flagged * c.positives)),
    written="{tp} / √(({tp} + {fp}) × ({tp} + {fn}))",
    better="higher",
    kind="index",
    undefined_when=(NO_POSITIVES, NONE_FLAGGED),
    use_when="You want a mean of the two that punishes a gap less than F1 does.",
    misleads="Like F1, it ignores the cleared cases.",
)
BALANCED_ACCURACY = Metric(
    id="balanced_accuracy",
    name="Balanced accuracy",
    plain="Right in each class",
    question="How often is it right, if both classes count equally?",
    formula=lambda c, _: (ratio(c.tp, c.positives) + ratio(c.tn, c.negatives)) / 2,
    written="({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
    better="higher",
    kind="share",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES),
    use_when="One class is rare and you want guessing to score 50%.",
    misleads="It can be high while most flags are false alarms.",
)
MCC = Metric(
    id="mcc",
    name="Matthews correlation",
    plain="Match with the truth",
    also=("MCC", "phi coefficient"),
    question="How closely do the flags follow the truth, from −1 through 0 (chance) to 1?",
    formula=_mcc,
    written="({tp} × {tn} − {fp} × {fn}) / "
    "√(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
    better="higher",
    kind="index",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES, NONE_FLAGGED, ALL_FLAGGED),
    use_when="You want one number that is high only when all four cells are good.",
    misleads="It changes with prevalence, and knows nothing of what each mistake costs.",
)
KAPPA = Metric(
    id="kappa",
    name="Cohen's kappa",
    plain="Better than luck",
    also=("κ",),
    question="How much of the way from lucky guessing to perfect agreement has it come?",
    formula=_kappa,
    written="2 × ({tp} × {tn} − {fn} × {fp}) / "
    "(({tp} + {fp}) × ({fp} + {tn}) + ({tp} + {fn}) × ({fn} + {tn}))",
    better="higher",
    kind="index",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES),
    use_when="You compare two judges, or want accuracy with luck taken out.",
    misleads="The same model scores differently where positives are more or less common.",
)
YOUDEN = Metric(
    id="youden",
    name="Youden index",
    plain="Lead over chance",
    also=("Youden's J", "informedness"),
    question="How much more often is a positive flagged than a negative?",
    formula=lambda c, _: ratio(c.tp, c.positives) - ratio(c.fp, c.negatives),
    written="{tp} / ({tp} + {fn}) − {fp} / ({fp} + {tn})",
    better="higher",
    kind="index",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES),
    use_when="You want the point of the ROC curve that is furthest above the chance line.",
    misleads="With rare positives, its best threshold raises a great many false alarms.",
)
LR_PLUS = Metric(
    id="lr_plus",
    name="Positive likelihood ratio",
    plain="Weight of a flag",
    also=("LR+",),
    question="By how many times does a flag multiply the odds of being positive?",
    formula=lambda c, _: ratio(ratio(c.tp, c.positives), ratio(c.fp, c.negatives)),
    written="({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
    better="higher",
    kind="ratio",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES, NONE_FLAGGED, NO_FALSE_ALARMS),
    use_when="You carry a test to a population with another prevalence.",
    misleads="It swings wildly when there are only a few false alarms.",
)
LR_MINUS = Metric(
    id="lr_minus",
    name="Negative likelihood ratio",
    plain="Weight of an all-clear",
    also=("LR−",),
    question="By what factor does no flag shrink the odds of being positive?",
    formula=lambda c, _: ratio(ratio(c.fn, c.positives), ratio(c.tn, c.negatives)),
    written="({fn} / ({fn} + {tp})) / ({tn} / ({tn} + {fp}))",
    better="lower",
    kind="ratio",
    undefined_when=(NO_POSITIVES, NO_NEGATIVES, ALL_FLAGGED, NONE_CLEARED),
    use_when="You ask whether a test can rule something out.",
    misleads="It swings wildly when there are only a few misses.",
)
