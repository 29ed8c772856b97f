"""What the command writes to the console, and where it refuses to write a file."""

import codecs
import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from anyascii import anyascii

from cutline.data.messages import printable
from cutline.data.refusal import Refusal

if TYPE_CHECKING:
    from cutline.reading import Source
BROKEN_LIMIT, REFUSED, INTERRUPTED = 1, 2, 130
STATUSES = "Exit status: 0 when every limit is met, 1 when one is not, 2 when input is refused."


def refuse_overwriting(output: str, inputs: Iterable["str | Source | None"]) -> None:
    """Each input is a file, a folder, a pattern, or what was read from standard input."""
    from cutline.engines.paths import parts_of

    try:
        target = os.fstat(sys.stdout.fileno()) if output == "-" else Path(output).stat()
    except OSError:
        return
    if not stat.S_ISREG(target.st_mode):
        return
    for each in filter(None, inputs):
        if isinstance(each, str):
            files = parts.files if (parts := parts_of(Path(each))) else [Path(each)]
            lost = [part for part in files if _is_same(target, part)]
        else:
            # A pipe does not say where it comes from, but the bytes do.
            is_copy = output != "-" and target.st_size == len(each.data)
            is_copy = is_copy and Path(output).read_bytes() == each.data
            lost = [Path(output)] if is_copy or _is_same(target, 0) else []
        if lost:
            raise Refusal(
                f"The output would overwrite {lost[0]}, which is an input. Give -o another name."
            )


def refuse_replacing(output: str, force: bool) -> None:
    """Unless it is what an earlier run wrote, so that a scheduled job needs no --force."""
    path = Path(output)
    # Unlike `Path.is_file`, this leaves a name that cannot be used for the writer to refuse.
    is_there = output != "-" and os.path.isfile(path)  # noqa: PTH113
    if is_there and not force and path.stat().st_size and not (_is_page(path) or _is_list(path)):
        raise Refusal(
            f"{output} already exists, and is not a brief, a course or a list that Cutline wrote. "
            "Give -o another name, or add --force to replace it."
        )


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(2000)
    return head.startswith(b"<!doctype html>") and b'name="generator" content="Cutline ' in head


def _is_list(path: Path) -> bool:
    from cutline.data.words import DECISIONS
    from cutline.reading import Source, open_table
    from cutline.reading.vocabulary import is_ranked_list
    from cutline.settings import ReadingSettings

    try:
        table = open_table(Source.from_path(path), ReadingSettings())
        if len(table.sheets) > 1:
            return False
        # With several labels there is no rank, and each label has a column of decisions.
        last = table.names[-1]
        return is_ranked_list(table.names) or (
            "decision_" in last and set(table.text(last).to_pylist()) <= set(DECISIONS)
        )
    except Refusal:
        return False


def _is_same(target: os.stat_result, file: Path | int) -> bool:
    try:
        return os.path.samestat(target, os.stat(file))  # noqa: PTH116 - it may be a descriptor
    except OSError:
        return False


def tolerate_console() -> None:
    """Write a character that the console lacks in ASCII."""
    codecs.register_error("cutline", lambda e: (anyascii(str(e.object[e.start : e.end])), e.end))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cutline")


def say(text: object) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would flush again on the way out, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has seen enough. Windows reports that as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise Refusal(f"The output could not be written: {error.strerror}.") from None


def complain(message: str) -> None:
    with contextlib.suppress(OSError):
        print(f"cutline: {printable(message)}", file=sys.stderr, flush=True)
