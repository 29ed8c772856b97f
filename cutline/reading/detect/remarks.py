"""Notes on what the columns show, which change no role."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from cutline.data.notes import Level, Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading import vocabulary as words
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.model import Model, Rank
from cutline.reading.detect.names import SCORING, rank_of, says_predicted
from cutline.reading.detect.profile import Profile

_MONEY = frozenset(
    {"amount", "amt", "price", "revenue", "balance", "usd", "eur", "gbp", "betrag", "montant"}
)
_MOST_NAMED = 200
_FEWEST_IDS = 5
_CASES = frozenset({"case", "patient", "subject", "image", "filename"})
_RESTARTING = frozenset({"unnamed", "inst"})
"""These count the rows of each fold afresh, as a bare "index" does."""
_MOST_REPEATS_OF_A_CASE = 100


def on_model(model: Model, column: Profile, positive: str | None) -> list[Note]:
    """`column` is the model's first."""
    level: Level = "info"
    if model.lower_is_positive:
        return [*model.notes]
    if model.confidence:
        text = (
            "{name} is the model's confidence in its predicted class. It was turned into the "
            "probability of {positive}, by taking it from 1 where the other class was predicted."
        )
    elif model.logits:
        text = "The raw scores in {name} were weighed against each other class's."
    elif positive is not None and model.classes and positive not in model.classes:
        text, level = "{name} scores {classes}, not the positive {positive}.", "warning"
    elif not model.classes and column.is_whole and set(np.unique(column.finite)) == {0, 1}:
        text = "{name} holds only 0 and 1, like predicted labels."
    else:
        return [*model.notes]
    name, classes = quoted(model.name(positive)), listed(model.classes)
    return [*model.notes, Note(text, level, name=name, classes=classes, positive=quoted(positive))]


def on_percent(column: Profile) -> Iterator[Note]:
    named = column.says(words.PROBABILITY | words.CONFIDENCE | words.PERCENT)
    if named and column.lies_within(100) and not column.lies_within(1):
        text = (
            "{name} lies between 0 and 100, and was read as a plain score. If it is a probability "
            "in percent, read it as one with --score-means {score_means}."
        )
        yield Note(text, "info", "score_means", name=quoted(column.name), score_means="percent")


def looks_like_money(column: Profile) -> bool:
    return column.says(_MONEY) and column.numbers is not None


def on_money(weight: Profile) -> Iterator[Note]:
    if weight.says(_MONEY) and not weight.says(ROLES["weight"].words):
        text = (
            "{name} looks like money. As a weight it turns every count into a sum of money. "
            "To keep counts of cases, with the money beside them, use --amount {amount}."
        )
        yield Note(text, "warning", "amount", name=quoted(weight.name), amount=weight.name)


def on_roles(columns: Iterable[Profile], in_use: Collection[str]) -> Iterator[Note]:
    """A likely weight or count, which is never guessed, and rows that the model was trained on."""
    for column in columns:
        for role in ROLES.values():
            named = column.says_only(role.words | role.other_words) and column.says(role.words)
            if named and len(column.finite) and role.id not in in_use:
                text = "{name} was not used. Choose it as the {role} column to {effect}."
                name = quoted(column.name)
                yield Note(text, role.if_unused, name=name, role=role.id, effect=role.effect)
        if column.says(words.PARTS) and {"train", "training"} & column.values.keys():
            rows = "some" if len(column.values) > 1 else "all"
            text = (
                "By {name}, the model was trained on {rows} of these rows, "
                "which flatters it. Judge it on rows that it has not seen."
            )
            yield Note(text, "warning", name=quoted(column.name), rows=rows)


def on_unused(
    columns: Iterable[Profile], label: Profile, scores: Sequence[Profile]
) -> Iterator[Note]:
    """Name whichever of these look like a model's output, or are named like one of `scores`."""
    alike = {word for each in scores for word in each.subject if word.isalpha()}
    signs = SCORING | words.LOGIT | alike
    named = [each for each in columns if each.says(signs)][:_MOST_NAMED]
    unused = [
        each.name
        for each in named
        if rank_of(each, label) >= Rank.RAW
        or (says_predicted(each) and each.is_categorical)
        or (each.says(alike) and each.is_share)
    ]
    if unused:
        text = "Not used, though named like a score or a prediction: {names}."
        yield Note(text, names=listed(unused, 6))


def on_minus_one(label: Profile, classes: Classes, hard: Sequence[Profile]) -> Iterator[Note]:
    if classes.names == ("-1", "0", "1") and not any("-1" in each.values for each in hard):
        if hard:
            raise Refusal(
                f"{quoted(label.name)} has −1 beside 0 and 1, and it is never predicted. If it "
                f'means "no label", leave those rows out with the filter {label.name}!=-1. If it '
                "is a class, give the classes' order as -1,0,1.",
                "score_order",
            )
        text = (
            "{name} has −1 beside 0 and 1, and it was counted as a class. "
            'If it means "no label", leave those rows out with --where "{column}!=-1".'
        )
        yield Note(text, "warning", "where", name=quoted(label.name), column=label.name)


def case_ids(columns: Iterable[Profile]) -> list[Profile]:
    """The columns whose names say that they tell one case from another."""
    others = words.NOT_TRUTH | words.MODEL | _RESTARTING | {"run", "trial", "seed"}
    others |= words.ROLES - words.ID
    named = (c for c in columns if c.says_only(_CASES) or c.has_id_name)
    return [c for c in named if not c.says(others) and c.words not in (("index",), ("idx",))]


def on_repeated_ids(ids: Sequence[Profile], beside: Sequence[Profile]) -> Iterator[Note]:
    """`beside` are the truth, then the model's outputs, in the same rows as the ids."""
    repeated = [c for c in ids if _FEWEST_IDS <= c.distinct < np.count_nonzero(c.places >= 0)]
    if not (repeated := [each for each in repeated if each.is_whole]):
        return
    column = max(repeated, key=lambda each: each.distinct)
    truth_varies, *output_varies = (_varies_within(column, each) for each in beside)
    # Beside an id of its own for each row, another is a customer's or a shop's.
    is_group = len(repeated) < len(ids) or column.rows > _MOST_REPEATS_OF_A_CASE * column.distinct
    level: Level = "info" if is_group and truth_varies else "warning"
    if truth_varies or any(output_varies):
        text = (
            "Ids in {name} repeat, as with several rows for one person or repeated "
            "cross-validation. Each row counts as a separate case, so the intervals may be too "
            "narrow. Allow for that with --cluster {column}, or keep one row for each id."
        )
    else:
        text = (
            "Ids in {name} repeat with the same label and prediction. Each copy counts as a "
            "separate case, so the counts may be too high and the intervals too narrow."
        )
    name = column.name
    yield Note(text, level, "cluster", name=quoted(name), column=f'"{name}"', cluster=name)


def _varies_within(ids: Profile, column: Profile) -> bool:
    known = ids.places >= 0
    pairs = ids.places[known].astype(np.int64) * (column.rows + 2) + column.places[known] + 1
    return len(np.unique(pairs)) > ids.distinct
