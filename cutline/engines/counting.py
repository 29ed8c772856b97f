"""Counting an engine's table: whole when its distinct rows are few, or else model by model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.engines.backends import Engine, Frame, group_by
from cutline.engines.cells import Grouped, Sums, read_cells
from cutline.engines.columns import finite
from cutline.engines.grid import Grid, auc_error
from cutline.engines.plan import Plan, Score, Survey
from cutline.metrics import Floats, Tally
from cutline.reading import arrays
from cutline.reading.limits import MAX_CLASSES
from cutline.settings import Settings

MOST_CELLS = 2_000_000
"""The most distinct rows that are brought back unrounded."""


class _Counting(Plan):
    def dataset(self) -> Dataset:
        survey = self.survey()
        if survey.cells <= MOST_CELLS:
            cells = self._read(self._grouped({n: self.column(n).raw for n in self.every}), None)
            return Dataset(cells.about, cells, is_counted=True)
        self._refuse_irreducible(survey)
        tallies, notes = dict[str, Tally](), list[Note]()
        for score in self.scores or (None,):
            grid = None
            if score and survey.distinct[score.name] > MOST_CELLS:
                grid = self._grid(score, survey)
            cells = self._read(self._reduced(score, grid), self.scores)
            if score:
                scores = cells.scores[score.name]
                tally = Tally.of(cells.is_positive, scores, cells.sums)
                edges = grid.edges(self._thresholds) if grid else None
                tallies[score.name] = tally = replace(tally, edges=edges)
                notes += [_rounded(score.name, grid, tally)] if grid else []
        about = replace(cells.about, notes=(*cells.about.notes, *notes))
        return Dataset(about, cells if len(self.scores) < 2 else None, tallies, is_counted=True)

    def _refuse_irreducible(self, survey: Survey) -> None:
        many = f"{self.sample.name} has over {MOST_CELLS:,} distinct rows"
        if self.roles.models and self.roles.positive is None:
            message = f"{many}, too many to keep a score for every class. Choose one class."
            raise Refusal(message, "positive", self.roles.classes.names)
        if len(self.scores) < len(self.roles.models):
            raise Refusal(
                f"{many}, so each score must be one plain number, and not logits or a list written "
                "as text. Add a column with the positive class's score, and choose it.",
                "score",
            )
        for name, example in survey.odd.items():
            raise Refusal(
                f"{many}, so {quoted(name)} must hold plain numbers, but it has {quoted(example)}. "
                "Turn the column into numbers first, with one decimal mark and no other signs."
            )
        if group := self.group:
            if len(self.scores) > 1:
                message = f"{many}, so groups can be checked for one model at a time. Choose one."
                raise Refusal(message, "score", [each.name for each in self.scores])
            if (about := self.distinct(group)) > MAX_CLASSES:
                raise Refusal(
                    f"{many}, and {quoted(group)} has about {about:,} values. Put them into at "
                    f"most {MAX_CLASSES} bands first, or group by another column.",
                    "group",
                )

    def _grid(self, score: Score, survey: Survey) -> Grid:
        if score.model.confidence:
            raise Refusal(
                f"{quoted(score.name)} is the confidence in the predicted class, and has too many "
                "distinct values to convert. Add a column with the probability of the positive "
                "class (1 minus the confidence where the other was predicted), and choose it.",
                "score",
            )
        groups = 1
        if self.group:
            groups = len(set(self.detector.columns[self.group].keys))
        low, high = score.column.as_read(np.array(survey.ranges[score.name])).tolist()
        return Grid.over(low, high, score.column.seen(score.place), math.ceil(groups / 4))

    @cached_property
    def _thresholds(self) -> list[float]:
        """Those that the user gave are kept whatever the grid."""
        given = (self.settings.threshold, self.settings.today)
        return sorted({each for each in given if each is not None and math.isfinite(each)})

    def _reduced(self, score: Score | None, grid: Grid | None) -> Grouped:
        """One model's GROUP BY. Other models, weights and counts say only if a row is usable."""
        found, frame = self.detector, self.engine.frame
        numbers = {each.name: each.number for each in self.scores}
        numbers |= {name: self.column(name).number() for name in self.amounts}
        own = {name: nw.col(f"n{at}") for at, name in enumerate(numbers)}
        frame = frame.with_columns(**{f"n{at}": each for at, each in enumerate(numbers.values())})
        frame = frame.with_columns(*map(finite, own.values()))
        keys: dict[str, nw.Expr] = {
            name: nw.when(~number.is_null()).then(1.0) for name, number in own.items()
        }
        sums = {}
        for name in self.amounts:
            # An amount keeps its sign, and a count any fraction, for the reader to refuse.
            keys[name] = _added(own[name] > 0, own[name] >= 0) - 1
            if name == found.count:
                keys[name] = nw.when(own[name] % 1 > 0).then(0.5).otherwise(keys[name])
        if found.count:
            sums["cases"] = own[found.count]
        if found.weight:
            sums["mass"] = own[found.weight] * sums.get("cases", 1.0)
            sums["squares"] = own[found.weight] * sums["mass"]
        sides = {}
        if score and grid:
            first, keys[score.name] = grid.key(own[score.name], score.column.precision)
            frame = frame.with_columns(**first)
            for at, cut in enumerate(map(score.column.as_stored, self._thresholds)):
                sides[f"side{at}"] = _added(own[score.name] >= cut, own[score.name] > cut)
        elif score:
            keys[score.name] = own[score.name]
        keys |= {name: self.column(name).raw for name in self.texts}
        step = f"Counting the scores in {quoted(score.name)}" if score else "Counting the rows"
        grouped, table = self._collect(frame, keys, sides, sums, step)
        columns = dict(grouped.columns)
        if score:
            values = score.column.as_read(arrays.to_floats(columns[score.name]))
            columns[score.name] = arrays.from_numpy(values)
        if score and grid:
            for cut, side in zip(self._thresholds, (_floats(table, s) for s in sides), strict=True):
                under, over = np.nextafter(cut, [-np.inf, np.inf])
                moved = [np.minimum(values, under), cut, np.maximum(values, over)]
                values = np.select([side == 0, side == 1, side == 2], moved, np.nan)
            columns[score.name] = arrays.from_numpy(grid.settled(values, self._thresholds))
        cases = _floats(table, "cases") if found.count else grouped.rows
        weights = [_floats(table, name) for name in ("mass", "squares") if name in sums]
        return replace(grouped, columns=columns, sums=Sums(cases, *weights))

    def _grouped(self, keys: Mapping[str, nw.Expr]) -> Grouped:
        return self._collect(self.engine.frame, keys, {}, {}, "Counting the rows")[0]

    def _collect(
        self,
        frame: Frame,
        keys: Mapping[str, nw.Expr],
        more: Mapping[str, nw.Expr],
        sums: Mapping[str, nw.Expr],
        step: str,
    ) -> tuple[Grouped, pa.Table]:
        safe = {f"k{at}": key for at, key in enumerate(keys.values())}
        with self.engine.step(step):
            table = self.engine.collect(group_by(frame, {**safe, **more}, sums))
        columns = {name: table[key] for name, key in zip(keys, safe, strict=True)}
        return Grouped(columns, _floats(table, "rows"), (self.group,) if self.group else ()), table

    def _read(self, grouped: Grouped, reduced: Sequence[Score] | None) -> Predictions:
        roles = self.roles
        if reduced:
            models = (
                replace(s.model, columns=(s.name,), classes=(), vector=False) for s in reduced
            )
            roles = replace(roles, models=tuple(models))
        table = self.engine.for_reader(grouped.columns)
        grouped = replace(
            grouped, columns=dict(zip(table.column_names, table.columns, strict=True))
        )
        return read_cells(grouped, self.sample, self.detector, roles, lambda: self._blanks)

    @cached_property
    def _blanks(self) -> int:
        blank = [self.column(name).is_blank for name in self.engine.aliases]
        rows = self.engine.frame.filter(_all(blank)).select(nw.len())
        with self.engine.step("Counting the blank rows"):
            return int(self.engine.collect(rows)[0][0].as_py())


