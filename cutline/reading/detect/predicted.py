"""Which columns hold a model's predicted labels."""

from collections.abc import Iterable
from itertools import islice

from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import agreement
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.names import ANSWERS, SCORED, says_machine, says_output, says_predicted
from cutline.reading.detect.profile import Profile
from cutline.reading.detect.recoding import Recoding, recoding

_MAY_PREDICT = words.TRUTH | words.MODEL | words.MACHINE | {"response", "class"}


def same_split(a: Profile, b: Profile) -> bool:
    """Whether two columns are one, perhaps as codes and as names."""
    pairs = set(zip(a.keys, b.keys, strict=True))
    renamed = a.keys == b.keys or not a.values.keys() & b.values.keys()
    return renamed and len(pairs) == len(set(a.keys)) == len(set(b.keys))


def predicted_columns(
    columns: Iterable[Profile], label: Profile, classes: Classes
) -> list[tuple[Profile, Recoding | None]]:
    """The columns that may hold predicted labels, with those whose names say so alone if any."""

    def fits(column: Profile) -> bool:
        if not column.is_categorical or column.is_share:
            return False
        known = sum(n for key, n in column.values.items() if classes.meant_by(key) >= 0)
        strange = [key for key in column.values if classes.meant_by(key) < 0]
        if len(classes.names) == 1 and says_predicted(column):
            return len(column.values) <= 2 or known > 0
        # A language model has many ways to give no answer.
        are_replies = says_output(column) and column.numbers is None
        return known > column.values.total() / 2 and (
            are_replies or len(strange) <= len(classes.names)
        )

    def hints(column: Profile) -> bool:
        named = column.says_only(_MAY_PREDICT, words.KINDS_OF_MODEL)
        named = named or column.title.lower().endswith((".label", ".class")) or says_machine(column)
        named = named or column.echoes(label) or column.is_named_like(label)
        return named and not column.says(SCORED) and not copies(column) and not is_feature(column)

    def is_feature(column: Profile) -> bool:
        """A `class` or `response` that agrees with the truth only by chance is no prediction."""
        if not column.says_only(ANSWERS) or column.words == label.words or not fits(column):
            return False
        link = agreement(label.places_in(classes), column.places_in(classes))
        return link.is_absent or (len(column.values) < len(label.values) > 2 and not link.is_clear)

    def copies(column: Profile) -> bool:
        return column.words != label.words and same_split(column, label)

    def may_be_recoded(column: Profile) -> bool:
        piped = column.is_categorical and all(key.startswith("label_") for key in column.values)
        named = says_output(column) or column.words == label.words
        return not column.says(SCORED - {"decision"}) and (named or piped)

    columns = list(columns)
    for says in (says_predicted, hints):
        named = [each for each in columns if says(each)]
        coded = {c: recoding(c, label, classes) for c in named if may_be_recoded(c)}
        plain = [each for each in named if not coded.get(each) and fits(each)]
        recoded = [(c, how) for c, how in coded.items() if how]
        # A copy, such as `y_pred` beside `predicted_label`, is no second model.
        plain = [c for c in plain if c is next(p for p in plain if p.keys == c.keys)]
        if found := [(c, None) for c in plain] or recoded:
            return [*found]
    # Beside the truth, a lone column of the same classes can only be the prediction.
    # Any feature may be 0 and 1, so among codes a probability counts as a rival too.
    others = (c for c in columns if not c.is_id and (label.are_codes or not c.is_share))
    rest = list(islice(others, 2))
    if len(rest) == 1 and not rest[0].says(SCORED | words.NOT_TRUTH):
        how = recoding(rest[0], label, classes) if rest[0].sides & label.sides else None
        return [(rest[0], how)] if how or fits(rest[0]) else []
    # A second opinion on the truth, such as `judge_label` beside `human_label`, has its name.
    alike = (c for c in columns if len(c.words) > 1 and c.words[-1:] == label.words[-1:])
    return [
        (each, None)
        for each in alike
        if each.words[-1] in ANSWERS and not label.are_codes and fits(each) and not copies(each)
    ]
