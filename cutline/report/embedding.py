"""The live board with everything that it needs, inside one page."""

import base64
import gzip
import json
import re

from cutline.board import Board, assets

_ENTRY = "standalone.js"
# The semicolon leaves out the imports of types, which stand in comments.
_IMPORT = re.compile(r'from "\./([\w-]+\.js)"(?=;)')


def embedded(board: Board, with_charts: bool) -> str:
    """The tags that end a page, and mount the board in its element with the id "board"."""
    style = assets.stylesheet(with_lessons=False)
    packed = {"board": board.packed().data, "style": gzip.compress(style.encode(), mtime=0)}
    views = set(re.findall(r'"view":"(\w+)"', gzip.decompress(packed["board"]).decode()))
    if with_charts:
        packed["plotly"] = assets.plotly_gzipped()
    blocks = [
        f'<script type="application/gzip" id="packed-{name}">{_base64(data)}</script>'
        for name, data in packed.items()
    ]
    return "\n".join(
        [
            *blocks,
            f'<script type="importmap">{json.dumps({"imports": _modules(views)})}</script>',
            f'<script type="module">import "cutline/{_ENTRY}";</script>',
        ]
    )


def _modules(views: set[str]) -> dict[str, str]:
    """Each module that the entry and these views need, as an address that holds its source."""
    listed = assets.modules()["views.js"].splitlines()
    kept = [line for line in listed if any(f'"./{each}.js"' in line for each in views)]
    sources = assets.modules() | {"views.js": "\n".join(kept)}
    found: dict[str, str] = {}
    wanted = [_ENTRY]
    while wanted:
        if (key := f"cutline/{(name := wanted.pop())}") not in found:
            wanted += _IMPORT.findall(source := sources[name])
            # Such an address has no folder for "./" to mean.
            linked = _IMPORT.sub(r'from "cutline/\1"', source)
            found[key] = f"data:text/javascript;base64,{_base64(linked.encode())}"
    return found


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
