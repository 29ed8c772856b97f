"""Applying a rule to new cases, as the command and the library both do."""

import math
from dataclasses import dataclass

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.analysis.applying import Applied, Ranking, applied_as
from cutline.analysis.choosing import Rule
from cutline.analysis.limits import Check
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.data.words import Noun, Words, listed
from cutline.reading import Table
from cutline.reading.new_cases import read_new_cases, recipe_of
from cutline.report import json_parts
from cutline.report.json_parts import Json, whole
from cutline.settings import Settings, flag_of
from cutline.wording import applying
from cutline.wording.limits import checked

_USED_WITHOUT_LABELS = {
    *("score", "score_means", "score_order", "where", "count", "sheet", "decimal", "date_order"),
    *("threshold", "review_threshold", "model_threshold", "lower_is_positive"),
    *("lower_is_positive_for", "max_flagged", "max_reviewed", "max_skipped", "cases", "unit"),
}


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
            "expected_right": whole(expected[0]) if is_known else None,
            "expected_range": [whole(each) for each in expected[1:]] if is_known else None,
        }
        checks = [json_parts.checked(c) | {"cases": side} for side in sides for c in sides[side]]
        return {"applied": figures, "checks": checks, "notes": [each.text for each in self.notes]}


def ranking_for(analysis: Analysis, table: Table) -> Ranking:
    cases = read_new_cases(table, analysis.settings.reading, analysis.about, analysis.model)
    return Ranking(cases, analysis.slice.lower_is_positive)


def job_from(analysis: Analysis | ManyClassAnalysis, table: Table, top: int | None) -> Job:
    """With the rule that the labelled data gives."""
    recipe_of(analysis.about, analysis.slice.model if isinstance(analysis, Analysis) else None)
    assert isinstance(analysis, Analysis)
    applied = applied_as(analysis, ranking_for(analysis, table))
    name, own = analysis.about.name, {each.limit.id for each in applied.checks}
    notes = [Note("{file}: {note}", n.level, file=name, note=n) for n in analysis.notes]
    checks = tuple(each for each in analysis.checks if not each.met or each.limit.id not in own)
    if top is not None:
        if unchecked := sorted({flag_of(c.limit.id) for c in checks if c.limit.id not in own}):
            notes.append(Note("The top cases are not held to {flags}.", flags=listed(unchecked)))
        if analysis.goal or analysis.settings.threshold is not None:
            text = "The top {top:,} take the place of the threshold, which would flag {flagged}."
            notes.append(Note(text, top=top, flagged=numerals.count(applied.flagged)))
        applied, checks = applied.highest(top), ()
    if analysis.settings.max_per_day is not None:
        notes.append(Note("The limit for a day is checked only on the labelled data."))
    return Job(applied, analysis.words, (*applying.notes_on(applied), *notes), checks)


def job_alone(table: Table, settings: Settings, top: int | None) -> Job:
    """With no labelled data, so that the settings must fix the threshold."""
    if (settings.each_label or settings.label_threshold) and not settings.score:
        raise Refusal("With several labels, give the labelled file too, with --from.")
    cases = read_new_cases(table, settings.reading)
    model, ratings = cases.recipe.column, cases.recipe.ratings
    settings = settings.ranked(ratings)
    own = settings.threshold_for(model)
    threshold = settings.threshold if own is None else own
    if threshold is None and top is None:
        raise Refusal(
            "There is no threshold to apply. Give one with --threshold, the labelled file to "
            "choose it on with --from, or a number of cases with --top."
        )
    ranking = Ranking(cases, settings.is_lower(model))
    rule = Rule(threshold or 0.0, review=settings.review_threshold if own is None else None)
    if None not in (threshold, rule.review) and (
        ranking.sign * (rule.threshold - (rule.review or 0)) < 0
    ):
        raise Refusal(
            "The review threshold is past the threshold, so nothing would be reviewed. Swap them."
        )
    applied = Applied(ranking, rule, settings)
    applied = applied if top is None else applied.highest(top)
    notes = applying.notes_on(applied)
    if top is None and 0 < rule.threshold < 1 and abs(ranking.scores[len(ranking.scores) // 2]) > 1:
        text = "The threshold is between 0 and 1, and most scores are not. Check their scale."
        notes.append(Note(text, "warning"))
    if unused := [flag_of(n) for n in settings.chosen() if n not in _USED_WITHOUT_LABELS]:
        notes.append(Note("Without labelled data, {flags} had no effect.", flags=listed(unused)))
    case, sign = Noun.of(settings.cases.strip() or "cases"), "≥" if ranking.sign > 0 else "≤"
    words = Words(case, score=model, unit=settings.unit, sign=sign, ratings=ratings)
    return Job(applied, words, tuple(notes))


def top_of(given: object) -> int | None:
    if given is None:
        return None
    if not ((text := str(given).replace(",", "")).isdecimal() and len(text) < 16):
        raise Refusal(f"The top must be a whole number of cases, such as 500, not “{given}”.")
    return int(text)
