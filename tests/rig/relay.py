"""A network that can be cut."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from tests.rig.stage import HOST


class Relay:
    """Stands between the browser and our server, and can drop every connection."""

    def __init__(self, server):
        self.listener, self.ends, self.is_up = socket.create_server((HOST, 0)), [], True
        self.url = f"http://{HOST}:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, args=[urlsplit(server.url).port], daemon=True).start()

    def accept(self, port):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if not self.is_up:
                    near.close()
                    continue
                try:
                    self.ends += (pair := [near, socket.create_connection((HOST, port))])
                except ConnectionError:  # The server is restarting.
                    near.close()
                    continue
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def drop(self):
        self.is_up = False
        for each in self.ends:
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.ends.append(self.listener)
        self.drop()
