"""The role of each column, from a sample of the rows and the counts of the true labels.

Nothing here reads a whole column, so a database can supply both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.reading import models as evidence
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.classes import Classes, choose_positive, group_classes, key_of, usual_positive
from cutline.reading.models import Model, families, rank_of, single_model
from cutline.reading.predictions import Note
from cutline.reading.profile import Profile, profiles_of
from cutline.reading.table import Table
from cutline.reading.truth import find_label, predicted_columns, says_predicted
from cutline.reading.wording import listed, quoted
from cutline.refusal import Refusal
from cutline.settings import ReadingSettings


@dataclass(frozen=True, kw_only=True)
class Roles:
    label: str
    classes: Classes
    positive: str | None
    models: tuple[Model, ...]
    predicted: str | None
    """Set when the predicted labels are needed: alone, with many classes, or for a confidence."""
    notes: tuple[Note, ...]


class Detector:
    """Finds `label` at once, and the other roles when told the labels' counts.

    `sources` lists the columns of each file that holds scores, when there are several.
    """

    def __init__(
        self, table: Table, settings: ReadingSettings, sources: Sequence[Sequence[str]] = ()
    ) -> None:
        self.settings, self._name = settings, table.name
        self.scores = [table.find(name, "score") for name in settings.score]
        self.predicted, self.weight, self.count = (
            None if (name := getattr(settings, role)) is None else table.find(name, role)
            for role in ("predicted", "weight", "count")
        )
        self.columns = profiles_of(table)
        taken = {*self.scores, self.predicted, self.weight, self.count, settings.id}
        self._notes: list[Note] = []
        if settings.label is None:
            free = (each for each in self.columns.values() if each.name not in taken)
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

    def likely_scores(self) -> list[str]:
        """Columns worth parsing in the same pass as the labels."""
        if self.scores or self.predicted:
            return self.scores
        named = [each for each in self._free.values() if each.says(evidence.SCORING)]
        ranks = {each.name: rank_of(each) for each in named if not each.is_categorical}
        top = max([evidence.RAW, *ranks.values()])
        return [name for name, rank in ranks.items() if rank == top][:4]

    def roles(self, counts: Mapping[str, float]) -> Roles:
        """`counts` has the number of cases for each distinct label, as written."""
        classes = group_classes(self.label, counts, self._vouched())
        notes = [*self._notes, *classes.notes]
        if self.predicted:
            hard = [self.columns[self.predicted]]
        else:
            hard = predicted_columns(self._free, self.label, classes)
        guide = hard[0] if len(hard) == 1 else None
        models = self._models(classes, hard, notes)
        for name in dict.fromkeys(name for model in models for name in model.classes):
            classes = classes if name in classes.names else classes.adding(name)
        if not models and guide and len(classes.names) == 1:
            for key in guide.values:
                classes = classes if classes.meant_by(key) >= 0 else classes.adding(key)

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
            models = [self._with_meaning(model, classes, hard) for model in models]
        needed = not models or positive is None or any(model.confidence for model in models)
        if not models and len(hard) > 1:
            names = [each.name for each in hard]
            message = f"The predicted labels could be in {listed(names, last='or')}. Choose one."
            raise Refusal(message, "predicted", names)
        if not models and guide and not self.predicted and not says_predicted(guide):
            notes.append(Note(f"{quoted(guide.name)} was taken as the predicted labels."))
        notes += [*why, *(n for m in models for n in self._remarks(m, positive)), *self._hints()]
        return Roles(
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
        return vouched

    def _models(self, classes: Classes, hard: list[Profile], notes: list[Note]) -> list[Model]:
        label, guide = self.columns[self.label], hard[0] if len(hard) == 1 else None
        chosen = [self.columns[name] for name in self.scores]
        if len(chosen) >= len(classes.names) > 2:
            whole = families(chosen, classes, label, guide)
            if len(whole) == 1 and len(whole[0].columns) == len(chosen):
                return whole
        if self.predicted and not chosen:
            return []
        models = []
        for source in self._sources:
            own = [each for each in chosen if each.name in source]
            free = [self._free[name] for name in source if name in self._free]
            titles = {each.title for each in chosen}
            own = own or [each for each in free if each.title in titles]
            models += [single_model(each, classes, label, guide) for each in own]
            if not own:
                free = [each for each in free if each not in hard]
                models += self._detect(free, classes, hard, notes)
        return models

    def _detect(
        self, free: list[Profile], classes: Classes, hard: list[Profile], notes: list[Note]
    ) -> list[Model]:
        label, guide = self.columns[self.label], hard[0] if len(hard) == 1 else None
        found = families(free, classes, label, guide)
        grouped = {name for model in found for name in model.columns}
        for column in free:
            if column.name not in grouped and rank_of(column, label):
                # A vector that fits no classes is a feature, such as an embedding.
                fits = column.vectors is None or column.vectors.shape[1] == len(classes.names)
                if fits or column.says(evidence.SCORING):
                    found.append(single_model(column, classes, label, guide))
        top = max((model.rank for model in found), default=0)
        best = self._distinct([model for model in found if model.rank == top], classes)
        usual = usual_positive(classes.names)
        shown = None if usual is None else classes.names[usual]
        names = [model.name(shown) for model in best]
        if hard and top <= evidence.NAMED_FEATURE:
            best = [model for model in best if guide and self._explains(model, guide, classes)]
            if len(best) != 1:
                if top > evidence.NUMBER:
                    text = f"{listed(names)} might be a score, but the predicted labels were used."
                    notes.append(Note(text))
                return []
        elif len(best) > 1 and hard and len(classes.names) > 2 and not best[0].classes:
            return []
        elif len(best) > 1 and top > evidence.UNNAMED_SHARE:
            raise Refusal(
                f"Several columns could be the score: {listed(names)}. "
                "Choose one, or more than one to compare them.",
                "score",
                names,
            )
        elif top <= evidence.UNNAMED_SHARE:
            nameless = not any(each.words for each in free)
            sole = len(found) == 1 and (top == evidence.UNNAMED_SHARE or nameless)
            if not sole and not (nameless and len(best) == 1 and top > evidence.NUMBER):
                raise self._no_score(free, sorted(found, key=lambda model: -model.rank))
        name = best[0].name(shown)
        rivals = [m.name(shown) for m in found if m is not best[0] and m.rank >= evidence.RAW]
        if top <= evidence.NAMED_FEATURE:
            notes.append(Note(f"{quoted(name)} was taken as the score. Check that it is one."))
        elif rivals:
            notes.append(Note(f"{quoted(name)} was preferred as the score to {listed(rivals)}."))
        return best

    def _distinct(self, models: list[Model], classes: Classes) -> list[Model]:
        """Without the columns that only repeat another, or its complement."""
        if len(models) > 6:
            return models
        whole = [model for model in models if len(model.classes) > 1]
        kept = list(whole)
        sought = words.SOUGHT | set(self.columns[self.label].words) - words.FILLER
        for model in models:
            if model in whole:
                continue
            column = self.columns[model.columns[0]]
            if whole and len(classes.names) > 2 or column.numbers is None:
                kept += [] if whole else [model]
                continue
            others = [self.columns[n] for m in models if m is not model for n in m.columns]
            pairs = [(o, o.numbers) for o in others if o.numbers is not None]
            held = {name for each in kept for name in each.columns}
            copy = any(o.name in held and np.array_equal(n, column.numbers, True) for o, n in pairs)
            lesser = not column.says(sought) or evidence.is_negated(column)
            mirror = lesser and any(
                o.says(sought)
                and not evidence.is_negated(o)
                and evidence.sums_to_one(np.column_stack([n, column.numbers]))
                for o, n in pairs
            )
            # Beside a column for each class, the larger of them is the confidence.
            top = bool(whole) and bool(column.finite.min() >= 0.5)
            kept += [] if copy or mirror or top else [model]
        return kept

    def _explains(self, model: Model, predicted: Profile, classes: Classes) -> bool:
        """Whether the predicted labels are this column cut at some threshold."""
        score = self.columns[model.columns[0]].numbers
        said = np.array([classes.meant_by(key) for key in predicted.keys])
        if score is None or len(classes.names) != 2 or len(said) < 12:
            return False
        return _separates(score, said)

    def _no_score(self, free: list[Profile], found: list[Model]) -> Refusal:
        names = [model.columns[-1] for model in found]
        if names:
            seen = f"{listed(names)} could be a score, or only something known about each case."
        elif free:
            seen = f"No usable numbers are in {listed([each.name for each in free])}."
        else:
            seen = "It has no column but the true labels."
        return Refusal(
            f"No score column was recognised in {self._name}. {seen} Choose the column with the "
            "model's scores, or one with its predicted labels.",
            "score",
            names or [each.name for each in free],
        )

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
            text = f"{listed(unused)} is no score of one class, so the predicted labels were used."
            notes.append(Note(text))
        return usable

    def _with_meaning(self, model: Model, classes: Classes, hard: list[Profile]) -> Model:
        column, meaning = self.columns[model.columns[0]], self.settings.score_means
        if meaning == "positive" or column.numbers is None or len(model.columns) > 1:
            return model
        if meaning is None and (model.classes or not looks_like_confidence(column.finite)):
            return model
        named = column.says(words.CONFIDENCE) or column.words == ("prediction", "score")
        if len(hard) == 1:
            said = np.array([classes.meant_by(key) for key in hard[0].keys])
            mixed = len(set(said[said >= 0])) > 1
            if (
                meaning
                or named
                or (
                    mixed
                    and not _separates(column.numbers, said, rising=usual_positive(classes.names))
                )
            ):
                return replace(model, confidence=True)
            return model
        if meaning:
            raise Refusal(
                f"To read {quoted(column.name)} as the confidence in the predicted class, "
                "choose the column of predicted labels.",
                "predicted",
                [each.name for each in hard] or list(self._free),
            )
        if named:
            raise doubtful_meaning(column.name, "is never under a half")
        return model

    def _remarks(self, model: Model, positive: str | None) -> list[Note]:
        name, notes = quoted(model.name(positive)), list(model.notes)
        if model.confidence:
            text = (
                f"{name} is the model's confidence in its predicted class. It was turned into the "
                f"probability of {quoted(positive)}, by taking it from 1 where the other class "
                "was predicted."
            )
            notes.append(Note(text))
        elif model.logits:
            notes.append(Note(f"The raw scores in {name} were weighed against each other class's."))
        elif positive is not None and model.classes and positive not in model.classes:
            text = f"{name} scores {listed(model.classes)}, not the positive {quoted(positive)}."
            notes.append(Note(text, "warning"))
        elif not model.classes:
            column = self.columns[model.columns[0]]
            if evidence.is_negated(column):
                text = f"By its name, {name} may rise as {quoted(positive)} grows less likely."
                notes.append(Note(text, "warning"))
            elif set(np.unique(column.finite)) == {0, 1}:
                notes.append(Note(f"{name} holds only 0 and 1, like predicted labels."))
        return notes

    def _hints(self) -> list[Note]:
        notes = []
        for column in self._free.values():
            for role, names, effect in (
                ("weight", words.WEIGHT | {"sample", "case"}, "weigh the rows"),
                ("count", words.COUNT, "count each row that many times"),
            ):
                named = column.says_only(names) and column.says(words.WEIGHT | words.COUNT)
                if named and len(column.finite) and not getattr(self, role):
                    text = f"{quoted(column.name)} was not used. Choose it as the {role} column to"
                    notes.append(Note(f"{text} {effect}."))
        return notes


def looks_like_confidence(scores: Floats) -> bool:
    """Of two classes, the likelier one always has at least a half."""
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 0)
    return bool(0.5 <= low <= high <= 1 or 50 <= low <= high <= 100)


def doubtful_meaning(name: str, sign: str) -> Refusal:
    return Refusal(
        f"{quoted(name)} {sign}, so it may be the confidence in the predicted class and not a "
        "score for the positive class. Say which it is.",
        "score_means",
        ("positive", "confidence"),
    )


def _separates(score: Floats, said: NDArray[np.int_], rising: int | None = None) -> bool:
    """Whether one predicted class lies wholly above the other. `rising` must be that class."""
    sides = [score[(said == place) & np.isfinite(score)] for place in (0, 1)]
    if not all(map(len, sides)):
        return False
    tops = (0, 1) if rising is None else (rising,)
    return any(sides[top].min() >= sides[1 - top].max() for top in tops)
