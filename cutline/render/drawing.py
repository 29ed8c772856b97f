"""Shapes and text for still pictures. Colours follow the brief's theme, or stand by themselves."""

from cutline.board.views import Child, View, el

_COLORS = {
    "ink": "#1b2430",
    "soft": "#535e6c",
    "line": "#cfd6df",
    "paper": "#fff",
    "tp": "#0067a5",
    "fp": "#d98a00",
    "fn": "#b03a82",
    "tn": "#76828f",
    "pin": "#6f4fb3",
    "tn-wash": "#eceef1",
}
_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"


def shape(tag: str, *children: Child, **attrs: object) -> View:
    named = {name.replace("_", "-"): _written(each) for name, each in attrs.items()}
    return el(tag, *children, attrs=named)


def paint(fill: str | None = None, stroke: str | None = None) -> str:
    """A shape's `style`."""
    own = {"fill": fill, "stroke": stroke}
    return ";".join(f"{k}:{f'var(--{c},{_COLORS[c]})' if c else 'none'}" for k, c in own.items())


def text(words: str, x: float, y: float, color: str = "ink", **attrs: object) -> View:
    return shape("text", words, x=x, y=y, style=paint(color), **attrs)


def picture(width: int, height: int, label: str, /, *children: Child, **attrs: object) -> View:
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}"}
    return shape(
        "svg", *children, role="img", aria_label=label, font_family=_FONT, **frame, **attrs
    )


def _written(value: object) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
