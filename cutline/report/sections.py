"""The parts of a result beyond its headline. The JSON, summary and brief all read this list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cutline.analysis import Analysis, LabelsAnalysis, ManyClassAnalysis
from cutline.analysis.comparisons import comparisons
from cutline.analysis.folds import cross_validated, shown_folds
from cutline.analysis.gains import gains, lift
from cutline.analysis.groups import by_group
from cutline.analysis.measuring import Measurement, why_not_probabilities
from cutline.analysis.tuning import recommendation_spread
from cutline.data.notes import Note
from cutline.report import json_parts
from cutline.report.json_parts import Json, measured, model, whole
from cutline.wording import confirming, side_by_side, tables
from cutline.wording.bands import bands_table
from cutline.wording.calibration import certainty_notes
from cutline.wording.failures import changes_table, weak_spots_table
from cutline.wording.labels import labels_table
from cutline.wording.over_time import periods_table, time_notes
from cutline.wording.tables import StillTable

Tables = Callable[[Any], list[StillTable]]


@dataclass(frozen=True)
class Section:
    """Each function takes an analysis of the class `of`, and runs only when it is wanted."""

    key: str | None
    """In the JSON, where the key holds `empty` when the section does not apply."""
    applies: Callable[[Any], object]
    json: Callable[[Any], Any] = lambda _: None
    empty: Any = None
    tables: Tables = lambda _: []
    summary: Tables | None = None
    """Narrower tables for a terminal, in place of `tables`."""
    of: type = Analysis

    def covers(self, analysis: object) -> bool:
        return isinstance(analysis, self.of) and bool(self.applies(analysis))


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
    return _at_threshold(analysis.under(analysis.today_rule))


def _at_threshold(found: Measurement) -> Json:
    return {"threshold": found.threshold, **measured(found)}


def gains_steps(analysis: Analysis) -> list[Json]:
    return [
        {
            "threshold": each.threshold,
            "flagged": whole(each.tp + each.fp),
            "caught": whole(each.tp),
            "lift": lift(each),
            "amount_caught": each.amounts[0] if each.amounts else None,
        }
        for each in gains(analysis.slice)
    ]


def _label(analysis: Analysis) -> Json:
    own = (s for s in SECTIONS if s.key and s.key != "models" and s.of is Analysis)
    return model(analysis) | {
        str(s.key): s.json(analysis) if s.covers(analysis) else s.empty for s in own
    }


def _has_folds(analysis: Analysis) -> bool:
    return "folds" in analysis.about.roles


def _has_several_models(analysis: Analysis) -> bool:
    return len(analysis.about.scores) > 1


SECTIONS = (
    Section("tuning", lambda a: a.settings.threshold is None, _tuning),
    Section("today", lambda a: a.today, _today, summary=side_by_side.today),
    Section(None, lambda a: a.review_point, tables=lambda a: [bands_table(a)]),
    Section(
        "splits",
        lambda a: a.split,
        lambda a: {name: measured(each) for name, each in a.parts.items()},
        empty={},
        tables=lambda a: [confirming.splits_table(a)],
    ),
    Section(
        "folds",
        _has_folds,
        lambda a: {name: _at_threshold(each) for name, each in shown_folds(a).items()},
        empty={},
        tables=lambda a: [confirming.folds_table(a)],
    ),
    Section("cross_validated", _has_folds, lambda a: measured(cross_validated(a))),
    Section("gains", lambda a: a.has_scores, gains_steps, empty=[]),
    Section(
        "periods",
        lambda a: a.over_time,
        json_parts.periods,
        empty={},
        tables=lambda a: [periods_table(a)],
    ),
    Section("change", lambda a: a.over_time, json_parts.change),
    Section(
        "weak_spots",
        lambda a: a.settings.weak_spots,
        json_parts.weak_spots,
        empty=[],
        tables=lambda a: [weak_spots_table(a)],
    ),
    Section(
        "changes",
        lambda a: a.settings.baseline,
        json_parts.changes,
        empty={},
        tables=lambda a: [changes_table(a)],
    ),
    Section(
        "models",
        lambda a: a.has_scores,
        lambda a: {name: model(each) for name, each in a.models.items()},
        empty={},
    ),
    Section(
        "comparisons",
        _has_several_models,
        comparisons,
        empty=[],
        tables=tables.models_tables,
        summary=side_by_side.models,
    ),
    Section(
        "groups",
        lambda a: a.settings.group is not None,
        lambda a: {name: measured(each) for name, each in by_group(a).items()},
        empty={},
        tables=lambda a: [tables.groups_table(a)],
        summary=side_by_side.groups,
    ),
    Section(
        None,
        lambda a: not why_not_probabilities(a.slice),
        tables=lambda a: [tables.probabilities_table(a)],
        summary=lambda _: [],
    ),
    Section(
        "labels",
        lambda _: True,
        lambda a: {name: _label(each) for name, each in a.labels.items()},
        empty={},
        tables=lambda a: [labels_table(a)],
        of=LabelsAnalysis,
    ),
    Section(
        "classes",
        lambda a: not a.about.labels,
        lambda a: {name: measured(each) for name, each in a.classes.items()},
        empty={},
        tables=tables.many_class_tables,
        summary=side_by_side.classes,
        of=ManyClassAnalysis,
    ),
)


def all_notes(analysis: Analysis | ManyClassAnalysis) -> list[Note]:
    """With those that take a fit or a pass over the dates, which the first board does without."""
    if not isinstance(analysis, Analysis):
        return list(analysis.notes)
    return [*analysis.notes, *time_notes(analysis), *certainty_notes(analysis)]


def section_json(analysis: Analysis | ManyClassAnalysis) -> Json:
    """Every key, in order, so that the shape never depends on the data."""
    return {s.key: s.json(analysis) if s.covers(analysis) else s.empty for s in SECTIONS if s.key}


def still_tables(analysis: Analysis | ManyClassAnalysis, narrow: bool = False) -> list[StillTable]:
    """Every table that this data supports."""
    makers = ((narrow and s.summary) or s.tables for s in SECTIONS if s.covers(analysis))
    return [table for make in makers for table in make(analysis)]
