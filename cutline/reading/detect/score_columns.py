"""Which columns are a model's scores, and which class each of them speaks for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.detect.class_names import Classes, usual_positive
from cutline.reading.detect.profile import Profile
from cutline.reading.vocabulary import polarity, words_of

Words = tuple[str, ...]
SCORING = words.PROBABILITY | words.SCORE | words.CONFIDENCE | words.PREDICTED
SIDES = {"pos": True, "positive": True, "neg": False, "negative": False}


class Rank(IntEnum):
    """How much a column looks like a score. A probability comes before a raw score."""

    NONE = 0
    NUMBER = 1
    UNNAMED_SHARE = 2
    NAMED_FEATURE = 3
    """Such as credit_score, which may be what a model was given and not what it gave."""
    RAW = 4
    SHARE = 5
    PROBABILITY = 6


@dataclass(frozen=True, kw_only=True)
class Model:
    """One score column, one column for each class, or one column of vectors."""

    columns: tuple[str, ...]
    classes: tuple[str, ...] = ()
    """The class of each column, or of each place in the vector. Empty when none is named."""
    vector: bool = False
    logits: bool = False
    confidence: bool = False
    """Whether the score is the confidence in the predicted class."""
    predicted: str | None = None
    """The column of that class."""
    rank: Rank = Rank.NONE
    notes: tuple[Note, ...] = ()

    def name(self, positive: str | None) -> str:
        if self.vector or positive not in self.classes:
            return self.columns[-1]
        return self.columns[self.classes.index(positive)]


def rank_of(column: Profile, label: Profile | None = None) -> Rank:
    rank = _rank_alone(column, label)
    return min(rank, Rank.NAMED_FEATURE) if column.says(words.FROM_A_SCORE) else rank


def is_bare(column: Profile, label: Profile | None) -> bool:
    """Whether every word of a name speaks of a model or of the truth, unlike credit_score."""
    known = SCORING | words.MODEL | words.LOGIT | words.SOUGHT | set(label.words if label else ())
    return column.says_only(known | {w for w in column.words if len(w) == 1 or w.isdigit()})


def _rank_alone(column: Profile, label: Profile | None) -> Rank:
    if not len(column.finite) or column.is_id or _is_other_measure(column):
        return Rank.NONE
    # A competition's submission gives its scores the name of the truth.
    submitted = label is not None and label.words == column.words != ()
    named = column.says(SCORING | words.MODEL) or submitted
    spelt_out = any(len(word) > 2 for word in words.PROBABILITY.intersection(column.words))
    if spelt_out or (column.says(words.PROBABILITY) and column.is_share):
        in_range = column.finite.min() >= 0 and column.finite.max() <= 100
        return Rank.PROBABILITY if in_range else Rank.RAW
    if column.is_share:
        return Rank.SHARE if named or runs_together(column) else Rank.UNNAMED_SHARE
    bare = is_bare(column, label)
    if bare and column.says((words.SCORE - {"decision"}) | words.PROBABILITY):
        return Rank.RAW
    if column.is_whole and len(np.unique(column.finite)) <= 2:
        return Rank.NONE
    if bare and (named or column.says(words.LOGIT)):
        return Rank.RAW
    return Rank.NAMED_FEATURE if column.says(words.SCORE | words.PREDICTED) else Rank.NUMBER


def runs_together(column: Profile) -> bool:
    """Whether a name without breaks, such as riskscore, speaks of a score."""
    return any(part in "".join(column.words) for part in ("pred", "prob", "score"))


def _is_other_measure(column: Profile) -> bool:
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


def _find(part: Words, name: Words) -> int:
    places = range(len(name) - len(part), -1, -1)
    return next((place for place in places if name[place : place + len(part)] == part), -1)


def named_class(column: Profile, classes: Classes, label: Profile) -> tuple[int, Words] | None:
    """The class that a column's name speaks for, and the rest of the name."""
    name = column.words
    if (place := classes.index(column.title)) >= 0 and name != ("p",):
        return place, ()
    spellings = [(words_of(each), place) for place, each in enumerate(classes.names)]
    spellings += [(("".join(each),), place) for each, place in spellings if len(each) > 1]
    if (usual := usual_positive(classes.names)) is not None:
        polar = polarity(classes.names[usual]) is not None
        sides = SIDES | ({"yes": True, "no": False, "true": True, "false": False} if polar else {})
        spellings += [((word,), usual if side else 1 - usual) for word, side in sides.items()]
    leads = SCORING | words.LOGIT | {"class", "label", "x", *label.words}
    for part, place in sorted(spellings, key=lambda each: -len(each[0])):
        if not part or (at := _find(part, name)) < 0:
            continue
        before, after = name[:at], name[at + len(part) :]
        if before[-1:] and before[-1] in words.NEGATION:
            continue
        # The "no" of p_no_claim and the "true" of true_prob are no classes.
        if part[0] in ("no", "true") and after and not SCORING.issuperset(after[:1]):
            continue
        # A digit or a letter names a class in prob_1 and 1_prob, but not in model_1 or y_prob.
        if len(part) == 1 and (len(part[0]) == 1 or part[0].lstrip("-").isdigit()):
            led = bool(before) and before[-1] in leads and SCORING.issuperset(after)
            leading = not before and part != ("y",) and words.PROBABILITY.intersection(after[:1])
            if not led and not leading:
                continue
        return place, before + after
    return None


