"""How a rule fared from period to period, in words."""

import numpy as np

from cutline.analysis import Analysis
from cutline.analysis.calendar import is_dated, lone_date_column, usual_days
from cutline.analysis.change import Change
from cutline.analysis.features import Where, groups_to_follow, may_name, money_column
from cutline.analysis.over_time import OverTime, Period
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.metrics import METRICS
from cutline.settings.rules import unused
from cutline.wording.failures import where_in_words
from cutline.wording.tables import StillTable

ESTIMATES = (
    "Figures marked ≈ are estimates from the scores of rows that have no label yet. They assume "
    "that scores still mean what they did, so they cannot see a model that has stopped working."
)
_HIDDEN = "“…”"
_MOST_ROWS = 60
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
        if complete < 2:
            text = "Only {periods} has its labels, so there is nothing to compare."
            return Note(text, periods=counted(complete, time.calendar.kind))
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
        is_asked = settings.weak_spots or column in (settings.group, settings.cross)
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


def unsearched(time: OverTime) -> str:
    """Which groups the finding does not cover."""
    slice = time.whole.slice
    if slice.dataset.countable().strata is not None:
        return "Groups were not searched for a fall, because the labels are an audit's sample."
    if slice.dataset.is_counted:
        return "From an engine's counts, only a column given as the group is searched for a fall."
    if untried := groups_to_follow(slice.unpooled).untried:
        return f"To bound the work, the search for a fall left out {counted(untried, 'column')}."
    return ""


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
    notes = [finding(analysis)] if time.change else []
    is_missing = time.change and time.change.metric == "recall" and time.change.is_fall
    if is_missing and (money := money_column(analysis.whole.bare)):
        text = "{name} looks like money. To see what the fall has cost, use --amount {amount}."
        notes.append(Note(text, name=quoted(money), amount=money))
    strays = round(usual_days(time.whole.slice.bare, time.column).strays)
    reasons = {"no readable date": time.undated - strays, "a date far from all the others": strays}
    for reason, rows in reasons.items():
        if rows > 0:
            text = "{name} has {reason} in {rows}, which count in no period."
            name = quoted(time.column.name)
            notes.append(Note(text, name=name, reason=reason, rows=counted(rows)))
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
    key += filter(None, [unsearched(time)])
    work = ["Flagged", "Reviewed"] if analysis.review_point else ["Flagged"]
    header = [time.calendar.kind.capitalize(), *work, "Caught", "Right when flagged"]
    title = "Has it changed over time?"
    return StillTable(
        title, finding(analysis).text, header + ["Money missed"] * has_money, rows, " ".join(key)
    )


def period_name(period: Period) -> str:
    remarks = ["partial"] * period.is_partial + ["labels to come"] * (not period.is_complete)
    return f"{period.name} ({', '.join(remarks)})" if remarks else period.name
