"""Counting an engine's table: whole when its distinct rows are few, or else model by model."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES, sums_of
from cutline.data.rows import Rows as AllRows
from cutline.engines.backends import Engine, Frame, group_by
from cutline.engines.columns import every, finite
from cutline.engines.grid import Grid, auc_error
from cutline.engines.plan import Plan, Score, Survey
from cutline.metrics import Floats, Sums, Tally
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Rows
from cutline.reading.assemble import assemble
from cutline.reading.counted import CountedTable
from cutline.reading.detect.roles import Detection
from cutline.reading.special_scores import CODES
from cutline.reading.strata import with_strata
from cutline.reading.table import ArrowTable
from cutline.reading.values import Values
from cutline.settings import Settings
from cutline.settings.reading import NO_COLUMN

MOST_DISTINCT_ROWS = 2_000_000
"""The most distinct rows that are brought back unrounded."""
MOST_GROUPS = 200
MOST_PARTS = 4000
"""Of days, groups and folds together. Each has its own counts at every rounded score."""


class _DividingColumns:
    """It is no `Table`, so nothing takes counted rows for a file's own."""

    def __init__(self, table: CountedTable, names: Iterable[str]) -> None:
        # The counted table holds the engine, which must not outlive the counting.
        own = ArrowTable(table.origin, pa.table(table.fetch(list(dict.fromkeys(names)))))
        own.marks = table.marks
        self.names, self.text, self._table = own.names, own.text, own

    def numbers(self, name: str) -> Floats | None:
        return self._table.numbers(name)

    def lines(self, rows: Rows) -> Rows:
        raise Refusal("Only counts were loaded, so there are no lines to show.")


