"""How a rule fared from period to period, in words."""

import numpy as np

from cutline.analysis import Analysis
from cutline.analysis.calendar import days_of, is_dated, lone_date_column
from cutline.analysis.over_time import OverTime, Period
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.metrics import METRICS
from cutline.settings.rules import unused
from cutline.wording.tables import StillTable

ESTIMATES = (
    "Figures marked ≈ are estimates from the scores of rows that have no label yet. They assume "
    "that scores still mean what they did, so they cannot see a model that has stopped working."
)
_MOST_ROWS = 60
_FEW_WAITING = 0.01
_LENGTHS = {
    "day": (1,),
    "week": (7,),
    "month": range(28, 32),
    "quarter": range(89, 93),
    "year": range(363, 367),
}


def finding(time: OverTime) -> Note:
    """Such as "Catching fell from 56% to 38% in August 2026."."""
    complete = sum(each.is_complete and each.rows is not None for each in time.periods)
    if (change := time.change) is None:
        if complete < 2:
            text = "Only {periods} has its labels, so there is nothing to compare."
            return Note(text, periods=counted(complete, time.calendar.kind))
        text = "Nothing has changed beyond chance over {periods}."
        return Note(text, periods=counted(complete, time.calendar.kind))
    before, after, is_worse = change.before, change.after, change.after < change.before
    if change.metric == "specificity":
        before, after = 1 - before, 1 - after
    what = {"recall": "Catching", "specificity": "The share wrongly flagged"}
    shown = [f"{each:.0%}" for each in (before, after)]
    if min(before, after) < 0.1 or max(before, after) > 0.95 or shown[0] == shown[1]:
        shown = [numerals.percent(each) for each in (before, after)]
    return Note(
        "{what} {way} from {before} to {after} {when}.",
        "warning" if is_worse else "info",
        what=what.get(change.metric, "The share of flags that are right"),
        way="fell" if after < before else "rose",
        before=shown[0],
        after=shown[1],
        when=time.calendar.in_words(change.since),
    )


def time_notes(analysis: Analysis) -> list[Note]:
    settings = analysis.settings
    if (time := analysis.over_time) is None:
        if isinstance(doubt := lone_date_column(analysis.whole.bare, settings.date_order), Note):
            return [doubt]
        columns = filter(None, (settings.group, settings.cross))
        if settings.period and any(is_dated(analysis.slice, each) for each in columns):
            return []
        given = {
            "period": settings.period,
            "date_order": settings.date_order and not analysis.about.has_dates,
        }
        return [unused(name, "no column was read as dates") for name in given if given[name]]
    notes = [finding(time)] if time.change else []
    if time.undated:
        text = "{name} has no readable date in {rows}, which count in no period."
        notes.append(Note(text, name=quoted(time.column.name), rows=counted(time.undated)))
    for at, period in enumerate(time.periods):
        if time.only_flags_have_labels(period):
            text = (
                "So far mostly the flagged cases have labels {when}. Misses are not yet known, so "
                "the share caught there, and overall, is too high."
            )
            return [*notes, Note(text, "warning", when=time.calendar.in_words(at))]
    return notes


def since(analysis: Analysis) -> str:
    """What every expectation opens with, once a change has been found."""
    time = analysis.over_time
    if not (time and time.change):
        return ""
    waits = not all(each.is_complete for each in time.periods[time.change.since :])
    but = f", without any {time.calendar.kind} that waits for labels" * waits
    rows = f"{analysis.words.case.many} since then{but}"
    return f"{finding(time).text} Totals cover all dates, but the forecast rests on the {rows}. "


def span(time: OverTime) -> str:
    """Such as "The data runs from 1 January 2026 to 31 March 2026."."""
    every = days_of(time.whole.slice.bare, time.column).every
    first, last = np.array([np.nanmin(every), np.nanmax(every)]).tolist()
    return f"The data runs from {first.day} {first:%B %Y} to {last.day} {last:%B %Y}."


def covered(time: OverTime) -> str:
    """The period that the labelled rows cover, as `--covers` would give it.

    Empty when they are only some of that period's rows, since totals would then fall short.
    """
    days = days_of(time.whole.slice.bare, time.column)
    if time.undated:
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


def periods_table(analysis: Analysis) -> StillTable:
    time, threshold = analysis.over_time, analysis.point.threshold
    assert time
    periods = [each for each in time.periods if each.rows or each.pending_cases]
    has_money, rows = analysis.tally.has_amounts, []
    for period in periods[-_MOST_ROWS:]:
        own, estimated = time.measured(period), time.estimated(period, threshold)
        counts = estimated or (own.point.counts if own else None)
        row = [period_name(period), numerals.count(float(time.flagged(period, threshold)))]
        if analysis.review_point:
            row.append(numerals.count(float(time.reviewed(period, threshold))))
        for id in ("recall", "precision"):
            value = METRICS[id].value(counts, analysis.params) if counts else None
            row.append(
                "≈ " * bool(estimated and value is not None) + numerals.of_kind("share", value)
            )
        if has_money:
            missed = own.point.amounts[2] if own and period.is_complete else None
            row.append(analysis.words.of_kind("money", missed))
        rows.append(row)
    key = [ESTIMATES] * any(not each.is_complete for each in periods)
    key += [f"The {len(periods) - _MOST_ROWS:,} earlier periods are in the JSON."] * (
        len(periods) > _MOST_ROWS
    )
    work = ["Flagged", "Reviewed"] if analysis.review_point else ["Flagged"]
    header = [time.calendar.kind.capitalize(), *work, "Caught", "Right when flagged"]
    title = "Has it changed over time?"
    return StillTable(
        title, finding(time).text, header + ["Money missed"] * has_money, rows, " ".join(key)
    )


def period_name(period: Period) -> str:
    remarks = ["partial"] * period.is_partial + ["labels to come"] * (not period.is_complete)
    return f"{period.name} ({', '.join(remarks)})" if remarks else period.name
