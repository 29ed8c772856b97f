"""The page of commands and flags, made from the parsers that `--help` prints."""

import re
from argparse import Action, ArgumentParser
from contextlib import suppress
from unittest.mock import patch

from cutline.cli.commands import COMMANDS, open_app
from cutline.cli.help import Help
from cutline.metrics import GOALS, PAIR_GOALS
from cutline.settings import Settings
from manual.markdown import codes, table

_OPENING = """# Commands and options

[Run it from the command line](command-line.md) has examples. Each command's own flags come first.
The sections from [Files](#files) on are shared: `lessons` takes none of them, and `sample` only
those that say how to read a score. In [Python](library.md) and in links, write `_` for `-`.

A SHARE is written `0.9` or `90%`. An AMOUNT is a count, or a share with its sign: `6000`, `5%`. A
flag that takes one value is refused when it is given twice with different values."""


def page() -> str:
    parts = [_OPENING]
    parsers = {name: _parser_of(name) for name in ("", *COMMANDS)}
    for parser in parsers.values():
        about = (parser.description or "").partition("\n")[0]
        own = [each for each in parser._optionals._group_actions if not isinstance(each, Help)]
        parts += [f"## {parser.prog}", f"`{parser.usage}`", about, _flags(own)]
    for group in parsers["evaluate"]._action_groups[2:]:
        parts += [f"## {(group.title or '').capitalize()}", _flags(group._group_actions)]
    parts += ["## Goals", f"`--best` takes {codes(GOALS | PAIR_GOALS)}."]
    return "\n\n".join(parts)


def _parser_of(command: str) -> ArgumentParser:
    """A command builds its parser as it runs, so ask it for help and stop it there."""
    with patch.object(Help, "__call__", side_effect=SystemExit) as asked, suppress(SystemExit):
        COMMANDS.get(command, open_app)(["--help"])
    parser: ArgumentParser = asked.call_args.args[0]
    return parser


def _flags(flags: list[Action]) -> str:
    return table(("Option", "Meaning"), [(_written(each), _meaning(each)) for each in flags])


def _written(flag: Action) -> str:
    value = "" if flag.nargs == 0 else flag.metavar or flag.dest.upper()
    return codes(f"{name} {value}".strip() for name in flag.option_strings or [""])


def _meaning(flag: Action) -> str:
    text = re.sub(r"--[a-z-]+", r"`\g<0>`", (flag.help or "") % vars(flag))
    default = getattr(Settings, flag.dest, None)
    is_worth_saying = default and not isinstance(default, tuple) and "default" not in text
    return f"{text} (default: {default})" if is_worth_saying else text
