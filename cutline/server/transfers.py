"""The routes by which files go between a viewer's browser and their session, in memory alone.

A request names its session by a secret key, which the page gets over its web socket and sends in a
header. Another site can neither learn the key nor send that header, and no cookie is involved.
"""

import io
import secrets
from collections.abc import Callable
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.reading.limits import UPLOAD_BYTES, check_size
from cutline.session import Session

FILES = "cutline-files"
_PART_BYTES = 2**20
_GONE = "The page has changed, or the server has restarted. Try again, or reload the page."

OnUpload = Callable[[Source], object]
Make = Callable[[], str | bytes]


class Transfers:
    """What one viewer's page may send and fetch. It lasts as long as their session holds it."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe()
        self.viewer = ""
        """The budget's name for this viewer."""
        self.uploads: dict[str, OnUpload] = {}
        self.downloads: dict[str, tuple[str, Make]] = {}
        """Each button's file name, and the way to make the file."""
        self.arrived: dict[str, tuple[OnUpload, Source | str]] = {}
        """Files that wait to be read. A refused one leaves only the reason."""
        self.returned: dict[str, Source] = {}
        """Files that the browser had kept, by digest, until the last of them has come."""
        self.session: Session | None = None
        self.sending = 0
        self._data: object = None
        _by_key[self.key] = self

    def turn_to(self, viewer: str, data: object) -> None:
        """Forget the buttons of earlier data, which would keep it in memory."""
        if data is not self._data:
            self.uploads, self.downloads = {}, {}
        self.viewer, self._data = viewer, data

    @property
    def nbytes(self) -> int:
        files = [each for _, each in list(self.arrived.values()) if isinstance(each, Source)]
        files += list(self.returned.values())
        return self.sending + sum(len(each.data) for each in files)


_by_key: WeakValueDictionary[str, Transfers] = WeakValueDictionary()


def hand_over(key: str) -> Session | None:
    """The session of a page that has been reloaded, once, for the page that knows its key."""
    if (earlier := _by_key.pop(key, None)) is None:
        return None
    session, earlier.session = earlier.session, None
    earlier.turn_to("", None)
    return session


def waiting_bytes() -> int:
    """Files that are not yet read, and downloads on their way."""
    return sum(each.nbytes for held in _by_key.valuerefs() if (each := held()))


def routes() -> list[Route]:
    # A route ignores `server.baseUrlPath`, so these answer under any prefix.
    path = f"/{{prefix:path}}{FILES}/{{name:path}}"
    return [Route(path, _upload, methods=["PUT"]), Route(path, _download, methods=["GET"])]


def _addressed(request: Request) -> tuple[Transfers | None, str]:
    return _by_key.get(request.headers.get("cutline-key", "")), request.path_params["name"]


async def _upload(request: Request) -> Response:
    transfers, button = _addressed(request)
    # What follows a colon tells apart several files for one button.
    if transfers is None or not (on_upload := transfers.uploads.get(button.partition(":")[0])):
        return PlainTextResponse(_GONE, 403)
    name = unquote(request.headers.get("cutline-file", ""))[:255] or "upload"
    # The page leaves out the bytes of a file that is past the limit, and says so.
    refusal = _refusal(name, UPLOAD_BYTES + 1) if "cutline-too-large" in request.headers else None
    body, arrived = io.BytesIO(), 0
    try:
        with budget.uploads.lease(transfers.viewer):
            # A browser listens for no answer until it has sent everything.
            async for chunk in request.stream():
                arrived += len(chunk)
                if refusal := refusal or _refusal(name, arrived):
                    body.close()
                else:
                    body.write(chunk)
                if arrived > UPLOAD_BYTES:
                    return PlainTextResponse(refusal, 413)
            transfers.arrived[button] = on_upload, refusal or Source(name, body.getvalue())
    except ClientDisconnect:
        return Response(status_code=400)
    return Response(status_code=204)


def _refusal(name: str, arrived: int) -> str | None:
    """Room is claimed for what has arrived, so that a stalled upload holds little."""
    try:
        if arrived > UPLOAD_BYTES:
            check_size(name, arrived, UPLOAD_BYTES)
        budget.claim("in flight", arrived)
    except Refusal as refusal:
        return refusal.message
    return None


def _download(request: Request) -> Response:
    transfers, button = _addressed(request)
    if transfers is None or (offer := transfers.downloads.get(button)) is None:
        return PlainTextResponse(_GONE, 403)
    name, make = offer
    try:
        return _Download(transfers, name, make())
    except Refusal as refusal:
        return PlainTextResponse(refusal.message, 422)


class _Download(Response):
    """A file that was made for one request, and counts against the budget until it is sent."""

    def __init__(self, transfers: Transfers, name: str, content: str | bytes) -> None:
        disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
        super().__init__(content, headers=headers, media_type="application/octet-stream")
        self._transfers = transfers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._transfers.sending += len(self.body)
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            # In parts, since the server would otherwise buffer it all and report it sent.
            for start in range(0, len(self.body), _PART_BYTES):
                part = self.body[start : start + _PART_BYTES]
                await send({"type": "http.response.body", "body": part, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            self._transfers.sending -= len(self.body)
