"""A viewer without a browser, who speaks Streamlit's protocol to a server on loopback."""

import asyncio
import gzip
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.rig.stage import HOST, Server

PATIENCE_SECONDS = 90


@dataclass
class Screen:
    """What one run of the script sent."""

    payload: bytes = b""
    payload_at: float = 0.0
    html: str = ""
    uploaders: list[str] = field(default_factory=list)
    nbytes: int = 0

    @property
    def board(self) -> Any:
        return json.loads(gzip.decompress(self.payload))


class Viewer:
    def __init__(self, port: int, socket: ClientConnection, page: str) -> None:
        self._port, self._socket, self._page = port, socket, page
        self._id = ""
        self.screen = Screen()

    async def run(self, message: BackMsg | None = None) -> Screen:
        """Ask for the page, and wait for all of it."""
        message = message or BackMsg()
        message.rerun_script.page_name = self._page
        await self._socket.send(message.SerializeToString())
        screen = self.screen = Screen()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                heard = ForwardMsg.FromString(sent := await self._socket.recv(decode=False))
                screen.nbytes += len(sent)
                element = heard.delta.new_element
                if heard.HasField("new_session"):
                    self._id = heard.new_session.initialize.session_id
                elif element.bidi_component.component_name == "cutline_board":
                    screen.payload = element.bidi_component.bytes.partition(b"\n")[2]
                    screen.payload_at = asyncio.get_running_loop().time()
                elif element.HasField("file_uploader"):
                    screen.uploaders.append(element.file_uploader.id)
                elif heard.HasField("script_finished"):
                    return screen
                screen.html += element.html.body

    async def upload(self, data: bytes, name: str = "simulated.csv") -> Screen:
        """Give a file to the page's first upload button."""
        file_id = await asyncio.to_thread(self.put, data, name)
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self.screen.uploaders[0])
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=file_id
        )
        return await self.run(message)

    def put(self, data: bytes, name: str) -> str:
        """Send a file as a browser does, with the token that the server sets in a cookie."""
        file_id, edge = secrets.token_hex(8), secrets.token_hex(16)
        head = f'--{edge}\r\nContent-Disposition: form-data; name="f"; filename="{name}"\r\n\r\n'
        body = b"".join([head.encode(), data, f"\r\n--{edge}--\r\n".encode()])
        with closing(HTTPConnection(HOST, self._port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", "/_stcore/health")
            (answer := connection.getresponse()).read()
            cookie = answer.getheader("set-cookie", "").partition(";")[0]
            headers = {
                "Cookie": cookie,
                "X-Xsrftoken": cookie.partition("=")[2],
                "Content-Type": f"multipart/form-data; boundary={edge}",
            }
            connection.request("PUT", f"/_stcore/upload_file/{self._id}/{file_id}", body, headers)
            if (status := connection.getresponse().status) != 204:
                raise RuntimeError(f"The upload was answered with {status}.")
        return file_id


@asynccontextmanager
async def visit(server: Server, page: str = "") -> AsyncIterator[Viewer]:
    """A viewer to whom the page has been sent."""
    port = urlsplit(server.url).port or 0
    async with connect(
        f"ws://{HOST}:{port}/_stcore/stream",
        proxy=None,
        max_size=None,
        compression=None,
        open_timeout=PATIENCE_SECONDS,
    ) as socket:
        await (viewer := Viewer(port, socket, page)).run()
        yield viewer
