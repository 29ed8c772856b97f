"""The GROUP BY, and the little that narwhals cannot say: sampling and estimating."""

import contextlib
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

import narwhals as nw
import pyarrow as pa

from cutline.data.refusal import Refusal
from cutline.reading.arrays import Cells
from cutline.reading.formats.frames import flat_table
from cutline.reading.limits import check_width
from cutline.reading.table import SAMPLE_ROWS, ArrowTable, Origin, Table, column_names

Frame = nw.LazyFrame[Any]


def group_by(frame: Frame, keys: Mapping[str, nw.Expr], sums: Mapping[str, nw.Expr]) -> Frame:
    """The tally, for every engine."""
    totals = (nw.col(name).sum() for name in sums)
    return frame.select(**keys, **sums).group_by(*keys).agg(nw.len().alias("rows"), *totals)


class Engine(ABC):
    """A table inside an engine.

    Its columns are renamed c0, c1, … because each engine reads dots, quotes or `^…$` in a name
    its own way. `aliases` leads there from the names that the user sees.
    """

    title: str
    stored_rows = 0
    """Known only where the first rows can be read cheaply, and a query's memory can be capped."""

    def __init__(self, native: Any, origin: Origin, names: Sequence[str]) -> None:
        check_width(origin.name, len(names))
        self.origin, self.is_narrowed = origin, False
        self.aliases = {name: f"c{place}" for place, name in enumerate(column_names(names))}
        self.frame: Frame = nw.from_native(self._renamed(native, list(self.aliases.values())))

    @cached_property
    def schema(self) -> nw.Schema:
        # Spark's rarer types cause a warning, even in a column that is not used.
        with warnings.catch_warnings(action="ignore"):
            return self.frame.collect_schema()

    @abstractmethod
    def _renamed(self, native: Any, aliases: list[str]) -> Any: ...

    @abstractmethod
    def _spread(self) -> pa.Table:
        """About `SAMPLE_ROWS` rows from all through the table, or all of a small one."""

    @abstractmethod
    def survey(
        self, frame: Frame, distinct: Sequence[Sequence[str]], ranges: Sequence[str]
    ) -> list[Any]:
        """In one pass: about how many values each set of columns has, then each least and most."""

    def collect(self, frame: Frame) -> pa.Table:
        return frame.collect("pyarrow").to_native()

    def capped(self) -> contextlib.AbstractContextManager[None]:
        """Leaves the block, without an error, if a query in it takes much memory."""
        raise NotImplementedError

    def check_rows(self, rows: int) -> None:  # noqa: B027
        """Refuse if the engine found another number of rows than the data is known to have."""

    def sample(self) -> Table:
        return self._table(self.origin, self._spread())

    def narrowed(self, keep: nw.Expr, before: Table) -> Table:
        """Drop the other rows from `frame`. Gives a new sample, in place of the one `before`."""
        self.frame, self.is_narrowed = self.frame.filter(keep), True
        sample = self._table(before.origin, self._spread())
        sample.marks = before.marks
        return sample

    def _table(self, origin: Origin, rows: pa.Table) -> Table:
        columns = dict(zip(self.aliases, rows.columns, strict=True))
        return ArrowTable(origin, self.for_reader(columns))

    def for_reader(self, columns: Mapping[str, Cells]) -> pa.Table:
        """Collected columns, by the user's names, in the types that the reader knows."""
        return flat_table(self.origin.name, list(columns.items()))

    @contextlib.contextmanager
    def step(self, doing: str) -> Iterator[None]:
        """One pass over the data. An engine's own error becomes a refusal."""
        try:
            yield
        except Exception as error:
            maker = type(error).__module__.partition(".")[0].lstrip("_")
            if maker not in ("duckdb", "polars", "pyspark", "py4j", "narwhals"):
                raise
            # DuckDB advises options that are not ours, and names the file in a list below them.
            cause = re.split(r"\n\n|Possible (?:fixes|Solution)", str(error).strip())[0]
            file = re.search(r"(?m)^ +file = (.+)$", str(error))
            said = " ".join(cause.split())[:400].rstrip(".")
            raise Refusal(
                f"{self.title} could not read {file[1] if file else self.origin.name}. {said}. "
                "Mend the data, and try again."
            ) from error


