"""The `cutline` command. Whatever is slow to load is imported once the arguments are read."""

import json
import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cutline import __version__
from cutline.cli.flags import BareParser, Parser, settings_of
from cutline.cli.inputs import load_named
from cutline.cli.output import (
    BROKEN_LIMIT,
    INTERRUPTED,
    REFUSED,
    STATUSES,
    complain,
    refuse_replacing,
    say,
    tolerate_console,
)
from cutline.data import budget
from cutline.data.messages import printable, remedies, suggestion
from cutline.data.refusal import Refusal, refusing_unreadable_files
from cutline.registry import Hook
from cutline.settings import Settings, flag_of
from cutline.settings.values import switch

if TYPE_CHECKING:
    from cutline.data.dataset import Dataset
    from cutline.render.result import Result

_OF_FEATURES = Hook[dict[str, Callable[[Sequence[str]], int]]]("command", "COMMANDS")
_WHERE = "where to write it, or - for standard output (default: %(default)s)"


def read_app_arguments(argv: Sequence[str]) -> tuple[Namespace, "Dataset | None", Settings]:
    """With the file loaded. The environment gives what the arguments leave out."""
    others = (f"  cutline {name}: {each.__doc__}" for name, each in COMMANDS.items())
    parser = Parser(
        "cutline",
        "[FILE ...] [options]",
        "Open the app in a browser, on FILE or on a sample.\n\nOther commands:\n"
        + "\n".join(others),
    )
    parser.add_argument("--port", help="the port to serve on (default: a free one)")
    parser.add_argument(
        "--host", default="localhost", help="the address to listen on (default: localhost)"
    )
    parser.add_argument("--base-path", metavar="PATH", help="a proxy's prefix, such as /cutline")
    parser.add_argument(
        "--show-rows", action="store_true", help="let other people see the rows of FILE"
    )
    parser.add_argument(
        "--upload-memory",
        metavar="SIZE",
        help=f"memory for everyone's uploads (default: ${budget.VARIABLE}, or {budget.DEFAULT}, "
        "or less in a small container)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--version", action="version", version=f"cutline {__version__}")
    arguments = parser.read(argv)
    _add_variables(arguments)
    settings, arguments.port = settings_of(arguments), _port(arguments.port)
    for word in arguments.files[:1]:
        # Saved work and standard input have been read by now, and are no longer names.
        is_word = isinstance(word, str) and word.isalpha() and not Path(word).exists()
        if is_word and (hint := suggestion(word, COMMANDS)):
            parser.error(f"there is no file or command called “{word}”.{hint}")
    dataset = load_named(arguments, settings) if arguments.files or arguments.labels_file else None
    return arguments, dataset, settings


def _add_variables(arguments: Namespace) -> None:
    if not arguments.files and (data := os.environ.get("CUTLINE_DATA")):
        arguments.files = [data]
    arguments.settings = arguments.settings or os.environ.get("CUTLINE_SETTINGS") or None
    try:
        arguments.show_rows |= switch(shows := os.environ.get("CUTLINE_SHOW_ROWS") or "0")
    except ValueError:
        raise Refusal(f"CUTLINE_SHOW_ROWS must be true or false, not “{shows[:60]}”.") from None


def open_app(argv: Sequence[str]) -> int:
    arguments, dataset, settings = read_app_arguments(argv)

    from cutline.server.launch import launch

    return launch(
        dataset,
        settings,
        host=arguments.host,
        port=arguments.port,
        browser=not arguments.no_browser,
        base_path=arguments.base_path,
        show_rows=arguments.show_rows,
        upload_memory=arguments.upload_memory,
        has_labels_file=arguments.labels_file is not None,
        saved=arguments.work or arguments.brief,
    )


