"""The metrics that are one part of the matrix as a share of another."""

from collections.abc import Callable
from typing import Any

from .counts import Counts, Floats, ratio
from .metric import ALL_FLAGGED, NO_NEGATIVES, NO_POSITIVES, NONE_FLAGGED, Metric


def _share(parts: Callable[[Counts], tuple[Floats, Floats]], **entry: Any) -> Metric:
    return Metric(formula=lambda c, _: ratio(*parts(c)), parts=parts, kind="share", **entry)


ACCURACY = _share(
    lambda c: (c.tp + c.tn, c.total),
    id="accuracy",
    name="Accuracy",
    plain="Right overall",
    question="Of all the cases, how many were called correctly?",
    written="({tp} + {tn}) / ({tp} + {fp} + {fn} + {tn})",
    better="higher",
    undefined_when=(),
    use_when="The classes are about equally common and both mistakes cost the same.",
    misleads="When positives are rare, flagging nobody scores nearly 100%.",
)
PRECISION = _share(
    lambda c: (c.tp, c.flagged),
    id="precision",
    name="Precision",
    plain="Right when flagged",
    also=("positive predictive value", "PPV"),
    question="Of those flagged, how many were right?",
    written="{tp} / ({tp} + {fp})",
    better="higher",
    undefined_when=(NONE_FLAGGED,),
    use_when="A false alarm is costly, or someone must act on every flag.",
    misleads="Flagging one sure case scores 100%. It also falls when positives are rarer in use "
    "than in the test.",
)
RECALL = _share(
    lambda c: (c.tp, c.positives),
    id="recall",
    name="Recall",
    plain="Caught",
    also=("sensitivity", "true positive rate", "TPR", "hit rate"),
    question="Of the real positives, how many were caught?",
    written="{tp} / ({tp} + {fn})",
    better="higher",
    undefined_when=(NO_POSITIVES,),
    use_when="A miss is costly, as in screening or fraud.",
    misleads="Flagging everybody scores 100%, since false alarms do not count against it.",
)
SPECIFICITY = _share(
    lambda c: (c.tn, c.negatives),
    id="specificity",
    name="Specificity",
    plain="Cleared",
    also=("true negative rate", "TNR", "selectivity"),
    question="Of the real negatives, how many were left alone?",
    written="{tn} / ({tn} + {fp})",
    better="higher",
    undefined_when=(NO_NEGATIVES,),
    use_when="You need to know how well the innocent or healthy are spared.",
    misleads="When negatives are many, 99% can still mean far more false alarms than catches.",
)
FPR = _share(
    lambda c: (c.fp, c.negatives),
    id="fpr",
    name="False positive rate",
    plain="Wrongly flagged",
    also=("fall-out", "false alarm rate", "1 − specificity"),
    question="Of the real negatives, how many were flagged by mistake?",
    written="{fp} / ({fp} + {tn})",
    better="lower",
    undefined_when=(NO_NEGATIVES,),
    use_when="You want the chance that an innocent case is troubled.",
    misleads="It is not the share of flags that are wrong: that is the false discovery rate.",
)
FNR = _share(
    lambda c: (c.fn, c.positives),
    id="fnr",
    name="False negative rate",
    plain="Missed",
    also=("miss rate", "1 − recall"),
    question="Of the real positives, how many were missed?",
    written="{fn} / ({fn} + {tp})",
    better="lower",
    undefined_when=(NO_POSITIVES,),
    use_when="You want the chance that a real case slips through.",
    misleads="Flagging everybody brings it to zero.",
)
FDR = _share(
    lambda c: (c.fp, c.flagged),
    id="fdr",
    name="False discovery rate",
    plain="Wrong when flagged",
    also=("1 − precision",),
    question="Of those flagged, how many were false alarms?",
    written="{fp} / ({fp} + {tp})",
    better="lower",
    undefined_when=(NONE_FLAGGED,),
    use_when="You want the share of follow-up work that will be wasted.",
    misleads="It rises as positives grow rarer, with no change in the model.",
)
NPV = _share(
    lambda c: (c.tn, c.unflagged),
    id="npv",
    name="Negative predictive value",
    plain="Right when not flagged",
    also=("NPV",),
    question="Of those not flagged, how many were really negative?",
    written="{tn} / ({tn} + {fn})",
    better="higher",
    undefined_when=(ALL_FLAGGED,),
    use_when="Someone asks how far an all-clear can be trusted.",
    misleads="When positives are rare it is near 100% for any model, even a useless one.",
)
PREVALENCE = _share(
    lambda c: (c.positives, c.total),
    id="prevalence",
    name="Prevalence",
    plain="Really positive",
    also=("base rate",),
    question="Of all the cases, how many are really positive?",
    written="({tp} + {fn}) / ({tp} + {fp} + {fn} + {tn})",
    better=None,
    undefined_when=(),
    use_when="Always read it first: it sets what accuracy and precision mean.",
    misleads="A test set that was balanced on purpose does not show the rate in real use.",
)
FLAGGED_SHARE = _share(
    lambda c: (c.flagged, c.total),
    id="flagged_share",
    name="Flagged share",
    plain="Workload",
    also=("alert rate", "selection rate"),
    question="Of all the cases, how many are flagged?",
    written="({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
    better=None,
    undefined_when=(),
    use_when="A team can review only so many cases.",
    misleads="It says nothing of whether the right cases are flagged.",
)
