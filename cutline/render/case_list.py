"""The rows behind one cell of the matrix."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.core.analysis import Analysis
from cutline.core.choosing import is_flagged, is_reviewed
from cutline.data.phrases import quoted
from cutline.metrics import AMOUNT
from cutline.reading import Table, arrays
from cutline.reading.numbers import try_numbers
from cutline.render.typed_cells import to_show
from cutline.wording.bands import CELLS_OF

if TYPE_CHECKING:
    import pandas as pd

# A leading zero or plus, as in a postcode or a telephone number, or a long id.
_CODE = r"^\s*(0\d|\+\d{7}|\d{12,}\s*$)"
_MULTIPLIES = {
    "count": "each row stands for the number of cases in {}",
    "weight": "each row is weighted by {}",
}


def rows_in(analysis: Analysis, cell: str) -> NDArray[np.intp]:
    """Places among the usable rows, those that the model was surest of first."""
    rows, slice = analysis.dataset.rows("Listing cases"), analysis.slice
    is_above = cell in ("tp", "fp")
    reviewed = is_reviewed(slice, analysis.rule)
    in_band = (is_flagged(slice, analysis.rule) == is_above) & ~reviewed
    if cell in CELLS_OF["review"]:
        in_band, is_above = reviewed, True
    chosen = np.flatnonzero(in_band & (slice.is_positive == (_place(cell)[1] == 0)))
    scores = slice.scores[chosen]
    surest = chosen[np.argsort(-scores if is_above else scores, kind="stable")]
    places: NDArray[np.intp] = slice.rows.of(np.arange(len(rows.truth)))[surest]
    return places


def largest_first(analysis: Analysis, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """By the money that each row adds to its cell."""
    amounts = analysis.dataset.rows("Listing cases").sums[AMOUNT]
    return chosen[np.argsort(-amounts[chosen], kind="stable")]


def _place(cell: str) -> tuple[str, int]:
    return next((band, own.index(cell)) for band, own in CELLS_OF.items() if cell in own)


def case_frame(analysis: Analysis, chosen: NDArray[np.intp]) -> "pd.DataFrame":
    """Those rows with all the file's columns, indexed by their lines in the file."""
    import pandas as pd

    rows = analysis.dataset.rows("Listing cases")
    places = chosen if rows.kept is None else rows.kept[chosen]
    if not isinstance(rows.columns, Table):
        scores = analysis.dataset.scores(analysis.model)[chosen]
        return pd.DataFrame({"score": scores}, index=pd.Index(places + 1, name="Row"))
    order = np.argsort(places)
    listed = rows.columns.take(places[order])
    frame = pd.DataFrame(
        {name: _sortable(rows.columns, listed, name) for name in listed.column_names}
    )
    frame.index = pd.Index(rows.columns.lines(places[order]), name="Line in file")
    return frame.iloc[np.argsort(order)]


def _sortable(table: Table, listed: pa.Table, name: str) -> Any:
    """A column of text as numbers, unless that would hide or change what one of its cells says."""
    cells = listed[name]
    if arrays.is_text(cells):
        # The other rows help to tell what a comma means, and whether these are codes.
        seen = pa.chunked_array([*cells.chunks, *table.sample[name].cast(cells.type).chunks])
        numbers = try_numbers(name, seen, table.marks)
        is_code = pc.any(pc.match_substring_regex(seen, _CODE)).as_py()
        if numbers and not is_code and min(numbers.unreadable, default=len(cells)) >= len(cells):
            return numbers.values[: len(cells)]
    return to_show(cells)


def difference_from_cell(analysis: Analysis, cell: str, rows: int) -> str:
    """Why the matrix does not show the number of rows, or nothing when it does."""
    band, side = _place(cell)
    shown = analysis.bands[band][side]
    roles, settings = analysis.dataset.about.roles, analysis.settings
    causes = [how.format(quoted(roles[role])) for role, how in _MULTIPLIES.items() if role in roles]
    if settings.prevalence is not None or settings.volume is not None:
        causes.append("counts are restated for the rate or volume that you gave")
    if shown == rows or not causes:
        return ""
    return f"The matrix shows {analysis.words.count(shown)}, because {' and '.join(causes)}."
