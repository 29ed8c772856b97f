"""Which columns are a model's scores, and which class each of them speaks for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.detect.agreement import agreement, cross_table, highest
from cutline.reading.detect.class_names import Classes, usual_positive
from cutline.reading.detect.model import Model, Rank
from cutline.reading.detect.names import SCORING, rank_of
from cutline.reading.detect.profile import Profile, lie_within
from cutline.reading.vocabulary import polarity, words_of

Words = tuple[str, ...]
SIDES = {"pos": True, "positive": True, "neg": False, "negative": False}
_SIGN = re.compile(r"[+#<>≤≥]|[-−](?![^\W_])")
_SIGN_WORDS = dict(
    zip(
        "+#<≤>≥-−",
        ["plus", "sharp", "under", "under", "over", "over", "minus", "minus"],
        strict=True,
    )
)
_OFF_A_SUM = 0.03
"""How far rounded probabilities may add up to from one."""
_NEARLY_ALL = 0.95
_MOSTLY, _OPPOSED = 0.9, 0.75
_MOST_ABSENT = 100


def _signed_words(text: str) -> Words:
    """A+ is a, plus. Without that, A+, A and A− would be one name."""
    return words_of(_SIGN.sub(lambda found: f" {_SIGN_WORDS[found[0]]} ", text))


@lru_cache(maxsize=16)
def _spellings(names: tuple[str, ...]) -> tuple[dict[Words, int], bool]:
    """The words for each class in a column's name, and whether signs tell the classes apart."""
    signed = len(set(map(words_of, names))) < len(names)
    spelt = {(_signed_words if signed else words_of)(n): at for at, n in enumerate(names)}
    spelt = {("".join(each),): at for each, at in spelt.items() if len(each) > 1} | spelt
    if (usual := usual_positive(names)) is not None:
        polar = polarity(names[usual]) is not None
        sides = SIDES | ({"yes": True, "no": False, "true": True, "false": False} if polar else {})
        spelt = {(word,): usual if side else 1 - usual for word, side in sides.items()} | spelt
    return spelt, signed


def named_class(column: Profile, classes: Classes, label: Profile) -> tuple[int, Words] | None:
    """The class that a column's name speaks for, and the rest of the name."""
    if (place := classes.index(column.title)) >= 0 and column.words != ("p",):
        return place, ()
    spelt, signed = _spellings(classes.names)
    name = _signed_words(column.title) if signed and column.words else column.words
    leads = SCORING | words.LOGIT | {"class", "label", "x", *label.words}
    # The longest run of words is tried first, and of equally long ones the last.
    spans = ((at, n) for n in range(len(name), 0, -1) for at in range(len(name) - n, -1, -1))
    for at, size in spans:
        if (part := name[at : at + size]) not in spelt:
            continue
        before, after = name[:at], name[at + size :]
        if before[-1:] and before[-1] in words.NEGATION:
            continue
        # The "no" of p_no_claim and the "true" of true_prob are no classes.
        if part[0] in ("no", "true") and after and not SCORING.issuperset(after[:1]):
            continue
        # A digit or a letter names a class in prob_1 and 1_prob, but not in model_1 or y_prob.
        if size == 1 and (len(part[0]) == 1 or part[0].lstrip("-").isdigit()):
            led = bool(before) and before[-1] in leads and SCORING.issuperset(after)
            leading = not before and part != ("y",) and SCORING.intersection(after[:1])
            if not led and not (leading and (signed or after[0] in words.PROBABILITY)):
                continue
        return spelt[part], before + after
    return None


def matrix_of(columns: Iterable[Profile]) -> Floats:
    return np.column_stack([each.numbers for each in columns if each.numbers is not None])


def sums_to_one(matrix: Floats) -> bool:
    with np.errstate(over="ignore"):
        totals = matrix[np.isfinite(matrix).all(axis=1)].sum(axis=1)
    return any(
        len(totals) and (abs(totals / unit - 1) < _OFF_A_SUM).mean() > _NEARLY_ALL
        for unit in (1, 100)
    )


def are_logits(matrix: Floats) -> bool:
    finite = matrix[np.isfinite(matrix)]
    are_shares = not len(finite) or lie_within(finite, 0, 1)
    return not are_shares and not (finite.min() >= 0 and sums_to_one(matrix))


def _order_shown(matrix: Floats, classes: Classes, predicted: Profile) -> tuple[str, ...] | None:
    """The class of each column, if the highest score nearly always gives the predicted one."""
    width = matrix.shape[1]
    votes = cross_table(highest(matrix), predicted.places_in(classes), (width, width))
    order = votes.argmax(axis=1)
    is_shown = len(set(order)) == width and votes.max(axis=1).sum() >= _MOSTLY * votes.sum()
    return tuple(classes.names[place] for place in order) if is_shown else None