def is_negated(column: Profile) -> bool:
    return any(word in words.NEGATION for word in column.words[:-1])


def matrix_of(columns: Iterable[Profile]) -> Floats:
    return np.column_stack([each.numbers for each in columns if each.numbers is not None])


def sums_to_one(matrix: Floats) -> bool:
    with np.errstate(over="ignore"):
        totals = matrix[np.isfinite(matrix).all(axis=1)].sum(axis=1)
    return any(len(totals) and (abs(totals / unit - 1) < 0.03).mean() > 0.95 for unit in (1, 100))


def _are_logits(matrix: Floats) -> bool:
    finite = matrix[np.isfinite(matrix)]
    return not (finite.min(initial=0) >= 0 and (finite.max(initial=0) <= 1 or sums_to_one(matrix)))


def _by_place(model: Model, matrix: Floats, classes: Classes, predicted: Profile | None) -> Model:
    """Match scores that are only numbered to the classes."""
    names, width, subject = classes.names, matrix.shape[1], listed(model.columns, 3)
    model = replace(model, logits=_are_logits(matrix))
    if width != len(names):
        for first in (0, 1):
            numbered = tuple(str(place + first) for place in range(width))
            if set(names) <= set(numbered):
                return replace(model, classes=numbered)
        if width != 2 or len(names) != 1:
            raise Refusal(
                f"{subject} has {width} scores for each case, but the labels have {len(names)} "
                "classes, so they cannot be matched. Name a column after each."
            )
        return model
    why, by_order = "in their sorted order", True
    if predicted is not None:
        said = predicted.places_in(classes)
        known = (said >= 0) & np.isfinite(matrix).all(axis=1)
        votes = np.zeros((width, width))
        np.add.at(votes, (matrix[known].argmax(axis=1), said[known]), 1)
        order = votes.argmax(axis=1)
        if len(set(order)) == width and votes.max(axis=1).sum() >= 0.9 * known.sum():
            names, why = tuple(names[i] for i in order), f"as {quoted(predicted.name)} shows"
            by_order = False
    usual = usual_positive(names)
    if usual == 0 and by_order and polarity(names[0]) is not None:
        names, usual, why = names[::-1], 1, "with the positive class second"
    note = Note(
        "The scores in {subject} were matched to the classes {names}, {why}.",
        "warning" if by_order and usual == 0 else "info",
        subject=subject,
        names=listed(names),
        why=why,
    )
    return replace(model, classes=names, notes=(note,))


