"""Which column holds the true labels: the best candidate, once it has been tested for sense."""

import re
from dataclasses import dataclass
from itertools import islice

from cutline.data.notes import Level, Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import NoTruth, Refusal
from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import Link
from cutline.reading.detect.candidates import LAST_RESORT, NAMED_BY_OUTPUTS, Candidate
from cutline.reading.detect.class_names import APPLY, key_of, no_labels
from cutline.reading.detect.names import Name, are_only_flags, is_graded, name_of, says_machine
from cutline.reading.detect.outputs import ENOUGH_ROWS, MOST_WEIGHED, Outputs
from cutline.reading.detect.predicted import same_split
from cutline.reading.detect.profile import Profile

_CLEAR_LEAD = 20
_MOST_RANKED = 60
_FEW_COLUMNS = 3
"""In a file this narrow, the only column of classes is no feature."""
_FEWEST_ROWS, _FEW_ROWS, _ROWS_TO_TEST = 4, 6, 12
_WELL_PREDICTED = 0.2
"""An AUC of 0.7."""
_VAGUE = frozenset({"status", "result", "response", "category", "event", "default"})
"""As often a feature's name as a truth's."""
_CHOOSE = "Choose the column that says what really happened"


@dataclass(frozen=True)
class Truth:
    name: str
    notes: tuple[Note, ...] = ()
    alternatives: tuple[str, ...] = ()
    """Columns to ask about, should all the file's labels be one class, as the sample's are."""
    decision: str | None = None
    """The one column with the truth's classes that is a cut of a score."""


def find_truth(file: str, columns: list[Profile], outputs: Outputs, positive: str | None) -> Truth:
    if {"decision", "rank", "sample_weight"} <= {each.name for each in columns}:
        # A list that Cutline wrote says which cases to check, and not what was found.
        columns = [each for each in columns if each.name != "audit"]
    ranked = _ranked(columns, outputs, key_of(positive or ""))
    if unusable := _named_but_unusable(columns, outputs, ranked):
        # Reading the whole column will say what is wrong with it.
        return Truth(unusable.name)
    if not ranked:
        raise _no_truth(file, columns, outputs)
    best = _finest(ranked)
    rivals = [each for each in ranked if not same_split(each.column, best.column)]
    notes = _test_for_own_output(best, [each for each in rivals if each.kinds > 1], columns)
    if close := [each for each in rivals if _is_close(best, each)]:
        raise _which([best, *close], _weakness(best))
    if _is_a_feature(best, columns):
        name = quoted(best.column.name)
        hint = f" {name} could be it, but the model's output does not clearly follow it."
        raise _no_truth(file, [best.column, *columns], outputs, hint)
    is_one_class = best.kinds == 1 and best.name < Name.SURE
    return Truth(
        best.column.name,
        (*notes, *_account(best, rivals, len(columns))),
        tuple(each.column.name for each in rivals if is_one_class and each.is_followed),
        _decision(best.column, rivals),
    )


def given_truth(column: Profile, columns: list[Profile], outputs: Outputs) -> Truth:
    alike = (c for c in columns if c.is_categorical and c.sides == column.sides)
    rivals = [Candidate(c, outputs) for c in islice(alike, _MOST_RANKED)]
    rivals = [c for c in rivals if c.name_points and not same_split(c.column, column)]
    return Truth(column.name, decision=_decision(column, rivals))


def _decision(truth: Profile, rivals: list[Candidate]) -> str | None:
    cuts = [c.column.name for c in rivals if c.is_decision and c.column.sides == truth.sides]
    return cuts[0] if len(cuts) == 1 else None


def _ranked(columns: list[Profile], outputs: Outputs, positive: str) -> list[Candidate]:
    weighed = columns
    # A column that plainly says "truth" spares a look at the values of thousands of others.
    if any(name_of(c) >= Name.PLAIN and c.is_categorical for c in columns):
        echoing = (*outputs.scores, *outputs.predicted)[: 2 * MOST_WEIGHED]
        named = set(sorted(columns, key=name_of)[-_MOST_RANKED:])
        weighed = [c for c in columns if c in named or any(e.echoes(c) for e in echoing)]
    least = LAST_RESORT if len(columns) <= 2 else Name.UNKNOWN
    found = [
        c for each in weighed if (c := Candidate(each, outputs, positive)).name_points >= least
    ]
    found = sorted(found, key=lambda each: -each.name_points)[:_MOST_RANKED]
    return sorted(found, key=lambda each: each.order, reverse=True)


def _finest(ranked: list[Candidate]) -> Candidate:
    """The first, unless another column is the same truth in the form that the scores have."""
    best, outputs = ranked[0], ranked[0].outputs
    if best.column.are_codes and not outputs.are_given:
        # Beside `p_cat` and `p_dog`, a column of cat and dog serves better than their numbers.
        worded = (c for c in ranked if not c.column.are_codes and outputs.class_columns(c.column))
        best = next((c for c in worded if same_split(c.column, best.column)), best)
    if best.kinds > 2 and best.has_other_classes and outputs.lone_share and best.name < Name.SURE:
        # One probability is about two classes, such as the liking that 1 to 5 stars imply.
        keys, binary = best.column.keys, (c for c in ranked if c.kinds == 2 and c.is_followed)
        merged = [
            c for c in binary if len({*zip(keys, c.column.keys, strict=True)}) == len({*keys})
        ]
        best = merged[0] if len(merged) == 1 and not best.positive else best
    return best


