"""What a browser keeps of a session, and carrying on from it after a reload or a restart.

A snapshot is JSON that names its files by SHA-256. Work kept on a device is a snapshot too, so
later releases must open it.
"""

from collections.abc import Mapping
from typing import Any

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.saved_work import MALFORMED, Work, parts_from, parts_index
from cutline.session.data import Data, Progress
from cutline.session.links import link_of, session_from
from cutline.session.saving import as_work, files_in, parts_of, restore_parts
from cutline.session.scopes import kind_of
from cutline.session.serving import Serving
from cutline.session.viewer import Session
from cutline.session.viewer_state import Awaited
from cutline.settings import OPTIONS, Settings
from cutline.settings.briefs import Record
from cutline.settings.saved import Query

VERSION = 1
_NAME = "the work kept in this browser"


def new_session(query: Query, served: Data | None, serving: Serving) -> Session:
    """From an address, with what the server took from the saved work or brief that it was given."""
    session = session_from(query, served, serving.defaults)
    if served and served.shows_rows and session.data.kind == "served" and not session.waiting:
        restore_parts(session, serving.parts)
    if serving.brief and not query:
        session.waiting, session.awaited = serving.defaults, Awaited(serving.brief)
    return session


def snapshot(
    session: Session, served: Data | None
) -> tuple[dict[str, Any] | None, dict[str, Source]]:
    """The snapshot and its files by digest. None when the address alone brings everything back."""
    files: dict[str, Source] = {}

    def entry(file: Source) -> dict[str, Any]:
        files[file.sha256] = file
        return {"name": file.name, "sha256": file.sha256, "size": len(file.data)}

    own, draft, awaited = session.own, session.draft, session.awaited
    upload = as_work(own.files, session.own_settings) if own and own.files else None
    state = {
        "version": VERSION,
        "id": session.work_id,
        "link": link_of(session, served),
        "on": None if session.waiting else session.data.key,
        "words": _own_words(session),
        "upload": upload and upload.index(entry),
        "draft": draft and as_work(draft.files, draft.settings).index(entry),
        "is_new": draft and draft.is_new,
        "parts": parts_index(parts_of(session), entry),
        "brief": awaited and [awaited.record.brief, awaited.record.to_json()],
        "by_file": session.by_file,
    }
    is_needed = files or awaited or state["words"] or state["parts"] or session.by_file
    return state if is_needed else None, files


def rebuilt(
    state: Mapping[str, Any],
    files: Mapping[str, Source],
    viewer: Session,
    served: Data | None,
    progress: Progress | None = None,
) -> Session:
    """A new session from a snapshot, which is to take the place of the `viewer`'s."""

    def find(entry: Mapping[str, Any]) -> Source:
        source = Source(str(entry["name"])[:255], (file := files[entry["sha256"]]).data)
        vars(source)["sha256"] = file.sha256
        return source

    try:
        if state["version"] != VERSION:
            raise Refusal("A later version of Cutline kept this work. Upload the file again.")
        linked = session_from(state["link"], served, viewer.defaults)
        session = session_from({}, served, viewer.defaults)
        session.viewer, session.by_file = viewer.viewer, dict(state.get("by_file", {}))
        if state["upload"]:
            work = Work.from_index(state["upload"], find, _NAME)
            if not session.read(files_in(work), work.settings, progress):
                why = session.draft.refusal.message if session.draft else session.message
                raise Refusal(f"{work.main.name} could not be opened again. {why}")
        if state["on"] != "upload":
            _turn_to(session, linked, state["words"])
        if state["brief"] and session.waiting:
            session.awaited = Awaited(Record.from_json(*state["brief"]))
        if state["on"] in (None, session.data.key):
            restore_parts(session, parts_from(state["parts"], find))
        if state["draft"]:
            work = Work.from_index(state["draft"], find, _NAME)
            if state["is_new"]:
                session.read(files_in(work), work.settings, progress)
            else:
                session.change(progress, files_in(work), **vars(work.settings))
    except Refusal:
        raise
    except MALFORMED:
        raise Refusal(f"Some of {_NAME} is missing or damaged. Upload the file again.") from None
    return session


def follow_address(
    kept: Session, arrived: Session, served: Data | None, progress: Progress | None = None
) -> None:
    """The address has the last word: it may be a link, or a moment newer than what was kept."""
    if link_of(kept, served) == link_of(arrived, served):
        return
    own, waiting = kept.own, arrived.waiting
    if own and waiting and arrived.waiting_for in (None, kind_of(own, waiting)):
        kept.open(own)
        kept.load(waiting.changed(**_own_words(kept)), progress)
    else:
        is_same_data = not waiting and kept.data.key == arrived.data.key
        _turn_to(kept, arrived, _own_words(kept) if is_same_data else {})


def take_over(session: Session, kept: Session, work_id: str) -> None:
    """The two change places, so that the files count once against the memory for uploads."""
    revision = max(session.revision, kept.revision) + 1
    kept.by_file |= session.by_file
    session.__dict__, kept.__dict__ = kept.__dict__, session.__dict__
    session.revision, session.work_id = revision, work_id
    budget.uploads.hold(session)


def _turn_to(session: Session, linked: Session, words: Mapping[str, str]) -> None:
    if linked.waiting:
        session.waiting, session.waiting_for = linked.waiting.changed(**words), linked.waiting_for
        session.awaited = session.draft = None
    else:
        session.open(linked.data, linked.settings.changed(**words))
    session.notice = linked.notice


def _own_words(session: Session) -> dict[str, str]:
    """The settings that the viewer has chosen and that no address holds."""
    now: Settings = session.waiting or session.settings
    usual = (session.data.settings, session.defaults)
    names = (name for name, each in OPTIONS.items() if not each.in_links)
    return {
        name: value
        for name in names
        if (value := getattr(now, name)) not in (getattr(each, name) for each in usual)
    }
