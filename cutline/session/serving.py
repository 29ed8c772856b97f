"""What a server offers its viewers, and which of them may see the served file's rows."""

import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

from cutline.core.pooling import pooled
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.render.privacy import without_rows
from cutline.saved_work import Part
from cutline.session.data import Data
from cutline.settings import Settings
from cutline.settings.briefs import Record

_SET_BY_PROXIES = ("forwarded", "x-forwarded-", "x-real-ip", "via")
_CLASSES_KEPT = 3


@dataclass(frozen=True, eq=False)
class Serving:
    """`defaults` are the options that a server without a file was started with."""

    data: Data | None = None
    defaults: Settings = field(default_factory=Settings)
    is_shared: bool = False
    allows_rows: bool = False
    parts: Mapping[str, Part] = field(default_factory=dict)
    """What features had saved, when the served file is saved work. They may hold rows."""
    brief: Record | None = None
    """The brief that gave the `defaults`, if one did."""

    def data_for(self, headers: Mapping[str, str]) -> Data | None:
        """The served file as the viewer who sent these headers may see it."""
        is_owner = not self.is_shared and _is_direct(headers)
        return self.data if self.allows_rows or is_owner else self._hidden

    @cached_property
    def _hidden(self) -> Data | None:
        if (data := self.data) is None:
            return None
        files, settings = data.files, data.settings
        dataset = pooled(without_rows(data.dataset, settings), settings)

        @lru_cache(_CLASSES_KEPT)
        def for_class(positive: str | None) -> Dataset:
            if files is None or positive == settings.positive:
                return dataset
            own = settings.changed(positive=positive)
            hidden = without_rows(files.read(own.reading), settings)
            with suppress(Refusal):
                return pooled(hidden, own)
            # The owner's goal cannot apply to this class, so it has no threshold to keep exact.
            return pooled(hidden, Settings(tune_on=own.tune_on, date_order=own.date_order))

        offered = for_class if files else None
        return replace(data, dataset=dataset, files=None, shows_rows=False, for_class=offered)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def has_proxys_headers(headers: Mapping[str, str]) -> bool:
    return any(name.lower().startswith(_SET_BY_PROXIES) for name in headers)


def _is_direct(headers: Mapping[str, str]) -> bool:
    """A proxy or a tunnel also arrives over loopback, but under another name or with its marks."""
    sent = {name.lower(): value for name, value in headers.items()}
    if has_proxys_headers(sent):
        return False
    try:
        host = urlsplit(f"//{sent.get('host', '')}")
        origin = urlsplit(sent["origin"]) if "origin" in sent else host
    except ValueError:
        return False
    return is_loopback(host.hostname or "") and origin.netloc == host.netloc