def _is_close(best: Candidate, rival: Candidate) -> bool:
    """Whether names and values together leave it open which of two columns is the truth."""
    lead, ours, theirs = best.points - rival.points, best.link, rival.link
    if rival.points == LAST_RESORT < best.points or lead < 0:
        return False
    if best.order == rival.order and best.name_points == rival.name_points:
        return True
    if rival.is_decision and best.name_points < NAMED_BY_OUTPUTS and not best.is_decision:
        return _may_be_perfect(rival, best)
    if best.name_points > rival.name_points:
        return best.name < Name.SURE and _fits_better(rival, best)
    if rival.kinds == 1 or rival.is_decision or rival.has_other_classes or not best.is_followed:
        return rival.name_points > best.name_points and lead < _CLEAR_LEAD
    # The values favour the winner, but a model's output follows some of its features too.
    is_unknown = best.name_points <= Name.UNKNOWN and best.column.are_codes
    is_ahead = lead >= _CLEAR_LEAD and ours.size > theirs.size + theirs.chance
    is_tie_broken = not lead and best.name_points == rival.name_points
    return not is_tie_broken and (is_unknown or not is_ahead)


def _may_be_perfect(cut: Candidate, best: Candidate) -> bool:
    """A column that the scores reproduce may yet be the truth, of a very good model."""
    outputs = cut.outputs
    if any(same_split(each, cut.column) for each in outputs.alike(cut.column)):
        return True
    if cut.name >= max(best.name, Name.HINT) and not outputs.are_about(cut.column):
        return True
    return not best.is_followed and cut.column.rows >= ENOUGH_ROWS


def _fits_better(rival: Candidate, best: Candidate) -> bool:
    """Whether the values speak for a column whose name is weaker than the winner's."""
    ours, theirs, is_near = best.link, rival.link, best.points - rival.points < _CLEAR_LEAD
    if best.kinds == 1:
        return is_near and (rival.is_followed or rival.name >= Name.CHECKED)
    if best.has_other_classes and rival.outputs.speaks_of(rival.column):
        return rival.is_followed or not rival.column.are_codes
    is_better = theirs.size > max(_WELL_PREDICTED, ours.size + ours.chance if ours.size else 0)
    if ours.is_clear:
        is_vague = best.name_points <= Name.LIKELY and best.column.says_only(_VAGUE)
        return is_vague and rival.is_followed and is_better
    if rival.is_followed:
        return is_better and (is_near or best.name_points < Name.PLAIN)
    is_tested = rival.column.rows >= ENOUGH_ROWS and ours != Link()
    return is_near and is_tested and rival.name >= Name.HINT and rival.kinds == 2


def _is_a_feature(best: Candidate, columns: list[Profile]) -> bool:
    """Among other facts about the cases, an unfamiliar name needs the model to follow it."""
    outputs = best.outputs
    if not (outputs.scores or outputs.predicted):
        outputs = Outputs(columns, [c for c in columns if is_graded(c) and c is not best.column])
    link = outputs.link(best.column)
    is_tested = best.column.rows >= _ROWS_TO_TEST and link != Link()
    facts = sum(not (c.is_id or c in outputs.scores or c in outputs.predicted) for c in columns)
    return best.name_points <= Name.UNKNOWN and is_tested and not link.is_clear and facts > 1


def _weakness(best: Candidate) -> str:
    name = quoted(best.column.name)
    if best.kinds == 1:
        return f"{name} has only one value. "
    if best.has_other_classes:
        return f"The model lacks the classes of {name}. "
    return f"The model says little about {name}. " if best.link.is_absent else ""


def _which(found: list[Candidate], why: str) -> Refusal:
    names = [each.column.name for each in sorted(found, key=lambda each: not each.is_followed)]
    message = f"{why}The true labels could be in {listed(names, last='or')}. {_CHOOSE}."
    return Refusal(message, "label", names)


