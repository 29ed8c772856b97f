"""One password for everyone. A form takes it, and a cookie then admits that browser."""

import math
import secrets
import time
from collections.abc import Callable
from urllib.parse import parse_qs, quote

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cutline.server.plain_pages import password_form, refuse

FREE_GUESSES = 10
SECONDS_A_GUESS = 3
_MOST_FORM_BYTES = 4096


class Guesses:
    """Wrong guesses are counted for everyone together, as a proxy hides who is guessing."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._forgotten_at = -math.inf

    def wait(self) -> float:
        """The seconds until a guess will be looked at."""
        return max(0.0, self._forgotten_at - self._clock() - (FREE_GUESSES - 1) * SECONDS_A_GUESS)

    def count_wrong(self) -> None:
        self._forgotten_at = max(self._forgotten_at, self._clock()) + SECONDS_A_GUESS


class Gate:
    """Middleware."""

    def __init__(self, app: ASGIApp, password: str, may_be_framed: bool) -> None:
        self._app, self._password, self._may_be_framed = app, password, may_be_framed
        # Not made from the password, or cookies would be a way to guess it at full speed.
        self._token = secrets.token_urlsafe()
        self._guesses = Guesses()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = HTTPConnection(scope)
        is_form = "x-www-form-urlencoded" in visitor.headers.get("content-type", "")
        answer: ASGIApp
        if scope.get("method") == "POST" and is_form:
            answer = await self._try(Request(scope, receive))
        elif _same(visitor.cookies.get(_cookie_name(scope), ""), self._token):
            answer = self._app
        elif "cutline-key" in visitor.headers:
            answer = PlainTextResponse("Reload the page, and give the password again.", 403)
        else:
            answer = refuse(scope, password_form(_is_framed(visitor)))
        await answer(scope, receive, send)

    async def _try(self, request: Request) -> Response:
        typed, is_framed = await _typed(request), _is_framed(request)
        # Nothing below is awaited, so guesses that arrive together are still counted one by one.
        if wait := math.ceil(self._guesses.wait()):
            said = "There have been too many wrong passwords. Try again in a few seconds."
            (page := password_form(is_framed, said, 429)).headers["Retry-After"] = str(wait)
            return page
        if not _same(typed, self._password):
            self._guesses.count_wrong()
            return password_form(is_framed, "That is not the password.")
        # Relative, because a proxy may show the app under another name or prefix.
        here, query = quote(request.scope["path"].rpartition("/")[2]), request.url.query
        admitted = RedirectResponse(f"./{here}{'?' * bool(query)}{query}", 303)
        admitted.headers["Set-Cookie"] = self._cookie(request)
        return admitted

    def _cookie(self, request: Request) -> str:
        if self._may_be_framed and _is_framed(request):
            # In another site's frame a browser keeps no other kind.
            reach = "SameSite=None; Secure; Partitioned"
        else:
            # The browser knows whether there is HTTPS in front, even when the proxy does not say.
            is_secure = request.headers.get("origin", "").startswith("https:")
            reach = "SameSite=Lax" + "; Secure" * is_secure
        return f"{_cookie_name(request.scope)}={self._token}; Path=/; HttpOnly; {reach}"


async def _typed(request: Request) -> str:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > _MOST_FORM_BYTES:
                return ""
    except ClientDisconnect:
        return ""
    return parse_qs(body.decode(errors="replace")).get("password", [""])[0]


def _cookie_name(scope: Scope) -> str:
    """A browser shares cookies between ports, and two servers must not sign each other out."""
    _, port = scope.get("server") or (None, None)
    return f"cutline-{port}"


def _is_framed(visitor: HTTPConnection) -> bool:
    return visitor.headers.get("sec-fetch-dest") == "iframe"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
