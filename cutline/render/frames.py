"""A result's tables as data frames, with the JSON's keys for columns."""

from typing import TYPE_CHECKING

from cutline.data.refusal import Refusal
from cutline.render.exports import threshold_columns
from cutline.render.result import Result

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
TABLES = ("thresholds", *_BY_NAME, *_LISTS)


def frame_of(result: Result, part: str) -> "pd.DataFrame":
    import pandas as pd

    if part not in TABLES:
        raise Refusal(f"There is no table “{part}”. Choose from {', '.join(TABLES)}.")
    if part == "thresholds":
        targets = result._targets
        if not targets.first.has_scores:
            raise Refusal("These results have no thresholds. Give scores, or choose one class.")
        each = {name: pd.DataFrame(threshold_columns(own)) for name, own in targets.each.items()}
        return each.popitem()[1] if targets.only else pd.concat(each, names=["label", None])
    found = result.to_dict()[part] or {}
    frame = pd.json_normalize(list(found.values() if part in _BY_NAME else found))
    frame.columns = pd.Index(
        [c.removeprefix("counts.").removeprefix("metrics.") for c in map(str, frame)]
    )
    return frame.set_axis(list(found)) if part in _BY_NAME else frame
