"""A table of the user's own rows as a data frame."""

import pandas as pd
import pyarrow as pa

from cutline.reading import Table
from cutline.reading.arrays import Rows
from cutline.reading.selected import SelectedTable
from cutline.render.table_files import with_numbers
from cutline.render.typed_cells import is_long_id, whole_as_integers


def places_in_frame(table: Table, rows: Rows) -> Rows:
    """Where some rows were before any filter."""
    return (
        places_in_frame(table.base, table.rows[rows]) if isinstance(table, SelectedTable) else rows
    )


def frame_of_rows(cells: pa.Table, table: Table) -> pd.DataFrame:
    frame: pd.DataFrame = (with_numbers(cells) if table.origin.source else cells).to_pandas()
    for name in (n for n in frame.select_dtypes("float") if is_long_id(cells[n])):
        # Beside a gap, pandas would hold whole numbers as doubles and round them.
        exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
        frame[name] = whole_as_integers(cells[name]).to_pandas(types_mapper=exact.get)
    return frame