class _Counting(Plan):
    def dataset(self) -> Dataset:
        most, engine = MOST_DISTINCT_ROWS, self.engine
        # The first rows of a large table usually show which way to count it, and spare a pass.
        is_large = engine.stored_rows > 8 * most and not engine.is_narrowed
        first = self.survey(head=2 * most) if is_large else None
        if first and first.distinct_rows <= most / 4:
            # The later rows may yet differ, so this is only a trial.
            with engine.capped():
                if len((counted := self._every_row())[1]) <= most / 2:
                    return self._unrounded(*counted)
                del counted
        survey = self.survey(first=first if first and first.is_past(most) else None)
        if survey.distinct_rows <= most:
            return self._unrounded(*self._every_row())
        self._refuse_irreducible(survey)
        tallies, notes = dict[str, Tally](), list[Note]()
        for score in self.scores or (None,):
            grid = None
            if score and survey.distinct[score.name] > MOST_DISTINCT_ROWS:
                grid = self._grid(score, survey)
            rows = self._one_model(score, grid)
            notes += rows.about.notes
            if rows.strata is not None and len(self.scores) > 1:
                raise Refusal(
                    f"In {self.sample.name}, which cases have a label depends on the score. With "
                    "so many distinct rows, that works for one model at a time. Choose one.",
                    "score",
                    [each.name for each in self.scores],
                )
            if score:
                tally = Tally.of(rows.is_positive, rows.scores[score.name], AllRows().sums(rows))
                kept = [*self._thresholds, *rows.about.recipes[score.name].infinite_at]
                edges = grid.edges(kept) if grid else None
                tallies[score.name] = tally = replace(tally, edges=edges)
                notes += [_rounded(score.name, grid, tally)] if grid else []
        about = replace(rows.about, notes=tuple(dict.fromkeys(notes)))
        return Dataset(about, rows if len(self.scores) < 2 else None, tallies, is_counted=True)

    def _every_row(self) -> tuple[dict[str, Cells], pa.Table]:
        keys = {name: self.key(name) for name in self.every}
        return self._collect(self.engine.frame, keys, {}, {}, "Counting the rows")

    def _unrounded(self, columns: Mapping[str, Cells], table: pa.Table) -> Dataset:
        rows = self._assemble(columns, _floats(table, "rows"), None, self.detected)
        return Dataset(rows.about, rows, is_counted=True)

    def _refuse_irreducible(self, survey: Survey) -> None:
        many = f"{self.sample.name} has over {MOST_DISTINCT_ROWS:,} distinct rows"
        if self.detected.models and self.detected.positive is None:
            message = f"{many}, too many to keep a score for every class. Choose one class."
            raise Refusal(message, "positive", self.detected.classes.names)
        if "cluster" in self.detector.detected_roles:
            raise Refusal(
                f"{many}, too many to allow for the ids that repeat in "
                f"{quoted(self.detector.roles['cluster'])}. Keep one row for each id, or choose "
                f"“{NO_COLUMN}” as the cluster, to take every row for a case of its own.",
                "cluster",
                [NO_COLUMN],
            )
        if self.ratings.columns:
            message = f"{many}, too many to rank ratings in. Add a column with each rating's rank."
            raise Refusal(message, "score")
        if len(self.scores) < len(self.detected.models):
            raise Refusal(
                f"{many}, so each score must be one plain number, and not logits or a list written "
                "as text. Add a column with the positive class's score, and choose it.",
                "score",
            )
        for name, example in survey.unreadable.items():
            raise Refusal(
                f"{many}, so {quoted(name)} must hold plain numbers, but it has {quoted(example)}. "
                "Turn the column into numbers first, with one decimal mark and no other signs."
            )
        for setting, name in self.dividing.items():
            if len(self.scores) > 1:
                what = "groups can be checked" if setting == "group" else f"--{setting} works"
                message = f"{many}, so {what} for one model at a time. Choose one."
                raise Refusal(message, "score", [each.name for each in self.scores])
            if setting != "date" and (about := self.distinct(name)) > MOST_GROUPS:
                raise Refusal(
                    f"{many}, and {quoted(name)} has about {about:,} values. Put them into at "
                    f"most {MOST_GROUPS} bands first, or group by another column.",
                    setting,
                )
        if self._parts > MOST_PARTS:
            raise Refusal(
                f"{many}, and {listed(list(self.dividing.values()))} would divide them into about "
                f"{self._parts:,} parts, where {MOST_PARTS:,} is the most. Filter to fewer days, "
                "or divide by fewer columns.",
                list(self.dividing)[-1],
            )

    @cached_property
    def _parts(self) -> int:
        names = list(dict.fromkeys(self.dividing.values()))
        if names[1:] or "date" in self.dividing:
            return max(1, self.distinct(*names))
        return len(set(self.detector.columns[names[0]].keys)) if names else 1

    def _grid(self, score: Score, survey: Survey) -> Grid:
        if score.model.confidence:
            raise Refusal(
                f"{quoted(score.name)} is the confidence in the predicted class, and has too many "
                "distinct values to convert. Add a column with the probability of the positive "
                "class (1 minus the confidence where the other was predicted), and choose it.",
                "score",
            )
        if self.settings.score_means == "percent":
            message = f"{quoted(score.name)} has too many distinct values to convert from percent."
            raise Refusal(f"{message} Divide it by 100 first.", "score_means", ["positive"])
        low, high = score.column.as_read(np.array(survey.ranges[score.name])).tolist()
        return Grid.over(low, high, score.column.seen(score.place), math.ceil(self._parts / 4))

    @cached_property
    def _thresholds(self) -> list[float]:
        """Those that the user gave are kept whatever the grid."""
        given = (self.settings.threshold, self.settings.today, *self.settings.pins.values())
        return sorted({each for each in given if isinstance(each, float) and math.isfinite(each)})

    def _one_model(self, score: Score | None, grid: Grid | None) -> Predictions:
        """One model's GROUP BY. Other models, weights and counts say only if a row is usable."""
        numbers = {each.name: each.number for each in self.scores}
        numbers |= {name: self.column(name).number() for name in self.summed.values()}
        own = {name: nw.col(f"n{at}") for at, name in enumerate(numbers)}
        frame = self.engine.frame.with_columns(
            **{f"n{at}": each for at, each in enumerate(numbers.values())}
        )
        frame = frame.with_columns(*map(finite, own.values()))
        keys: dict[str, nw.Expr] = {
            # Rows of no weight stay apart, because they are no cases.
            name: (number != 0).cast(nw.Float64())
            if name in self.summed.values()
            else number * 0 + 1
            for name, number in own.items()
        }
        summed = {role: own[name] for role, name in self.summed.items()}
        for role, name in self.summed.items():
            if ROLES[role].is_lenient:
                keys[name] = nw.when(own[name] < 0).then(-1.0).otherwise(keys[name])
                summed[role] = own[name].abs().fill_null(0.0)
            for check in reversed(ROLES[role].checks):
                keys[name] = (
                    nw.when(check.is_wrong(own[name])).then(check.example).otherwise(keys[name])
                )
        sums = sums_of(summed)
        sides = {}
        if score and grid:
            first, keys[score.name] = grid.key(own[score.name], score.column.precision)
            frame = frame.with_columns(**first)
            for at, cut in enumerate(map(score.column.as_stored, self._thresholds)):
                sides[f"side{at}"] = _added(own[score.name] >= cut, own[score.name] > cut)
        elif score:
            keys[score.name] = own[score.name]
        for each in self.scores:
            may_have_codes = each is not score and self.settings.score_means != "raw"
            if may_have_codes and self.detector.columns[each.name].is_share:
                # The reader sees only whether another model has a score, and a code is none.
                is_code = own[each.name].is_in([float(code) for code in CODES])
                keys[each.name] = nw.when(~is_code).then(keys[each.name])
            keys[each.name] = nw.coalesce(keys[each.name], each.column.infinity(each.place))
        keys |= {name: self.key(name) for name in self.texts}
        step = f"Counting the scores in {quoted(score.name)}" if score else "Counting the rows"
        columns, table = self._collect(frame, keys, sides, sums, step)
        if score:
            values = score.column.as_read(arrays.to_floats(columns[score.name]))
            columns[score.name] = arrays.from_numpy(values)
        if score and grid:
            for cut, side in zip(self._thresholds, (_floats(table, s) for s in sides), strict=True):
                under, over = np.nextafter(cut, [-np.inf, np.inf])
                moved = [np.minimum(values, under), cut, np.maximum(values, over)]
                values = np.select([side == 0, side == 1, side == 2], moved, values)
            columns[score.name] = arrays.from_numpy(grid.settled(values, self._thresholds))
        models = (
            replace(s.model, columns=(s.name,), classes=(), vector=False) for s in self.scores
        )
        added = {name: _floats(table, name) for name in sums}
        # Only the first model's own, unrounded scores can show where its labels were cut.
        decisions = None if grid or score not in self.scores[:1] else self.detected.decisions
        detected = replace(self.detected, models=tuple(models), decisions=decisions)
        return self._assemble(columns, _floats(table, "rows"), added, detected)

    def _collect(
        self,
        frame: Frame,
        keys: Mapping[str, nw.Expr],
        more: Mapping[str, nw.Expr],
        sums: Mapping[str, nw.Expr],
        step: str,
    ) -> tuple[dict[str, Cells], pa.Table]:
        safe = {f"k{at}": key for at, key in enumerate(keys.values())}
        with self.engine.step(step):
            table = self.engine.collect(group_by(frame, {**safe, **more}, sums))
        return {name: table[key] for name, key in zip(keys, safe, strict=True)}, table

    def _assemble(
        self, columns: Mapping[str, Cells], rows: Floats, sums: Sums | None, detected: Detection
    ) -> Predictions:
        data = self.engine.for_reader(self.ratings.ranks(columns))
        table = CountedTable(self.sample, data, rows, sums, lambda: self._blanks)
        values = Values(table)
        values.load(table.names, ())
        groups = _DividingColumns(table, self.dividing.values())
        found = self.ratings.recorded(assemble(values, self.detector, detected))
        about = self.filter.recorded(self.training.recorded(found.about))
        return replace(with_strata(replace(found, about=about), self.settings), columns=groups)

    @cached_property
    def _blanks(self) -> int:
        blank = [self.column(name).is_blank for name in self.engine.aliases]
        rows = self.engine.frame.filter(every(blank)).select(nw.len())
        with self.engine.step("Counting the blank rows"):
            return int(self.engine.collect(rows)[0][0].as_py())


def _added(first: nw.Expr, second: nw.Expr) -> nw.Expr:
    return first.cast(nw.Int32()) + second.cast(nw.Int32())


def _floats(table: pa.Table, name: str) -> Floats:
    return arrays.to_floats(table[name])


def _rounded(name: str, grid: Grid, tally: Tally) -> Note:
    error = auc_error(tally)
    # Rounded up, so that the bound as written still holds.
    digits = 1 - math.floor(math.log10(error or 1))
    bound = np.format_float_positional(math.ceil(error * 10**digits) / 10**digits, trim="-")
    return Note(
        "{name} has too many distinct scores to keep, so they were rounded to {grid}. "
        "Counts are exact at every threshold shown; one typed in between moves to the next that "
        "was kept. The overall AUC is out by at most {bound}. Average precision, the groups' "
        "areas and the measures of probability use the rounded scores.",
        "warning" if error > 0.001 else "info",
        name=quoted(name),
        grid=str(grid),
        bound=bound,
    )


def count(engine: Engine, settings: Settings) -> Dataset:
    return _Counting(engine, settings).dataset()
