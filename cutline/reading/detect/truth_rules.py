"""The evidence that a column holds the true labels: its name, then a table of rules."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import agreement
from cutline.reading.detect.outputs import ENOUGH_ROWS, MOST_WEIGHED, Outputs
from cutline.reading.detect.predicted import SCORED, same_split, says_machine, says_predicted
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.vocabulary import polarity

MAY_HIDE_A_CLASS = 500
"""A sample this large is probably part of a file, whose rare class it can miss."""
_ANY_TRUTH = words.SURELY_TRUTH | words.TRUTH | words.MAYBE_TRUTH | words.SOUGHT
_ANSWERS = words.TRUTH | {"class", "answer", "category"}


class Name(IntEnum):
    """How strongly a name alone says "truth"."""

    OTHER = 0  # pred, score, sex, id
    UNKNOWN = auto()  # left
    HINT = auto()  # fraud_flag
    LIKELY = auto()  # class, churn
    CHECKED = auto()  # final_label
    PLAIN = auto()  # label, target, human_label
    SURE = auto()  # y_true, actual


class Strength(IntEnum):
    """Weakest first. Columns of equal strength are rivals."""

    NONE = 0
    LAST_RESORT = auto()
    SHAPE = auto()
    HINT = auto()
    NUMBERED_BY_SCORES = auto()
    LIKELY = auto()
    PAIRED = auto()
    NAMED_BY_SCORES = auto()
    CHECKED = auto()
    PLAIN = auto()
    SURE = auto()


def name_of(column: Profile) -> Name:
    if says_predicted(column) or (column.says(SCORED) and not _is_outcome_of_a_score(column)):
        return Name.OTHER
    # "Obs" numbers the rows of SAS's listings, and a "reference" is as often a case's own.
    if column.words in (("obs",), ("reference",)) and len(column.values) == column.rows > 3:
        return Name.OTHER
    if column.says(words.SURELY_TRUTH) and column.says_only(_ANY_TRUTH):
        return Name.LIKELY if column.words == ("is", "real") else Name.SURE
    if column.says(words.TRUTH) and column.says_only(words.TRUTH):
        return Name.PLAIN
    for who, name in ((words.HUMAN, Name.PLAIN), (words.CHECKED, Name.CHECKED)):
        if column.says(who) and column.says(_ANSWERS) and column.says_only(who | _ANSWERS):
            return name
    if column.words[:1] == ("correct",) and column.words[-1] in _ANSWERS:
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


@dataclass(frozen=True)
class Candidate:
    """One column, beside the model's outputs."""

    column: Profile
    outputs: Outputs

    @property
    def name(self) -> Name:
        return name_of(self.column)

    @property
    def kinds(self) -> int:
        return len(self.column.values)

    @property
    def is_binary(self) -> bool:
        """A rare class can be absent from a sample."""
        may_be_rare = self.name > Name.UNKNOWN or self.column.rows > MAY_HIDE_A_CLASS
        alone = self.kinds == 1 and may_be_rare and polarity(min(self.column.values)) is not None
        return self.kinds == 2 or alone

    @property
    def repeats(self) -> bool:
        """Whether the values recur, as classes do."""
        return self.is_binary or 1 < self.kinds <= self.column.values.total() / 2

    @property
    def may_be_truth(self) -> bool:
        return self.name > Name.OTHER and not says_machine(self.column)


def _echoed(it: Candidate) -> bool:
    """Tools repeat the truth's name in the columns that they add: `BAD` beside `P_BAD1`."""
    column, outputs = it.column, it.outputs
    if not it.may_be_truth:
        return column.says(words.NOT_TRUTH) and any(p.echoes(column) for p in outputs.predicted)
    echoed = any(each.echoes(column) for each in (*outputs.scores, *outputs.predicted))
    return echoed and (it.is_binary or it.kinds < column.values.total())


def _in_both_files(it: Candidate) -> bool:
    """A submission gives its predictions the truth's name. A feature in both files is a copy."""
    column = it.column
    if column.title == column.name or not it.repeats or not column.words:
        return False
    twins = (c for c in it.outputs.columns if c is not column and c.words == column.words)
    return any(c.is_share or (c.sides == column.sides and c.keys != column.keys) for c in twins)


def _classes_named(it: Candidate) -> bool:
    """`low` and `high` beside a column of low and high."""
    return it.may_be_truth and bool(it.outputs.class_columns(it.column))


def _subject_named(it: Candidate) -> bool:
    """`target_dropout` beside `dropout_proba`."""
    subject, outputs = it.column.subject, (*it.outputs.scores, *it.outputs.predicted)
    own = (c for c in outputs if c.subject == subject and not looks_like_confidence(c.finite))
    return it.may_be_truth and it.repeats and bool(subject) and any(own)


