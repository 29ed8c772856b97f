"""Which column holds the true labels: the best evidence wins, unless a check doubts it."""

from dataclasses import dataclass, replace

from cutline.data.notes import Level, Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import NoTruth, Refusal
from cutline.reading import vocabulary as words
from cutline.reading.detect.class_names import APPLY, no_labels
from cutline.reading.detect.outputs import ENOUGH_ROWS, MOST_WEIGHED
from cutline.reading.detect.predicted import same_split, says_machine
from cutline.reading.detect.profile import Profile
from cutline.reading.detect.truth_checks import (
    CHECKS,
    ELSEWHERE,
    Contest,
    is_pycarets,
    own_class,
    which_truth,
    yields_as_own_class,
)
from cutline.reading.detect.truth_rules import MAY_HIDE_A_CLASS, Name, Strength, name_of

_FEW_COLUMNS = 3
"""In a file this narrow, the only column of classes needs no warning."""
_MOST_PASSED_OVER = 30
_AS_STRONG = {
    Name.SURE: Strength.SURE,
    Name.PLAIN: Strength.PLAIN,
    Name.CHECKED: Strength.CHECKED,
    Name.LIKELY: Strength.NAMED_BY_SCORES,
    Name.HINT: Strength.HINT,
}
"""The best evidence that an empty column of each name still outweighs."""


@dataclass(frozen=True)
class Truth:
    name: str
    notes: tuple[Note, ...] = ()
    standby: tuple[str, ...] = ()
    """Columns to ask about, should all the file's labels be one class, as the sample's are."""


def find_truth(file: str, contest: Contest) -> Truth:
    notes: list[Note] = []
    for _ in range(_MOST_PASSED_OVER):
        best = _likeliest(contest)
        if unusable := _named_but_unusable(contest, best):
            # Reading the whole column will say what is wrong with it.
            return Truth(unusable.name)
        if not best:
            break
        if own := [each for each in best[:MOST_WEIGHED] if yields_as_own_class(each, contest)]:
            text = "{names} was not taken as the true labels, since the scores reproduce it."
            notes += [Note(text, names=quoted(each.name)) for each in own]
            contest = replace(contest, columns=[c for c in contest.columns if c not in own])
            continue
        chosen = _one_of(best, contest)
        verdict = next(filter(None, (check(chosen, contest) for check in CHECKS)), None)
        if verdict is None:
            notes += _account(chosen, contest)
            return Truth(chosen.name, tuple(notes), _standby(chosen, contest))
        notes.append(verdict.note)
        if verdict.column is not None:
            taken = Note("{name} was taken instead.", "warning", name=quoted(verdict.column.name))
            if verdict.column is not chosen:
                notes[-1] = Note("{why} {taken}", taken.level, why=verdict.note, taken=taken)
            return Truth(verdict.column.name, tuple(notes))
        contest = replace(contest, columns=[c for c in contest.columns if c is not chosen])
    raise _no_truth(file, contest)


def _likeliest(contest: Contest) -> list[Profile]:
    """The columns with the best evidence, which is at least the shape of a truth."""
    columns, outputs = contest.columns, contest.outputs
    # A column that plainly says "truth" spares a look at the values of all the others.
    if plain := [c for c in columns if name_of(c) >= Name.PLAIN and c.is_categorical]:
        echoing = (*outputs.scores, *outputs.predicted)[: 2 * MOST_WEIGHED]
        echoed = (c for c in columns if any(e.echoes(c) or e.words == c.words for e in echoing))
        columns = sorted({*plain, *echoed}, key=columns.index)
    least = Strength.LAST_RESORT if len(columns) <= 2 else Strength.SHAPE
    found = [each for each in columns if contest.evidence(each).strength >= least]
    top = max(map(contest.evidence, found), default=None)
    return [each for each in found if contest.evidence(each) == top]


