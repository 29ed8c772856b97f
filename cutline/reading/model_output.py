"""The models' scores and predicted labels for every row, with the rows that lack them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import OwnCut
from cutline.reading.arrays import Floats, Rows
from cutline.reading.counted import rows_in
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.model import Model
from cutline.reading.detect.profile import lie_within
from cutline.reading.detect.roles import Detection
from cutline.reading.recipe import Recipe
from cutline.reading.skipping import Fault
from cutline.reading.special_scores import note_on_rounding, with_finite_ends
from cutline.reading.values import Values, from_percent

Places = NDArray[np.int16]


class ModelOutput:
    """`truth` has each row's class, or −1. `meaning` is what the user said that a score means."""

    def __init__(
        self, values: Values, found: Detection, truth: Places, meaning: str | None
    ) -> None:
        self._values, self._found, self._truth, self._meaning = values, found, truth, meaning
        values.codes = "never" if meaning == "raw" else values.codes
        self.classes, self.faults, self.notes = found.classes, list[Fault](), list[Note]()
        self.predicted = self._predicted(found.predicted) if found.predicted else None
        self.scores: dict[str, Floats] = {}
        self.recipes: dict[str, Recipe] = {}
        self.matrix: Floats | None = None
        for model in found.models:
            if found.positive is None:
                self._read_every_class(model)
            else:
                self._read_score(model, found.positive)

    def _predicted(self, name: str) -> Places:
        found = self._found
        classes, said = self._values.predicted(name, self.classes, found.codes.get(name, {}))
        self.faults.append(Fault(said < 0, "no predicted label", kind="no_score"))
        # A class that the scores speak for is a class, though no case belongs to it.
        known = {name for model in found.models for name in model.classes} | {found.positive}
        known |= {name for name, count in zip(classes.names, classes.counts, strict=True) if count}
        known |= set(classes.names[:2] if found.positive else ())
        if len(known - {None}) == len(classes.names):
            return said
        strange = np.array([*(each not in known for each in classes.names), False])[said]
        if found.positive is not None and len(known) == 2:
            # Merely not being the positive class, they would be right about every negative case.
            positive = classes.names.index(found.positive)
            said[strange] = np.where(self._truth[strange] == positive, 1 - positive, positive)
        else:
            self.classes = classes
        self._name_the_strange(name, strange & (self._truth >= 0), len(known) == 2)
        return said

    def _name_the_strange(self, name: str, rows: NDArray[np.bool_], are_two: bool) -> None:
        if not rows.any():
            return
        codes, texts = self._values.labels(name, "predicted")
        cells = sorted({texts[code].strip() for code in np.unique(codes[rows]).tolist()})
        note = Note(
            "In {rows}, {name} holds no true class, and that counts as {outcome}: {cells}.",
            "warning" if self._found.positive else "info",
            outcome="wrong" if are_two or not self._found.positive else "not flagged",
            name=quoted(name),
            rows=counted(rows_in(self._values.table, rows)),
            cells=Private(*cells, most=4),
        )
        self.notes.append(note)

    def _read_every_class(self, model: Model) -> None:
        matrix = self._values.class_scores(model, self.classes)
        self.matrix = self._as_meant(model.columns[0], matrix)
        lacking = np.asarray(~np.isfinite(matrix).all(axis=1))
        self.faults.append(Fault(lacking, "a missing score", kind="no_score"))

    def _read_score(self, model: Model, positive: str) -> None:
        values, name, said = self._values, model.name(positive), self.predicted
        if model.predicted and model.predicted != self._found.predicted:
            said = self._predicted(model.predicted)
        score = values.score(model, self.classes, positive, said, self._meaning)
        recipe, score = self._recipe(model, positive, score), self._as_meant(name, score)
        ends = np.array([np.fmin.reduce(score), np.fmax.reduce(score)])
        has_codes = values.codes != "never" and (name in values.coded or lie_within(ends, 0, 1))
        self.notes += note_on_rounding(name, *ends) if lie_within(ends, 0, 1) else []
        score, infinite, notes = with_finite_ends(name, score)
        self.scores[name], self.notes = score, self.notes + notes
        self.recipes[name] = replace(
            recipe, missing_codes="sure" if has_codes else "never", infinite_at=infinite
        )
        is_alone = len(self._found.models) == 1
        fault = values.fault(name, score, "no score" if is_alone else None)
        self.faults.append(replace(fault, kind="no_score"))

    def _recipe(self, model: Model, positive: str, score: Floats) -> Recipe:
        found, classes = self._found, self.classes
        predicted = (model.predicted or found.predicted) if model.confidence else None
        codes, spellings = found.codes.get(predicted or "", {}), list[str]()
        if predicted:
            place, texts = (
                classes.names.index(positive),
                self._values.labels(predicted, "predicted")[1],
            )
            spellings = [t for t in texts if classes.meant_by(codes.get(key_of(t), t)) == place]
        is_scaled = model.logits or model.confidence
        return Recipe(
            model=model,
            classes=classes,
            positive=positive,
            is_percent=self._meaning == "percent",
            is_large=is_scaled and bool((np.abs(score[np.isfinite(score)]) > 2).any()),
            predicted=predicted,
            codes=codes,
            spellings=tuple(spellings),
        )

    def _as_meant(self, name: str, score: Floats) -> Floats:
        if self._meaning != "percent":
            return score
        self.notes.append(Note("{name} was read as percent: 90 is 0.9.", name=quoted(name)))
        return from_percent(name, score)

    def own_cut(self, kept: Rows | None) -> tuple[OwnCut | None, list[Note]]:
        """The threshold that gives the file's predicted labels in the usable rows, if any does."""
        found = self._found
        if (name := found.decisions) is None or found.positive is None:
            return None, []
        said = self._values.places(name, found.classes, found.codes.get(name, {}))
        model, score = next(iter(self.scores.items()))
        said, score = (said, score) if kept is None else (said[kept], score[kept])
        positive = found.classes.names.index(found.positive)
        flagged, rest = score[said == positive], score[said == 1 - positive]
        if not len(flagged):
            text = "The predicted labels in {name} flag nobody, and were not used."
        elif flagged.min() > rest.max(initial=-np.inf):
            return OwnCut(name, model, float(flagged.min()), lower_is_positive=False), []
        elif flagged.max() < rest.min():
            return OwnCut(name, model, float(flagged.max()), lower_is_positive=True), []
        else:
            text = "The predicted labels in {name} were not used: no cut of {score} gives them."
        return None, [Note(text, name=quoted(name), score=quoted(model))]
