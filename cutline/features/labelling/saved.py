"""The cases that are being labelled and the answers, in saved work and through a reload."""

from typing import Any

from cutline.data.refusal import Refusal
from cutline.features.labelling.labelling import KEY, Labelling, from_sheet, is_unfinished, start
from cutline.features.labelling.review import Review, can_review, start_review
from cutline.reading import open_table
from cutline.reading.new_cases import read_new_cases
from cutline.saved_work import Part
from cutline.session import Session
from cutline.session.saving import SavedPart
from cutline.settings.saved import from_values


def _save(session: Session) -> Part | None:
    part, review = _sample(session), Review.of(session)
    if not (review and review.is_open):
        return part
    # In the order in which they were dealt, since the browser may hold further answers.
    dealt = {"dealt": review.lines[: len(review.cells)].tolist(), "answers": review.answers}
    values: dict[str, Any] = {**(part.values if part else {}), "review": dealt}
    return Part(values, part.files if part else ())


def _restore(session: Session, part: Part) -> None:
    if part.files:
        _restore_sample(session, part)
    if (review := part.values.get("review")) and can_review(session):
        start_review(session, [int(each) for each in review["dealt"]], review["answers"])


def _sample(session: Session) -> Part | None:
    if not isinstance(held := session.beside.get(KEY), Labelling):
        return None
    is_open_data = held.is_in(session.data.files)
    if not (is_open_data or Labelling.of(session)):
        return None
    values = {
        "settings": held.settings.chosen(),
        "size": len(held.sheet),
        "drawn": held.digest,
        "answers": held.answers,
        "classes": held.classes,
        "is_open": held.is_open,
        "is_shown": held.is_shown and is_open_data,
    }
    return Part(values, (held.source,))


def _restore_sample(session: Session, part: Part) -> None:
    source, values = part.files[0], part.values
    settings = from_values(values["settings"], source.name)
    with session.lease():
        table = open_table(source, settings.reading)
    if is_unfinished(table):
        held = session.beside[KEY] = from_sheet(source, table, settings)
    else:
        held = start(session, source, read_new_cases(table, settings.reading), settings)
        held.grow(int(values["size"]))
    if held.digest != values["drawn"]:
        del session.beside[KEY]
        raise Refusal(
            f"This Cutline draws other cases from {source.name}, so none can be added to the "
            "sample. Its labels are kept."
        )
    held.take(values["answers"])
    yes, no = map(str, values["classes"])
    held.classes, held.is_open, held.is_shown = (yes, no), values["is_open"], values["is_shown"]
    held.written = session.data.files.main if held.is_shown and session.data.files else None
    held.remember(session)


SAVED = SavedPart(KEY, _save, _restore)
