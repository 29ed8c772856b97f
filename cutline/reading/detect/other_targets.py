"""A file may hold several targets, each with a score of its own."""

from collections.abc import Iterable

from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import are_bands
from cutline.reading.detect.outputs import separation
from cutline.reading.detect.predicted import same_split, says_machine
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.detect.truth_rules import name_of


def other_target(score: Profile, label: Profile, columns: Iterable[Profile]) -> str | None:
    """The column that a score is named after and predicts better than `label`, if there is one."""
    subject, numbers = score.subject, score.numbers
    if not subject or numbers is None or (label.subject and label.subject <= subject):
        return None
    if looks_like_confidence(score.finite):
        return None
    for column in (each for each in columns if each.subject == subject and name_of(each)):
        is_models = says_machine(column) or column.says(words.MODEL)
        if is_models or not column.is_categorical or len(column.values) != 2:
            continue
        if same_split(column, label) or are_bands(column.codes, numbers):
            continue
        theirs = separation(column, numbers)
        is_paired = bool(label.subject) and label.subject.isdisjoint(subject)
        is_better = len(label.values) != 2 or theirs.size > separation(label, numbers).size
        # Names made to one pattern, as prob1_outcome and prob2_outcome, need no more proof.
        is_sibling = set(column.words) - subject == set(label.words) - label.subject != set()
        if theirs.size < 0.5 and (is_better or (is_paired and is_sibling)):
            return column.name
    return None
