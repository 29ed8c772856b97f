"""The live board with everything that it needs, inside one page."""

import base64
import gzip
import json
import re
from collections.abc import Iterable

from cutline.board import Board, Packed, assets

# The semicolon leaves out the imports of types, which stand in comments.
_IMPORT = re.compile(r'from "\./([\w-]+\.js)"(?=;)')


def embedded(board: Board, with_charts: bool, entry: str = "standalone.js") -> str:
    """The tags that end a page, and mount the board in its element with the id "board"."""
    return _tags(entry, {"board": board.packed().data}, with_charts, with_lessons=False)


def embedded_course(boards: Iterable[Packed]) -> str:
    """The tags that end the course's page, where each board is found by its id."""
    return _tags("course.js", {each.id: each.data for each in boards}, True, with_lessons=True)


def block(name: str, gzipped: bytes) -> str:
    return f'<script type="application/gzip" id="packed-{name}">{_base64(gzipped)}</script>'


def _tags(entry: str, boards: dict[str, bytes], with_charts: bool, with_lessons: bool) -> str:
    packed = boards | {"style": gzip.compress(assets.stylesheet(with_lessons).encode(), mtime=0)}
    specs = b"".join(map(gzip.decompress, boards.values())).decode()
    views = set(re.findall(r'"view":"(\w+)"', specs))
    if with_charts:
        packed["plotly"] = assets.plotly_gzipped()
    return "\n".join(
        [
            *(block(name, data) for name, data in packed.items()),
            f'<script type="importmap">{json.dumps({"imports": _modules(entry, views)})}</script>',
            f'<script type="module">import "cutline/{entry}";</script>',
        ]
    )


def _modules(entry: str, views: set[str]) -> dict[str, str]:
    """Each module that the entry and these views need, as an address that holds its source."""
    listed = assets.modules()["views.js"].splitlines()
    kept = [line for line in listed if any(f'"./{each}.js"' in line for each in views)]
    sources = assets.modules() | {"views.js": "\n".join(kept)}
    found: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        if (key := f"cutline/{(name := wanted.pop())}") not in found:
            wanted += _IMPORT.findall(source := sources[name])
            # Such an address has no folder for "./" to mean.
            linked = _IMPORT.sub(r'from "cutline/\1"', source)
            found[key] = f"data:text/javascript;base64,{_base64(linked.encode())}"
    return found


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
