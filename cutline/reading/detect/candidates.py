"""Each column's points as the truth: for its name, and for how the model's outputs follow it."""

from dataclasses import dataclass
from functools import cached_property

from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import Link
from cutline.reading.detect.class_names import is_usual_class
from cutline.reading.detect.names import Name, name_of, says_machine
from cutline.reading.detect.outputs import ENOUGH_ROWS, Outputs
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.vocabulary import polarity

_PREFIXES = ("target", "true", "actual")
MAY_HIDE_A_CLASS = 500
"""A sample this large is probably part of a file, whose rare class it can miss."""
NAMED_BY_OUTPUTS, LAST_RESORT = 60, 1
FOLLOWED, SAME_CLASSES, OTHER_CLASSES = 30, 20, -30
_NUMBERED_BY_OUTPUTS, _CONSTANT_LABEL, _CONSTANT = 35, 35, 15
"""A column of one class falls just behind any other that the outputs follow."""
_NEARLY_THE_MODELS = 0.48


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column, paired with the outputs. `positive` is the key of the class asked for."""

    column: Profile
    outputs: Outputs
    positive: str = ""

    @cached_property
    def name(self) -> Name:
        return name_of(self.column)

    @property
    def kinds(self) -> int:
        return len(self.column.values)

    @property
    def link(self) -> Link:
        return self.outputs.link(self.column)

    @cached_property
    def is_decision(self) -> bool:
        """Whether the scores reproduce it. A name that says "true" is trusted."""
        return self.name < Name.SURE and self.outputs.reproduce(self.column)

    @property
    def is_followed(self) -> bool:
        return self.link.is_clear and not (self.is_decision or self.has_other_classes)

    @cached_property
    def has_other_classes(self) -> bool:
        """Whether the outputs are about other classes. A model may never predict some."""
        column, outputs = self.column, self.outputs
        if self.kinds < 2 or outputs.speaks_of(column):
            return False
        if self.link.is_clear or outputs.classes > 2:
            return self.kinds == 2 < outputs.classes
        if said := [each for each in outputs.predicted if each is not column]:
            may_be_codes = any(c.are_codes and len(c.values) == self.kinds for c in said)
            may_be_some = self.name >= Name.PLAIN and any(c.sides < column.sides for c in said)
            return not (may_be_codes or may_be_some)
        return self.kinds > 2 and bool(outputs.lone_share) and not self.positive

    @cached_property
    def points(self) -> int:
        column, points = self.column, self.name_points
        if self.kinds == 1:
            if not is_usual_class(min(column.values)):
                return LAST_RESORT
            if self.name == Name.SURE or column.rows > MAY_HIDE_A_CLASS:
                return points + FOLLOWED * (points > Name.UNKNOWN)
            return _CONSTANT_LABEL if points >= Name.PLAIN else min(points, _CONSTANT)
        if self.is_decision:
            # No model is so good that one score sorts three true classes without a mistake.
            return LAST_RESORT if self.outputs.are_banded(column) else min(points, self.name)
        if self.name < Name.PLAIN and self.lacks_the_positive:
            return LAST_RESORT
        # Any feature may be 0 and 1, like the predictions, but few share their words.
        if self.name < Name.PLAIN:
            points += SAME_CLASSES * (self.outputs.speaks_of(column) and not column.are_codes)
            points += OTHER_CLASSES * self.has_other_classes
        return max(LAST_RESORT, points + FOLLOWED * self.is_followed)

    @property
    def order(self) -> tuple[int, bool, bool, bool]:
        """The later fields only break ties."""
        is_named = Name.UNKNOWN < self.name_points < Name.PLAIN and self.name >= Name.HINT
        return self.points, is_named, bool(self.outputs.alike(self.column)), self._is_binary

    @property
    def lacks_the_positive(self) -> bool:
        return self._names_a_class and self.positive not in self.column.values

    @property
    def _names_a_class(self) -> bool:
        return bool(self.positive) and not (
            is_usual_class(self.positive) or self.positive.isdigit()
        )

    @property
    def _is_binary(self) -> bool:
        """A rare class can be absent from a sample."""
        may_be_rare = self.name > Name.UNKNOWN or self.column.rows > MAY_HIDE_A_CLASS
        alone = self.kinds == 1 and may_be_rare and polarity(min(self.column.values)) is not None
        return self.kinds == 2 or alone

    @cached_property
    def name_points(self) -> int:
        """For its own name, or for what the outputs' names say of it. With none it is no truth."""
        column, outputs, name, said = self.column, self.outputs, self.name, self.column.words
        if not column.is_categorical or (column.is_id and self.kinds > 2):
            return 0
        repeats = self._is_binary or 1 < self.kinds <= column.values.total() / 2
        may_be = name > Name.OTHER and not says_machine(column)
        if name >= Name.PLAIN:
            return name
        if self._is_echoed(may_be) or (repeats and outputs.are_submitted_for(column)):
            return Name.PLAIN
        if name == Name.CHECKED:
            return name
        if may_be and (outputs.class_columns(column) or (repeats and outputs.are_about(column))):
            return NAMED_BY_OUTPUTS
        # As in `target_dropout` and `toxic_label`, but not `label_source`.
        is_qualified = bool(said) and (said[0] in _PREFIXES or said[-1] in words.TRUTH - {"y"})
        if name == Name.LIKELY or (may_be and repeats and is_qualified):
            return Name.LIKELY
        if may_be and outputs.numbered_columns(column):
            return _NUMBERED_BY_OUTPUTS
        if name and (self._is_binary or outputs.alike(column)):
            return name
        if said == ("correct",):
            return Name.HINT if self._is_the_right_class() else 0
        if repeats and (name == Name.HINT or self._is_a_persons_verdict()):
            return Name.UNKNOWN
        return LAST_RESORT if name and repeats and column.numbers is None else 0

    def _is_echoed(self, may_be: bool) -> bool:
        """Tools repeat the truth's name in the columns that they add: `BAD` beside `P_BAD1`."""
        column, outputs = self.column, self.outputs
        if not may_be:
            return column.says(words.NOT_TRUTH) and any(p.echoes(column) for p in outputs.predicted)
        echoed = any(each.echoes(column) for each in (*outputs.scores, *outputs.predicted))
        return echoed and (self._is_binary or self.kinds < column.values.total())

    def _is_the_right_class(self) -> bool:
        """Were it a mark for being right, it would mostly say yes where the model said no."""
        column = self.column
        if column.sides != {True, False}:
            return self.outputs.speaks_of(column)
        no = [polarity(key) for key in column.values].index(False)
        said_no = [column.codes[p.codes_in(column) == no] for p in self.outputs.alike(column)]
        return self.link.is_clear and bool(said_no) and all((e == no).mean() > 0.5 for e in said_no)

    def _is_a_persons_verdict(self) -> bool:
        """A `classification` that the model's score does not give is somebody else's."""
        column, scores = self.column, self.outputs.scores
        if not column.says_only(words.MAYBE_PREDICTED):
            return False
        if self._names_a_class and not scores:
            return self.positive in column.values
        is_usable = bool(scores) and not any(looks_like_confidence(each.finite) for each in scores)
        return is_usable and column.rows >= ENOUGH_ROWS and self.link.size < _NEARLY_THE_MODELS
