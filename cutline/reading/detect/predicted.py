"""Which columns hold a model's predicted labels."""

from collections.abc import Iterable
from itertools import islice

from cutline.reading import vocabulary as words
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.profile import Profile

SCORED = words.PROBABILITY | words.SCORE | words.CONFIDENCE
SHIFTED = {frozenset("01"), frozenset("12")}


def says_predicted(column: Profile) -> bool:
    # SAS writes the class that a case went into as I_Target.
    return column.says(words.PREDICTED) or (column.words[:1] == ("i",) and len(column.words) > 1)


def same_split(a: Profile, b: Profile) -> bool:
    """Whether two columns are one, perhaps as codes and as names."""
    pairs = set(zip(a.keys, b.keys, strict=True))
    renamed = a.keys == b.keys or not a.values.keys() & b.values.keys()
    return renamed and len(pairs) == len(set(a.keys)) == len(set(b.keys))


def predicted_columns(
    columns: Iterable[Profile], label: Profile, classes: Classes
) -> list[Profile]:
    """The columns that may hold predicted labels, with those whose names say so alone if any."""

    def fits(column: Profile) -> bool:
        if not column.is_categorical or column.is_share:
            return False
        # Classes counted from 1 in one column and from 0 in the other share a misleading 1.
        if {frozenset(column.values), frozenset(classes.names)} == SHIFTED:
            return False
        known = sum(n for key, n in column.values.items() if classes.meant_by(key) >= 0)
        strange = [key for key in column.values if classes.meant_by(key) < 0]
        if len(classes.names) == 1 and says_predicted(column):
            return len(column.values) <= 2
        return known > column.values.total() / 2 and len(strange) <= len(classes.names)

    def hints(column: Profile) -> bool:
        named = column.says_only(words.TRUTH | words.MODEL | {"response", "class"})
        named = named or column.title.lower().endswith((".label", ".class"))
        return (named or column.echoes(label)) and not column.says(SCORED) and not copies(column)

    def copies(column: Profile) -> bool:
        return column.words != label.words and same_split(column, label)

    columns = list(columns)
    for says in (says_predicted, hints):
        if found := [each for each in columns if says(each) and fits(each)]:
            return found
    # Beside the truth, a lone column of the same classes can only be the prediction.
    rest = list(islice((each for each in columns if not each.is_id), 2))
    if len(rest) == 1 and not rest[0].says(SCORED | words.NOT_TRUTH) and fits(rest[0]):
        return rest
    return []
