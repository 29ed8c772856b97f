"""The file of new cases, in saved work and through a reload."""

from cutline.features.new_cases.new_file import Applying, apply_to
from cutline.saved_work import Part
from cutline.session import Session
from cutline.session.saving import SavedPart


def _save(session: Session) -> Part | None:
    applying = Applying.of(session)
    if applying.file is None:
        return None
    return Part({"is_shown": applying.is_shown}, (applying.file.source,))


def _restore(session: Session, part: Part) -> None:
    if apply_to(session, part.files[0]):
        Applying.of(session).show(bool(part.values["is_shown"]))


SAVED = SavedPart("new_cases", _save, _restore)
