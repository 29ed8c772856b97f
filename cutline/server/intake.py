"""Counting an upload against the budget as it arrives, since Streamlit takes it in whole."""

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline.data import budget
from cutline.reading.limits import MEGABYTE, UPLOAD_BYTES

_UPLOAD = re.compile(r"/_stcore/upload_file/(?P<viewer>[^/]+)/[^/]+$")
# The form's parser has one copy, and Streamlit reads another from it.
_COPIES = 2
_MOST_DRAINED = UPLOAD_BYTES + MEGABYTE
_MARK = b"\x00Cutline refused this upload: "
_FORM = (
    b'--refused\r\nContent-Disposition: form-data; name="file"; filename="refused"\r\n\r\n'
    b"%s\r\n--refused--\r\n"
)


def refusal_in(data: bytes) -> str | None:
    """Why an upload was refused, when `data` is the note that came in its place."""
    return data[len(_MARK) :][:1000].decode(errors="replace") if data.startswith(_MARK) else None


class Intake:
    """ASGI middleware. A failed request would show only its status code, so a refused file is
    thrown away as it arrives, and a note that says why is passed on."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = _UPLOAD.search(scope["path"]) if scope.get("method") == "PUT" else None
        if upload is None:
            return await self._app(scope, receive, send)
        arrived, has_more = 0, True

        async def take() -> Message:
            nonlocal arrived, has_more
            message = await receive()
            arrived += len(message.get("body", b""))
            has_more = message.get("more_body", False)
            return message

        async def counted() -> Message:
            # By what has arrived and not by what was announced, so a stalled upload holds little.
            message = await take()
            budget.claim("in flight", _COPIES * arrived)
            return message

        try:
            with budget.uploads.lease(upload["viewer"]):
                return await self._app(scope, counted, send)
        except budget.NoRoom as refusal:
            form = _FORM % (_MARK + refusal.message.encode())

        # A browser listens for no answer until it has sent everything.
        while has_more and arrived < _MOST_DRAINED:
            await take()

        async def note() -> Message:
            return {"type": "http.request", "body": form}

        own = {
            b"content-type": b"multipart/form-data; boundary=refused",
            b"content-length": b"%d" % len(form),
        }
        headers = [*(each for each in scope["headers"] if each[0] not in own), *own.items()]
        return await self._app({**scope, "headers": headers}, note, send)
