"""The group that accounts for a change for the worse."""

import numpy as np

from cutline.analysis.choosing import is_flagged
from cutline.analysis.features import Where, features_of, rows_where
from cutline.analysis.over_time import OverTime
from cutline.analysis.weak_spots import cases_of, strongest
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows


def behind_fall(time: OverTime, order: str | None) -> Where | None:
    """The weak spot of the recent rows without which less than half of the fall is left.

    A spot that holds most of the cases explains nothing, and neither does a range of dates.
    """
    change, recent, whole = time.change, time.recent, time.whole
    if not (change and recent and change.after < change.before and change.metric != "precision"):
        return None
    slice, fall = recent.slice, change.before - change.after
    try:
        features = features_of(slice, order)
    except Refusal:
        return None
    among = slice.is_positive == (change.metric == "recall")
    is_wrong = is_flagged(slice, recent.rule) != slice.is_positive
    earlier = [each for p in time.periods[: change.since] if p.is_complete and (each := p.rows)]
    for _, where in strongest(features, among, is_wrong, cases_of(slice), 0.05):
        if any(each.column == time.column.name for each in where):
            continue
        rest = whole.on(slice.part(rows_where(slice.bare, where, order)[1]))
        every = np.arange(len(slice.dataset.countable().truth))
        outside = rows_where(whole.slice.bare, where, order)[1].of(every)
        places = np.intersect1d(outside, np.concatenate([each.of(every) for each in earlier]))
        if not len(places) or rest.tally.total < slice.tally.total / 2:
            continue
        before = whole.on(slice.part(Rows(places))).value(change.metric)
        after = rest.value(change.metric)
        if before is not None and after is not None and before - after < fall / 2:
            return where
    return None
