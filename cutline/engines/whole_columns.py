"""What detection asks of whole columns, answered inside an engine."""

from collections.abc import Sequence

import narwhals as nw

from cutline.data.phrases import quoted
from cutline.engines.backends import Engine, group_by
from cutline.engines.columns import Column
from cutline.reading import Table, arrays
from cutline.reading.arrays import Cells
from cutline.reading.detect.whole_columns import MOST_ROWS, WholeColumns
from cutline.reading.limits import MAX_SPELLINGS


class EngineColumns(WholeColumns):
    is_elsewhere = True

    def __init__(self, engine: Engine, sample: Table) -> None:
        super().__init__(sample)
        self._engine = engine

    def values(self, name: str) -> Cells:
        keys = {"value": Column(self._engine, self._table, name).raw}
        with self._engine.step(f"Listing the values in {quoted(name)}"):
            found = self._engine.collect(group_by(self._engine.frame, keys, {}).head(MAX_SPELLINGS))
        return self._engine.for_reader({name: found["value"]})[0]

    def rows_with(self, name: str, wanted: Cells, beside: Sequence[str]) -> dict[str, Cells]:
        engine, names = self._engine, list(dict.fromkeys([name, *beside]))
        if not engine.aliases.keys() >= set(names):
            # Only the sample can look inside a nested column.
            return super().rows_with(name, wanted, beside)
        key = nw.col(engine.aliases[name])
        if not (arrays.is_number(wanted) and engine.schema[engine.aliases[name]].is_numeric()):
            key, wanted = key.cast(nw.String()), arrays.as_text(wanted)
        query = engine.frame.filter(key.is_in(wanted.to_pylist()))
        with engine.step(f"Looking for repeats in {quoted(name)}"):
            found = engine.collect(
                query.select(*(engine.aliases[n] for n in names)).head(MOST_ROWS)
            )
        return dict(zip(names, found.columns, strict=True))