def _all(tests: Sequence[nw.Expr]) -> nw.Expr:
    """Halving keeps the expression shallow: a chain of a thousand would overflow the stack."""
    half = len(tests) // 2
    return _all(tests[:half]) & _all(tests[half:]) if half else tests[0]


def _added(first: nw.Expr, second: nw.Expr) -> nw.Expr:
    return first.cast(nw.Int32()) + second.cast(nw.Int32())


def _floats(table: pa.Table, name: str) -> Floats:
    return arrays.to_floats(table[name])


def _rounded(name: str, grid: Grid, tally: Tally) -> Note:
    error = auc_error(tally)
    # Rounded up, so that the bound as written still holds.
    digits = 1 - math.floor(math.log10(error or 1))
    bound = np.format_float_positional(math.ceil(error * 10**digits) / 10**digits, trim="-")
    text = (
        f"{quoted(name)} has too many distinct scores to keep, so they were rounded to {grid}. "
        "Counts are exact at every threshold shown; one typed in between moves to the next that "
        f"was kept. The overall AUC is out by at most {bound}. Average precision, the groups' "
        "areas and the measures of probability use the rounded scores."
    )
    return Note(text, "warning" if error > 0.001 else "info")


def count(engine: Engine, settings: Settings) -> Dataset:
    return _Counting(engine, settings).dataset()
