"""Where a page starts when the viewer has chosen nothing for it."""

from typing import Any

from cutline.reading.detect.profile import profiles_of
from cutline.session.viewer import Session
from cutline.settings import OPTIONS
from cutline.settings.model import GOAL

_MOST_GROUPS = 12
_GROUP_WORDS = frozenset(
    {"group", "segment", "region", "country", "site", "channel", "sex", "gender", "race", "age"}
)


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


def suggested_group(session: Session) -> dict[str, Any]:
    """A sample's group. Otherwise a column of a few repeating values, best of all by its name."""
    data, about = session.data, session.data.dataset.about
    if session.settings.group or data.table is None or data.dataset.has_many_classes:
        return {}
    if data.sample and data.sample.group:
        return {"group": data.sample.group}
    profiles = profiles_of(data.table)
    taken = {about.label, about.predicted, *about.roles.values(), *about.scores}
    likely = [
        each
        for each in profiles.values()
        if each.name not in taken
        and each.is_categorical
        and 2 <= len(each.values) <= min(_MOST_GROUPS, each.values.total() / 2)
        and (each.says(_GROUP_WORDS) or not len(each.finite))
    ]
    likely.sort(key=lambda each: not each.says(_GROUP_WORDS))
    return {"group": likely[0].name} if likely else {}
