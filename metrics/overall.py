"""The entries that are not functions of one matrix."""

from .calibration import net_benefit_at
from .metric import ScoreMetric

ROC_AUC = ScoreMetric(
    id="roc_auc",
    name="AUC",
    plain="Ranking quality",
    also=("area under the ROC curve", "c-statistic"),
    question="How often does a random positive outscore a random negative?",
    formula=lambda sweep, _: sweep.roc_auc,
    needs_probabilities=False,
    written="the area under the curve of recall against the false positive rate",
    better="higher",
    kind="index",
    use_when="You compare models before any threshold is chosen. 0.5 is chance and 1 is perfect.",
    misleads="With rare positives it can be high while nearly every flag is a false alarm.",
)
AVERAGE_PRECISION = ScoreMetric(
    id="average_precision",
    name="Average precision",
    plain="Precision throughout",
    also=("AP", "area under the precision-recall curve"),
    question="On average, how precise is the model at the moment it catches each positive?",
    formula=lambda sweep, _: sweep.average_precision,
    needs_probabilities=False,
    written="the sum, over thresholds, of precision × the gain in recall",
    better="higher",
    kind="index",
    use_when="Positives are rare and the top of the ranking matters most.",
    misleads="Guessing scores the prevalence, so it cannot be compared across data sets.",
)
BRIER = ScoreMetric(
    id="brier",
    name="Brier score",
    plain="Squared error",
    question="How far are the probabilities from what happened?",
    formula=lambda sweep, _: sweep.calibration["brier"],
    written="the mean of (probability − outcome)²",
    better="lower",
    kind="index",
    use_when="People will read the scores as chances.",
    misleads="With rare positives it is near 0 even for a model that knows nothing.",
)
LOG_LOSS = ScoreMetric(
    id="log_loss",
    name="Log loss",
    plain="Surprise",
    also=("cross-entropy",),
    question="How surprised is the model by what happened?",
    formula=lambda sweep, _: sweep.calibration["log_loss"],
    written="the mean of −ln(the probability given to the true outcome)",
    better="lower",
    kind="ratio",
    use_when="Confident mistakes should count heavily.",
    misleads="One certain and wrong prediction makes it infinite.",
)
NET_BENEFIT = ScoreMetric(
    id="net_benefit",
    name="Net benefit",
    plain="Worth of acting",
    question="How many catches per case remain after paying for the false alarms?",
    formula=net_benefit_at,
    follows_threshold=True,
    written="(TP − FP × t / (1 − t)) / all cases, at threshold t",
    better="higher",
    kind="index",
    use_when="The threshold is the risk at which acting becomes worthwhile.",
    misleads="It assumes that the threshold states the true trade between the two mistakes.",
)
CALIBRATION_SLOPE = ScoreMetric(
    id="calibration_slope",
    name="Calibration slope",
    plain="Boldness",
    question="Are the probabilities too extreme (under 1) or too timid (over 1)?",
    formula=lambda sweep, _: sweep.calibration["calibration_slope"],
    written="the slope of a logistic regression of the outcome on the log-odds",
    better=None,
    kind="ratio",
    use_when="You check a model on new data for overfitting.",
    misleads="A slope of 1 does not rule out probabilities that are all too high or too low.",
)
CALIBRATION_INTERCEPT = ScoreMetric(
    id="calibration_intercept",
    name="Calibration intercept",
    plain="Lean",
    also=("calibration-in-the-large",),
    question="Are the probabilities too high (under 0) or too low (over 0) on the whole?",
    formula=lambda sweep, _: sweep.calibration["calibration_intercept"],
    written="the intercept of a logistic regression on the log-odds, with the slope held at 1",
    better=None,
    kind="ratio",
    use_when="A model moves to a place where positives are more or less common.",
    misleads="Errors in opposite directions cancel out.",
)
OE_RATIO = ScoreMetric(
    id="oe_ratio",
    name="Observed-to-expected ratio",
    plain="Seen against predicted",
    also=("O/E",),
    question="How many positives were there for each one that the model expected?",
    formula=lambda sweep, _: sweep.calibration["oe_ratio"],
    written="the positives / the sum of the probabilities",
    better=None,
    kind="ratio",
    use_when="You forecast how many positives there will be.",
    misleads="The total can be right while every single probability is wrong.",
)
