"""Which column holds the true labels."""

import re
from collections.abc import Iterable

import numpy as np

from cutline.data.notes import Level, Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.detect.agreement import lean
from cutline.reading.detect.confidence import looks_like_confidence
from cutline.reading.detect.predicted import SCORED, same_split, says_predicted
from cutline.reading.detect.profile import Profile
from cutline.reading.detect.score_columns import sums_to_one
from cutline.reading.vocabulary import polarity, words_of


def _name_evidence(column: Profile) -> float:
    """How strongly a name says "truth", from 0 (it says something else) to 4."""
    if says_predicted(column) or (column.says(SCORED) and not column.says(words.SURELY_TRUTH)):
        return 0
    truth = words.SURELY_TRUTH | words.TRUTH | words.MAYBE_TRUTH | words.SOUGHT
    # "Obs" numbers the rows of SAS's listings, and a "reference" is as often a case's own.
    if column.words in (("obs",), ("reference",)) and len(column.values) == len(column.keys) > 3:
        return 0
    if column.says(words.SURELY_TRUTH) and column.says_only(truth):
        return 2.5 if column.words == ("is", "real") else 4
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
    elif kinds > 2 and column.values.keys() <= {c.words[-1] for c in scores if c.is_share}:
        named = max(named, 2.3 + named / 10)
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
    if not scores and not predicted and len(columns) < 10 and len(best[0].keys) >= 20:
        # The score's name may be in a language that the vocabulary lacks.
        scores = [c for c in columns if c.is_share and not looks_like_confidence(c.finite)]
    if not all(same_split(best[0], other) for other in best[1:]):
        for each in (each for each in best if _is_pycarets(each, scores)):
            if (doubt := _doubt(each, best, scores, predicted)) and doubt[0] != each.name:
                return doubt
        if all(_is_cut_from_its_score(each, scores) for each in best):
            return find_label(name, (each for each in columns if each not in best))
        raise _which_truth(best)
    chosen = best[0]
    if _name_evidence(chosen) < 4 and (doubt := _doubt(chosen, columns, scores, predicted)):
        return doubt
    if rivals := _better_predicted(chosen, columns, scores):
        why = f"The score says little about {quoted(chosen.name)}. "
        raise _which_truth([*rivals, chosen], why)
    others = [c.name for c in columns if c not in best and ranked[c] >= (1 if top < 3 else 3)]
    if top < 2.5:
        level: Level = "warning" if top < 2 and len(columns) > 3 else "info"
        note = Note(
            "{name} was taken as the true labels, going by its values.",
            level,
            name=quoted(chosen.name),
        )
    else:
        note = Note(
            "{name} was preferred as the true labels to {others}.",
            name=quoted(chosen.name),
            others=listed(others, 4),
        )
    return chosen.name, [note] if top < 2.5 or others else []


def _which_truth(columns: list[Profile], why: str = "") -> Refusal:
    names = [each.name for each in columns]
    return Refusal(
        f"{why}The true labels could be in {listed(names, last='or')}. Choose the column that "
        "says what really happened.",
        "label",
        names,
    )


def _lone_share(scores: list[Profile]) -> list[Floats]:
    """The one model's probability, or its pair of them. Empty if there are more or none."""
    shares = [each.numbers for each in scores if each.is_share and each.numbers is not None]
    shares = shares or [s.vectors[:, 1] for s in scores if s.is_share and s.vectors is not None]
    pair = len(shares) == 2 and sums_to_one(np.column_stack(shares))
    return shares if len(shares) == 1 or pair else []


def _separation(column: Profile, score: Floats) -> tuple[float, float]:
    """How well a score tells a column's two classes apart, up to 0.5, and the spread by chance."""
    if not column.is_categorical or len(column.values) != 2:
        return 0, np.inf
    keys = np.array(column.keys)
    sides = [score[(keys == key) & np.isfinite(score)] for key in column.values]
    size, chance = lean(*sides) if all(map(len, sides)) else (0, np.inf)
    return abs(size), chance


def _better_predicted(
    chosen: Profile, columns: list[Profile], scores: list[Profile]
) -> list[Profile]:
    """A feature may bear a truth's name, as "default" does among a bank's customers."""
    named = _name_evidence(chosen)
    rivals = [
        c for c in columns if c is not chosen and _name_evidence(c) >= (3 if named > 2.5 else 1)
    ]
    if not rivals or not (shares := _lone_share(scores)) or len(chosen.values) != 2:
        return []
    if any(each.echoes(chosen) for each in scores) or looks_like_confidence(shares[0]):
        return []
    ours, doubt = _separation(chosen, shares[-1])
    if ours > min(0.15, 3 * doubt):
        return []
    theirs = ((each, *_separation(each, shares[-1])) for each in rivals[-50:])
    return [
        each for each, size, chance in theirs if max(0.2, 3 * chance, ours + doubt) < size < 0.5
    ]


def _is_cut_from_its_score(column: Profile, scores: list[Profile]) -> bool:
    """As "forest" is beside "forest_prob", in a file with a pair of columns for each model."""
    own = (s.numbers for s in scores if s.echoes(column) and s.numbers is not None)
    return len(column.keys) >= 20 and any(_separation(column, each)[0] == 0.5 for each in own)


def _is_pycarets(column: Profile, scores: list[Profile]) -> bool:
    titles = [each.title.partition("_")[0] for each in scores if each.is_share]
    return column.title == "Label" and set(titles) == {"Score"}


def _sides(column: Profile) -> set[bool | str]:
    return {key if (side := polarity(key)) is None else side for key in column.values}


def _doubt(
    chosen: Profile, columns: list[Profile], scores: list[Profile], predicted: list[Profile]
) -> tuple[str, list[Note]] | None:
    """Some tools call their own prediction "label". Taken as the truth, it scores perfectly."""
    if not (shares := _lone_share(scores)) or len(chosen.values) < 2:
        return None
    keys, score = np.array(chosen.keys), shares[-1]
    known = np.isin(keys, list(chosen.values)) & np.isfinite(score)
    keys, score = keys[known], score[known]
    if len(keys) < 4:
        return None
    high = score >= 0.5
    cut = len(set(keys[high])) == len(set(keys[~high])) == 1
    # A flag may have been raised at any threshold. A plain "label" is trusted further.
    size, chance = _separation(chosen, shares[-1]) if _name_evidence(chosen) < 3 else (0, 0)
    flagged = size == 0.5 and chance < 0.125
    confident = len(shares) == 1 and bool(np.nanmin(shares[0]) >= 0.5)
    # A confidence is explained when the predicted labels have a column of their own.
    if any(_sides(each) <= _sides(chosen) and not same_split(each, chosen) for each in predicted):
        confident = False
    sign = "it matches the score cut at " + ("0.5 exactly" if cut else "one threshold exactly")
    sign, cut = "every score is 0.5 or more" if confident else sign, cut or flagged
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
    if (confident or len(keys) >= 20) and len(likely) == 1 and _is_pycarets(chosen, scores):
        note = Note(
            "{truth} was taken as the true labels, since {name} and its score look like a model's "
            "own output.",
            "warning",
            truth=quoted(likely[0].name),
            name=name,
        )
        return likely[0].name, [note]
    if rivals and (confident or len(keys) >= 20 or _name_evidence(likely[0]) > 1):
        raise _which_truth([*likely, chosen], f"{name} may be the model's own prediction. ")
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
    note = Note(
        "{name} may hold the model's predicted labels and not the truth: {sign}. "
        "If so, these results mean nothing.",
        "warning",
        name=name,
        sign=sign,
    )
    return chosen.name, [note]
