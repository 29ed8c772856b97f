"""A session as saved work and back, and the hook by which a feature saves a part of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.registry import Hook
from cutline.render.exports import applicable, pinned
from cutline.saved_work import MALFORMED, Part, Work
from cutline.session.data import Files, Progress
from cutline.session.notices import Notice
from cutline.session.viewer import Session
from cutline.settings import Settings

_VIEW = "view"


@dataclass(frozen=True)
class SavedPart:
    """A feature's share of saved work, and of what outlasts a reload."""

    key: str
    """Its name in the stored format, which never changes."""
    save: Callable[[Session], Part | None]
    """Called on every run of a page, so it must be quick. None when there is nothing to save."""
    restore: Callable[[Session, Part], object]
    """Called once the data and settings are back. It may raise `Refusal`."""


def _save_view(session: Session) -> Part | None:
    values = {"target": session.target, "budget": session.budget}
    return Part(values) if any(values.values()) else None


def _restore_view(session: Session, part: Part) -> None:
    target, budget = part.values["target"], part.values["budget"]
    session.target, session.budget = target and str(target), budget and float(budget)


def _savers() -> dict[str, SavedPart]:
    own = SavedPart(_VIEW, _save_view, _restore_view)
    return {each.key: each for each in (own, *Hook[SavedPart]("saved", "SAVED").each())}


def parts_of(session: Session) -> dict[str, Part]:
    return {key: part for key, each in _savers().items() if (part := each.save(session))}


def restore_parts(session: Session, parts: Mapping[str, Part]) -> None:
    """A part that cannot be restored is named, and the rest of the work still opens."""
    savers, lost = _savers(), []
    for key, part in parts.items():
        try:
            savers[key].restore(session, part)
        except Refusal as refusal:
            session.message = refusal.message
        except MALFORMED:
            lost.append(key[:60])
    if lost:
        text = f"Left out of this work, as damaged or from a later Cutline: {listed(lost)}."
        session.notice = Notice(text, level="warning")


def as_work(files: Files, settings: Settings) -> Work:
    return Work(
        settings, files.main, files.labels, files.others, files.confirming, files.corrections
    )


def files_in(work: Work) -> Files:
    return Files(work.main, work.labels, work.others, work.confirming, work.corrections)


def can_save(session: Session) -> bool:
    data = session.data
    return data.files is not None and data.shows_rows and not session.waiting


def work_of(session: Session) -> Work:
    """The open data, with what was detected written down so that a later release reads it alike."""
    dataset, files = session.data.dataset, session.data.files
    if files is None or not can_save(session):
        raise Refusal("This data's rows are not here to save. Save the settings instead.")
    settings = applicable(dataset, pinned(dataset, session.settings))
    return replace(as_work(files, settings), parts=parts_of(session))


def open_saved(session: Session, work: Work, progress: Progress | None = None) -> bool:
    """In place of the viewer's upload. False when its files raised a question or were refused."""
    if not session.read(files_in(work), work.settings, progress):
        return False
    session.beside, session.target, session.budget = {}, None, None
    restore_parts(session, work.parts)
    return True
