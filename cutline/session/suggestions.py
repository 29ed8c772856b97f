"""Where a page starts when the viewer has chosen nothing for it."""

from typing import Any

from cutline.session.viewer import Session
from cutline.settings import OPTIONS
from cutline.settings.options import GOAL


def suggested_goal(session: Session) -> dict[str, Any]:
    """A sample's goal, while the sample is read as it came and has none of the viewer's."""
    sample, settings = session.data.sample, session.settings
    if not sample or not sample.goal or settings.reading != sample.settings.reading:
        return {}
    own = (n for n in settings.chosen() if getattr(settings, n) != getattr(sample.settings, n))
    if any(OPTIONS[n].topic == GOAL or n in sample.goal or "lower" in n for n in own):
        return {}
    # A goal would clear a threshold that the viewer has set.
    return {**sample.goal, "threshold": settings.threshold}
