"""The files that a browser needs to run a board."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

_HERE = Path(__file__).parent


@cache
def modules() -> dict[str, str]:
    """Each JavaScript module's source by file name. They import one another as "./name.js"."""
    files = sorted((_HERE / "js").glob("*.js"))
    return {each.name: each.read_text(encoding="utf-8") for each in files}


@cache
def stylesheet(with_lessons: bool = True) -> str:
    found = (_HERE / "css").glob("**/*.css" if with_lessons else "*.css")
    files = sorted(found, key=lambda each: each.name)
    return "\n".join(each.read_text(encoding="utf-8") for each in files)


def plotly_js() -> bytes:
    """The installed package's copy, found without the cost of importing it."""
    package = find_spec("plotly")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("Cutline needs the plotly package. Install it with pip.")
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_bytes()


@cache
def plotly_gzipped() -> bytes:
    return gzip.compress(plotly_js(), 6, mtime=0)


@cache
def fingerprint() -> str:
    """Changes when any of these files does, so that a browser may keep them for good."""
    everything = "".join([*modules().values(), stylesheet(), version("plotly")])
    return hashlib.sha256(everything.encode()).hexdigest()[:12]
