"""How much input is accepted. Each limit is checked before the expensive work."""

from cutline.data.budget import claim
from cutline.data.refusal import Refusal

MEGABYTE = 2**20
UPLOAD_BYTES = 250 * MEGABYTE
COMMAND_BYTES = 1024 * MEGABYTE
MAX_COLUMNS = 10_000
MAX_JSON_DEPTH = 20
MAX_CLASSES = 5000
MAX_SPELLINGS = 2 * MAX_CLASSES
"""The most different cells among labels, of which several may spell one class."""
# Measured: at its peak, reading takes up to this many times a file's unpacked size.
READING_COPIES = 5
JSON_COPIES = 10


def check_size(name: str, size: int, limit: int, *, unpacked: bool = False) -> None:
    if size > limit:
        allowed = limit / MEGABYTE
        amount = f"{allowed / 1024:g} GB" if allowed >= 1024 else f"{allowed:.4g} MB"
        raise Refusal(
            f"{name} is too large: {'unpacked, ' if unpacked else ''}it is over the limit of "
            f"{amount}. Save only the columns with the true labels and the scores."
        )
    claim(name, READING_COPIES * size)


def check_gaps(column: str, gaps: int) -> None:
    """A few long lists among many empty cells would make a huge matrix of gaps."""
    if 8 * gaps > COMMAND_BYTES // 2:
        raise Refusal(
            f"The lists in {column} are too uneven to read as a score for each class. Give every "
            "row the same classes, or leave that column out."
        )


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Save one row for each "
            "case, with only the true labels, the scores and the columns to group by."
        )
