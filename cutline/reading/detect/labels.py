"""Finding out whether a case can have several labels, and where each label's columns are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Cells
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.numbers import read_vectors
from cutline.reading.table import Table
from cutline.settings import ReadingSettings

MOST_LABELS = 1000
_QUOTED = "'[^']*'|\"[^\"]*\""
_QUOTED_LIST = re.compile(rf"(?:(?:{_QUOTED})[,\s]*+)++")
_TRUTH = words.SURELY_TRUTH | words.TRUTH
_LISTS = _TRUTH | {"tags", "categories", "classes", "findings", "topics", "genres"}
_OUTPUT = words.PROBABILITY | words.SCORE | words.PREDICTED | words.CONFIDENCE | words.LOGIT
BySubject = Mapping[frozenset[str], Sequence[Profile]]


@dataclass(frozen=True)
class Label:
    """With `is_listed`, the cells of `truth` list labels. Otherwise they say yes or no."""

    name: str
    truth: str
    output: str
    is_scored: bool
    is_listed: bool = False


def labels_in(cell: str) -> list[str]:
    """From `hate;spam`, `["hate", "spam"]` or `['hate' 'spam']`. `none` or nothing has none."""
    text = cell.strip()
    text = text.strip("[]{}()" if text.startswith("(") else "[]{}")
    if _QUOTED_LIST.fullmatch(text := re.sub(r"np\.str_\((.*?)\)", r"\1", text)):
        parts = [each[1:-1].strip() for each in re.findall(_QUOTED, text)]
    else:
        parts = [each.strip(" \t\r\"'") for each in re.split(r"[;,|\n]", text)]
    return [each for each in parts if each and each.casefold() not in ("none", "nan")]


def spelled(cells: Cells) -> tuple[arrays.Rows, list[list[str]]]:
    """Each row's place among the distinct cells, and the labels in each of those."""
    codes, texts = arrays.encode(arrays.as_text(cells))
    return codes.astype(np.intp), [labels_in(each) for each in texts]


def find_labels(table: Table, how: ReadingSettings, truths: Mapping[str, str]) -> list[Label]:
    """Empty for ordinary classes. `truths` has each column of a file of labels, by its new name."""
    columns = profiles_of(table)
    _check_number(len(how.each_label))
    if how.each_label:
        outputs = _outputs(columns)
        return [_named(table, each, outputs, truths) for each in how.each_label]
    found = _from_lists(table, how)
    if not (found or how.label or how.score or how.predicted):
        found = _from_columns(columns, truths)
    _check_number(len(found))
    is_one = how.positive is None or how.positive.casefold() in (x.name.casefold() for x in found)
    return found if is_one and (how.positive or not how.score) else []


def _check_number(labels: int) -> None:
    if labels > MOST_LABELS:
        many = f"{labels:,} labels, and at most {MOST_LABELS:,} can be judged"
        raise Refusal(f"The data has {many}. Keep the commonest, or choose another truth.", "label")


def _outputs(columns: Mapping[str, Profile]) -> BySubject:
    """The scores and predictions, by what their names say they are of. Scores come first."""
    found = defaultdict(list)
    for each in columns.values():
        if each.says(_OUTPUT):
            found[each.subject].append(each)
    return {
        subject: sorted(own, key=lambda each: each.is_yes_or_no) for subject, own in found.items()
    }


def _paired(
    truth: Profile,
    columns: Mapping[str, Profile],
    outputs: BySubject,
    truths: Mapping[str, str],
) -> Label | None:
    name = truths.get(truth.name, truth.name)
    own = [columns[name]] if name != truth.name and name in columns else []
    subject = frozenset(words.words_of(name)) - words.GENERIC
    own += sorted(
        (each for each in outputs.get(subject, ()) if each is not truth),
        key=lambda each: (each.is_yes_or_no, sum(map(len, _naming(name, each.name)))),
    )
    usable = (each for each in own if each.is_yes_or_no or len(each.finite))
    if (output := next(usable, None)) is None:
        return None
    return Label(name, truth.name, output.name, not output.is_yes_or_no)


