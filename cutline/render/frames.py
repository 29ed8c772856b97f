"""A result's tables as data frames, with the JSON's keys for columns."""

from typing import TYPE_CHECKING

from cutline.data.refusal import Refusal
from cutline.document.json_parts import Json

if TYPE_CHECKING:
    import pandas as pd

_BY_NAME = (
    "groups",
    "models",
    "classes",
    "labels",
    "periods",
    "splits",
    "folds",
    "changes",
    "bands",
)
_LISTS = ("gains", "weak_spots", "comparisons", "checks")


def frame_of(result: Json, part: str) -> "pd.DataFrame":
    import pandas as pd

    if part not in (*_BY_NAME, *_LISTS):
        raise Refusal(f"There is no table “{part}”. Choose from {', '.join(_BY_NAME + _LISTS)}.")
    found = result[part] or {}
    frame = pd.json_normalize(list(found.values() if part in _BY_NAME else found))
    frame.columns = pd.Index(
        [c.removeprefix("counts.").removeprefix("metrics.") for c in map(str, frame)]
    )
    return frame.set_axis(list(found)) if part in _BY_NAME else frame
