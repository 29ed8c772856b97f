"""Whether a list did what was expected, in words."""

import math
from dataclasses import replace

from cutline.core import Analysis
from cutline.core.choosing import last_known
from cutline.core.measuring import Measurement
from cutline.data import numerals
from cutline.document.section import Section
from cutline.document.table import ResultTable, measured_table
from cutline.features.follow_up.measure import as_listed, beyond_chance, expected
from cutline.wording.limits import judged

_COLUMNS = {
    "flagged": "Flags",
    "tp": "Caught",
    "precision": "Right flags",
    "fn": "Missed",
    "recall": "Share caught",
    "cost": "Cost",
    "profit": "Profit",
}


def outcome_table(listed: Analysis) -> ResultTable:
    """Its sentence has a line for the flags, for the money, for each limit and for the unknown."""
    past, words = expected(listed), listed.words
    parts = ({"Expected": past} if past else {}) | {"Happened": listed}
    said = [_flags(listed, past), _money(listed, past), *map(judged, listed.checks)]
    if listed.slice.unknown and listed.point.counts.flagged > 0:
        said.append(
            f"Without an audit of the {words.case.many} that were not flagged, nobody can tell how "
            f"many {words.positive.many} were missed, or what they cost. Add one to the next list."
        )
    table = measured_table("", parts, _COLUMNS, words, with_intervals=True)
    header, rows = ["Results", *table.header[1:]], table.rows if table.header[1:] else []
    sentence = "\n".join(filter(None, said))
    return replace(table, title="Did it work?", sentence=sentence, header=header, rows=rows)


def _flags(listed: Analysis, past: Measurement | None) -> str:
    counts = listed.point.counts
    said = f"The list flagged when {listed.words.rule(listed.point.threshold)}."
    if is_unfinished := math.isnan(counts.flagged):
        counts = listed.sweep.at(last_known(listed.slice)).counts
    if not counts.flagged > 0:
        return f"{said} Its highest flags have no outcome yet."
    right, flagged = (numerals.count(float(each)) for each in (counts.tp, counts.flagged))
    if is_unfinished:
        return (
            f"{said} Only its top {flagged} flags have an outcome, and {right} of those were "
            "right. They cannot stand for the flags with lower scores."
        )
    said += f" {right} of {flagged} flags were right"
    if not (past and listed.dataset.tuning):
        return f"{said}."
    gap = "a gap that chance can explain"
    if beyond_chance(past, listed, "precision"):
        gap = f"so it did {'better' if counts.tp > past.point.tp else 'worse'} than chance explains"
    name = listed.dataset.tuning.about.name
    return f"{said}, against about {round(past.point.tp):,} expected from {name}, {gap}."


def _money(listed: Analysis, past: Measurement | None) -> str:
    metric = listed.money_metric
    if not metric or (value := listed.value(metric.id)) is None:
        return ""
    said = f"{'It earned' if metric.id == 'profit' else 'Its mistakes cost'} "
    said += listed.words.money(value)
    if not past or (hoped := past.value(metric.id)) is None:
        return f"{said}."
    gap = listed.words.money(abs(value - hoped))
    return f"{said}, {gap} {'less' if value < hoped else 'more'} than expected."


def _tables(analysis: Analysis) -> list[ResultTable]:
    table = outcome_table(listed := as_listed(analysis) or analysis)
    if listed.point.threshold == analysis.point.threshold:
        return [table]
    apart = "This section is for the list's own threshold, and the others are not."
    return [replace(table, sentence=f"{table.sentence}\n{apart}")]


SECTIONS = (Section(None, as_listed, tables=_tables),)
