"""A result's outputs in a running notebook, which follow it as it follows a drag on them.

They are plain HTML, so a saved notebook shows them with no kernel and no widget state.
"""

import json
import time
import uuid
import weakref
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from cutline.board import assets
from cutline.core import Targets
from cutline.data.extras import extra
from cutline.render.embedding import block
from cutline.render.markup import markup
from cutline.render.notebook import frame, in_words, notebook_html

_SECONDS_TO_ARRIVE = 5


class Shown(Protocol):
    _targets: Targets

    def _move(self, name: str, value: object, source: "Link | None" = None) -> None: ...


class Link:
    """One display of a result: a line of words, the frame, and a place for the shared Plotly."""

    def __init__(self, result: Shown, bridge: "_Bridge") -> None:
        self.name, self.result = uuid.uuid4().hex, weakref.ref(result)
        display = extra("IPython.display").display
        parts = (self._words(result), self._frame(result), bridge.plotly_once())
        self.words, self.frame, self.plotly = (display(x, raw=True, display_id=True) for x in parts)

    def refresh(self, result: Shown, with_frame: bool) -> None:
        self.words.update(self._words(result), raw=True)
        if with_frame:
            self.frame.update(self._frame(result), raw=True)

    def _words(self, result: Shown) -> dict[str, str]:
        analysis = result._targets.first
        starts = [each.threshold for each in (analysis.point, analysis.review_point) if each]
        tag = f'<div id="cutline-{self.name}" data-starts="{json.dumps(starts)}">'
        return _output(f"{tag}{in_words(result._targets)}</div>", repr(result))

    def _frame(self, result: Shown) -> dict[str, str]:
        return _output(frame(result._targets.first, self.name))


class _Bridge:
    """The one widget of a kernel."""

    def __init__(self) -> None:
        source = (Path(__file__).parent / "bridge.js").read_text(encoding="utf-8")
        widget = type("Bridge", (extra("anywidget").AnyWidget,), {"_esm": source})
        self.widget, self.links = widget(), dict[str, Link]()
        self.widget.on_msg(self._receive)
        self._plotly_sent: float | None = None

    def plotly_once(self) -> dict[str, str]:
        return self._plotly() if self._plotly_sent is None else _output("")

    def _plotly(self) -> dict[str, str]:
        self._plotly_sent = time.monotonic()
        return _output(block("plotly", assets.plotly_gzipped()))

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if (link := self.links.get(message.get("link", ""))) is None:
            return
        if (name := message["name"]) == "plotly":
            # Every frame misses it at once, and one copy serves them all.
            if time.monotonic() > (self._plotly_sent or 0) + _SECONDS_TO_ARRIVE:
                link.plotly.update(self._plotly(), raw=True)
        elif name in ("threshold", "review_threshold") and (result := link.result()):
            _move(result, name, message.get("value"), link)


def _move(result: Shown, name: str, value: object, link: Link) -> None:
    try:
        # A typed threshold may be no stop of the board's, so that frame is made again too.
        result._move(name, value, None if isinstance(value, str) else link)
    except ValueError as refusal:
        link.words.update(_output(markup(str(refusal)), str(refusal)), raw=True)


_bridge = cache(_Bridge)


def show(result: Shown) -> Link | None:
    """Display it in IPython. There is no link without scores, anywidget or a plain Jupyter."""
    targets, display = result._targets, extra("IPython.display").display
    shell, hint = type(extra("IPython").get_ipython()).__name__, ""
    # Colab and Databricks have shells of their own, and keep each output in its own page.
    if shell == "ZMQInteractiveShell" and targets.only and targets.only.has_scores:
        try:
            bridge = _bridge()
        except ImportError:
            hint = markup("For a drag to reach Python, install anywidget.")
        else:
            link = Link(result, bridge)
            bridge.links[link.name] = link
            return link
    page = "" if shell.startswith("Terminal") else notebook_html(targets) + hint
    display(_output(page, repr(result)), raw=True)
    return None


def _output(html: str, text: str = "") -> dict[str, str]:
    return {"text/html": html, "text/plain": text}
