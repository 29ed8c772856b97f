"""A rule's work on new cases, in words."""

import math

from cutline.core.limits import Check
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.phrases import counted
from cutline.data.words import Words
from cutline.features.new_cases.ranking import Applied
from cutline.wording.limits import checked


def new_cases(applied: Applied, words: Words) -> str:
    scored = applied.ranking.scored
    return f"{numerals.count(scored)} new {words.case.form(scored)}"


def flags(applied: Applied, words: Words) -> str:
    said = f"Flags {numerals.count(applied.flagged)} of {new_cases(applied, words)}"
    if applied.rule.review is not None:
        said += f", and sends {numerals.count(applied.reviewed)} to review"
    return f"{said}."


def expectation(right: float, low: float, high: float) -> str:
    """For a rule that flags someone."""
    if not math.isfinite(right):
        return "No labelled case reached this threshold, so there is no telling how many are right."
    said = f"Expect about {numerals.count(right)} to be right"
    if not math.isfinite(low + high):
        return f"{said}."
    return f"{said}, likely {numerals.count(low)} to {numerals.count(high)}."


def outcome(applied: Applied, words: Words) -> str:
    said = [flags(applied, words)]
    if applied.past and applied.flagged and not applied.is_on_another_scale:
        right, low, high = (float(each[0]) for each in applied.expected([applied.rule.threshold]))
        said.append(expectation(right, low, high))
    if applied.audit:
        said.append(f"Marks {applied.audited:,} that are not flagged, to be checked too.")
    return " ".join(said)


def too_many(flagged: float, room: int) -> str:
    return f"This flags {numerals.count(flagged)}, and your limit is {numerals.count(room)}."


def broken(applied: Applied, check: Check) -> str:
    if check.value is None:
        return unchecked(applied, check)
    if is_too_many(check):
        return too_many(applied.flagged, applied.room(check.limit))
    return f"Among the new cases: {checked(check)}"


def is_too_many(check: Check) -> bool:
    """Whether it is the limit on the flags among all the new cases."""
    return check.limit.id == "max_flagged" and check.group is None and check.value is not None


def unchecked(applied: Applied, check: Check) -> str:
    settings, name = applied.settings, applied.ranking.cases.table.name
    if check.limit.id == "max_per_day":
        return (
            f"The limit for a day cannot be checked, because {name} lacks clear dates in "
            f"“{settings.date}”. Give each case its date, or limit the total instead."
        )
    return (
        f"The limit cannot be checked in each group, because {name} cannot be grouped by "
        f"{check.reason} as the labelled data is. Add them to it, or give the limit as a count."
    )


def other_share(old: float, new: float) -> Note:
    return Note(
        "This threshold flags {new} of the new cases, but {old} of the labelled ones. Chance "
        "cannot explain that: the cases or the model may have changed.",
        "warning",
        new=numerals.percent(new),
        old=numerals.percent(old),
    )


def other_scale(applied: Applied) -> Note | None:
    if applied.past is None or not applied.is_on_another_scale:
        return None
    spans = (sorted(applied.ranking.scores[[0, -1]].tolist()), applied.past.tally.range)
    new, old = (" to ".join(numerals.exact(float(f"{end:.2g}")) for end in each) for each in spans)
    return Note(
        "The new scores run from about {new}, and the labelled ones from {old}. They seem to be "
        "on another scale, where this threshold means something else.",
        "warning",
        new=new,
        old=old,
    )


def strays(applied: Applied) -> Note | None:
    if not applied.strays or applied.is_on_another_scale:
        return None
    text = "Unlike the labelled ones, the score is outside 0 to 1 in {rows}. Check them."
    return Note(text, "warning", rows=counted(applied.strays))


def short_of_top(applied: Applied) -> Note | None:
    if applied.top is None or applied.flagged >= min(applied.top, applied.ranking.scored):
        return None
    return Note(
        "Only {flagged} are flagged, because the top {top:,} would split cases with equal scores.",
        flagged=numerals.count(applied.flagged),
        top=applied.top,
    )


def notes_on(applied: Applied) -> list[Note]:
    doubt = other_scale(applied)
    if applied.past and not doubt:
        old, new, differ = (each[0] for each in applied.shares([applied.rule.threshold]))
        doubt = other_share(float(old), float(new)) if differ else None
    return [
        *applied.ranking.cases.notes,
        *filter(None, [doubt, strays(applied), short_of_top(applied)]),
    ]
