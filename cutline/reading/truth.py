"""Which column holds the true labels, and which the predicted ones."""

from collections.abc import Iterable, Mapping

import numpy as np

from cutline.reading import vocabulary as words
from cutline.reading.classes import Classes
from cutline.reading.predictions import Note
from cutline.reading.profile import Profile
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
    if column.says(words.NOT_TRUTH) or column.says(words.ID) and not column.says(truth):
        return 0
    return 2.5 if column.says_only(truth) else 2 if column.says(truth) else 1


def _evidence(column: Profile, scores: list[Profile], predicted: list[Profile]) -> float:
    named = _name_evidence(column)
    if not named or not column.is_categorical:
        return 0
    kinds, rows = len(column.values), column.values.total()
    # Tools repeat the truth's name, or its classes, in the names of the columns that they add.
    title = "".join(column.words)
    echoed = len(title) > 2 and any(title in "".join(s.words) for s in (*scores, *predicted))
    spelt = {word for each in scores for word in each.words}
    echoed |= kinds > 1 and all(key in spelt and not key.isdigit() for key in column.values)
    alike = any(set(each.values) == set(column.values) for each in predicted)
    if named < 2.5 and not (kinds == 2 or alike or (kinds > 1 and kinds * 2 <= rows and echoed)):
        repeats = kinds * 2 <= rows and (named == 2 or column.numbers is None)
        return 0.5 if repeats else 0
    if named < 2.5 and column.is_id and rows > 2:
        return 0
    return named + (1.6 if echoed and named < 3 else 0) + 0.2 * alike + 0.1 * (kinds == 2)


def find_label(name: str, columns: Iterable[Profile]) -> tuple[str, list[Note]]:
    """The truth column of the table `name`, among some of its columns."""
    columns = list(columns)
    scores = [c for c in columns if c.says(SCORED | words.PREDICTED) and len(c.finite)]
    scores = [c for c in scores if not c.is_categorical]
    predicted = [c for c in columns if says_predicted(c) and c.is_categorical]
    ranked = {column: _evidence(column, scores, predicted) for column in columns}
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
    return chosen.name, [Note(why)] if _name_evidence(chosen) < 3 else []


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
    if len(shares) != 1 or len(chosen.values) < 2:
        return None
    keys, score = np.array(chosen.keys), shares[0]
    known = np.isin(keys, list(chosen.values)) & np.isfinite(score)
    keys, score = keys[known], score[known]
    if len(keys) < 4:
        return None
    high = score >= 0.5
    cut = len(set(keys[high])) == len(set(keys[~high])) == 1
    confident = bool(np.nanmin(shares[0]) >= 0.5)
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
    if confident and len(likely) == 1 and chosen.words == ("label",):
        text = (
            f"{quoted(likely[0].name)} was taken as the true labels, since {name} and its score "
            "look like a model's prediction and its confidence."
        )
        return likely[0].name, [Note(text, "warning")]
    if rivals and (confident or len(keys) >= 20 or _name_evidence(likely[0]) > 1):
        raise _which_truth([*likely, chosen], f"{name} may be the model's own prediction. ")
    if len(keys) < 20:
        return None
    sign = "every score is 0.5 or more" if confident else "it matches the score cut at 0.5 exactly"
    text = (
        f"{name} may hold the model's predicted labels and not the truth: {sign}. "
        "If so, these results mean nothing."
    )
    return chosen.name, [Note(text, "warning")]


def predicted_columns(
    columns: Mapping[str, Profile], label: str, classes: Classes
) -> list[Profile]:
    """The columns that may hold predicted labels, with those whose names say so alone if any."""

    def fits(column: Profile) -> bool:
        if column.name == label or not column.is_categorical:
            return False
        known = sum(n for key, n in column.values.items() if classes.meant_by(key) >= 0)
        strange = [key for key in column.values if classes.meant_by(key) < 0]
        if len(classes.names) == 1 and says_predicted(column):
            return len(column.values) <= 2
        return known > column.values.total() / 2 and len(strange) <= len(classes.names)

    for says in (says_predicted, lambda column: column.says_only(words.TRUTH | words.MODEL)):
        if found := [each for each in columns.values() if says(each) and fits(each)]:
            return found
    # Beside the truth, a lone column of the same classes can only be the prediction.
    rest = [each for each in columns.values() if each.name != label and not each.is_id]
    if len(rest) == 1 and not rest[0].says(SCORED | words.NOT_TRUTH) and fits(rest[0]):
        return rest
    return []
