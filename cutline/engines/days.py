"""A column of dates as an expression that drops the time of day, so that a day is one key."""

import narwhals as nw

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.engines.backends import Engine, Polars
from cutline.engines.columns import Column, finite
from cutline.reading import Table, arrays
from cutline.reading.dates import ISO_DAY, TIME_OF_DAY, read_dates


def refuse_unseen_zone(engine: Engine, name: str, setting: str) -> None:
    """DuckDB and Spark keep no zone with a column, and would use the machine's."""
    kind = engine.schema[engine.aliases[name]]
    if isinstance(kind, nw.Datetime) and kind.time_zone and not isinstance(engine, Polars):
        raise Refusal(
            f"{engine.title} does not keep the time zone of {quoted(name)}, so the days of its "
            "times cannot be told. Add a column of dates in the zone that you mean, and use that.",
            setting,
        )


def day_key(engine: Engine, sample: Table, column: Column) -> nw.Expr:
    """The keys are still written the column's own way, and the reader turns them into days."""
    kind, cells = engine.schema[engine.aliases[column.name]], sample.sample[column.name]
    if kind == nw.Datetime:
        return column.raw.dt.date()
    numbering = read_dates(column.name, cells, "dmy").numbering
    if numbering and numbering.per_day:
        # As in the reader, a spreadsheet's fraction may fall a hair short of midnight.
        days = (finite(column.number()) / numbering.per_day + 1e-9).floor().cast(nw.Float64())
        return (days + 0.5) * numbering.per_day
    if kind.is_numeric() or not arrays.is_text(cells):
        return column.raw
    text = column.raw.cast(nw.String())
    return (
        nw.when(text.str.contains(ISO_DAY))
        .then(text.str.slice(0, 10))
        .otherwise(text.str.replace_all(TIME_OF_DAY, " "))
    )
