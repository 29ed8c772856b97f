"""Telling a column of dates by a sample of it."""

import re

from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells
from cutline.reading.dates import read_dates
from cutline.reading.table import Table
from cutline.reading.vocabulary import words_of

MOST_COLUMNS_TRIED = 200


def holds_dates(table: Table, name: str) -> bool:
    return are_dates(name, table.sample[name][:200])


def are_dates(name: str, some: Cells) -> bool:
    """Numbers count only under a name that says so, since any amount could pass."""
    if not any(re.search(r"\d\D*\d", each) for each in arrays.encode(some)[1]):
        return False
    is_named = not {"date", "day", "time", "timestamp"}.isdisjoint(words_of(name))
    tries = (read_dates(name, some, order) for order in ("dmy", "mdy"))
    try:
        return any(each.are_dates and (is_named or not each.numbering) for each in tries)
    except Refusal:
        # Times in an unknown zone matter only to someone who asks for their days.
        return False
