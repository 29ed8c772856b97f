"""A session as a page's address, and back. The address names settings, and never holds data."""

from cutline.data.refusal import Refusal
from cutline.session.data import Data, sample_data
from cutline.session.notices import Notice
from cutline.session.samples import SAMPLES
from cutline.session.scopes import kind_of
from cutline.session.viewer import Session
from cutline.settings import OPTIONS, ReadingSettings, Settings
from cutline.settings.saved import LINK_VERSION, Query, from_query, to_query

FIRST_SAMPLE = "spam"
_MADE_FOR = "made_for"


def link_of(session: Session, served: Data | None) -> dict[str, list[str]]:
    data = session.data
    if session.waiting:
        query = to_query(session.waiting, Settings())
        query |= {_MADE_FOR: [session.waiting_for]} if session.waiting_for else {}
        return {"v": [LINK_VERSION], "data": ["upload"], **query}
    query = to_query(session.settings, data.settings)
    if data.kind == "upload":
        query |= {_MADE_FOR: [kind_of(data, session.settings)]} if query else {}
        query = {"data": ["upload"], **query}
    elif data.sample:
        if query or served or session.defaults.chosen() or data.sample.id != FIRST_SAMPLE:
            query = {"sample": [data.sample.id], **query}
    elif query:
        query = {"data": ["served"], **query}
    return {"v": [LINK_VERSION], **query} if query else {}


def session_from(query: Query, served: Data | None, defaults: Settings | None = None) -> Session:
    """Whatever is damaged falls back to its default, and the session's notice says so."""
    faults = []
    if query.get("v", [LINK_VERSION])[-1] != LINK_VERSION:
        faults.append("It was made by a later version of Cutline, or its version is garbled.")
        query = {}
    name = query.get("sample", [""])[-1]
    if name and name not in SAMPLES:
        faults.append(f"There is no sample called “{name[:60]}”.")
        query, name = {}, ""
    session = Session(served if served and not name else sample_data(SAMPLES[name or FIRST_SAMPLE]))
    session.defaults = defaults = defaults or Settings()
    words = {name: getattr(defaults, name) for name, each in OPTIONS.items() if not each.in_links}
    wanted = query.get("data", [""])[-1]
    if wanted == "upload" or (wanted == "served" and not served):
        session.waiting, damaged = from_query(query, Settings().changed(**words))
        session.waiting_for = query.get(_MADE_FOR, [""])[-1][:8] or None
    elif not query and (defaults.reading != ReadingSettings() or defaults.dividing):
        # Columns were named, and no sample will have them.
        session.waiting, damaged = defaults, []
    else:
        base = session.settings.changed(**(words if query else defaults.chosen()))
        settings, damaged = from_query(query, session.settings if served else base)
        damaged += _apply(session, settings)
    if faults := faults + damaged:
        start = "Part of this link could not be used, so the defaults stand in for it."
        session.notice = Notice(" ".join([start, *faults]), level="warning")
    return session


def _apply(session: Session, settings: Settings) -> list[str]:
    if settings == session.settings or session.change(**vars(settings)):
        return []
    refusal = session.draft.refusal if session.draft else Refusal(session.message or "")
    session.draft = session.message = None
    return [refusal.message]
