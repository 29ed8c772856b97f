"""A viewer without a browser, who speaks Streamlit's protocol to a server on loopback."""

import asyncio
import gzip
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from cutline.server.transfers import FILES
from tests.rig.stage import HOST, Server

PATIENCE_SECONDS = 90


@dataclass
class Screen:
    """What one run of the script sent."""

    payload: bytes = b""
    payload_at: float = 0.0
    html: str = ""
    nbytes: int = 0

    @property
    def board(self) -> Any:
        return json.loads(gzip.decompress(self.payload))


class Viewer:
    def __init__(self, port: int, socket: ClientConnection, page: str) -> None:
        self._port, self._socket, self._page = port, socket, page
        self.key = ""
        self.screen = Screen()

    async def run(self) -> Screen:
        """Ask for the page, and wait for all of it."""
        message = BackMsg()
        message.rerun_script.page_name = self._page
        await self._socket.send(message.SerializeToString())
        screen = self.screen = Screen()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                heard = ForwardMsg.FromString(sent := await self._socket.recv(decode=False))
                screen.nbytes += len(sent)
                element = heard.delta.new_element
                if element.bidi_component.component_name == "cutline_transfers":
                    self.key = json.loads(element.bidi_component.json)["key"]
                elif element.bidi_component.component_name == "cutline_board":
                    screen.payload = element.bidi_component.bytes.partition(b"\n")[2]
                    screen.payload_at = asyncio.get_running_loop().time()
                elif heard.HasField("script_finished"):
                    return screen
                screen.html += element.html.body

    async def upload(self, data: bytes, name: str = "simulated.csv") -> Screen:
        """Give a file to the button for predictions."""
        headers = {"Cutline-File": name}
        status, _ = await asyncio.to_thread(self.ask, "PUT", "predictions", data, headers)
        if status != 204:
            raise RuntimeError(f"The upload was answered with {status}.")
        return await self.run()

    def ask(
        self, method: str, button: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[int, bytes]:
        """Send a file or fetch one, as the page does."""
        sent = {"Cutline-Key": self.key, **(headers or {})}
        return self.request(method, f"/{FILES}/{quote(button)}", body, sent)

    def request(self, method: str, path: str, body: Any, headers: Any = None) -> tuple[int, bytes]:
        with closing(HTTPConnection(HOST, self._port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request(method, path, body, headers or {})
            return (answer := connection.getresponse()).status, answer.read()


@asynccontextmanager
async def visit(
    server: Server, page: str = "", headers: dict[str, str] | None = None
) -> AsyncIterator[Viewer]:
    """A viewer to whom the page has been sent."""
    port = urlsplit(server.url).port or 0
    async with connect(
        f"ws://{HOST}:{port}/_stcore/stream",
        additional_headers=headers,
        proxy=None,
        max_size=None,
        compression=None,
        open_timeout=PATIENCE_SECONDS,
    ) as socket:
        await (viewer := Viewer(port, socket, page)).run()
        yield viewer
