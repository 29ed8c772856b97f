"""`--help`: a short page of what most people need, and the other flags by topic."""

import argparse
from collections.abc import Iterable
from typing import Any

from cutline.data.messages import suggestion

_USUAL = (
    *("label", "score", "positive", "where", "group", "threshold", "today"),
    *("best", "cost_fn", "cost_fp", "min_recall", "max_flagged"),
)
_OWN_SHOWN = 3
"""Of a command's own flags, in the order in which it declares them."""
_EXAMPLES = """Examples:
  cutline predictions.csv
  cutline evaluate predictions.csv --min-recall 90% --best specificity
  cutline report predictions.csv --best cost --cost-fn 500 --cost-fp 8"""
_EVERYTHING = "all"


class Help(argparse.Action):
    """Its topics are the parser's groups of flags, each named by the first word of its title."""

    def __call__(self, parser: Any, namespace: Any, topic: Any, flag: str | None = None) -> None:
        groups = {each.title.split()[0]: each for each in parser._action_groups[1:]}
        # A command with no topics is short already.
        if topic is None and len(groups) > 1:
            print(_short(parser, groups))
        elif topic in (None, _EVERYTHING):
            parser.print_help()
        elif topic in groups:
            print(_listed(groups[topic].title, groups[topic]._group_actions))
        else:
            hint = suggestion(topic, [*groups, _EVERYTHING])
            parser.error(f"there is no help on “{topic[:60]}”.{hint}")
        parser.exit()


def _short(parser: Any, topics: Iterable[str]) -> str:
    own = [each for each in parser._optionals._group_actions if not isinstance(each, Help)]
    declared = {each.dest: each for each in parser._actions}
    usual = [declared[name] for name in _USUAL if name in declared]
    parts = [
        f"usage: {parser.usage}",
        _EXAMPLES,
        parser.description,
        _listed("Common options", [*own[:_OWN_SHOWN], *usual]),
        f"For the rest, run `{parser.prog} --help TOPIC`, with one of:\n"
        f"  {', '.join([*topics, _EVERYTHING])}",
        parser.epilog,
    ]
    return "\n\n".join(filter(None, parts))


def _listed(title: str, flags: Iterable[argparse.Action]) -> str:
    formatter = argparse.HelpFormatter("cutline", max_help_position=30, width=100)
    formatter.start_section(title)
    formatter.add_arguments(flags)
    formatter.end_section()
    return formatter.format_help().rstrip()