def evaluate(argv: Sequence[str]) -> int:
    """Print the results, in words or as JSON."""
    parser = Parser(
        "cutline evaluate",
        "FILE [FILE ...] [options]",
        "Print the results for a file of predictions, in words or as JSON.",
        STATUSES,
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    form.add_argument(
        "--markdown", action="store_true", help="print the summary for a pull request"
    )
    arguments = parser.read(argv)
    settings = settings_of(arguments)
    dataset = load_named(arguments, settings)

    from cutline.render.result import Result

    result = Result(dataset, settings)
    if arguments.json:
        # ASCII JSON survives any console's encoding.
        say(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        say(result.to_markdown() if arguments.markdown else result)
    return _status(result)


def report(argv: Sequence[str]) -> int:
    """Write the brief, one HTML file with the live board."""
    parser = Parser(
        "cutline report",
        "FILE [FILE ...] -o brief.html [options]",
        "Write the brief: one HTML file, for the person who signs off the threshold.",
        STATUSES,
    )
    parser.add_output("FILE", _WHERE, "brief.html")
    parser.add_argument(
        "--show-rows",
        action="store_true",
        help="stop the slider at every score, and pool no small group or period",
    )
    arguments = parser.read(argv)
    settings, output = settings_of(arguments), arguments.output
    dataset = load_named(arguments, settings, output)
    refuse_replacing(output, arguments.force)

    from cutline.render.brief import brief_html
    from cutline.render.result import Result

    # Making the result refuses whatever `evaluate` would refuse.
    result = Result(dataset, settings)
    _write_page(brief_html(dataset, settings, show_rows=arguments.show_rows), output)
    return _status(result)


def lessons(argv: Sequence[str]) -> int:
    """Write the course, one HTML file with every lesson and the glossary."""
    parser = BareParser(
        "cutline lessons",
        "[-o course.html]",
        "Write every lesson and the glossary as one HTML file, which needs no server.",
    )
    parser.add_output("FILE", _WHERE, "course.html")
    arguments = parser.parse_args(argv)
    refuse_replacing(arguments.output, arguments.force)

    from cutline.render.course import course_html

    _write_page(course_html(), arguments.output)
    return 0


def _write_page(page: str, output: str) -> None:
    from cutline.render.saving import save

    if output == "-":
        say(page.encode("ascii", "xmlcharrefreplace").decode())
    else:
        save(Path(output), page.encode())
        say(printable(f"Wrote {output}."))


def _status(result: "Result") -> int:
    from cutline.wording.limits import checked, unmet

    broken = [each for each in result._targets.checks if not each.met]
    for each in broken:
        complain(f"{unmet(each)} {checked(each)}")
    return BROKEN_LIMIT if broken else 0


COMMANDS: dict[str, Callable[[Sequence[str]], int]] = {
    "evaluate": evaluate,
    "report": report,
    **{name: each for own in _OF_FEATURES.each() for name, each in own.items()},
    "lessons": lessons,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Status 1 means a broken limit, so nothing else may end with it, as an exception would."""
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        tolerate_console()
        with refusing_unreadable_files():
            if words and words[0] in COMMANDS:
                return COMMANDS[words[0]](words[1:])
            return open_app(words)
    except Refusal as refusal:
        complain(with_flag(refusal))
    except MemoryError:
        complain("There is not enough memory for this file. Use fewer rows or columns.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BaseException as fault:  # A panic in a native library is no `Exception`.
        if isinstance(fault, SystemExit) and not fault.code:
            raise
        if sys.flags.dev_mode:
            traceback.print_exc()
        complain(
            f"Cutline failed unexpectedly, with {fault!r:.300}. Please report this. "
            "Set PYTHONDEVMODE=1 to see where it happened."
        )
    return REFUSED


def _port(typed: str | None) -> int | None:
    if typed is not None and not (typed.isdecimal() and len(typed) < 6 and 0 < int(typed) < 2**16):
        raise Refusal(f"The port must be a whole number from 1 to 65535, not “{typed}”.", "port")
    return None if typed is None else int(typed)


def with_flag(refusal: Refusal) -> str:
    return f"{refusal.message}\n{remedies(refusal, flag_of)}".rstrip()
