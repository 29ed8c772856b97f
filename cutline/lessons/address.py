"""A lesson's address, for a class to scan."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import segno


def qr_code(address: str) -> str:
    """An image as a data URI. It is black on white in either theme, as scanners expect."""
    return segno.make_qr(address, error="m").svg_data_uri(light="#fff", border=3, omitsize=True)


def is_local(address: str) -> bool:
    """Whether the address leads, on any other device, to that device itself."""
    host = urlsplit(address).hostname or ""
    try:
        number = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified
