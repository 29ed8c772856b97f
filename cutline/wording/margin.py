"""The margin that makes limits hold on new cases: the offer of one, and its price."""

from dataclasses import dataclass

from cutline.core import Analysis
from cutline.core.confidence import USUAL_CONFIDENCE
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.data.words import FALSE_ALARM, listed
from cutline.metrics import Point
from cutline.wording.limits import conflict, keeping


@dataclass(frozen=True)
class Margin:
    """`other` is the threshold that the `button` leads to, by setting this `confidence`."""

    text: str
    button: str = ""
    confidence: str = ""
    other: float | None = None
    mark: str = ""


def margin(analysis: Analysis) -> Margin | None:
    """None when there is no limit, or the recommendation has room to spare as it is."""
    if not (analysis.goal and analysis.goal.limits):
        return None
    return _in_force(analysis) if analysis.settings.confidence else _offered(analysis)


def _offered(plain: Analysis) -> Margin | None:
    if plain.recommended is None:
        return None
    sure, warning = numerals.exact_percent(USUAL_CONFIDENCE), "New cases may well break a limit."
    try:
        safe = plain.following_goal(confidence=USUAL_CONFIDENCE)
        found = safe.recommended
    except Refusal as refusal:
        return Margin(f"This meets the limits on these cases only. {refusal.message}")
    if found is None:
        return Margin(f"{warning} {conflict(safe)}")
    if not (price := _price(safe, plain.following_goal())):
        return None
    aims = listed([keeping(each, plain.words) for each in plain.limits])
    return Margin(
        f"This sits on a limit, so new cases may well break it. To be {sure} sure of {aims}, "
        f"cut at {_cuts(safe)}. That adds {price}.",
        "Use the safer threshold",
        sure,
        found.threshold,
        "safer",
    )


def _in_force(safe: Analysis) -> Margin:
    plain, button = safe.following_goal(confidence=None), "Drop the margin"
    if safe.recommended is None or plain.recommended is None:
        return Margin("", button)
    sure = numerals.exact_percent(safe.settings.confidence or USUAL_CONFIDENCE)
    which = "Each limit, by itself, is" if safe.limits[1:] else "The limit is"
    said = f"{which} {sure} sure to hold on new {safe.words.case.many}, if they resemble these."
    if not (price := _price(safe.following_goal(), plain)):
        return Margin(said, button)
    said += f" Against {_cuts(plain)}, which has no margin, that adds {price}."
    return Margin(said, button, "", plain.recommended.threshold, "no margin")


def _cuts(analysis: Analysis) -> str:
    points: tuple[Point | None, ...] = (analysis.review_point, analysis.point)
    return " and ".join(analysis.words.cut(each.threshold) for each in points if each)


def _price(safe: Analysis, plain: Analysis) -> str:
    """What the safer rule has more of. Empty when the two treat every case alike."""
    words = safe.words
    missed, alarms = (
        safe.bands[b][at] - plain.bands[b][at] for b, at in (("clear", 0), ("flag", 1))
    )
    reviews = sum(safe.bands["review"]) - sum(plain.bands["review"])
    parts = [
        *[FALSE_ALARM.counted(alarms)] * (alarms > 0),
        *[f"{numerals.count(missed)} missed {words.positive.form(missed)}"] * (missed > 0),
        *[f"{words.case.counted(reviews)} to review"] * (reviews > 0),
    ]
    return listed(parts) if parts else ""
