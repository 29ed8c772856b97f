"""The pinned thresholds in the JSON and the summary. The brief has them in its own table."""

from cutline.core import Analysis
from cutline.document.json_parts import Json, at_threshold
from cutline.document.section import Section
from cutline.document.table import ResultTable
from cutline.wording.pitch import options_table


def _pinned(analysis: Analysis) -> Json:
    return {name: at_threshold(analysis.under(each)) for name, each in analysis.pinned.items()}


def _table(analysis: Analysis) -> list[ResultTable]:
    return [options_table(analysis)]


SECTIONS = (
    Section(
        "pinned",
        lambda a: a.pinned,
        _pinned,
        empty={},
        summary=_table,
        holds="`{name: results}` for each `--pin`, with its `threshold`.",
    ),
)
