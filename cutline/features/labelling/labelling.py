"""Labelling a sample in the app. The open data is the sample's file, as it would be downloaded."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.features.labelling.cards import NO, SKIP, YES, Cards
from cutline.features.labelling.sample import LABEL, OPTIONS_USED, WEIGHT, draw
from cutline.metrics import STRATA
from cutline.reading import Source, Table, arrays
from cutline.reading.arrays import Rows
from cutline.reading.new_cases import NewCases
from cutline.reading.selected import unselected
from cutline.render.table_files import writer_for
from cutline.session import Data, Files, Session
from cutline.session.drafts import Draft
from cutline.settings import Scope, Settings

KEY = "labelling"
FIRST_BATCH, NEXT_BATCH, MOST = 200, 100, 10_000
_CARRIED = {*OPTIONS_USED, "cases", "positive_name", "unit"} - {"sheet", "separator"}


@dataclass(eq=False, kw_only=True)
class Labelling(Cards):
    """`cells` are the rows of `sheet` that are `waiting` for a label."""

    source: Source
    """All the cases, or else a sample that came back with labels still to give."""
    settings: Settings
    """How `source` is read, with the threshold that the sample was drawn for."""
    cases: NewCases | None = None
    """All the cases, when there are more to draw from."""
    sheet: pa.Table
    waiting: Rows
    classes: tuple[str, str] = ("yes", "no")
    written: Source | None = None
    """The file that the viewer has open, once there are enough labels."""
    is_shown: bool = False
    """Whether that file has the latest answers."""

    @staticmethod
    def of(session: Session) -> "Labelling | None":
        """If it belongs to the file on show."""
        held, draft = session.beside.get(KEY), session.draft
        if not isinstance(held, Labelling):
            return None
        if draft and draft.is_new:
            # Its own file, uploaded again, is not the data that its estimates came from.
            return held if held.is_in(draft.files) and not held.is_shown else None
        return held if held.is_in(session.data.files) else None

    def is_in(self, files: Files | None) -> bool:
        return bool(files and not files.confirming and files.main in (self.source, self.written))

    @property
    def nbytes(self) -> int:
        return int(2 * self.sheet.nbytes + (self.cases.nbytes if self.cases else 0))

    @property
    def room(self) -> int:
        """How many more cases could be drawn."""
        return int(min(len(self.cases.rows), MOST) - len(self.waiting)) if self.cases else 0

    @property
    def stem(self) -> str:
        return PurePath(self.source.name).stem.removesuffix("-labels") + "-labels"

    def grow(self, size: int) -> None:
        """A larger sample begins with the smaller one, so the answers keep their cases."""
        assert self.cases
        self.cells = self.sheet = draw(self.cases, self.settings, min(size, MOST)).table()
        self.waiting = np.arange(len(self.sheet))

    def file(self, ending: str = ".csv") -> bytes:
        labels = arrays.as_text(self.sheet[LABEL]).to_pylist()
        named = dict(zip((YES, NO), self.classes, strict=True))
        for row, answer in zip(self.waiting.tolist(), self.answers, strict=False):
            labels[row] = named.get(answer)
        place, cells = self.sheet.column_names.index(LABEL), pa.array(labels, pa.string())
        return writer_for(f"sample{ending}")(self.sheet.set_column(place, LABEL, cells))[0]

    def remember(self, session: Session) -> None:
        """Keep an answer or a space for each row of the sheet, for when the file comes back."""
        kept = _earlier(session, self.source, self.cases)
        session.by_file[kept.setdefault("key", _key(self.source, self.cases))] = kept
        rows = np.array(list(kept.get("rows", "").ljust(len(self.sheet))))
        rows[self.waiting] = list(self.answers.ljust(len(self.waiting)))
        kept["rows"] = "".join(rows)
        kept["sheets"] = [each.sha256 for each in (self.source, self.written) if each]
        if self.cases:
            drawn_for = {n: getattr(self.settings, n) for n in ("threshold", "lower_is_positive")}
            kept.update(drawn=self.digest, drawn_for=drawn_for)

    def show(self, session: Session) -> None:
        """Open the labels so far, if they are enough to estimate from."""
        self._open(session)
        self.remember(session)

    def _open(self, session: Session) -> None:
        given = len(self.sheet) - len(self.waiting) + self.labelled
        self.is_shown = False
        if given < min(STRATA, len(self.sheet)) and len(self.answers) < len(self.waiting):
            return
        source = Source(f"{self.stem}.csv", self.file())
        files, settings = Files(source), self._first_settings(session)
        if not session.draft and session.data.files:
            files = replace(session.data.files, main=source)
            settings = session.settings.changed(sheet=None, separator=None)
        try:
            with session.lease():
                data = Data("upload", files.read(settings.reading), Settings(), files, is_own=True)
                work = session.work_id if session.own and self.is_in(session.own.files) else None
                session.adopt(data, settings)
                # One piece of work in the browser, and not another for each label.
                session.work_id = work or session.work_id
        except Refusal as refusal:
            # Until there is a no, the reader takes the rows without a label for the negatives.
            session.message = refusal.message if NO in self.answers else None
            return
        session.draft = session.waiting = None
        session.beside[KEY], self.written, self.is_shown = self, source, True

    def _first_settings(self, session: Session) -> Settings:
        kept = {name: each for name, each in self.settings.chosen().items() if name in _CARRIED}
        kept |= session.settings.chosen(Scope.VIEWER)
        return Settings().changed(**kept, label=LABEL, positive=self.classes[0])


def start(session: Session, source: Source, cases: NewCases, settings: Settings) -> Labelling:
    """On a file with no labels, which may itself be a sample."""
    settings = settings.changed(score=cases.recipe.column)
    settings = settings.changed(lower_is_positive=cases.is_lower(settings))
    if is_unfinished(cases.table):
        return _held(session, from_sheet(source, cases.table, settings))
    sheet = draw(cases, settings, FIRST_BATCH).table()
    own = {"cells": sheet, "sheet": sheet, "waiting": np.arange(len(sheet)), "cases": cases}
    return _held(session, Labelling(source=source, settings=settings, hidden=settings.score, **own))


def resume(session: Session, draft: Draft) -> Labelling:
    """As `start`, with the same cases and answers if this file has had some in this session."""
    assert draft.cases
    kept = _earlier(session, draft.files.main, draft.cases)
    kept = kept if given_to(session, draft) else {}
    settings = draft.settings.changed(**kept.get("drawn_for", {}))
    task = start(session, draft.files.main, draft.cases, settings)
    if task.cases and len(kept.get("rows", "")) > len(task.sheet):
        task.grow(len(kept["rows"]))
    if kept and (not task.cases or task.digest == kept["drawn"]):
        rows = kept["rows"].ljust(len(task.sheet))
        task.take("".join(rows[each] for each in task.waiting).rstrip().replace(" ", SKIP))
    return task


def given_to(session: Session, draft: Draft) -> int:
    """How many labels `resume` would bring back."""
    rows: str = _earlier(session, draft.files.main, draft.cases).get("rows", "")
    return rows.count(YES) + rows.count(NO)


def _key(source: Source, cases: NewCases | None) -> str:
    """Another score or filter draws other cases, which have labels of their own."""
    return f"{KEY} {source.sha256} {cases and (cases.recipe.column, len(cases.rows))}"


def _earlier(session: Session, source: Source, cases: NewCases | None) -> dict[str, Any]:
    """What was remembered of a file. A sheet that was written here counts as the file behind it."""
    if cases and not is_unfinished(cases.table):
        return dict(session.by_file.get(_key(source, cases), {}))
    found = (each for each in session.by_file.values() if source.sha256 in each.get("sheets", ()))
    return dict(next(found, {}))


def carry_on(session: Session) -> Labelling:
    """With the open data, which is a sample that has come back half done."""
    data, about = session.data, session.data.dataset.about
    assert data.files and data.table and about.positive
    found = from_sheet(data.files.main, data.table, session.settings.changed(score=about.scores))
    other = next((each for each in about.classes if each != about.positive), "no")
    found.classes, found.is_shown = (about.positive, other), True
    return _held(session, found)


def can_carry_on(session: Session) -> bool:
    data, about = session.data, session.data.dataset.about
    is_plain = about.label == LABEL and len(about.classes) <= 2 and not about.is_joined
    is_short = about.row_counts.no_label and about.scores and not data.dataset.tuning
    return bool(is_plain and is_short and data.files and data.table and is_unfinished(data.table))


def is_unfinished(table: Table) -> bool:
    return {LABEL, WEIGHT} <= set(table.names) and len(table) <= MOST


def from_sheet(source: Source, table: Table, settings: Settings) -> Labelling:
    whole = unselected(table)
    sheet = pa.concat_tables(whole.batches())
    is_empty = [not (each or "").strip() for each in whole.text(LABEL).to_pylist()]
    weights = whole.numbers(WEIGHT)
    waiting = np.flatnonzero(is_empty if weights is None else is_empty & (weights > 0))
    own = {"cells": sheet.take(waiting), "sheet": sheet, "waiting": waiting}
    return Labelling(source=source, settings=settings, hidden=settings.score, **own)


def _held(session: Session, labelling: Labelling) -> Labelling:
    with session.lease():
        budget.claim(Labelling, session.nbytes + 2 * labelling.sheet.nbytes)
    session.beside[KEY] = labelling
    return labelling
