"""Every section of a result: those of the threshold itself, then those of each feature."""

from dataclasses import replace
from functools import cache

from cutline.core import Analysis, Classes, Labels, Targets
from cutline.core.tuning import recommendation_spread
from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.document.json_parts import Json, at_threshold, measured, model
from cutline.document.section import SECTIONS, Section
from cutline.document.table import ResultTable, measured_table
from cutline.metrics import CELLS
from cutline.wording import classes
from cutline.wording.bands import bands_table
from cutline.wording.labels import labels_table

_MOST_TARGETS_SHOWN = 20


def _tuning(analysis: Analysis) -> Json | None:
    if not (spread := recommendation_spread(analysis)):
        return None
    return {
        "goal": spread.goal.id,
        "threshold_interval": spread.interval,
        "optimism": spread.optimism,
        "share_breaking_limits": spread.breaks_limit,
    }


def _today(analysis: Analysis) -> Json:
    assert analysis.today_rule
    return at_threshold(analysis.under(analysis.today_rule))


def _today_table(analysis: Analysis) -> list[ResultTable]:
    assert analysis.today_rule
    both = {"Today": analysis.under(analysis.today_rule), "Proposed": analysis}
    words, rows = analysis.words, {}
    for name, each in both.items():
        band = f", review from {words.cut(at.threshold)}" if (at := each.review_point) else ""
        rows[f"{name}: {words.rule(each.point.threshold)}{band}"] = each
    return [measured_table("Threshold", rows, (*CELLS, "cost", "profit"), words)]


@cache
def sections() -> tuple[Section, ...]:
    return (
        Section(
            "tuning",
            lambda a: a.settings.threshold is None,
            _tuning,
            holds="For a tuned threshold: `goal`, `threshold_interval`, `optimism` and "
            "`share_breaking_limits`. Otherwise `null`.",
        ),
        Section(
            "today",
            lambda a: a.today,
            _today,
            summary=_today_table,
            holds="With `--today`: `threshold` and the *results* at it. Otherwise `null`.",
        ),
        Section(None, lambda a: a.review_point, tables=lambda a: [bands_table(a)]),
        *(each for own in SECTIONS.each() for each in own),
    )


def refuse_what_cannot_be_made(targets: Targets) -> None:
    for analysis in targets.each.values():
        if analysis.dates or analysis.settings.period:
            _ = analysis.over_time
        for section in sections():
            if section.refuse and section.applies(analysis):
                section.refuse(analysis)


def all_notes(targets: Targets) -> list[Note]:
    """With the sections' own. One that not every target has names its target."""
    found = {
        name: [note for section in sections() for note in section.notes(analysis)]
        for name, analysis in targets.each.items()
    }
    shared = [note for note in found[next(iter(found))] if all(note in x for x in found.values())]
    own = [
        Note("For {name}: {note}", note.level, name=quoted(name), note=note)
        for name, notes in found.items()
        for note in notes
        if note not in shared
    ]
    return [*targets.notes, *shared, *own]


def target_json(analysis: Analysis | None) -> Json:
    """Every key, in order, so that the shape never depends on the data."""
    keyed = ((each.key, each) for each in sections() if each.key)
    return {k: s.json(analysis) if analysis and s.applies(analysis) else s.empty for k, s in keyed}


def section_json(targets: Targets) -> Json:
    found: Json = target_json(targets.only) | {"labels": {}, "classes": {}}
    if targets.only is None:
        key, head = ("labels", model) if targets.about.labels else ("classes", measured)
        # A target has one model, which its own results already describe.
        each = targets.each.items()
        found[key] = {name: head(a) | _without(target_json(a), "models") for name, a in each}
    return found


def _without(found: Json, key: str) -> Json:
    return {name: each for name, each in found.items() if name != key}


def result_tables(targets: Targets, narrow: bool = False) -> list[ResultTable]:
    """Every table that this data supports. With several targets, those of them all come first."""

    def of(analysis: Analysis) -> list[ResultTable]:
        shown = (
            s for s in sections() if (targets.only or s.for_each_target) and s.applies(analysis)
        )
        return [table for s in shown for table in ((narrow and s.summary) or s.tables)(analysis)]

    if targets.only:
        return of(targets.only)
    found = [labels_table(targets)] if isinstance(targets, Labels) else []
    if isinstance(targets, Classes):
        found = classes.narrow_tables(targets) if narrow else classes.many_class_tables(targets)
    own = [
        replace(table, title=f"{targets.noun.capitalize()} {quoted(name)}. {table.title}".strip())
        for name, analysis in list(targets.each.items())[:_MOST_TARGETS_SHOWN]
        for table in of(analysis)
    ]
    if own and len(targets.each) > _MOST_TARGETS_SHOWN:
        own[-1] = replace(own[-1], key=f"{own[-1].key} The JSON has every {targets.noun}.".strip())
    return [*found, *own]