def single_model(
    column: Profile, classes: Classes, label: Profile, predicted: Profile | None
) -> Model:
    model = Model(columns=(column.name,), rank=rank_of(column, label))
    if column.vectors is not None:
        return _by_place(replace(model, vector=True), column.vectors, classes, predicted)
    if (named := named_class(column, classes, label)) is None:
        return model
    name, rest = classes.names[named[0]], named[1]
    # score_0 and pred_2 may as well count models as name classes.
    if name.isdigit() and rest and not (words.PROBABILITY | {"class"}).intersection(rest):
        return model
    sure = (
        column.is_share
        and not column.is_id
        and (rest in ((), ("class",)) or model.rank > Rank.UNNAMED_SHARE)
    )
    rank = (
        max(model.rank, Rank.PROBABILITY if len(rest) < 2 else Rank.SHARE) if sure else model.rank
    )
    return replace(model, classes=(name,), rank=rank)


def families(
    columns: list[Profile], classes: Classes, label: Profile, predicted: Profile | None
) -> list[Model]:
    """Sets of columns that hold one model's score for each class."""
    named: dict[Words, dict[str, Profile]] = defaultdict(dict)
    stems: dict[Words, dict[str, Profile]] = defaultdict(dict)
    for column in columns:
        if (found := named_class(column, classes, label)) and column.numbers is not None:
            named[found[1]].setdefault(classes.names[found[0]], column)
        if column.words:
            stems[column.words[:-1]][column.words[-1]] = column
    models = []
    for stem, members in named.items():
        # A class that never occurs among the labels still has its column.
        extra = {k: c for k, c in stems.get(stem, {}).items() if c not in members.values()}
        if (stem or all(map(str.isdigit, extra))) and not sums_to_one(matrix_of(members.values())):
            whole = members | {k: c for k, c in extra.items() if c.numbers is not None}
            # Beside the labels 0 and 1, score_1 and score_2 count places and name no class.
            counts_places = "0" in classes.names and "0" not in whole
            if sums_to_one(matrix_of(whole.values())) and not counts_places:
                members = whole
        if len(members) >= max(2, len(classes.names)) and (rank := _rank(stem, members)):
            names = tuple(each.name for each in members.values())
            logits = _are_logits(matrix_of(members.values()))
            models.append(Model(columns=names, classes=tuple(members), logits=logits, rank=rank))
    taken = {name for model in models for name in model.columns}
    for stem, members in stems.items():
        places = sorted((key for key in members if key.isdecimal()), key=int)
        numbered = {key: members[key] for key in places if members[key].name not in taken}
        one_each = len(numbered) == len(classes.names) > 1
        numeric = one_each and all(each.numbers is not None for each in numbered.values())
        if numeric and (rank := _rank(stem, numbered)):
            model = Model(columns=tuple(each.name for each in numbered.values()), rank=rank)
            models.append(_by_place(model, matrix_of(numbered.values()), classes, predicted))
    if not stems and len(columns) <= len(classes.names) + 2:
        shares = [each for each in columns if each.numbers is not None and each.is_share]
        if len(shares) == len(classes.names) > 1 and sums_to_one(matrix_of(shares)):
            model = Model(columns=tuple(each.name for each in shares), rank=Rank.PROBABILITY)
            models.append(_by_place(model, matrix_of(shares), classes, predicted))
    return models


def _rank(stem: Words, members: dict[str, Profile]) -> Rank:
    scoring = bool(SCORING.intersection(stem))
    if all(each.is_whole and each.finite.max() <= 1 for each in members.values()):
        return (
            Rank.PROBABILITY if scoring and sums_to_one(matrix_of(members.values())) else Rank.NONE
        )
    if sums_to_one(matrix_of(members.values())):
        return Rank.PROBABILITY
    if words.LOGIT.intersection(stem):
        return Rank.RAW
    by_name = not all(map(str.isdecimal, members)) or len(members) > 2
    shares = all(each.is_share for each in members.values())
    return (Rank.SHARE if shares else Rank.RAW if scoring else Rank.NONE) if by_name else Rank.NONE
