"""What the dates show, in words: a change, and the span that the data covers."""

import numpy as np

from cutline.core import Analysis
from cutline.core.calendar import usual_days
from cutline.core.change import Change
from cutline.core.columns import Where, may_name, where_in_words
from cutline.core.over_time import OverTime
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted

_HIDDEN = "one value (hidden here)"
_FEW_WAITING = 0.01
_LENGTHS = {
    "day": (1,),
    "week": (7,),
    "month": range(28, 32),
    "quarter": range(89, 93),
    "year": range(363, 367),
}


def finding(analysis: Analysis) -> Note:
    """Such as "Catching fell from 56% to 38% in August 2026."."""
    time = analysis.over_time
    assert time
    complete = sum(each.is_complete and each.rows is not None for each in time.periods)
    if (change := time.change) is None:
        if analysis.slice.unknown:
            return Note("A change was not looked for, because some scores have no labels.")
        if complete < 2:
            return Note("Fewer than two periods have their labels, so there is nothing to compare.")
        text = "Nothing has changed beyond chance over {periods}."
        return Note(text, periods=counted(complete, time.calendar.kind))
    before, after, is_worse = change.before, change.after, change.is_fall
    if change.metric == "specificity":
        before, after = 1 - before, 1 - after
    what = {"recall": "Catching", "specificity": "The share wrongly flagged"}
    shown = [f"{each:.0%}" for each in (before, after)]
    if min(before, after) < 0.1 or max(before, after) > 0.95 or shown[0] == shown[1]:
        shown = [numerals.percent(each) for each in (before, after)]
    when = time.calendar.in_words(change.since)
    if change.is_gradual:
        when = f", starting {when}"
    elif change.until is not None:
        last = time.calendar.in_words(change.until)
        when = f" {when} only" if last == when else f" {when}. It lasted to the end of {last[3:]}"
    else:
        when = f" {when}"
    subject = what.get(change.metric, "The share of flags that are right")
    if where := shown_where(analysis):
        subject = f"Where {where_in_words(where)}, {subject[0].lower()}{subject[1:]}"
    if len(analysis.about.scores) > 1:
        subject = f"For {quoted(analysis.model)}: {subject[0].lower()}{subject[1:]}"
    return Note(
        "{what} {way} from {before} to {after}{when}.{cost}",
        "warning" if is_worse else "info",
        what=subject,
        way=("fell" if after < before else "rose") + " gradually" * change.is_gradual,
        before=shown[0],
        after=shown[1],
        when=when,
        cost=_cost(change, analysis),
    )


def shown_where(analysis: Analysis) -> Where:
    """The group that fell. Where rows are hidden, so are values that the owner did not ask for."""
    time, settings = analysis.over_time, analysis.settings
    where = time.change.where if time and time.change else ()

    def is_shown(column: str) -> bool:
        is_asked = settings.searches_columns or column in settings.dividing.values()
        return not analysis.slice.fewest or (is_asked and may_name(analysis.slice, column))

    shown = (each if is_shown(each.column) else each._replace(value=_HIDDEN) for each in where)
    return tuple(dict.fromkeys(shown))


def _cost(change: Change, analysis: Analysis) -> str:
    if not (extra := round(change.extra_mistakes or 0)):
        return ""
    words = analysis.words
    if change.metric == "specificity":
        return f" In all, it has cost about {counted(extra, 'more false alarm')}."
    money = f", worth {words.money(round(change.extra_amount))}" if change.extra_amount else ""
    missed = f"{numerals.count(extra)} more missed {words.positive.form(extra)}"
    return f" In all, it has cost about {missed}{money}."


def since(analysis: Analysis) -> str:
    """What every expectation opens with: any change, and which of several models it is about."""
    time = analysis.over_time
    if not (time and time.change):
        return f"This is for {quoted(analysis.model)}. " * (len(analysis.about.scores) > 1)
    if time.since is None:
        return f"{finding(analysis).text} Totals and the forecast cover all dates. "
    waits = not all(each.is_complete for each in time.periods[time.since :])
    but = f", without any {time.calendar.kind} that waits for labels" * waits
    rows = f"{analysis.words.case.many} since then{but}"
    found = finding(analysis).text
    return f"{found} Totals cover all dates, but the forecast rests on the {rows}. "


def span(time: OverTime) -> str:
    """Such as "The data runs from 1 January 2026 to 31 March 2026."."""
    every = usual_days(time.whole.slice.bare, time.column).every
    first, last = np.array([np.nanmin(every), np.nanmax(every)]).tolist()
    return f"The data runs from {first.day} {first:%B %Y} to {last.day} {last:%B %Y}."


def covered(time: OverTime) -> str:
    """The period that the labelled rows cover, as `--covers` would give it.

    Empty when they are only some of that period's rows, since totals would then fall short.
    """
    days = usual_days(time.whole.slice.bare, time.column)
    if time.undated > days.strays:
        return ""
    first, last = days.labelled.min(), days.labelled.max()
    waiting = sum(
        len(each.pending)
        for at, each in enumerate(time.periods)
        if time.calendar.starts[at] <= last
    )
    if min(waiting, int(np.sum(days.incomplete <= last))) > _FEW_WAITING * len(days.labelled):
        return ""
    length = int((last - first).astype(int)) + 1
    usual = (name for name, lengths in _LENGTHS.items() if length in lengths)
    return next(usual, f"{length} days" if length % 7 else f"{length // 7} weeks")
