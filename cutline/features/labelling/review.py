"""A review of the labels that a confident score contradicts, among some that it does not."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from uuid import uuid4

import numpy as np
import pyarrow as pa

from cutline.core import Analysis
from cutline.core.choosing import is_flagged
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.features.labelling.cards import NO, SKIP, YES, Cards
from cutline.metrics import COUNT
from cutline.reading import arrays
from cutline.reading.arrays import Mask, Rows
from cutline.reading.corrections import Corrections
from cutline.render.spreadsheet import csv_bytes
from cutline.session import Data, Files, Session
from cutline.settings import ReadingSettings, Settings

KEY = "review"
_DOUBTFUL, _AGREEING, _BATCHES = 40, 10, 20
BATCH = _DOUBTFUL + _AGREEING


@dataclass(eq=False, kw_only=True)
class Review(Cards):
    """`every` and the arrays have a row for each case to review, and `cells` the first of them."""

    files: Files
    reading: ReadingSettings
    original: Dataset
    """What those two give, with no correction."""
    others: Corrections
    """Earlier answers, for rows that a filter now leaves out."""
    classes: tuple[str, str]
    """The positive class, and the other."""
    every: pa.Table
    lines: Rows
    was_positive: Mask
    is_doubtful: Mask

    @staticmethod
    def of(session: Session) -> "Review | None":
        """If it belongs to the open data, as that is now read."""
        held, files = session.beside.get(KEY), session.data.files
        if not (isinstance(held, Review) and files and not session.draft):
            return None
        is_same = replace(files, corrections=None) == held.files
        return held if is_same and session.settings.reading == held.reading else None

    @property
    def nbytes(self) -> int:
        return int(self.every.nbytes) + 48 * self.original.about.rows

    @property
    def reviewed(self) -> Rows:
        return np.flatnonzero([each != SKIP for each in self.answers])

    @property
    def changed(self) -> Rows:
        given = zip(self.answers, self.was_positive.tolist(), strict=False)
        return np.flatnonzero([each == (NO if was else YES) for each, was in given])

    def grow(self, size: int) -> None:
        self.cells = self.every.slice(0, size)

    def restart(self) -> None:
        self.answers, self.id, self.others = "", uuid4().hex, replace(self.others, labels={})

    def show(self, session: Session) -> None:
        """Open the data with the answers so far."""
        labels = {**self.others.labels, **self._labels(self.reviewed)}
        corrections = replace(self.others, labels=labels)
        dataset = Dataset.of(corrections.over(self.original.rows("Reviewing")))
        files = replace(self.files, corrections=corrections if labels else None)
        session.adopt(Data("upload", dataset, Settings(), files, is_own=True), session.settings)
        session.beside[KEY] = self
        session.by_file[f"{KEY} {files.main.sha256}"] = asdict(corrections)

    def file(self) -> bytes:
        own, labels = self.every.take(self.changed), self._labels(self.changed)
        cells = dict(zip(own.column_names, own.columns, strict=True))
        return csv_bytes(
            {"line_in_file": [*labels], **cells, "corrected_label": [*labels.values()]}
        )

    def _labels(self, places: Rows) -> dict[int, str]:
        return {int(self.lines[at]): self.classes[self.answers[at] == NO] for at in places}


def can_review(session: Session) -> bool:
    data, about = session.data, session.data.dataset.about
    rows = data.dataset.predictions
    is_plain = (
        len(about.classes) == 2 and about.scores and not (about.labels or data.dataset.tuning)
    )
    return bool(is_plain and data.files and data.table and rows and COUNT not in rows.sums)


def doubtful_first(analysis: Analysis) -> tuple[Rows, Mask]:
    """Places among the usable rows, in shuffled batches, and which of all the rows are doubtful.

    A label is the more doubtful, the further its score lies inside those of the other class.
    """
    slice, random = analysis.whole, np.random.default_rng(0)
    truth, scores = slice.is_positive, slice.scores
    positives, negatives = np.sort(scores[truth]), np.sort(scores[~truth])
    depth = np.where(
        truth,
        1 - np.searchsorted(negatives, scores) / max(len(negatives), 1),
        np.searchsorted(positives, scores, "right") / max(len(positives), 1),
    )
    disagrees = is_flagged(slice, analysis.rule) != truth
    doubtful = np.flatnonzero(disagrees)
    doubtful = doubtful[np.argsort(-depth[doubtful], kind="stable")][: _DOUBTFUL * _BATCHES]
    agreeing = [random.permutation(np.flatnonzero(~disagrees & own)) for own in (truth, ~truth)]
    batches, half = [np.zeros(0, np.intp)], _AGREEING // 2
    for at, first in enumerate(range(0, len(doubtful), _DOUBTFUL)):
        others = [each[at * half : (at + 1) * half] for each in agreeing]
        batches.append(random.permutation(np.hstack([doubtful[first:][:_DOUBTFUL], *others])))
    return np.concatenate(batches), disagrees


def start_review(session: Session, dealt: Sequence[int] = (), answers: str = "") -> Review:
    """The lines that were `dealt` come first, or else the cases that were already answered."""
    data, settings, table = session.data, session.settings, session.data.table
    assert data.files and table
    files, given = replace(data.files, corrections=None), data.files.corrections
    with session.lease():
        original = files.read(settings.reading) if given else data.dataset
    about, rows = original.about, original.rows("Reviewing")
    if not given and (kept := session.by_file.get(f"{KEY} {files.main.sha256}")):
        given = Corrections.from_json(kept)
    own = Corrections(about.label, table.sheet, {})
    earlier = dict(given.labels) if given and replace(given, labels={}) == own else {}
    threshold = session.analysis.threshold
    places, is_doubtful = doubtful_first(Analysis(original, settings.changed(threshold=threshold)))
    lines = table.lines(rows.places)
    done = np.flatnonzero(np.isin(lines, list(earlier)))
    if dealt:
        place_of = {int(lines[at]): at for at in np.flatnonzero(np.isin(lines, dealt))}
        done = np.array([place_of[each] for each in dealt])
    said = {n: earlier.pop(n) for n in lines[done].tolist() if n in earlier}
    if not dealt:
        answers = "".join(YES if each == about.positive else NO for each in said.values())
    places = np.concatenate([done, places[~np.isin(places, done)]])
    if not len(places):
        raise Refusal("At this threshold the model agrees with every label, so none is doubtful.")
    rising, back = np.unique(rows.places[places], return_inverse=True)
    every = table.take(rising).take(arrays.from_numpy(back))
    outputs = [name for each in about.recipes.values() for name in each.model.columns]
    review = session.beside[KEY] = Review(
        cells=every.slice(0, len(dealt) or (len(done) // BATCH + 1) * BATCH),
        hidden=(about.label, *outputs, about.own_cut.column if about.own_cut else ""),
        files=files,
        reading=settings.reading,
        original=original,
        others=replace(own, labels=earlier),
        classes=(about.classes[original.target], about.classes[1 - original.target]),
        every=every,
        lines=lines[places],
        was_positive=rows.is_positive[places],
        is_doubtful=is_doubtful[places],
    )
    review.take(answers)
    return review
