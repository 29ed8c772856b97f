"""The evidence that one column is a score, as a table of rules."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.reading import vocabulary as words
from cutline.reading.detect.model import Rank
from cutline.reading.detect.profile import Profile

SCORING = words.PROBABILITY | words.SCORE | words.CONFIDENCE | words.PREDICTED
_SPELT_OUT = frozenset(word for word in words.PROBABILITY if len(word) > 2)


class Rule(NamedTuple):
    """`holds` takes the column, and the truth if that is known yet."""

    name: str
    rank: Rank
    holds: Callable[[Profile, Profile | None], object]


def is_bare(column: Profile, label: Profile | None) -> bool:
    """Whether every word of a name speaks of a model or of the truth, unlike credit_score."""
    known = SCORING | words.MODEL | words.LOGIT | words.SOUGHT | set(label.words if label else ())
    return column.says_only(known | {w for w in column.words if len(w) == 1 or w.isdigit()})


def runs_together(column: Profile) -> bool:
    """Whether a name without breaks, such as riskscore, speaks of a score."""
    return any(part in "".join(column.words) for part in ("pred", "prob", "score"))


def is_negated(column: Profile) -> bool:
    return any(word in words.NEGATION for word in column.words[:-1])


def _is_named(column: Profile, label: Profile | None) -> bool:
    # A competition's submission gives its scores the name of the truth.
    submitted = label is not None and label.words == column.words != ()
    return column.says(SCORING | words.MODEL) or submitted


def _is_other_measure(column: Profile, _: Profile | None) -> bool:
    name = "_".join(column.words)
    # The probability given to the true class could only be worked out knowing the answer.
    if re.search(r"^hat$|(^|_)p_?val(ue)?$|(true|actual|correct)_(class|label)(_|$)", name):
        return True
    # Weka's margin is also measured from the true class.
    if re.search(r"^prediction_margin$|^f_1_score$", name) or column.says(words.ABOUT_A_SCORE):
        return True
    if column.words[-1:] == ("id",) and column.is_whole:
        return True
    return column.says(words.NOT_A_SCORE) and not column.says(words.PROBABILITY | words.SCORE)


def _is_outcome(column: Profile, _: Profile | None) -> bool:
    """As `prob2_outcome` is: another score's truth."""
    ends_so = not (words.TRUTH | words.SURELY_TRUTH).isdisjoint(column.words[-1:])
    return ends_so and _has_two_values(column, None)


def _has_two_values(column: Profile, _: Profile | None) -> bool:
    return column.is_whole and len(np.unique(column.finite)) <= 2


def _is_probability(column: Profile, _: Profile | None) -> bool:
    if column.says(_SPELT_OUT):
        return column.lies_within(1) or column.lies_within(100)
    return column.says(words.PROBABILITY) and column.is_share


RULES = (
    Rule("no numbers, or an id", Rank.NONE, lambda c, _: not len(c.finite) or c.is_id),
    Rule("another measure", Rank.NONE, _is_other_measure),
    Rule("an outcome", Rank.NONE, _is_outcome),
    Rule("a probability", Rank.PROBABILITY, _is_probability),
    Rule("called a probability, but out of range", Rank.RAW, lambda c, _: c.says(_SPELT_OUT)),
    Rule(
        "a share with a score's name",
        Rank.SHARE,
        lambda c, label: c.is_share and (_is_named(c, label) or runs_together(c)),
    ),
    Rule("a share", Rank.UNNAMED_SHARE, lambda c, _: c.is_share),
    Rule(
        "called just a score",
        Rank.RAW,
        lambda c, label: (
            is_bare(c, label) and c.says((words.SCORE - {"decision"}) | words.PROBABILITY)
        ),
    ),
    Rule("two whole values", Rank.NONE, _has_two_values),
    Rule(
        "named after a model",
        Rank.RAW,
        lambda c, label: is_bare(c, label) and (_is_named(c, label) or c.says(words.LOGIT)),
    ),
    Rule(
        "something else's score",
        Rank.NAMED_FEATURE,
        lambda c, _: c.says(words.SCORE | words.PREDICTED),
    ),
    Rule("a number", Rank.NUMBER, lambda *_: True),
)
"""The first that holds gives the rank."""


def rank_of(column: Profile, label: Profile | None = None) -> Rank:
    rank = next(each.rank for each in RULES if each.holds(column, label))
    return min(rank, Rank.NAMED_FEATURE) if column.says(words.FROM_A_SCORE) else rank
