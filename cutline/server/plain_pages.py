"""The pages shown in place of the app. Each is whole, since nothing else can then be fetched."""

from html import escape
from pathlib import Path
from string import Template

from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Scope
from starlette.websockets import WebSocketClose

_PAGE = Template(Path(__file__).with_name("plain_page.html").read_text(encoding="utf-8"))
_FORM = """<form method="post">
<label for="password">This app needs a password.</label>
<input id="password" name="password" type="password" autocomplete="current-password" required
 autofocus><button>Open</button></form>"""
_OWN_TAB = '<p>If it asks again, <a href="" target="_blank">open the app in its own tab</a>.</p>'


def notice(text: str, status: int) -> Response:
    return _page(f"<p>{escape(text)}</p>", status)


def password_form(is_framed: bool, complaint: str = "", status: int = 403) -> Response:
    """Not 401, which would make a browser forget the login of a proxy in front."""
    said = f'<p role="alert">{escape(complaint)}</p>' if complaint else ""
    return _page(_FORM + said + _OWN_TAB * is_framed, status)


def refuse(scope: Scope, page: Response) -> ASGIApp:
    return WebSocketClose() if scope["type"] == "websocket" else page


def _page(body: str, status: int) -> Response:
    return HTMLResponse(_PAGE.substitute(body=body), status, {"Cache-Control": "no-store"})
