"""Whether a list did what was expected, in words."""

from dataclasses import replace

from cutline.core import Analysis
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
    if listed.slice.unknown:
        said.append(
            f"Without an audit of the {words.case.many} that were not flagged, nobody can tell how "
            f"many {words.positive.many} were missed, or what they cost. Add one to the next list."
        )
    table = measured_table("", parts, _COLUMNS, words, with_intervals=True)
    header = ["Results", *table.header[1:]]
    return replace(
        table, title="Did it work?", sentence="\n".join(filter(None, said)), header=header
    )


def _flags(listed: Analysis, past: Measurement | None) -> str:
    counts = listed.point.counts
    said = f"The list flagged when {listed.words.rule(listed.point.threshold)}."
    if not counts.flagged > 0:
        return f"{said} None of its flags has an outcome yet."
    right, flagged = (numerals.count(float(each)) for each in (counts.tp, counts.flagged))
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


SECTIONS = (Section(None, as_listed, tables=lambda a: [outcome_table(as_listed(a) or a)]),)
