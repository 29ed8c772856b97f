"""The role of each column, from a sample of the rows and the counts of the true labels.

Nothing here reads a whole column, so a database can supply both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.data.notes import Level, Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading import vocabulary as words
from cutline.reading.detect.class_names import (
    Classes,
    choose_positive,
    group_classes,
    key_of,
    usual_positive,
)
from cutline.reading.detect.confidence import with_meaning
from cutline.reading.detect.predicted import predicted_columns, says_predicted
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.detect.ranking import Search, likely_scores
from cutline.reading.detect.score_columns import Model, families, is_negated, single_model
from cutline.reading.detect.truth import find_label
from cutline.reading.limits import MAX_CLASSES
from cutline.reading.table import Table
from cutline.settings import ReadingSettings


@dataclass(frozen=True, kw_only=True)
class Detection:
    label: str
    classes: Classes
    positive: str | None
    models: tuple[Model, ...]
    predicted: str | None
    """Set when the predicted labels are needed: alone, with many classes, or for a confidence."""
    notes: tuple[Note, ...]

    @property
    def predicted_columns(self) -> list[str]:
        """With those that a model's confidence refers to."""
        names = (self.predicted, *(model.predicted for model in self.models))
        return list(dict.fromkeys(filter(None, names)))


class Detector:
    """Finds `label` at once, and the other roles when told the labels' counts.

    `sources` lists the columns of each file that holds scores, when there are several.
    """

    def __init__(
        self, table: Table, settings: ReadingSettings, sources: Sequence[Sequence[str]] = ()
    ) -> None:
        self.settings, self._name = settings, table.name
        self.scores = [table.find(name, "score") for name in settings.score]
        self.predicted = (
            None if settings.predicted is None else table.find(settings.predicted, "predicted")
        )
        chosen = {role: getattr(settings, role) for role in ROLES}
        self.roles = {r: table.find(name, r) for r, name in chosen.items() if name is not None}
        self.columns = profiles_of(table)
        taken = {*self.scores, self.predicted, *self.roles.values(), settings.id}
        self._notes: list[Note] = []
        if settings.label is None:
            # Several models' files may each repeat the truth.
            titles = {each.title: each for each in reversed(self.columns.values())}
            copies = {c.name for c in self.columns.values() if sources and titles[c.title] is not c}
            free = (each for each in self.columns.values() if each.name not in taken | copies)
            self.label, self._notes = find_label(table.name, free)
        else:
            self.label = table.find(settings.label, "label")
        if self.label in (*self.scores, self.predicted):
            raise Refusal(
                f"{quoted(self.label)} cannot be both the truth and the prediction. "
                "Choose another column for one of them.",
                "score" if self.label in self.scores else "predicted",
                [name for name in table.names if name != self.label],
            )
        self._free = {n: c for n, c in self.columns.items() if n not in {*taken, self.label}}
        self._sources = sources or [table.names]

    def holding(self, kind: str) -> dict[str, str]:
        """The column of each role in use that holds "numbers", or "labels"."""
        return {role: name for role, name in self.roles.items() if ROLES[role].holds == kind}

    def likely_scores(self) -> list[str]:
        """Columns worth parsing in the same pass as the labels."""
        if self.scores or self.predicted:
            return self.scores
        return likely_scores(list(self._free.values()))

    def detect(self, counts: Mapping[str, float]) -> Detection:
        """`counts` has the number of cases for each distinct label, as written."""
        classes = group_classes(self.label, counts, self._vouched())
        notes = [*self._notes, *classes.notes]
        hard = self._hard(classes, self._sources[0])
        guide = hard[0] if len(hard) == 1 else None
        models = self._models(classes, notes)
        for name in dict.fromkeys(name for model in models for name in model.classes):
            classes = classes if name in classes.names else classes.adding(name)
        if not models and guide and usual_positive(classes.names) is None:
            for name in guide.spellings[:MAX_CLASSES]:
                classes = classes if classes.meant_by(name) >= 0 else classes.adding(name)

        named = {m.classes[0]: m.columns[0] for m in models if len(m.classes) == 1}
        lead = next(((classes.index(c), n) for c, n in named.items()), None)
        wanted = self.settings.positive
        classes, place, why = choose_positive(
            classes, self.label, wanted, lead if len(named) == 1 else None
        )
        positive = None if place is None else classes.names[place]
        if len(classes.names) > 2:
            models = self._among_many(models, classes, positive, bool(hard), notes)
        else:
            models = [self._with_meaning(model, classes) for model in models]
        needed = not models or positive is None or any(model.confidence for model in models)
        if not models and len(hard) > 1:
            names = [each.name for each in hard]
            message = f"The predicted labels could be in {listed(names, last='or')}. Choose one."
            raise Refusal(message, "predicted", names)
        if not models and guide and not self.predicted and not says_predicted(guide):
            notes.append(Note("{name} was taken as the predicted labels.", name=quoted(guide.name)))
        if not models and guide and "-1" in guide.values and classes.names == ("0", "1"):
            text = (
                "−1 in {name} was read as the class “0”. Outlier detectors mean the "
                "opposite by it: if this is one, write 1 for its outliers and 0 for the rest."
            )
            notes.append(Note(text, "warning", name=quoted(guide.name)))
        notes += [*why, *(n for m in models for n in self._notes_on(m, positive)), *self._hints()]
        return Detection(
            label=self.label,
            classes=classes,
            positive=positive,
            models=tuple(models),
            predicted=guide.name if guide and needed else None,
            notes=tuple(notes),
        )

    def _vouched(self) -> set[str]:
        """Words such as "NA" that the settings, or the columns of a model, treat as classes."""
        vouched = {key_of(self.settings.positive)} if self.settings.positive else set()
        for column in self._free.values():
            if column.words[-1:] and column.words[-1] in words.GAPS_OR_CLASSES and column.is_share:
                vouched.add(column.words[-1])
        hard = [c for c in self._free.values() if says_predicted(c)]
        hard += [self.columns[self.predicted]] if self.predicted else []
        scored = self.scores or any(c.is_share for c in hard) or self.likely_scores()
        for column in () if scored else hard:
            names = list(column.values)
            if column.numbers is None and not any(
                words.polarity(name) is not None for name in names
            ):
                vouched.update(column.keys)
        return vouched

    def _hard(self, classes: Classes, source: Sequence[str]) -> list[Profile]:
        """The columns of one file that may hold predicted labels."""
        if self.predicted and (self.predicted in source or source is self._sources[0]):
            return [self.columns[self.predicted]]
        free = (self._free[name] for name in source if name in self._free)
        return predicted_columns(free, self.columns[self.label], classes)

    def _with_meaning(self, model: Model, classes: Classes) -> Model:
        column = self.columns[model.columns[0]]
        source = next((each for each in self._sources if column.name in each), self._sources[0])
        hard = self._hard(classes, source)
        return with_meaning(model, column, classes, hard, self.settings)

    def _models(self, classes: Classes, notes: list[Note]) -> list[Model]:
        label = self.columns[self.label]
        chosen = [self.columns[name] for name in self.scores]
        if len(chosen) >= len(classes.names) > 2:
            whole = families(chosen, classes, label, None)
            if len(whole) == 1 and len(whole[0].columns) == len(chosen):
                return whole
        if self.predicted and not chosen:
            return []
        models = []
        for source in self._sources:
            hard = self._hard(classes, source)
            guide = hard[0] if len(hard) == 1 else None
            elsewhere = {n for each in self._sources if each is not source for n in each}
            first = source is self._sources[0]
            own = [c for c in chosen if c.name in source or (first and c.name not in elsewhere)]
            free = [self._free[name] for name in source if name in self._free]
            titles = {each.title for each in chosen}
            own = own or [each for each in free if each.title in titles]
            models += [single_model(each, classes, label, guide) for each in own]
            if not own:
                unused = {each.name: each for each in free if each not in hard}
                found, why = Search(self._name, unused, label, classes, hard).best()
                models += found
                notes += why
        # Named models keep the order that they were given in, whichever file each comes from.
        places = [place for place, each in enumerate(models) if each.columns[0] in self.scores]
        named = sorted((models[p] for p in places), key=lambda m: self.scores.index(m.columns[0]))
        for place, model in zip(places, named, strict=True):
            models[place] = model
        return [replace(m, classes=()) if self._is_only_numbered(m) else m for m in models]

    def _is_only_numbered(self, model: Model) -> bool:
        """pandas calls a column without a name 0. Only a column 1 beside it makes that a class."""
        if model.vector or [self.columns[name].title for name in model.columns] != ["0"]:
            return False
        return not any(each.title == "1" and each.is_share for each in self.columns.values())

    def _among_many(
        self,
        models: list[Model],
        classes: Classes,
        positive: str | None,
        has_predicted: bool,
        notes: list[Note],
    ) -> list[Model]:
        """With many classes, a score serves only if it is known whose score it is."""
        whole = [model for model in models if len(model.classes) == len(classes.names)]
        if positive is None and len(whole) == len(models) == 1:
            return whole
        if positive is not None and (self.scores or not has_predicted):
            return models
        usable = [model for model in models if positive in model.classes]
        if positive is None and (self.scores or not has_predicted):
            raise Refusal(
                f"{quoted(self.label)} has {len(classes.names)} classes ({listed(classes.names)}), "
                "and a score speaks for only one. Choose the positive class, to set it against "
                "the rest, or mend the labels if some are slips.",
                "positive",
                classes.names,
            )
        if unused := [model.columns[-1] for model in models if model not in usable]:
            text = "{names} is no score of one class, so the predicted labels were used."
            notes.append(Note(text, names=listed(unused)))
        return usable

    def _notes_on(self, model: Model, positive: str | None) -> list[Note]:
        level: Level = "info"
        column = self.columns[model.columns[0]]
        if model.confidence:
            text = (
                "{name} is the model's confidence in its predicted class. It was turned into the "
                "probability of {positive}, by taking it from 1 where the other class "
                "was predicted."
            )
        elif model.logits:
            text = "The raw scores in {name} were weighed against each other class's."
        elif positive is not None and model.classes and positive not in model.classes:
            text, level = "{name} scores {classes}, not the positive {positive}.", "warning"
        elif not model.classes and is_negated(column):
            text, level = "By its name, {name} may rise as {positive} grows less likely.", "warning"
        elif not model.classes and set(np.unique(column.finite)) == {0, 1}:
            text = "{name} holds only 0 and 1, like predicted labels."
        else:
            return [*model.notes]
        name, classes = quoted(model.name(positive)), listed(model.classes)
        note = Note(text, level, name=name, classes=classes, positive=quoted(positive))
        return [*model.notes, note]

    def _hints(self) -> list[Note]:
        notes = []
        for column in self._free.values():
            for role in ROLES.values():
                named = column.says_only(role.words | role.other_words) and column.says(role.words)
                if named and len(column.finite) and role.id not in self.roles:
                    text = "{name} was not used. Choose it as the {role} column to {effect}."
                    name = quoted(column.name)
                    notes.append(
                        Note(text, role.if_unused, name=name, role=role.id, effect=role.effect)
                    )
            if column.says(words.PARTS) and {"train", "training"} & column.values.keys():
                rows = "some" if len(column.values) > 1 else "all"
                text = (
                    "By {name}, the model was trained on {rows} of these rows, "
                    "which flatters it. Group by that column, or leave those rows out."
                )
                notes.append(Note(text, "warning", name=quoted(column.name), rows=rows))
        return notes
