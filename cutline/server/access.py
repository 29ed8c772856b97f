"""Who may come in, and from where, as the owner has set it in the environment."""

import ipaddress
import os
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from cutline.data.refusal import Refusal
from cutline.session.serving import has_proxys_headers

_NAME = r"[a-z0-9_-]+(\.[a-z0-9_-]+)*"
_SITE = rf"https?://(\*\.)?{_NAME}(:\d+)?"


@dataclass(frozen=True)
class Access:
    password: str = field(default="", repr=False)
    embed_in: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    is_on_loopback: bool = True

    @classmethod
    def from_environment(cls, is_on_loopback: bool) -> Self:
        return cls(
            os.environ.get("CUTLINE_PASSWORD", ""),
            _listed("CUTLINE_EMBED_IN", _SITE, "sites", "https://wiki.example.org"),
            _listed("CUTLINE_HOSTS", _NAME, "host names", "cutline.example.org"),
            is_on_loopback,
        )

    def may_be_rebound(self, headers: Mapping[str, str], own_port: int | None) -> bool:
        """Whether this may be a page that has pointed its own site's name at loopback.

        Such a page talks to our own port under its name, and cannot add headers to a web socket.
        A proxy or a tunnel has a port of its own, or adds headers.
        """
        if not self.is_on_loopback or has_proxys_headers(headers):
            return False
        try:
            host = urlsplit(f"//{headers.get('host', 'localhost')}")
            name, port = host.hostname or "", host.port or 80
        except ValueError:
            return True
        return port == own_port and not self._is_ours(name)

    def _is_ours(self, name: str) -> bool:
        try:
            return bool(ipaddress.ip_address(name))
        except ValueError:
            machine = socket.gethostname().lower()
            return name in ("localhost", machine, *self.hosts) or name.endswith(".localhost")


def _listed(variable: str, pattern: str, kind: str, example: str) -> tuple[str, ...]:
    entries = os.environ.get(variable, "").lower().replace(",", " ").split()
    for each in entries:
        if not re.fullmatch(f"{pattern}/?", each):
            raise Refusal(
                f"{variable} must list {kind} such as {example}, with no path, not “{each[:60]}”."
            )
    return tuple(each.rstrip("/") for each in entries)
