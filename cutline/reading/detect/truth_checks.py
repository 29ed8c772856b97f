"""Reasons to doubt the likeliest truth, found by weighing it against the model's outputs."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import NoTruth, Refusal
from cutline.reading.detect.class_names import is_usual_class, key_of
from cutline.reading.detect.outputs import ENOUGH_ROWS, Outputs
from cutline.reading.detect.predicted import same_split
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.detect.truth_rules import (
    MAY_HIDE_A_CLASS,
    Evidence,
    Name,
    Strength,
    evidence_for,
    name_of,
)

_MOST_RIVALS = 60
_FEWEST_ROWS, _FEW_ROWS = 4, 6
_WELL_PREDICTED = 0.2
"""An AUC of 0.7."""
ELSEWHERE = "Choose the column that says what really happened"


@dataclass(frozen=True)
class Contest:
    """`columns` may hold the truth. `positive` is the class that the user asked for."""

    columns: list[Profile]
    outputs: Outputs
    positive: str | None = None

    @cached_property
    def _evidence(self) -> dict[Profile, Evidence]:
        return {}

    def evidence(self, column: Profile) -> Evidence:
        if column not in self._evidence:
            self._evidence[column] = evidence_for(column, self.outputs)
        return self._evidence[column]

    def rivals(self, chosen: Profile, least: Name = Name.OTHER) -> list[Profile]:
        """The other columns that could be the truth, best named first. Each has two classes."""
        others = [c for c in reversed(self.columns) if c is not chosen and name_of(c) >= least]
        return [
            each
            for each in sorted(others, key=name_of, reverse=True)[:_MOST_RIVALS]
            if self.evidence(each).strength >= Strength.SHAPE and len(each.values) > 1
        ]

    def is_followed(self, column: Profile) -> bool:
        """Whether the outputs predict a column well, without simply giving it."""
        return self.outputs.link(column).is_clear and not self.outputs.reproduce(column)


@dataclass(frozen=True)
class Verdict:
    """`column` is the truth after all. With None, choose again without the one that was doubted."""

    column: Profile | None
    note: Note


def which_truth(columns: list[Profile], why: str = "") -> Refusal:
    names = [each.name for each in columns]
    message = f"{why}The true labels could be in {listed(names, last='or')}. {ELSEWHERE}."
    return Refusal(message, "label", names)


def _passed_over(chosen: Profile, why: str, instead: Profile | None = None) -> Verdict:
    text = "{name} was not taken as the true labels, since {why}."
    return Verdict(instead, Note(text, name=quoted(chosen.name), why=why))


def _constant(chosen: Profile, contest: Contest) -> Verdict | None:
    """A column of one value is the truth only of a file that has a single class."""
    if len(chosen.values) > 1 or not (rivals := contest.rivals(chosen)):
        return None
    is_class = is_usual_class(min(chosen.values))
    # A large file's sample can miss a rare class. The count of all its labels will tell.
    if is_class and (chosen.rows > MAY_HIDE_A_CLASS or name_of(chosen) == Name.SURE):
        return None
    followed = [each for each in rivals if contest.is_followed(each)]
    named = [each for each in rivals if name_of(each) >= Name.HINT]
    if is_class and name_of(chosen) >= Name.PLAIN and not set(followed) & set(named):
        if followed or any(name_of(each) >= Name.CHECKED for each in named):
            why = f"{quoted(chosen.name)} has only one value. "
            raise which_truth([*(followed or named), chosen], why)
        return None
    if is_class and not followed and not named:
        return None
    return _passed_over(chosen, "it has only one value")


def _lacks_the_positive(chosen: Profile, contest: Contest) -> Verdict | None:
    wanted = key_of(contest.positive or "")
    if not wanted or wanted in chosen.values or is_usual_class(wanted) or wanted.isdigit():
        return None
    if name_of(chosen) < Name.PLAIN and any(wanted in c.values for c in contest.rivals(chosen)):
        return _passed_over(chosen, "it lacks the positive class")
    return None


def yields_as_own_class(chosen: Profile, contest: Contest) -> bool:
    """Whether the scores reproduce a column, and another is plainly the better truth."""
    name, outputs = name_of(chosen), contest.outputs
    if name == Name.SURE or not outputs.reproduce(chosen):
        return False
    rivals = [each for each in contest.rivals(chosen) if not outputs.reproduce(each)]
    # No model is so good that one score sorts three true classes without a mistake.
    if len(chosen.values) > 2 and outputs.are_cut_into(chosen):
        return bool(rivals)
    least = min(max(name, Name.HINT), Name.CHECKED)
    return any(name_of(each) >= least and contest.is_followed(each) for each in rivals)


def own_class(chosen: Profile, contest: Contest) -> Verdict | None:
    """Some tools call their own prediction "label". Taken as the truth, it scores perfectly."""
    name, outputs = name_of(chosen), contest.outputs
    if name == Name.SURE or len(chosen.values) < 2 or chosen.rows < _FEWEST_ROWS:
        return None
    at_half, is_cut = _is_cut_at_a_half(chosen, outputs), outputs.reproduce(chosen)
    is_confident = _has_a_confidence(chosen, outputs)
    if not (at_half or is_cut or is_confident):
        return None
    rivals = [each for each in contest.rivals(chosen) if not same_split(each, chosen)]
    alike = [each for each in rivals if each.values.keys() == chosen.values.keys()]
    likely = [each for each in alike if name_of(each) > Name.UNKNOWN] or alike
    is_plain = is_confident or is_cut or chosen.rows >= ENOUGH_ROWS
    if is_plain and len(likely) == 1 and is_pycarets(chosen, outputs):
        return _passed_over(chosen, "it and its score look like a model's own output", likely[0])
    if is_cut and not likely:
        likely = [c for c in rivals if contest.is_followed(c) or c.sides == chosen.sides]
    if likely and (is_plain or name_of(likely[0]) > Name.UNKNOWN):
        why = f"{quoted(chosen.name)} may be the model's own prediction. "
        raise which_truth([*likely, chosen], why)
    sign = "the scores reproduce it exactly"
    sign = "it matches the score cut at 0.5 exactly" if at_half else sign
    sign = "every score is 0.5 or more" if is_confident else sign
    piped = all(re.fullmatch(r"POSITIVE|NEGATIVE|LABEL_\d+", each) for each in chosen.spellings)
    is_unknown = name <= Name.UNKNOWN and bool(chosen.words) and len(chosen.values) == 2
    if piped if is_confident else is_unknown and chosen.rows >= _FEW_ROWS:
        raise NoTruth(
            f"{quoted(chosen.name)} looks like the model's predicted label, not the truth: {sign}. "
            f"{ELSEWHERE}, or add a second file with the labels.",
            "label",
            [each.name for each in contest.columns],
        )
    # A good model may well get a plain "label" right, when there is no other truth to be had.
    if name >= Name.PLAIN and not is_confident:
        if chosen.rows < ENOUGH_ROWS or not (at_half or rivals):
            return None
    elif chosen.rows < _FEW_ROWS:
        return None
    text = (
        "{name} may hold the model's predicted labels and not the truth: {sign}. "
        "If so, these results mean nothing."
    )
    return Verdict(chosen, Note(text, "warning", name=quoted(chosen.name), sign=sign))


def is_pycarets(column: Profile, outputs: Outputs) -> bool:
    titles = [each.title.partition("_")[0] for each in outputs.scores if each.is_share]
    return column.title == "Label" and set(titles) == {"Score"}


def _is_cut_at_a_half(column: Profile, outputs: Outputs) -> bool:
    for score in outputs.lone_share[-1:]:
        known = (column.codes >= 0) & np.isfinite(score)
        high, low = (
            set(column.codes[known & side].tolist()) for side in (score >= 0.5, score < 0.5)
        )
        return len(high) == len(low) == 1
    return False


def _has_a_confidence(column: Profile, outputs: Outputs) -> bool:
    """Whether the score is a confidence that no column of predicted labels explains."""
    if len(shares := outputs.lone_share) != 1:
        return False
    others = (each for each in outputs.predicted if not same_split(each, column))
    is_explained = any(each.sides <= column.sides or each.are_codes for each in others)
    return not is_explained and looks_like_confidence(shares[0][np.isfinite(shares[0])])


def _only_codes(chosen: Profile, contest: Contest) -> Verdict | None:
    """Beside `p_cat` and `p_dog`, a column of cat and dog serves better than their numbers."""
    outputs = contest.outputs
    if not chosen.are_codes or outputs.are_given or len(contest.columns) > _MOST_RIVALS:
        return None
    worded = (c for c in contest.columns if name_of(c) and c.numbers is None and c.is_categorical)
    for column in worded:
        if outputs.class_columns(column) and not column.are_codes and same_split(column, chosen):
            return _passed_over(chosen, "it only numbers the classes that the scores name", column)
    return None


def _other_classes(chosen: Profile, contest: Contest) -> Verdict | None:
    """The scores or predicted labels have another column's classes, and not this one's."""
    outputs, name = contest.outputs, name_of(chosen)
    if outputs.link(chosen).is_clear or outputs.speaks_of(chosen) or len(chosen.values) < 2:
        return None
    # A model may never predict some of the classes.
    may_fit = any(each.sides < chosen.sides for each in outputs.predicted)
    if outputs.numbered_columns(chosen) or (may_fit and name >= Name.PLAIN):
        return None
    spoken = [c for c in contest.rivals(chosen) if outputs.speaks_of(c)]
    # Any feature may be 0 and 1, like the predictions.
    fitting = [c for c in spoken if contest.is_followed(c) or not c.are_codes]
    fitting = [each for each in fitting if not same_split(each, chosen)]
    if not fitting or name == Name.SURE:
        return None
    # The predictions may be codes for a plain label's classes.
    if name == Name.PLAIN and fitting[0].are_codes and len(fitting[0].values) == len(chosen.values):
        return None
    if len(fitting) == 1 and name < Name.PLAIN and not outputs.reproduce(fitting[0]):
        return _passed_over(chosen, "the model has another column's classes", fitting[0])
    raise which_truth([*fitting, chosen], f"The model lacks the classes of {quoted(chosen.name)}. ")


def _better_predicted(chosen: Profile, contest: Contest) -> Verdict | None:
    """A feature may bear a truth's name, as "default" does among a bank's customers."""
    outputs, name = contest.outputs, name_of(chosen)
    ours = outputs.link(chosen)
    if ours.is_clear or len(chosen.values) != 2 or any(s.echoes(chosen) for s in outputs.scores):
        return None
    if not outputs.alike(chosen) and all(looks_like_confidence(s.finite) for s in outputs.scores):
        return None
    better = [
        each
        for each in contest.rivals(chosen, Name.CHECKED if name >= Name.PLAIN else Name.OTHER)
        if contest.is_followed(each)
        and outputs.link(each).size > max(_WELL_PREDICTED, ours.size + ours.chance)
    ]
    if len(better) == 1 and name < Name.PLAIN and name_of(better[0]) >= Name.HINT:
        return _passed_over(chosen, "the model says little about it", better[0])
    if better:
        raise which_truth([*better, chosen], f"The model says little about {quoted(chosen.name)}. ")
    return None


def _too_many_for_one_score(chosen: Profile, contest: Contest) -> Verdict | None:
    """One probability is about two classes, such as the liking that a rating of 1 to 5 implies."""
    outputs = contest.outputs
    if len(chosen.values) < 3 or contest.positive or not outputs.lone_share:
        return None
    if name_of(chosen) == Name.SURE or outputs.speaks_of(chosen):
        return None
    binary = [c for c in contest.rivals(chosen) if len(c.values) == 2 and contest.is_followed(c)]
    merged = [
        c for c in binary if len({*zip(chosen.keys, c.keys, strict=True)}) == len({*chosen.keys})
    ]
    likely = merged or [each for each in binary if name_of(each) >= Name.HINT]
    if len(likely) == 1:
        return _passed_over(chosen, "it has many classes and the score has two", likely[0])
    if binary and name_of(chosen) < Name.PLAIN:
        raise which_truth([*binary, chosen])
    return None


CHECKS: tuple[Callable[[Profile, Contest], Verdict | None], ...] = (
    _constant,
    _lacks_the_positive,
    own_class,
    _only_codes,
    _other_classes,
    _better_predicted,
    _too_many_for_one_score,
)
"""In order. The first to give a verdict, or to ask, ends the checking."""
