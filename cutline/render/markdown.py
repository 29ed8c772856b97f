"""The summary's blocks as Markdown, for a pull request or a model card."""

import re
from collections.abc import Sequence

from cutline.data.messages import printable

_MARKS = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+=]")
_LINKS = re.compile(r"(?<=@)|(?<=#)(?=\d)|(?<=:)(?=//|\w+:)|(?<=www)(?=\.)", re.IGNORECASE)


class Markdown:
    def paragraphs(self, *texts: str) -> str:
        return "\n\n".join(_escaped(each) for each in texts if each)

    def titled(self, title: str, *blocks: str) -> str:
        return "\n\n".join(filter(None, (title and f"### {_escaped(title)}", *blocks)))

    def bullets(self, items: Sequence[str]) -> str:
        return "\n".join(f"- {_escaped(each)}" for each in items)

    def table(self, rows: Sequence[Sequence[str]], aligns: str) -> str:
        header, *body = ([_escaped(cell) for cell in row] for row in rows)
        rule = ["---:" if each == ">" else "---" for each in aligns]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))


def _escaped(text: str) -> str:
    """A code host makes links of @names, #numbers and addresses, unless a joiner breaks them."""
    text = _LINKS.sub("\N{WORD JOINER}", " ".join(printable(text).split()))
    return re.sub(r"^(\d+)(?=[.)](\s|$))", r"\1\\", _MARKS.sub(r"\\\g<0>", text))