def _aggregates(hash: str, distinct: Sequence[Sequence[str]], ranges: Sequence[str]) -> list[str]:
    estimates = [f"approx_count_distinct({hash}({', '.join(each)}))" for each in distinct]
    return estimates + [f"{end}({name})" for name in ranges for end in ("min", "max")]


class DuckDB(Engine):
    title = "DuckDB"

    def _renamed(self, native: Any, aliases: list[str]) -> Any:
        return native.project(", ".join(f"#{n} AS {each}" for n, each in enumerate(aliases, 1)))

    def _spread(self) -> pa.Table:
        native = self.frame.to_native()
        rows = native.aggregate("count(*)").fetchall()[0][0]
        # `USING SAMPLE` would need a named view, which would stay on the user's connection.
        numbered = native.project("*, row_number() OVER () AS place")
        kept = numbered.filter(f"hash(place) % {max(1, rows // SAMPLE_ROWS)} = 0")
        return self.collect(nw.from_native(kept.project("* EXCLUDE (place)")))

    def survey(
        self, frame: Frame, distinct: Sequence[Sequence[str]], ranges: Sequence[str]
    ) -> list[Any]:
        asked = ", ".join(_aggregates("hash", distinct, ranges))
        return list(frame.to_native().aggregate(asked).fetchall()[0])


class Spark(Engine):
    title = "Spark"

    def _renamed(self, native: Any, aliases: list[str]) -> Any:
        native = native.toDF(*aliases)
        for field in native.schema.fields:
            # Spark ML writes `probability` as a vector, which SQL cannot look inside.
            if type(field.dataType).__name__ == "VectorUDT":
                as_list = import_module("pyspark.ml.functions").vector_to_array
                native = native.withColumn(field.name, as_list(native[field.name]))
        return native

    def _spread(self) -> pa.Table:
        native = self.frame.to_native()
        share = min(1.0, SAMPLE_ROWS / max(1, native.count()))
        return native.sample(fraction=share, seed=0).toArrow()

    def survey(
        self, frame: Frame, distinct: Sequence[Sequence[str]], ranges: Sequence[str]
    ) -> list[Any]:
        return list(
            frame.to_native().selectExpr(*_aggregates("xxhash64", distinct, ranges)).first()
        )


class Polars(Engine):
    title = "Polars"

    def _renamed(self, native: Any, aliases: list[str]) -> Any:
        return native.rename(dict(zip(native.collect_schema().names(), aliases, strict=True)))

    def _spread(self) -> pa.Table:
        pl, native = import_module("polars"), self.frame.to_native()
        rows = native.select(pl.len()).collect(engine="streaming").item()
        chosen = pl.col("place").hash() % max(1, rows // SAMPLE_ROWS) == 0
        return self.collect(
            nw.from_native(native.with_row_index("place").filter(chosen).drop("place"))
        )

    def survey(
        self, frame: Frame, distinct: Sequence[Sequence[str]], ranges: Sequence[str]
    ) -> list[Any]:
        pl = import_module("polars")
        asked = [pl.struct(each).hash().approx_n_unique() for each in distinct]
        asked += [end for name in ranges for end in (pl.col(name).min(), pl.col(name).max())]
        named = {f"a{place}": each for place, each in enumerate(asked)}
        return list(frame.to_native().select(**named).collect(engine="streaming").row(0))

    def collect(self, frame: Frame) -> pa.Table:
        return frame.to_native().collect(engine="streaming").to_arrow()


def engine_of(native: Any, origin: Origin) -> Engine:
    """For a Polars lazy frame, a DuckDB relation or a Spark frame."""
    maker = type(native).__module__.partition(".")[0]
    if maker == "polars":
        return Polars(native, origin, native.collect_schema().names())
    return (Spark if maker == "pyspark" else DuckDB)(native, origin, native.columns)