def _named_but_unusable(contest: Contest, best: list[Profile]) -> Profile | None:
    """A column that is meant to be the truth, though it is empty or holds no classes."""
    top = contest.evidence(best[0]).strength if best else Strength.NONE
    outputs, empty = contest.outputs, []
    for column in sorted(contest.columns, key=name_of, reverse=True):
        name = name_of(column)
        if name >= Name.PLAIN and top < Strength.HINT and not column.is_share:
            return column
        if not name or not column.words or column.says(words.REMARKS) or not column.is_empty:
            continue
        is_meant = any(
            each.echoes(column) or each.subject == column.subject != frozenset()
            for each in (*outputs.scores, *outputs.predicted)
        )
        # It may be a spare copy, beside a truth with the better name.
        if best and name_of(best[0]) > max(name, Name.HINT) and not is_meant:
            continue
        if top <= (Strength.PLAIN if is_meant else _AS_STRONG.get(name, -1)):
            return column
        empty.append(column.name)
    if empty and top <= Strength.SHAPE:
        raise no_labels(
            empty[0], [each.name for each in (*best, *contest.columns) if each.name not in empty]
        )
    return None


def _one_of(best: list[Profile], contest: Contest) -> Profile:
    """Among columns of equal evidence, the one that the model is about."""
    outputs = contest.outputs
    if best[0].rows <= MAY_HIDE_A_CLASS:
        best = [each for each in best if len(each.values) > 1] or best
    if all(same_split(best[0], other) for other in best[1:]):
        return best[0]
    for each in (each for each in best if is_pycarets(each, outputs)):
        if (verdict := own_class(each, contest)) and verdict.column is not each:
            return each
    followed = [each for each in best if outputs.link(each).is_clear]
    if len(followed) == 1 and contest.evidence(followed[0]).strength >= Strength.HINT:
        others = (outputs.link(each) for each in best if each not in followed)
        if all(each.size + each.chance < outputs.link(followed[0]).size for each in others):
            return followed[0]
    raise which_truth(best)


def _standby(chosen: Profile, contest: Contest) -> tuple[str, ...]:
    if len(chosen.values) > 1 or name_of(chosen) == Name.SURE:
        return ()
    return tuple(each.name for each in contest.rivals(chosen) if contest.is_followed(each))


def _account(chosen: Profile, contest: Contest) -> list[Note]:
    """Why this column, when that is not obvious, and which others might have been meant."""
    strength, name = contest.evidence(chosen).strength, quoted(chosen.name)
    notes, is_plain = [], strength >= Strength.PLAIN
    if strength < Strength.LIKELY:
        is_unrelated = chosen.rows >= ENOUGH_ROWS and not contest.outputs.link(chosen).is_clear
        is_doubtful = len(contest.columns) > _FEW_COLUMNS - is_unrelated
        level: Level = "warning" if strength <= Strength.SHAPE and is_doubtful else "info"
        text = "{name} was taken as the true labels, going by its values."
        notes.append(Note(text, level, name=name))
    rivals = contest.rivals(chosen, Name.HINT if is_plain else Name.UNKNOWN)
    least = Strength.LIKELY if is_plain else Strength.SHAPE
    rivals = [c for c in rivals if contest.evidence(c).strength >= least and not says_machine(c)]
    if others := [each.name for each in reversed(rivals) if not same_split(each, chosen)]:
        text = "{name} was preferred as the true labels to {others}."
        notes.append(Note(text, name=name, others=listed(others, 4)))
    return notes


def _no_truth(file: str, contest: Contest) -> Refusal:
    names, outputs = [each.name for each in contest.columns], contest.outputs
    said = outputs.predicted[:1]
    hint = f" {quoted(said[0].name)} holds predictions, not the truth." if said else ""
    scoring = (c for c in contest.columns if c.says(words.SCORE) and c not in outputs.predicted)
    if doubted := [c.name for c in scoring if c.sides == {True, False}]:
        hint = f" {quoted(doubted[0])} has two classes, but is named like a model's output."
        names = list(dict.fromkeys([*doubted, *names]))
    message = (
        f"No column of true labels was found in {file}, which has "
        f"{listed([each.name for each in outputs.columns])}.{hint} {ELSEWHERE}, or add a second "
        "file with the labels."
    )
    if outputs.scores or any(each.is_share for each in outputs.columns):
        return NoTruth(f"{message} {APPLY}", "label", names)
    return Refusal(message, "label", names)
