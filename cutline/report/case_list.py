"""The rows behind one cell of the matrix."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.two_classes import Analysis
from cutline.reading import Table

if TYPE_CHECKING:
    import pandas as pd


def rows_in(analysis: Analysis, cell: str) -> NDArray[np.intp]:
    """Places among the usable rows, those that the model was surest of first."""
    rows = analysis.dataset.rows("Listing cases")
    sign = analysis.sweep.sign
    scores = sign * analysis.dataset.scores(analysis.model)
    is_flagged, is_positive = cell in ("tp", "fp"), cell in ("tp", "fn")
    flagged = scores >= sign * analysis.point.threshold
    chosen = np.flatnonzero((flagged == is_flagged) & (rows.is_positive == is_positive))
    return chosen[np.argsort(-scores[chosen] if is_flagged else scores[chosen], kind="stable")]


def case_frame(analysis: Analysis, chosen: NDArray[np.intp]) -> "pd.DataFrame":
    """Those rows with all the file's columns, indexed by their lines in the file."""
    import pandas as pd

    rows = analysis.dataset.rows("Listing cases")
    places = chosen if rows.kept is None else rows.kept[chosen]
    if not isinstance(rows.columns, Table):
        scores = analysis.dataset.scores(analysis.model)[chosen]
        return pd.DataFrame({"score": scores}, index=pd.Index(places + 1, name="Row"))
    order = np.argsort(places)
    frame: pd.DataFrame = rows.columns.take(places[order]).to_pandas()
    frame.index = pd.Index(rows.columns.lines(places[order]), name="Line in file")
    return frame.iloc[np.argsort(order)]
