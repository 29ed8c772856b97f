"""The command's arguments. Flags derive from `Settings`, which checks their values."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from cutline.cli.help import Help
from cutline.cli.inputs import unpack_work
from cutline.data.messages import suggestion
from cutline.data.refusal import Refusal
from cutline.settings import OPTIONS, Settings, flag_of
from cutline.settings.saved import read_saved, with_saved
from cutline.settings.values import switch


class _Once(argparse.Action):
    """Stores a value. A second, different one is refused, since one of them would be dropped."""

    given: str | None = None

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        if self.given is not None and self._meaning(self.given) != self._meaning(value):
            both = f"as “{self.given[:60]}” and as “{value[:60]}”"
            raise Refusal(f"{flag} was given twice, {both}. It takes one value, so leave one out.")
        self.given = value
        setattr(namespace, self.dest, value)

    def _meaning(self, text: str) -> object:
        """The same for 70% and 0.7."""
        try:
            return OPTIONS[self.dest].parse(text)
        except (KeyError, ValueError):
            return text


class BareParser(argparse.ArgumentParser):
    """Raises `Refusal` where argparse would print its usage."""

    def __init__(self, prog: str, usage: str, description: str, epilog: str = "") -> None:
        super().__init__(
            prog=prog,
            usage=f"{prog} {usage}",
            description=description,
            epilog=epilog,
            add_help=False,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.register("action", None, _Once)
        self.add_argument(
            "-h", "--help", action=Help, nargs="?", metavar="TOPIC", help="show this help"
        )

    def add_output(self, metavar: str, help: str, default: str | None = None) -> None:
        self.add_argument("-o", "--output", default=default, metavar=metavar, help=help)
        self.add_argument(
            "--force", action="store_true", help="let -o replace a file that Cutline did not write"
        )

    def error(self, message: str) -> NoReturn:
        cause = message.removeprefix("argument ").replace(
            ": expected one argument", " needs a value"
        )
        stop = "" if cause.endswith((".", "?")) else "."
        raise Refusal(f"{cause[0].upper()}{cause[1:]}{stop} See `{self.prog} --help`.")


class Parser(BareParser):
    """Takes files and every setting."""

    def __init__(self, prog: str, usage: str, description: str, epilog: str = "") -> None:
        super().__init__(prog, usage, description, epilog)
        files = self.add_argument_group("files")
        files.add_argument(
            "files",
            nargs="*",
            metavar="FILE",
            help="the predictions, or - for standard input; further files add models",
        )
        files.add_argument(
            "--labels-file", metavar="FILE", help="a second file that holds the true labels"
        )
        files.add_argument(
            "--confirm-file", metavar="FILE", help="other cases, to confirm the threshold on"
        )
        files.add_argument(
            "--settings", metavar="FILE", help="a settings file or a brief; other flags override it"
        )
        topics: dict[str, Any] = {}
        for name, option in OPTIONS.items():
            if option.topic not in topics:
                topics[option.topic] = self.add_argument_group(option.topic)
            takes: dict[str, Any] = {"metavar": option.metavar}
            if option.parse is switch:
                takes = {"action": "store_true", "default": None}
            elif isinstance(getattr(Settings, name), tuple):
                takes["action"] = "append"
            help = option.help.replace("%", "%%")
            topics[option.topic].add_argument(flag_of(name), help=help, **takes)

    def read(self, argv: Sequence[str]) -> argparse.Namespace:
        arguments, unknown = self.parse_known_intermixed_args(self._joined(argv))
        if unknown:
            typed = unknown[0].partition("=")[0]
            self.error(
                f"there is no option {typed}.{suggestion(typed, self._option_string_actions)}"
            )
        return arguments

    def _joined(self, argv: Sequence[str]) -> list[str]:
        """Bind each value to its flag, or argparse would take -1e-5 or -5% for another flag."""
        joined: list[str] = []
        for word in argv:
            flag = self._option_string_actions.get(joined[-1]) if joined else None
            if flag and flag.nargs != 0 and word.startswith("-") and not word.startswith("--"):
                joined[-1] += f"={word}"
            else:
                joined.append(word)
        return joined


def settings_of(arguments: argparse.Namespace) -> Settings:
    """Also puts the files of saved work in its place among the arguments."""
    given = {name: getattr(arguments, name) for name in OPTIONS}
    saved, arguments.brief = read_saved(arguments.settings)
    work = unpack_work(arguments)
    return with_saved(saved or (work.settings if work else None), given)