def _by_place(model: Model, matrix: Floats, classes: Classes, predicted: Profile | None) -> Model:
    """Match scores that are only numbered to the classes."""
    names, width, subject = classes.names, matrix.shape[1], listed(model.columns, 3)
    model = replace(model, logits=are_logits(matrix))
    if width != len(names):
        for first in (0, 1):
            numbered = tuple(str(place + first) for place in range(width))
            if set(names) <= set(numbered):
                return replace(model, classes=numbered)
        if width != 2 or len(names) != 1:
            raise Refusal(
                f"{subject} has {width} scores for each case, but the labels have {len(names)} "
                "classes, so they cannot be matched. Name a column after each, or choose another "
                "score.",
                "score",
            )
        return model
    why, by_order = "in their sorted order", True
    if predicted is not None and (shown := _order_shown(matrix, classes, predicted)):
        names, why, by_order = shown, f"as {quoted(predicted.name)} shows", False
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
    # Beside prob0_outcome, the 0 of prob0 numbers the target.
    if name.isdigit() and column.subject == label.subject:
        return model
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
        # Hundreds of numbered features, as x0 to x499 are, would be slow to add up.
        if len(extra) > _MOST_ABSENT + len(members) and SCORING.isdisjoint(stem):
            extra = {}
        if (stem or all(map(str.isdigit, extra))) and not sums_to_one(matrix_of(members.values())):
            whole = members | {k: c for k, c in extra.items() if c.numbers is not None}
            # Beside the labels 0 and 1, score_1 and score_2 count places and name no class.
            counts_places = "0" in classes.names and "0" not in whole
            if sums_to_one(matrix_of(whole.values())) and not counts_places:
                members = whole
        # Labels 1 to 4 beside prob_0 to prob_3 leave a class out, and are matched by place.
        is_whole = len(members) > 1 and members.keys() >= set(classes.names)
        if is_whole and (rank := _rank(stem, members)):
            names = tuple(each.name for each in members.values())
            logits = are_logits(matrix_of(members.values()))
            models.append(Model(columns=names, classes=tuple(members), logits=logits, rank=rank))
    taken = {name for model in models for name in model.columns}
    for stem, members in stems.items():
        places = sorted((key for key in members if key.isdecimal()), key=int)
        numbered = {key: members[key] for key in places if members[key].name not in taken}
        counted = {str(place + 1) for place in range(len(numbered))}
        # Labels 1, 2 and 4 beside prob_0 to prob_3 lack a class, and still count from 1.
        has_gap = (
            len(numbered) > 2
            and places[0] == "0"
            and counted > set(classes.names) > {str(len(numbered))}
        )
        one_each = len(numbered) == len(classes.names) > 1 or has_gap
        numeric = one_each and all(each.numbers is not None for each in numbered.values())
        if numeric and (rank := _rank(stem, numbered)):
            model = Model(columns=tuple(each.name for each in numbered.values()), rank=rank)
            models.append(_by_place(model, matrix_of(numbered.values()), classes, predicted))
    if not models and stems and (label.are_codes or len(classes.names) > 2):
        models += _shown_by(predicted, label, columns, classes)
    if not stems and len(columns) <= len(classes.names) + 2:
        shares = [each for each in columns if each.numbers is not None and each.is_share]
        if len(shares) == len(classes.names) > 1 and sums_to_one(matrix_of(shares)):
            model = Model(columns=tuple(each.name for each in shares), rank=Rank.PROBABILITY)
            models.append(_by_place(model, matrix_of(shares), classes, predicted))
    return models


def _shown_by(
    predicted: Profile | None, label: Profile, columns: list[Profile], classes: Classes
) -> list[Model]:
    """Probabilities named after the classes, where the labels only number them."""
    is_narrow, size = len(columns) < len(classes.names) + _MOST_ABSENT, len(classes.names)
    shares = [
        c
        for c in columns
        if (is_narrow or c.says(SCORING)) and c.numbers is not None and c.is_share
    ]
    named = [each for each in shares if each.says(SCORING)]
    sets = (named, [each for each in named if each.subject - {"max", "top"}], shares)
    if not (
        own := next((s for s in sets if 1 < len(s) == size and sums_to_one(matrix_of(s))), None)
    ):
        return []
    model, matrix = Model(columns=tuple(c.name for c in own), rank=Rank.PROBABILITY), matrix_of(own)
    model = _by_place(model, matrix, classes, predicted)
    if predicted and _order_shown(matrix, classes, predicted):
        return [model]
    # The highest score for its class's share of them, since a rare class is seldom the highest.
    top = highest(matrix / np.maximum(np.nanmean(matrix, axis=0), 1e-9))
    said = np.array([*map(classes.index, model.classes), -1])[top]
    return [model] if agreement(label.places_in(classes), said).is_clear else []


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
    if not by_name and not shares:
        # Two classes' logits run against each other, and two models' scores do not.
        matrix = np.nan_to_num(matrix_of(members.values()), posinf=0, neginf=0)
        by_name = bool(
            (np.sign(matrix - np.median(matrix, axis=0)).prod(axis=1) < 0).mean() > _OPPOSED
        )
    return (Rank.SHARE if shares else Rank.RAW if scoring else Rank.NONE) if by_name else Rank.NONE
