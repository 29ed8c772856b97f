"""Which column holds the true labels, and which the predicted ones."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from cutline.reading import vocabulary as words
from cutline.reading.classes import Classes
from cutline.reading.models import sums_to_one
from cutline.reading.predictions import Note
from cutline.reading.profile import Profile
from cutline.reading.vocabulary import polarity, words_of
from cutline.reading.wording import listed, quoted
from cutline.refusal import Refusal

SCORED = words.PROBABILITY | words.SCORE | words.CONFIDENCE


def says_predicted(column: Profile) -> bool:
    # SAS writes the class that a case went into as I_Target.
    return column.says(words.PREDICTED) or (column.words[:1] == ("i",) and len(column.words) > 1)


def _name_evidence(column: Profile) -> float:
    """How strongly a name says "truth", from 0 (it says something else) to 4."""
    if says_predicted(column) or (column.says(SCORED) and not column.says(words.SURELY_TRUTH)):
        return 0
    truth = words.SURELY_TRUTH | words.TRUTH | words.MAYBE_TRUTH | words.SOUGHT
    if column.says(words.SURELY_TRUTH) and column.says_only(truth):
        return 4
    if column.says_only(words.TRUTH | {"test", "val"}) and column.says(words.TRUTH):
        return 3
    if column.says(words.NOT_TRUTH) or (column.says(words.ID) and not column.says(truth)):
        return 0
    return 2.5 if column.says_only(truth) else 2 if column.says(truth) else 1


def _evidence(
    column: Profile, scores: list[Profile], predicted: list[Profile], spelt: set[str]
) -> float:
    """The name's evidence, with the values'. `spelt` has the words in the other columns' names."""
    named = _name_evidence(column)
    if column.says(words.NOT_TRUTH) and any(each.echoes(column) for each in predicted):
        named = named or 1
    if not named or not column.is_categorical or (column.is_id and len(column.values) > 2):
        return 0
    kinds, rows = len(column.values), column.values.total()
    # A rare class can be absent from a sample.
    rare = kinds == 1 and (named > 1 or rows > 500) and polarity(min(column.values)) is not None
    binary = kinds == 2 or rare
    alike = any(each.values.keys() == column.values.keys() for each in predicted)
    # Tools repeat the truth's name, or its classes, in the names of the columns that they add.
    if any(each.echoes(column) for each in (*scores, *predicted)) and (binary or kinds < rows):
        named = max(named, 3)
    elif kinds > 1 and all(
        not key.isdigit() and spelt.issuperset(words_of(key) or "?") for key in column.values
    ):
        named = max(named, 2.6 + named / 10)
    elif named < 2.5 and not binary and not alike:
        if kinds * 2 > rows or kinds == 1:
            return 0
        return 1.1 if named == 2 else 0.5 if column.numbers is None else 0
    return named + 0.2 * alike + 0.1 * binary


def find_label(name: str, columns: Iterable[Profile]) -> tuple[str, list[Note]]:
    """The truth column of the table `name`, among some of its columns."""
    columns = list(columns)
    scores = [c for c in columns if c.says(SCORED | words.PREDICTED) and len(c.finite)]
    scores = [c for c in scores if not c.is_whole or not c.is_categorical]
    predicted = [c for c in columns if says_predicted(c) and c.is_categorical]
    spelt = {word for column in columns for word in column.words}
    # A column that plainly says "truth" spares a look at the values of all the others.
    plain = [c for c in columns if _name_evidence(c) >= 3 and c.is_categorical]
    echoed = [c for c in columns if any(each.echoes(c) for each in (*scores, *predicted)[:20])]
    ranked = dict.fromkeys(columns, 0.0) | {
        column: _evidence(column, scores, predicted, spelt)
        for column in (plain + echoed if plain else columns)
    }
    top = max(ranked.values(), default=0)
    if top < 2:
        for column in columns:
            # The name is so clear that the fault lies in the values, which reading will report.
            if _name_evidence(column) >= 3 and not column.is_share:
                return column.name, []
    if top < 1 and not (top and len(columns) <= 2):
        hint = (
            f" {quoted(predicted[0].name)} holds predictions, not the truth." if predicted else ""
        )
        raise Refusal(
            f"No column of true labels was found in {name}, which has "
            f"{listed([each.name for each in columns])}.{hint} Choose the column that says what "
            "really happened, or add a second file with the labels.",
            "label",
            [each.name for each in columns],
        )
    best = [column for column in columns if ranked[column] > top - 0.05]
    if not all(_same_split(best[0], other) for other in best[1:]):
        raise _which_truth(best)
    chosen = best[0]
    if _name_evidence(chosen) < 4 and (doubt := _doubt(chosen, columns, scores)):
        return doubt
    why = f"{quoted(chosen.name)} was taken as the true labels, going by its values."
    guess = top < 2 and len(columns) > 3
    return chosen.name, [Note(why, "warning" if guess else "info")] if top < 2.5 else []


