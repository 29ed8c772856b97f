"""Adding a review band, and moving either of its ends."""

import numpy as np

from cutline.session.viewer import Session

THRESHOLDS = ("threshold", "review_threshold")


def add_band(session: Session) -> None:
    """It starts wide enough to reach half of what is missed."""
    analysis = session.analysis
    stops, point = analysis.stops[:: -int(analysis.sweep.sign)], analysis.point
    is_wide = analysis.sweep.counts(stops).fn <= point.fn / 2
    is_wide &= analysis.sweep.sign * (stops - point.threshold) <= 0
    review = float(stops[np.argmax(is_wide)]) if is_wide.any() else point.threshold
    session.change(None, threshold=point.threshold, review_threshold=review)


def move_band(session: Session, name: str, value: str | float | None) -> None:
    """The other end stays where it is, even if a goal had put it there.

    An empty review threshold removes the band, and an empty threshold follows the goal again.
    """
    analysis = session.analysis
    assert analysis.review_point
    flag, review = analysis.point.threshold, analysis.review_point.threshold
    ends: dict[str, str | float | None] = {"threshold": flag, "review_threshold": review}
    ends[name] = None if value == "" else value
    if ends["review_threshold"] is None:
        # Whatever would make a goal choose a band again goes with it.
        ends |= dict.fromkeys(("cost_review", "max_reviewed", "today_review"))
        ends |= {"best": None} if session.settings.best == "review" else {}
    elif ends["threshold"] is None:
        ends["review_threshold"] = None
    elif name == "threshold" and not isinstance(value, str | None):
        # On a page with one handle, the flag threshold pushes the review threshold ahead of it.
        ends["review_threshold"] = (max if analysis.slice.lower_is_positive else min)(value, review)
    session.change(None, **ends)