def _naming(truth: str, output: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that set the two names apart: true and prob, for `P1_true` and `P1_prob`.

    What they share is the label's name, even if it holds a word such as risk or p.
    """
    ours, theirs = (Counter(words.words_of(each)) for each in (truth, output))
    return frozenset(ours - theirs), frozenset(theirs - ours)


def _pairs(columns: Mapping[str, Profile], truths: Mapping[str, str]) -> list[Label]:
    """Every column of yes and no that has an output named after it."""
    outputs, found = _outputs(columns), []
    for each in columns.values():
        is_likely = each.name in truths or each.subject in outputs
        if is_likely and each.is_yes_or_no and (x := _paired(each, columns, outputs, truths)):
            ours, theirs = _naming(x.name, x.output)
            is_echoed = set(each.words) > ours and _OUTPUT.isdisjoint(ours) and _OUTPUT & theirs
            found += [x] * bool(each.name in truths or is_echoed)
    # Among other labels `red_alert` is one more. Beside `spam`, or alone, `spam_pred` is a guess.
    named = {x: columns[x.truth] for x in found}
    guesses = {x for x, c in named.items() if c.says(words.PREDICTED) and x.truth not in truths}
    known = {c.subject for x, c in named.items() if x not in guesses}
    return [x for x in found if x not in guesses or (known and named[x].subject not in known)]


def _named(table: Table, name: str, outputs: BySubject, truths: Mapping[str, str]) -> Label:
    columns, renamed = profiles_of(table), {old: new for new, old in truths.items()}
    truth = columns[renamed.get(name) or table.find(name, "each_label")]
    if not truth.is_yes_or_no:
        raise Refusal(
            f"{quoted(name)} must say yes or no, as with 1 and 0, to be one of several labels. "
            "Leave it out, or filter out its other values.",
            "each_label",
        )
    if label := _paired(truth, columns, outputs, truths):
        return label
    example = quoted(f"{name}_score")
    raise Refusal(f"No column holds the scores of {quoted(name)}. Name it {example}.", "each_label")


def _from_columns(columns: Mapping[str, Profile], truths: Mapping[str, str]) -> list[Label]:
    """Two or more pairs of columns that are named alike, and no single truth beside them."""
    if any(c.says(_TRUTH) and not c.subject and not c.says(_OUTPUT) for c in columns.values()):
        return []
    by_naming = defaultdict(list)
    for each in _pairs(columns, truths):
        by_naming[_naming(each.name, each.output)].append(each)
    found = max(by_naming.values(), key=len, default=[])
    if any(each.is_scored for each in found):
        # Beside scores, a column of yes and no that both files share is a feature.
        found = [x for x in found if x.is_scored or not _is_copy(x, columns)]
    if len(found) < 2:
        return []
    own = [columns[each.truth] for each in found]
    scores = (columns[each.output].numbers if each.is_scored else None for each in found)
    return [] if is_one_hot(own) or all(map(_is_cut_from, map(_says_yes, own), scores)) else found


def is_one_hot(columns: Iterable[Profile]) -> bool:
    """Exactly one yes in every row is an ordinary class, spread over columns."""
    return bool(np.all(np.sum([_says_yes(each) for each in columns], axis=0) == 1))


def _is_copy(label: Label, columns: Mapping[str, Profile]) -> bool:
    return columns[label.truth].keys == columns[label.output].keys


def _says_yes(column: Profile) -> arrays.Mask:
    yes = [key for key in column.values if words.yes_or_no(key, column.values)]
    return np.isin(column.keys, yes)


def _is_cut_from(says_yes: arrays.Mask, scores: arrays.Floats | None) -> bool:
    """As a model's own flag is, and a truth hardly ever."""
    if scores is None:
        return False
    yes, no = (scores[side & np.isfinite(scores)] for side in (says_yes, ~says_yes))
    return bool(yes.min(initial=np.inf) > no.max(initial=-np.inf))


def _from_lists(table: Table, how: ReadingSettings) -> list[Label]:
    columns = profiles_of(table)
    likely = [c for c in columns.values() if c.says(_LISTS) and not c.says(_OUTPUT)]
    for truth in [columns[table.find(how.label, "label")]] if how.label else likely:
        _refuse_unnamed(truth.name, table.sample[truth.name])
        if not _holds_words(table.sample[truth.name]):
            continue
        cells = [labels_in(each) for each in truth.texts]
        together = {name.casefold() for each in cells if each[1:] for name in each}
        if not any(re.search(r"[^\W\d_e]", each) for each in together):
            continue
        alone = {each[0].casefold() for each in cells if len(each) == 1}
        scored = _scores_of(together, columns)
        is_json = all(re.match(r"\s*(\[|\(['\")]|$)", each) for each in truth.texts)
        # A class may hold a comma, as "Yes, often" does, but then its parts do not stand alone.
        if is_json or len(scored) > 1 or len(together & alone) >= max(2, len(together) / 2):
            return _listed(table, how, truth)
    return []


def _scores_of(labels: Iterable[str], columns: Mapping[str, Profile]) -> dict[str, Profile]:
    """The column of each label that has one: `prob_spam`, or else plain `spam`."""
    found = {c.subject: c for c in columns.values() if c.subject == frozenset(c.words)}
    found |= {subject: own[0] for subject, own in _outputs(columns).items() if subject}
    own = {each: found[_subject(each)] for each in labels if _subject(each) in found}
    return {
        name: each
        for name, each in own.items()
        if each.says(_OUTPUT) or (len(each.finite) and not each.is_yes_or_no)
    }


def _refuse_unnamed(name: str, cells: Cells) -> None:
    """Lists such as [0, 1, 1] would each be taken for a class."""
    matrix = read_vectors(cells)
    if matrix is not None and np.isin(matrix, (0, 1)).all() and (matrix.sum(axis=1) > 1).any():
        raise Refusal(
            f"{quoted(name)} lists a 0 or 1 for each of {matrix.shape[1]} labels, without their "
            "names. Give each label two columns, such as “spam” and “spam_score”."
        )


def left_out(table: Table, labels: Sequence[Label]) -> list[str]:
    """Columns of yes and no that stand among the truths, or have scores named another way."""
    names, columns = list(table.names), profiles_of(table)
    used = {name for each in labels for name in (each.truth, each.output)}
    places = [names.index(each.truth) for each in labels if not each.is_listed]
    near = names[max(0, min(places) - 1) : max(places) + 2] if places else []
    others = (columns[each] for each in near if each not in used)
    lacking = [each.name for each in others if each.is_yes_or_no and not each.says(_OUTPUT)]
    unlike = [x.truth for x in _pairs(columns, {}) if used.isdisjoint((x.truth, x.output))]
    return list(dict.fromkeys([*lacking, *unlike]))


def _holds_words(cells: Cells) -> bool:
    """As text, or as the typed lists of JSON, Parquet and data frames."""
    return arrays.is_text(pc.list_flatten(cells) if arrays.is_list(cells) else cells)


def _listed(table: Table, how: ReadingSettings, truth: Profile) -> list[Label]:
    columns = profiles_of(table)
    names, outputs = _names(table, truth.name), _outputs(columns)
    own = _scores_of(names, columns)
    if own and not how.predicted:
        if lacking := [each for each in names if each not in own]:
            raise Refusal(
                f"{quoted(truth.name)} lists {listed(lacking)}, which no column has scores for. "
                f"Add {quoted(f'{lacking[0]}_score')}, or take that label out of the lists."
            )
        [(shared, sharers)] = Counter(each.name for each in own.values()).most_common(1)
        if sharers > 1:
            alike = listed([name for name, each in own.items() if each.name == shared])
            raise Refusal(
                f"{quoted(truth.name)} lists {alike}, and {quoted(shared)} fits each of them. "
                "Spell a label one way, or name different labels and their scores apart."
            )
        first = next(iter(own.values()))
        for other, *_ in outputs.values():
            is_alike = set(other.words) - other.subject == set(first.words) - first.subject
            is_label = other.subject and not other.says(words.NOT_A_SCORE)
            if is_alike and is_label and other not in own.values():
                own[" ".join(each for each in other.words if each in other.subject)] = other
        return [Label(n, truth.name, c.name, not c.is_yes_or_no, True) for n, c in own.items()]
    guesses = (c.name for c in columns.values() if c.says(words.PREDICTED) and not len(c.finite))
    if not (guess := table.find(how.predicted) if how.predicted else next(guesses, None)):
        raise Refusal(
            f"{quoted(truth.name)} lists several labels for a case. Add a column of predicted "
            f"lists, or one of scores for each label, such as {quoted(f'{names[0]}_score')}.",
            "predicted",
        )
    return [
        Label(each, truth.name, guess, False, True) for each in _names(table, truth.name, guess)
    ]


def _names(table: Table, *columns: str) -> list[str]:
    cells = (each for column in columns for each in spelled(table.text(column))[1])
    spellings = {name.casefold(): name for each in reversed(list(cells)) for name in each}
    return [spellings[each] for each in sorted(spellings)]


def _subject(label: str) -> frozenset[str]:
    return frozenset(words.words_of(label)) - words.GENERIC
