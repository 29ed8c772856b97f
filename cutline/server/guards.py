"""What every request must pass before the app sees it."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline.server import health
from cutline.server import launch as server
from cutline.server.internals import health_path
from cutline.server.password import Gate
from cutline.server.plain_pages import notice, refuse

_UNKNOWN_NAME = (
    "Cutline does not answer to this name. Open it as localhost. If you run this server and the "
    "name is yours, add it to CUTLINE_HOSTS."
)
_NOT_SET_UP = "This app is not set up correctly. If you run it, the server's log says what to mend."


def guarded(app: ASGIApp) -> ASGIApp:
    """Middleware."""
    access = server.access
    gate = Gate(app, access.password, bool(access.embed_in)) if access.password else app

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        _, own_port = scope.get("server") or (None, None)
        answer: ASGIApp
        # A host must find the app alive, or it would not pass on the pages below.
        if scope["type"] == "http" and scope["path"] == health.PATH:
            answer = PlainTextResponse("ok")
        elif scope["type"] == "http" and scope["path"] == health_path():
            answer = app
        elif access.may_be_rebound(HTTPConnection(scope).headers, own_port):
            answer = refuse(scope, notice(_UNKNOWN_NAME, 403))
        elif server.has_fault:
            answer = refuse(scope, notice(_NOT_SET_UP, 503))
        else:
            answer = gate
        return await answer(scope, receive, _framed_only_by(access.embed_in, send))

    return checked


def _framed_only_by(sites: tuple[str, ...], send: Send) -> Send:
    async def marked(message: Message) -> None:
        if message["type"] == "http.response.start":
            policy = f"frame-ancestors 'self' {' '.join(sites)}"
            # A copy, since a response may send the same list again.
            message = {**message, "headers": list(message.get("headers", ()))}
            MutableHeaders(scope=message).append("Content-Security-Policy", policy)
        await send(message)

    return marked if sites else send
