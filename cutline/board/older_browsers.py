"""Colours for a browser that has no `light-dark()`, such as Safari before 17.5."""

import re

# One argument, in which brackets may be nested twice.
_COLOR = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+"
_LIGHT_DARK = re.compile(rf"light-dark\(({_COLOR}),({_COLOR})\)")
# An empty variable blanks its colour, and one that is `initial` lets it through. The system's theme
# decides, and the page may have another, so a board brings its own background.
_SWITCH = """
:root, .cl-light { --cl-if-light: initial; --cl-if-dark: ; }
@media screen and (prefers-color-scheme: dark) {
  :root { --cl-if-light: ; --cl-if-dark: initial; }
}
.cl-board { background: var(--cl-paper); }
"""


def with_fallback(css: str) -> str:
    """The whole sheet is repeated, because its rules must keep their order."""
    older = _LIGHT_DARK.sub(r"var(--cl-if-light, \1) var(--cl-if-dark,\2)", css)
    return f"{css}\n@supports not (color: light-dark(red, red)) {{{_SWITCH}{older}}}\n"
