"""What a viewer can do about dates: look at one period, or tune on some of them."""

from typing import Any

from cutline.core.over_time import OverTime
from cutline.core.splits import BEFORE
from cutline.session import Session
from cutline.session.data import Progress
from cutline.session.suggestions import suggested_goal
from cutline.settings.conditions import Condition


def can_filter(session: Session) -> bool:
    return bool(session.data.files and session.data.table and not session.analysis.split)


def show_period(session: Session, name: str, progress: Progress | None = None) -> None:
    """It replaces an earlier period, since two would mean either. The threshold stays put."""
    analysis = session.analysis
    if not (time := analysis.over_time):
        return
    earlier = str(Condition(time.column.name, "=", "0")).removesuffix("0")
    where = [each for each in session.settings.where if not each.startswith(earlier)]
    where.append(str(Condition(time.column.name, "=", name)))
    review = analysis.review_point.threshold if analysis.review_point else None
    held = {"threshold": analysis.threshold, "review_threshold": review}
    is_tuned = analysis.rule.tuned_on is not None
    session.change(progress, where=where, period=None, **(held if is_tuned else {}))


def tune_on_recent(session: Session, progress: Progress | None = None) -> None:
    time = session.analysis.over_time
    if time and time.since is not None:
        start = Condition(time.column.name, ">=", str(time.calendar.starts[time.since]))
        session.change(progress, where=(*session.settings.where, str(start)), **_tuning(session))


def first_confirming(time: OverTime) -> int | None:
    """The period that starts the last third of those with labels. None if they are too few."""
    known = [at for at, each in enumerate(time.periods) if each.is_complete and each.rows]
    return known[-max(1, len(known) // 3)] if known[1:] else None


def confirm_on_later(session: Session, progress: Progress | None = None) -> None:
    time = session.analysis.over_time
    if time and (at := first_confirming(time)) is not None:
        column, earlier = time.column.name, f"{BEFORE}{time.calendar.starts[at]}"
        session.change(progress, date=column, split=column, tune_on=earlier, **_tuning(session))


def _tuning(session: Session) -> dict[str, Any]:
    """The viewer's goal, or else the sample's or the best F1, with the thresholds left to it."""
    goal = {} if session.analysis.goal else suggested_goal(session) or {"best": "f1"}
    return goal | {"threshold": None, "review_threshold": None}