def _which_truth(columns: list[Profile], why: str = "") -> Refusal:
    names = [each.name for each in columns]
    return Refusal(
        f"{why}The true labels could be in {listed(names, last='or')}. Choose the column that "
        "says what really happened.",
        "label",
        names,
    )


def _same_split(a: Profile, b: Profile) -> bool:
    """Whether two columns are one, perhaps as codes and as names."""
    pairs = set(zip(a.keys, b.keys, strict=True))
    renamed = a.keys == b.keys or not a.values.keys() & b.values.keys()
    return renamed and len(pairs) == len(set(a.keys)) == len(set(b.keys))


def _doubt(
    chosen: Profile, columns: list[Profile], scores: list[Profile]
) -> tuple[str, list[Note]] | None:
    """Some tools call their own prediction "label". Taken as the truth, it scores perfectly."""
    shares = [each.numbers for each in scores if each.is_share and each.numbers is not None]
    shares = shares or [s.vectors[:, 1] for s in scores if s.is_share and s.vectors is not None]
    pair = len(shares) == 2 and sums_to_one(np.column_stack(shares))
    if not (len(shares) == 1 or pair) or len(chosen.values) < 2:
        return None
    keys, score = np.array(chosen.keys), shares[-1]
    known = np.isin(keys, list(chosen.values)) & np.isfinite(score)
    keys, score = keys[known], score[known]
    if len(keys) < 4:
        return None
    high = score >= 0.5
    cut = len(set(keys[high])) == len(set(keys[~high])) == 1
    confident = not pair and bool(np.nanmin(shares[0]) >= 0.5)
    if not cut and not confident:
        return None
    rivals = [
        each
        for each in columns
        if each is not chosen
        and _name_evidence(each)
        and each.is_categorical
        and each.values.keys() == chosen.values.keys()
        and each.keys != chosen.keys
    ]
    name = quoted(chosen.name)
    likely = [each for each in rivals if _name_evidence(each) > 1] or rivals
    if confident and len(likely) == 1 and chosen.title == "Label" and scores[0].title == "Score":
        text = (
            f"{quoted(likely[0].name)} was taken as the true labels, since {name} and its score "
            "look like a model's prediction and its confidence."
        )
        return likely[0].name, [Note(text, "warning")]
    if rivals and (confident or len(keys) >= 20 or _name_evidence(likely[0]) > 1):
        raise _which_truth([*likely, chosen], f"{name} may be the model's own prediction. ")
    sign = "every score is 0.5 or more" if confident else "it matches the score cut at 0.5 exactly"
    piped = all(re.fullmatch(r"POSITIVE|NEGATIVE|LABEL_\d+", each) for each in chosen.spellings)
    if (confident and piped) or (
        cut and len(keys) > 5 and chosen.words and _name_evidence(chosen) < 2
    ):
        raise Refusal(
            f"{name} looks like the model's predicted label, not the truth: {sign}. Choose the "
            "column that says what really happened, or add a second file with the labels.",
            "label",
            [each.name for each in columns],
        )
    if len(keys) < (20 if cut and _name_evidence(chosen) >= 3 else 6):
        return None
    text = (
        f"{name} may hold the model's predicted labels and not the truth: {sign}. "
        "If so, these results mean nothing."
    )
    return chosen.name, [Note(text, "warning")]


def predicted_columns(
    columns: Iterable[Profile], label: Profile, classes: Classes
) -> list[Profile]:
    """The columns that may hold predicted labels, with those whose names say so alone if any."""

    def fits(column: Profile) -> bool:
        if not column.is_categorical or column.is_share:
            return False
        known = sum(n for key, n in column.values.items() if classes.meant_by(key) >= 0)
        strange = [key for key in column.values if classes.meant_by(key) < 0]
        if len(classes.names) == 1 and says_predicted(column):
            return len(column.values) <= 2
        return known > column.values.total() / 2 and len(strange) <= len(classes.names)

    def hints(column: Profile) -> bool:
        named = column.says_only(words.TRUTH | words.MODEL | {"response", "class"})
        return (named or column.echoes(label)) and not column.says(SCORED) and not copies(column)

    def copies(column: Profile) -> bool:
        return column.words != label.words and _same_split(column, label)

    columns = list(columns)
    for says in (says_predicted, hints):
        if found := [each for each in columns if says(each) and fits(each)]:
            return found
    # Beside the truth, a lone column of the same classes can only be the prediction.
    rest = list(islice((each for each in columns if not each.is_id), 2))
    if len(rest) == 1 and not rest[0].says(SCORED | words.NOT_TRUTH) and fits(rest[0]):
        return rest
    return []