def _test_for_own_output(
    best: Candidate, rivals: list[Candidate], columns: list[Profile]
) -> list[Note]:
    """Some tools call their own prediction "label". Taken as the truth, it scores perfectly."""
    column, outputs, name = best.column, best.outputs, quoted(best.column.name)
    if best.name == Name.SURE or best.kinds < 2 or column.rows < _FEWEST_ROWS:
        return []
    at_half = outputs.cut_at_a_half(column)
    is_confident = outputs.are_confidences_in(column) and not are_only_flags(columns)
    if not (at_half or best.is_decision or is_confident):
        return []
    sign = outputs.cut_giving(column) or "the scores reproduce it exactly"
    sign = "every score is 0.5 or more" if is_confident else sign
    alike = [each for each in rivals if each.column.values.keys() == column.values.keys()]
    likely = [each for each in alike if each.name > Name.UNKNOWN] or alike
    likely = likely or [each for each in rivals if best.is_decision and each.is_followed]
    is_plain = is_confident or best.is_decision or column.rows >= ENOUGH_ROWS
    if likely and (is_plain or likely[0].name > Name.UNKNOWN):
        raise _which([*likely, best], f"{name} may be the model's own prediction: {sign}. ")
    piped = all(re.fullmatch(r"POSITIVE|NEGATIVE|LABEL_\d+", each) for each in column.spellings)
    is_unknown = best.name <= Name.UNKNOWN and bool(column.words) and best.kinds == 2
    if piped if is_confident else is_unknown and column.rows >= _FEW_ROWS:
        raise NoTruth(
            f"{name} looks like the model's predicted label, not the truth: {sign}. "
            f"{_CHOOSE}, or add a second file with the labels.",
            "label",
            [each.name for each in columns],
        )
    # A good model may well get a plain "label" right, when there is no other truth to be had.
    is_trusted = best.name >= Name.PLAIN and not is_confident
    is_alone = not (at_half or rivals)
    if column.rows < _FEW_ROWS or (is_trusted and (is_alone or column.rows < ENOUGH_ROWS)):
        return []
    text = (
        "{name} may hold the model's predicted labels and not the truth: {sign}. "
        "If so, these results mean nothing."
    )
    return [Note(text, "warning", name=name, sign=sign)]


def _named_but_unusable(
    columns: list[Profile], outputs: Outputs, ranked: list[Candidate]
) -> Profile | None:
    """A column that is meant to be the truth, though it is empty or holds no classes."""
    top, empty = max(ranked, key=lambda each: each.name_points, default=None), []
    points = top.name_points if top else 0
    for column in sorted(columns, key=name_of, reverse=True):
        name = name_of(column)
        if name >= Name.PLAIN and points < Name.HINT and not column.is_share:
            return column
        if not name or not column.words or column.says(words.REMARKS) or not column.is_empty:
            continue
        is_meant = any(
            each.echoes(column) or each.subject == column.subject != frozenset()
            for each in (*outputs.scores, *outputs.predicted)
        )
        # It may be a spare copy, beside a truth with the better name.
        if top and top.name > max(name, Name.HINT) and not is_meant:
            continue
        own = Name.PLAIN if is_meant else NAMED_BY_OUTPUTS if name == Name.LIKELY else name
        if points <= own > Name.UNKNOWN:
            return column
        empty.append(column.name)
    if empty and points <= Name.UNKNOWN:
        others = (*(each.column for each in ranked), *columns)
        raise no_labels(empty[0], [each.name for each in others if each.name not in empty])
    return None


def _account(best: Candidate, rivals: list[Candidate], width: int) -> list[Note]:
    """Why this column, when that is not obvious, and which others might have been meant."""
    notes, name, others = [], quoted(best.column.name), []
    if best.name_points < Name.LIKELY:
        is_doubtful = width > _FEW_COLUMNS - (
            best.column.rows >= ENOUGH_ROWS and not best.is_followed
        )
        level: Level = "warning" if best.name_points <= Name.UNKNOWN and is_doubtful else "info"
        notes.append(
            Note("{name} was taken as the true labels, going by its values.", level, name=name)
        )
    least = Name.LIKELY if best.name_points >= Name.PLAIN else Name.UNKNOWN
    for each in rivals:
        if each.is_decision or each.name_points > best.name_points:
            why = each.outputs.cut_giving(each.column) if each.is_decision else ""
            why = why or f"the model's output fits {name} better"
            text = "{name} was not taken as the true labels, since {why}."
            notes.append(Note(text, name=quoted(each.column.name), why=why))
        elif each.name_points >= least and each.kinds > 1 and not says_machine(each.column):
            others.append(each.column.name)
    if others:
        text = "{name} was preferred as the true labels to {others}."
        notes.append(Note(text, name=name, others=listed(others, 4)))
    return notes


def _no_truth(file: str, columns: list[Profile], outputs: Outputs, hint: str = "") -> Refusal:
    scoring = (c for c in columns if c.says(words.SCORE) and c not in outputs.predicted)
    if doubted := [c.name for c in scoring if c.sides == {True, False}]:
        hint += f" {quoted(doubted[0])} has two classes, but is named like a model's output."
    elif outputs.predicted:
        hint += f" {quoted(outputs.predicted[0].name)} holds predictions, not the truth."
    message = (
        f"No column of true labels was found in {file}, which has "
        f"{listed([each.name for each in outputs.columns])}.{hint} {_CHOOSE}, or add a second "
        "file with the labels."
    )
    names = list(dict.fromkeys([*doubted, *(each.name for each in columns)]))
    if outputs.scores or any(each.is_share or is_graded(each) for each in outputs.columns):
        return NoTruth(f"{message} {APPLY}", "label", names)
    return Refusal(message, "label", names)
