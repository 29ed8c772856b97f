"""Applying a rule to new cases, as the command and the library both do."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.core.limits import Check
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.data.words import Noun, Words, listed
from cutline.document import json_parts
from cutline.document.json_parts import Json, whole
from cutline.features.new_cases import wording as applying
from cutline.features.new_cases.ranking import Applied, Ranking, applied_as, model_to_apply
from cutline.reading import Table
from cutline.reading.new_cases import NewCases, read_new_cases, recipe_of
from cutline.settings import Settings, flag_of
from cutline.settings.plan import plan_without_labels
from cutline.settings.requirements import ON_NEW_CASES
from cutline.settings.values import whole_number
from cutline.wording.limits import checked, conflict

_AT_A_THRESHOLD = ("min_recall", "min_precision", "min_specificity", "min_npv")


@dataclass(frozen=True, eq=False)
class Job:
    """`past_checks` are the limits as the labelled data meets them."""

    applied: Applied
    words: Words
    notes: tuple[Note, ...]
    past_checks: tuple[Check, ...] = ()

    @property
    def broken(self) -> list[tuple[Check, str]]:
        new = [(c, applying.broken(self.applied, c)) for c in self.applied.checks if not c.met]
        old = [(c, f"In the labelled data: {checked(c)}") for c in self.past_checks if not c.met]
        return [*new, *old]

    def with_audit(self, size: int | None) -> "Job":
        return replace(self, applied=self.applied.with_audit(size))

    def to_dict(self) -> Json:
        applied, ranking = self.applied, self.applied.ranking
        expected = [float(each[0]) for each in applied.expected([applied.rule.threshold])]
        is_known = math.isfinite(sum(expected)) and not applied.is_on_another_scale
        sides = {"new": applied.checks, "labelled": self.past_checks}
        figures = {
            "threshold": applied.rule.threshold,
            "review_threshold": applied.rule.review,
            "rows": whole(ranking.scored),
            "flagged": whole(applied.flagged),
            "reviewed": whole(applied.reviewed),
            "skipped": whole(ranking.skipped),
            **({"audited": applied.audited} if applied.audit else {}),
            "expected_right": whole(expected[0]) if is_known else None,
            "expected_range": [whole(each) for each in expected[1:]] if is_known else None,
        }
        checks = [json_parts.checked(c) | {"cases": side} for side in sides for c in sides[side]]
        return {"applied": figures, "checks": checks, "notes": [each.text for each in self.notes]}


def ranking_for(analysis: Analysis, table: Table) -> Ranking:
    cuts = (*analysis.whole.tally.range, analysis.rule.threshold)
    cases = read_new_cases(table, analysis.settings.reading, analysis.about, analysis.model, cuts)
    return Ranking(cases, analysis.slice.lower_is_positive)


def job_from(analysis: Analysis, table: Table, top: int | None) -> Job:
    """With the rule that the labelled data gives."""
    recipe_of(analysis.about, analysis.model)
    name, baseline = analysis.about.name, analysis.settings.baseline
    notes = [Note("{file}: {note}", n.level, file=name, note=n) for n in analysis.notes]
    if (model := model_to_apply(analysis)) is not analysis:
        if model.settings.threshold is None and (reason := conflict(model)):
            raise Refusal(reason)
        text = "The list follows “{model}”, which the limits check, and not the baseline “{old}”."
        notes.append(Note(text, model=str(model.model), old=str(baseline)))
    applied = applied_as(model, ranking_for(model, table))
    _refuse_another_scale(applied, top)
    if top is None:
        checks = tuple(c for c in model.checks if not c.met or c.limit.id not in ON_NEW_CASES)
    else:
        if model.goal or model.settings.threshold is not None:
            text = "The top {top:,} take the place of the threshold, which would flag {flagged}."
            notes.append(Note(text, top=top, flagged=numerals.count(applied.flagged)))
        applied = applied.highest(top)
        checks = _past_checks(model, applied.rule)
    _refuse_unchecked(applied)
    return Job(applied, model.words, (*applying.notes_on(applied), *notes), checks)


def _past_checks(model: Analysis, rule: Rule) -> tuple[Check, ...]:
    """At the threshold of the top cases, which is there to keep the new work within its limits."""
    cuts = {"threshold": rule.threshold, "review_threshold": rule.review, "model_threshold": ()}
    there = Analysis(model.whole, model.given.changed(**cuts))
    own = (each for each in there.checks if each.model in (None, model.model))
    return tuple(
        c
        for c in own
        if c.limit.id not in ON_NEW_CASES or (c.limit.id == "max_skipped" and not c.met)
    )


def _refuse_another_scale(applied: Applied, top: int | None) -> None:
    if not (note := applying.other_scale(applied)):
        return
    rescale = f"{note.text} Put them on the same scale"
    if top is None:
        raise Refusal(
            f"{rescale}, flag a number of them with --top, or give a --threshold on their own "
            "scale without the labelled data."
        )
    needs = [flag_of(each) for each in _AT_A_THRESHOLD if each in applied.settings.chosen()]
    needs += ["the review band"] * (applied.rule.review is not None)
    if needs:
        raise Refusal(f"{rescale}, or leave out {listed(needs)}, which the top cannot be held to.")


def _refuse_unchecked(applied: Applied) -> None:
    for check in (each for each in applied.checks if each.value is None):
        raise Refusal(f"{flag_of(check.limit.id)}: {applying.unchecked(applied, check)}")


def job_alone(
    table: Table, settings: Settings, top: int | None, typed: Collection[str] = ("threshold",)
) -> Job:
    """With no labelled data, so that the settings must fix the threshold.

    `typed` names those that were given for this job. The others come from a settings file, whose
    limits on labels only record how its threshold was chosen.
    """
    idle = plan_without_labels(settings, typed).notes
    given = (settings.threshold, settings.review_threshold)
    cuts = [each for each in given if isinstance(each, float)]
    job = job_for(read_new_cases(table, settings.reading, cuts=cuts), settings, top, typed)
    return replace(job, notes=(*job.notes, *idle))


def job_for(
    cases: NewCases, settings: Settings, top: int | None, typed: Collection[str] = ("threshold",)
) -> Job:
    model, ratings = cases.recipe.column, cases.recipe.ratings
    settings = settings.ranked(ratings)
    own = settings.threshold_for(model)
    threshold = settings.threshold if own is None else own
    if threshold is None and top is None:
        raise Refusal(
            "There is no threshold to apply. Give one with --threshold, the labelled file to "
            "choose it on with --from, or a number of cases with --top."
        )
    ranking = Ranking(cases, cases.is_lower(settings))
    rule = Rule(threshold or 0.0, review=settings.review_threshold if own is None else None)
    if None not in (threshold, rule.review) and (
        ranking.sign * (rule.threshold - (rule.review or 0)) < 0
    ):
        raise Refusal(
            "The review threshold is past the threshold, so nothing would be reviewed. Swap them."
        )
    applied = Applied(ranking, rule, settings)
    applied = applied if top is None else applied.highest(top)
    _refuse_unchecked(applied)
    notes = applying.notes_on(applied)
    if top is None and 0 < rule.threshold < 1 and abs(ranking.scores[len(ranking.scores) // 2]) > 1:
        text = "The threshold is between 0 and 1, and most scores are not. Check their scale."
        if {"threshold", "model_threshold"}.isdisjoint(typed):
            raise Refusal(f"{text} Then give the threshold with --threshold, or use --top.")
        notes.append(Note(text, "warning"))
    case, sign = Noun.of(settings.cases.strip() or "cases"), "≥" if ranking.sign > 0 else "≤"
    words = Words(case, score=model, unit=settings.unit, sign=sign, ratings=ratings)
    return Job(applied, words, tuple(notes))


def top_of(given: object) -> int | None:
    return None if given is None else whole_number(given, "The top")


def audit_of(given: object) -> int | None:
    return None if given is None else whole_number(given, "The audit")
