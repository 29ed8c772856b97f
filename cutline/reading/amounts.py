"""Amounts of money: their one currency, and those that are missing or negative."""

from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from cutline.data.notes import Level, Note
from cutline.data.phrases import counted, listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Floats, Mask
from cutline.reading.counted import rows_in
from cutline.reading.detect.profile import Profile
from cutline.reading.detect.whole_columns import WholeColumns
from cutline.reading.numbers import CURRENCY, currencies_in
from cutline.reading.table import Table
from cutline.reading.vocabulary import may_be_gap

_CURRENCY = frozenset({"currency", "ccy", "curr", "wahrung", "devise", "moneda", "valuta"})
_CONVERTED = frozenset({"base", "converted", "home", "reporting", "normalized", "normalised"})
_IN_WORDS = frozenset({"dollars", "euro", "euros", "pounds"})


def currency_of(table: Table, name: str) -> str:
    """The sign that the amounts are written with, if any. Two currencies are refused."""
    if not arrays.is_text(table.sample[name]):
        return ""
    cells = table.text(name).drop_null()
    signed = cells.filter(pc.match_substring_regex(cells, r"[^-+\d.,\s]"))
    shapes = pc.unique(pc.replace_substring_regex(signed, r"\d[\d.,]*", "1")).to_pylist()
    if len(signs := currencies_in(shapes)) > 1:
        raise Refusal(
            f"The amounts in {quoted(name)} are in {listed(signs)}, which cannot be added up. "
            "Convert them to one currency, or choose another column.",
            "amount",
        )
    return signs[0] if signs else ""


def refuse_several_currencies(
    amount: Profile, others: Iterable[Profile], whole: WholeColumns
) -> None:
    """Where a column of its own gives each row's currency, and the amount's name gives none."""
    if amount.says(_CONVERTED | _IN_WORDS) or CURRENCY.search(" ".join(amount.words).upper()):
        return
    for column in others:
        own = set(column.words) - {"code", "iso", "transaction", "txn", "payment", *amount.words}
        if not own or not own <= _CURRENCY:
            continue
        cells = arrays.as_text(whole.values(column.name)).drop_null().to_pylist()
        cells = [each.strip() for each in cells if not may_be_gap(each)]
        known = currencies_in(f"1 {each.upper()}" for each in cells)
        if len(known or set(map(str.casefold, cells))) > 1:
            raise Refusal(
                f"By {quoted(column.name)}, the amounts in {quoted(amount.name)} are in several "
                "currencies, which cannot be added up. Filter to one, or convert them and put the "
                "currency in the column's name, as in “amount_usd”.",
                "where",
            )


def sizes(table: Table, name: str, amounts: Floats, used: Mask) -> tuple[Floats, list[Note]]:
    """Each amount without its sign, or 0 where there is none. The notes count the `used` rows."""
    is_known, column, notes = np.isfinite(amounts), quoted(name), []
    if missing := rows_in(table, used & ~is_known):
        text = "{name} has no readable amount in {rows}. They count as cases, with an amount of 0."
        level: Level = "warning" if missing > rows_in(table, used) / 20 else "info"
        notes.append(Note(text, level, name=column, rows=counted(missing)))
    if negative := rows_in(table, used & is_known & (amounts < 0)):
        text = (
            "{name} is negative in {rows}. The sign was dropped, so −40 puts 40 at stake. "
            "To leave out refunds, filter on that column."
        )
        notes.append(Note(text, name=column, rows=counted(negative)))
    return np.where(is_known, np.abs(amounts), 0.0), notes