def _correct_class(it: Candidate) -> bool:
    """OpenML's `correct` is the right class. Elsewhere it says whether the model was right."""
    column = it.column
    if column.words != ("correct",) or not it.outputs.speaks_of(column):
        return False
    if not all(isinstance(side, bool) for side in column.sides):
        return True
    if {("repeat",), ("fold",)} <= {each.words for each in it.outputs.columns}:
        return True
    # Were it a mark for being right, it would mostly say yes where the model said no.
    no = next((code for code, key in enumerate(column.values) if not polarity(key)), -1)
    said_no = (column.codes[p.codes_in(column) == no] for p in it.outputs.alike(column))
    return it.outputs.link(column).is_clear and all((e == no).mean() > 0.5 for e in said_no)


def _paired(it: Candidate) -> bool:
    """Predicted labels, or a second opinion, have its classes and agree with it."""
    column = it.column
    if it.name < Name.HINT or not it.may_be_truth or not it.repeats:
        return False
    others = it.outputs.alike(column)
    if not it.outputs.predicted and not it.outputs.scores:
        named = [c for c in it.outputs.columns if c is not column and name_of(c) >= Name.HINT]
        others = [c for c in named[:MOST_WEIGHED] if c.sides == column.sides]
    others = [each for each in others if not same_split(each, column)]
    return any(agreement(column.codes, each.codes_in(column)).is_clear for each in others)


def _qualified(it: Candidate) -> bool:
    """`target_dropout` or `toxic_label`, but not `label_source`."""
    said = it.column.words
    if not it.may_be_truth or not it.repeats or not said:
        return False
    return said[0] in ("target", "true", "actual") or said[-1] in words.TRUTH - {"y"}


def _numbered(it: Candidate) -> bool:
    return it.may_be_truth and bool(it.outputs.numbered_columns(it.column))


def _has_two_classes_or_the_models(it: Candidate) -> bool:
    return it.is_binary or bool(it.outputs.alike(it.column))


def _not_from_the_score(it: Candidate) -> bool:
    """A `classification` that the model's score does not give is somebody else's."""
    scores = it.outputs.scores
    if not it.column.says_only(words.MAYBE_PREDICTED) or it.column.rows < ENOUGH_ROWS:
        return False
    is_usable = bool(scores) and not any(looks_like_confidence(each.finite) for each in scores)
    return is_usable and it.repeats and it.outputs.link(it.column).size < _NEARLY_THE_MODELS


_NEARLY_THE_MODELS = 0.48


class Rule(NamedTuple):
    name: str
    strength: Strength
    holds: Callable[[Candidate], bool]


RULES = (
    Rule("called true", Strength.SURE, lambda it: it.name == Name.SURE),
    Rule("called a label", Strength.PLAIN, lambda it: it.name == Name.PLAIN),
    Rule("echoed by the outputs", Strength.PLAIN, _echoed),
    Rule("named alike in both files", Strength.PLAIN, _in_both_files),
    Rule("called a checked label", Strength.CHECKED, lambda it: it.name == Name.CHECKED),
    Rule("classes named by the scores", Strength.NAMED_BY_SCORES, _classes_named),
    Rule("subject named by the outputs", Strength.NAMED_BY_SCORES, _subject_named),
    Rule("agrees with predicted labels", Strength.PAIRED, _paired),
    Rule("called a class or an event", Strength.LIKELY, lambda it: it.name == Name.LIKELY),
    Rule("called some target", Strength.LIKELY, _qualified),
    Rule("classes numbered by the scores", Strength.NUMBERED_BY_SCORES, _numbered),
    Rule("the correct class", Strength.HINT, _correct_class),
    Rule(
        "a hint, and two classes or the model's",
        Strength.HINT,
        lambda it: it.name == Name.HINT and _has_two_classes_or_the_models(it),
    ),
    Rule(
        "two classes or the model's",
        Strength.SHAPE,
        lambda it: it.name == Name.UNKNOWN and _has_two_classes_or_the_models(it),
    ),
    Rule(
        "a hint, and many classes", Strength.SHAPE, lambda it: it.name == Name.HINT and it.repeats
    ),
    Rule("a verdict that is not the score's", Strength.SHAPE, _not_from_the_score),
    Rule(
        "many words",
        Strength.LAST_RESORT,
        lambda it: it.name == Name.UNKNOWN and it.repeats and it.column.numbers is None,
    ),
)
"""Strongest first. The first that holds gives a column's evidence."""


class Evidence(NamedTuple):
    """Compared field by field, so the later ones only break ties."""

    strength: Strength = Strength.NONE
    is_named: bool = False
    has_the_models_classes: bool = False
    is_binary: bool = False


def evidence_for(column: Profile, outputs: Outputs) -> Evidence:
    if not column.is_categorical or (column.is_id and len(column.values) > 2):
        return Evidence()
    it = Candidate(column, outputs)
    if (rule := next((each for each in RULES if each.holds(it)), None)) is None:
        return Evidence()
    # An echo is as good as a plain name, and a hint does not make up for many classes.
    is_named = it.name >= Name.HINT and Strength.SHAPE < rule.strength < Strength.PLAIN
    is_binary = it.is_binary or (rule.strength == Strength.SHAPE and it.name == Name.HINT)
    return Evidence(rule.strength, is_named, bool(outputs.alike(column)), is_binary)
