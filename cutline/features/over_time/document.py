"""The periods in a table and in the JSON, and the notes on their dates."""

from cutline.core import Analysis
from cutline.core.calendar import is_dated, lone_date_column, usual_days
from cutline.core.columns import groups_to_follow, money_column
from cutline.core.over_time import OverTime, Period
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.document.json_parts import (
    Json,
    measured,
    unmeasured,
    whole,
)
from cutline.document.section import Section
from cutline.document.table import Cell, Number, ResultTable
from cutline.metrics import METRICS
from cutline.settings.plan import unused
from cutline.wording.over_time import finding, shown_where

ESTIMATES = (
    "Figures marked ≈ are estimates from the scores of rows that have no label yet. They assume "
    "that scores still mean what they did, so they cannot see a model that has stopped working."
)
_MOST_ROWS = 60


def unsearched(time: OverTime) -> str:
    """Which groups the finding does not cover."""
    slice = time.whole.slice
    if slice.unknown:
        return ""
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
        columns = settings.dividing.values()
        if settings.period and any(is_dated(analysis.slice, each) for each in columns):
            return []
        given = {
            "period": settings.period,
            "date_order": settings.date_order and not analysis.about.has_dates,
        }
        return [unused(name, "no column was read as dates") for name in given if given[name]]
    notes = [finding(analysis)] if time.change else []
    notes += [finding(each) for each in analysis.other_models.values() if each.fall]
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
                "the share caught there is too high."
            )
            return [*notes, Note(text, "warning", when=time.calendar.in_words(at))]
    return notes


def periods_table(analysis: Analysis) -> ResultTable:
    time, threshold = analysis.over_time, analysis.point.threshold
    assert time
    periods = [each for each in time.periods if each.rows or each.pending_cases]
    has_money, rows = analysis.tally.has_amounts, []
    for period in periods[-_MOST_ROWS:]:
        own, estimated = time.measured(period), time.estimated(period, threshold)
        counts = estimated or (own.point.counts if own else None)
        row: list[Cell] = [period_name(period), Number(float(time.flagged(period, threshold)))]
        if analysis.review_point:
            row.append(Number(float(time.reviewed(period, threshold))))
        for id in ("recall", "precision"):
            value = METRICS[id].value(counts, analysis.params) if counts else None
            row.append(Number(value, "share", is_estimate=estimated is not None))
        if has_money:
            row.append(
                Number(own.point.amounts[2] if own and period.is_complete else None, "money")
            )
        rows.append(row)
    numbers = (cell for row in rows for cell in row if isinstance(cell, Number))
    key = [ESTIMATES] * any(each.is_estimate and each.value is not None for each in numbers)
    key += [f"The {len(periods) - _MOST_ROWS:,} earlier periods are in the JSON."] * (
        len(periods) > _MOST_ROWS
    )
    key += filter(None, [unsearched(time)])
    work = ["Flagged", "Reviewed"] if analysis.review_point else ["Flagged"]
    header = [time.calendar.kind.capitalize(), *work, "Caught", "Right when flagged"]
    title = "Has it changed over time?"
    return ResultTable(
        title,
        finding(analysis).text,
        header + ["Money missed"] * has_money,
        rows,
        " ".join(key),
        words=analysis.words,
    )


def period_name(period: Period) -> str:
    remarks = ["partial"] * period.is_partial + ["labels to come"] * (not period.is_complete)
    return f"{period.name} ({', '.join(remarks)})" if remarks else period.name


def _periods(analysis: Analysis) -> Json:
    time, threshold, found = analysis.over_time, analysis.point.threshold, {}
    assert time
    for period in (each for each in time.periods if each.rows or each.pending_cases):
        own, estimated = time.measured(period), time.estimated(period, threshold)
        found[period.name] = {
            **(measured(own) if own else unmeasured("no row in this period has a label yet")),
            "flagged": whole(float(time.flagged(period, threshold))),
            "pending": whole(period.pending_cases),
            "estimated": estimated
            and {
                id: METRICS[id].value(estimated, analysis.params) for id in ("recall", "precision")
            },
            "partial": period.is_partial,
        }
    return found


def _change(analysis: Analysis) -> Json | None:
    if not ((time := analysis.over_time) and (found := time.change)):
        return None
    return {
        "since": time.periods[found.since].name,
        "until": None if found.until is None else time.periods[found.until].name,
        "where": [str(each) for each in shown_where(analysis)],
        "metric": found.metric,
        "before": found.before,
        "after": found.after,
        "gradual": found.is_gradual,
        "extra_mistakes": found.extra_mistakes,
        "extra_amount": found.extra_amount,
    }


SECTIONS = (
    Section(
        "periods",
        lambda a: a.over_time,
        _periods,
        empty={},
        tables=lambda a: [periods_table(a)],
        notes=time_notes,
        holds="`{name: results}`, each also with `flagged` (labelled or not), `pending` (scored "
        "rows with no label), `partial`, and `estimated`: `{recall, precision}` while "
        "labels are to come.",
    ),
    Section(
        "change",
        lambda a: a.over_time,
        _change,
        holds="`{since, until, where, metric, before, after, gradual, extra_mistakes, "
        "extra_amount}` when a rate [changed beyond "
        "chance](methods.md#a-change-over-time). `until` is the last period of a fall "
        "that ended, else `null`. `where` lists the `--where` values that a fall is "
        "confined to, and the rates are those of these rows. The last two are what a fall "
        "has cost, in cases and in money missed.",
    ),
)
