"""What a column's name suggests, before its values are weighed."""

import re
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from cutline.reading import vocabulary as words
from cutline.reading.detect.model import Rank
from cutline.reading.detect.profile import Profile

SCORED = words.PROBABILITY | words.SCORE | words.CONFIDENCE
SCORING = SCORED | words.PREDICTED
ANSWERS = words.TRUTH | {"response", "class", "answer", "category", "verdict"}
_ANY_TRUTH = words.SURELY_TRUTH | words.TRUTH | words.MAYBE_TRUTH | words.SOUGHT
_SPELT_OUT = frozenset(word for word in words.PROBABILITY if len(word) > 2)
# The probability given to the true class could only be worked out knowing the answer.
_STATISTIC = re.compile(r"(^|_)p_?val(ue)?$|(true|actual|correct)_(class|label)(_|$)|^f_1_score$")


class Name(IntEnum):
    """The points that a column earns as the truth by its name alone."""

    OTHER = 0  # pred, score, sex, id
    UNKNOWN = 10  # left
    HINT = 30  # fraud_flag
    LIKELY = 40  # class, churn
    CHECKED = 70  # final_label
    PLAIN = 80  # label, target, human_label
    SURE = 150  # y_true, actual


def are_only_flags(columns: Iterable[Profile]) -> bool:
    """Whether a list that Cutline wrote has come back without the cases that it did not flag.

    Its scores are then all high, which is no sign that they are confidences.
    """
    decisions = [each.values for each in columns if each.words[-1:] == ("decision",)]
    return any(
        "flagged" in each and each.keys() <= {"flagged", "review", "reviewed", "skipped"}
        for each in decisions
    )


def says_predicted(column: Profile) -> bool:
    return column.says(words.PREDICTED)


def says_machine(column: Profile) -> bool:
    """As `gpt_label` and `model_answer` do."""
    is_checked = column.says(words.HUMAN | words.CHECKED | words.SURELY_TRUTH | SCORED)
    return column.says(words.MACHINE | words.MODEL) and column.says(ANSWERS) and not is_checked


def says_output(column: Profile) -> bool:
    return says_predicted(column) or says_machine(column)


def name_of(column: Profile) -> Name:
    if says_predicted(column) or (column.says(SCORED) and not _is_outcome_of_a_score(column)):
        return Name.OTHER
    # A "reference" is as often a case's own number.
    if column.words == ("reference",) and len(column.values) == column.rows > 3:
        return Name.OTHER
    if column.says(words.SURELY_TRUTH) and column.says_only(_ANY_TRUTH):
        return Name.LIKELY if column.words == ("is", "real") else Name.SURE
    if column.says_only(words.TRUTH):
        return Name.PLAIN
    answers = ANSWERS - {"response", "verdict"}
    for who, name in ((words.HUMAN, Name.PLAIN), (words.CHECKED, Name.CHECKED)):
        if column.says(who) and column.says(answers) and column.says_only(who | answers):
            return name
    if column.words[:1] == ("correct",) and column.words[-1] in answers:
        return Name.HINT
    if column.words[:1] in (("true",), ("actual",)) and not column.says({"correct", "error"}):
        return Name.HINT
    if column.says(words.NOT_TRUTH) or (column.says(words.ID) and not column.says(_ANY_TRUTH)):
        return Name.OTHER
    if column.says_only(_ANY_TRUTH):
        return Name.LIKELY
    return Name.HINT if column.says(_ANY_TRUTH | words.HUMAN) else Name.UNKNOWN


def _is_outcome_of_a_score(column: Profile) -> bool:
    """As `prob1_outcome` is, but not `outcome_prob`."""
    ends_so = column.words[-1] in words.TRUTH | {"result"} and not column.says({"label", "labels"})
    return column.says(words.SURELY_TRUTH) or (ends_so and column.is_whole)


def is_bare(column: Profile, label: Profile | None) -> bool:
    """Whether every word of a name speaks of a model or of the truth, unlike credit_score."""
    known = SCORING | words.MODEL | words.LOGIT | words.SOUGHT | set(label.words if label else ())
    marks = {w for w in column.words if len(w) == 1 or w.isdigit()} - {"z", "t"}
    return column.says_only(known | marks)


def is_graded(column: Profile) -> bool:
    """Whether it is named like a score and holds several numbers, as a judge's 1 to 5 does."""
    is_named = column.says(words.SCORE | words.LOGIT) and not column.is_id
    return is_named and len(column.finite) > 0 and column.distinct > 2


def runs_together(column: Profile) -> bool:
    """Whether a name without breaks, such as riskscore, speaks of a score."""
    return any(part in "".join(column.words) for part in ("pred", "prob", "score"))


def rank_of(column: Profile, label: Profile | None = None) -> Rank:
    """How much a column looks like a score. `label` is the truth, if that is known yet."""
    if column.says_only(words.MEASURES, words.KINDS_OF_MEASURE) and not column.is_whole:
        return Rank.UNNAMED_SHARE
    if not len(column.finite) or column.is_id or _is_other_measure(column):
        return Rank.NONE
    rank = _rank_of_numbers(column, label)
    return min(rank, Rank.NAMED_FEATURE) if column.says(words.FROM_A_SCORE) else rank


def _is_other_measure(column: Profile) -> bool:
    if _STATISTIC.search("_".join(column.words)) or column.says(words.ABOUT_A_SCORE):
        return True
    if column.words[-1:] == ("id",) and column.is_whole:
        return True
    return column.says(words.NOT_A_SCORE) and not column.says(words.PROBABILITY | words.SCORE)


def _rank_of_numbers(column: Profile, label: Profile | None) -> Rank:
    has_two_values = column.is_whole and len(np.unique(column.finite)) <= 2
    # A competition's submission gives its scores the name of the truth.
    is_named = column.says(SCORING | words.MODEL) or bool(label and label.is_named_like(column))
    if has_two_values and not (words.TRUTH | words.SURELY_TRUTH).isdisjoint(column.words[-1:]):
        return Rank.NONE
    if column.says(_SPELT_OUT):
        return Rank.PROBABILITY if column.lies_within(100) else Rank.RAW
    if column.is_share:
        if column.says(words.PROBABILITY):
            return Rank.PROBABILITY
        return Rank.SHARE if is_named or runs_together(column) else Rank.UNNAMED_SHARE
    if is_bare(column, label) and column.says((words.SCORE - {"decision"}) | words.PROBABILITY):
        return Rank.RAW
    if has_two_values:
        return Rank.NONE
    if is_bare(column, label) and (is_named or column.says(words.LOGIT)):
        return Rank.RAW
    return Rank.NAMED_FEATURE if column.says(words.SCORE | words.PREDICTED) else Rank.NUMBER
