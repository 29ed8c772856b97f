"""Starting the app, and serving the board's files beside it."""

import gzip
import runpy
import sys
from functools import cache

from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cutline.analysis import Dataset
from cutline.board import assets
from cutline.samples import SITE
from cutline.session import Data, Session
from cutline.settings import Settings

ASSETS = "cutline-assets"

served: Data | None = None
"""The file that this server shows to everyone, when it was started with one."""

# Starlette would otherwise spool an upload to a temporary file, and uploads never touch the disk.
MultiPartParser.spool_max_size = sys.maxsize


def launch(
    dataset: Dataset | None, settings: Settings, *, host: str, port: int | None, browser: bool
) -> int:
    """Run the app until it is stopped."""
    global served
    if dataset is not None:
        served = Data("served", dataset, settings)
        Session(served).open(served)
    script = SITE / "app.py"
    # Streamlit looks for its configuration beside the script that it takes to be running.
    sys.argv = [str(script)]
    options = {"server.address": host, "server.headless": not browser}
    runpy.run_path(str(script))["app"].run(config=options | ({"server.port": port} if port else {}))
    return 0


def routes() -> list[Route]:
    # A route ignores `server.baseUrlPath`, so this one answers under any prefix.
    return [Route(f"/{{prefix:path}}{ASSETS}/{{fingerprint}}/{{name}}", _asset)]


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ("plotly.js", "board.css", *assets.modules()):
        return Response(status_code=404)
    body = _gzipped(name)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = gzip.decompress(body)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(body, media_type=kind, headers=headers)


@cache
def _gzipped(name: str) -> bytes:
    if name == "plotly.js":
        return gzip.compress(assets.plotly_js(), 6)
    return gzip.compress(assets.modules().get(name, assets.stylesheet()).encode())
