"""The role of each column, from a sample of the rows and the counts of the true labels.

A database can supply both, and the little that `WholeColumns` asks.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading import vocabulary as words
from cutline.reading.amounts import refuse_several_currencies
from cutline.reading.detect import remarks, row_meaning, sense
from cutline.reading.detect.class_names import Classes, group_classes, key_of, usual_positive
from cutline.reading.detect.exporters import as_meant
from cutline.reading.detect.model import Model
from cutline.reading.detect.names import Name, name_of, says_predicted
from cutline.reading.detect.outputs import Outputs
from cutline.reading.detect.positive import choose_positive
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.detect.ranked_classes import find_ranking
from cutline.reading.detect.score_candidates import likely_scores
from cutline.reading.detect.scoring import Scoring
from cutline.reading.detect.truth import Truth, find_truth, given_truth
from cutline.reading.detect.whole_columns import WholeColumns
from cutline.reading.limits import MAX_CLASSES
from cutline.reading.table import Table
from cutline.settings import ReadingSettings
from cutline.settings.reading import NO_COLUMN, may_name_models

_MOST_IDS = 4
_LABEL_NAMES = frozenset({"label", "tag", "task", "target", "class", "category", "topic"})
"""In a file with a row for each case and label, the column that says which label it is."""


@dataclass(frozen=True, kw_only=True)
class Detection:
    label: str
    classes: Classes
    positive: str | None
    models: tuple[Model, ...]
    predicted: str | None
    """Set when the predicted labels are needed: alone, with many classes, or for a confidence."""
    decisions: str | None = None
    """Predicted labels that may have been cut from the first score at a threshold of their own."""
    codes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each column that spells the classes another way, the class of each of its values."""
    notes: tuple[Note, ...]

    @property
    def predicted_columns(self) -> list[str]:
        """Every column of labels that a model wrote and that is read."""
        own = (name for model in self.models for name in (model.predicted, *model.ranked))
        return list(dict.fromkeys(filter(None, (self.predicted, self.decisions, *own))))


def chosen_roles(table: Table, settings: ReadingSettings) -> dict[str, str]:
    """The column that the user gave each role. "none" keeps a role from being detected."""
    chosen = {role: name for role in ROLES if (name := getattr(settings, role)) is not None}
    return {
        role: table.find(name, role)
        for role, name in chosen.items()
        if name in table.names or name.casefold() != NO_COLUMN or not ROLES[role].is_detected
    }


class Detector:
    """Finds `label` at once, and the other roles when told the labels' counts.

    `sources` lists the columns of each file that holds scores, when there are several.
    `truths` lists those of the file that holds the labels, when that is another.
    """

    def __init__(
        self,
        table: Table,
        settings: ReadingSettings,
        sources: Sequence[Sequence[str]] = (),
        truths: Sequence[str] = (),
        whole: WholeColumns | None = None,
    ) -> None:
        self.settings, self._table, self._whole = settings, table, whole or WholeColumns(table)
        self.scores = [table.find(name, "score") for name in settings.score]
        self.predicted = (
            None if settings.predicted is None else table.find(settings.predicted, "predicted")
        )
        self.roles = chosen_roles(table, settings)
        self.detected_roles: set[str] = set()
        self.columns = as_meant(profiles_of(table))
        self._sources = sources or [table.names]
        taken = {*self.roles.values(), settings.id, settings.label, self.predicted}
        free = [each for each in self.columns.values() if each.name not in taken]
        self._ranking = find_ranking(free)
        self._truth = self._find_truth(free, truths)
        self.label = self._truth.name
        if self.label in (*self.scores, self.predicted):
            raise Refusal(
                f"{quoted(self.label)} cannot be both the truth and the prediction. "
                "Choose another column for one of them.",
                "score" if self.label in self.scores else "predicted",
                [name for name in table.names if name != self.label],
            )
        self._free = {c.name: c for c in free if c.name not in (self.label, *self.scores)}
        if (name := self._truth.decision) and not any(c.is_categorical for c in self._hard()):
            self._free[name] = self._free[name].called("predicted")
        if settings.weight is None:
            self._take("weight", row_meaning.weight_column(list(self._free.values())))
        if settings.count is None:
            rest = [c for c in self.columns.values() if c.name != self.label]
            self._take("count", row_meaning.count_column(rest, self.columns[self.label]))

    def _take(self, role: str, column: Profile | None) -> None:
        if column and self._free.pop(column.name, None):
            self.roles[role] = column.name
            self.detected_roles.add(role)

    def _find_cluster(self) -> Profile | None:
        ids = remarks.case_ids(self._free.values())[:_MOST_IDS]
        ids += [c for c in self.columns.values() if c.name == self.settings.id]
        layers = [
            each
            for each in self._free.values()
            if each.name == self.settings.model_column
            or (may_name_models(each.name) and each.is_categorical)
            or (each.says(_LABEL_NAMES) and not says_predicted(each) and each.is_categorical)
        ]
        return row_meaning.cluster_column(self._table, self._whole, ids, layers[:_MOST_IDS])

    def _find_truth(self, free: list[Profile], truths: Sequence[str]) -> Truth:
        scores = [self.columns[name] for name in self.scores]
        if (label := self.settings.label) is not None:
            column = self.columns[self._table.find(label, "label")]
            others = [each for each in free if each is not column]
            return given_truth(column, others, Outputs(self.columns.values(), scores))
        if len(truths) == 1:
            return Truth(truths[0])
        predicted = [self.columns[self.predicted]] if self.predicted else []
        if self._ranking:
            predicted = predicted or self._ranking.classes[:1]
        unfit = {*self.scores, *(self._ranking.names if self._ranking else ())}
        if truths:
            unfit |= self.columns.keys() - set(truths)
            # A list that comes back with its labels still has the first file's other columns.
            copied = {each.title for each in free if each.name in unfit and each.is_categorical}
            named = [each for each in free if each.name in truths and name_of(each) >= Name.PLAIN]
            rest = (each for each in free if named and each not in named)
            unfit |= {each.name for each in rest if each.title in copied}
        elif len(self._sources) > 1:
            # Several models' files may each repeat the truth.
            first = {each.title: each for each in reversed(free)}
            unfit |= {each.name for each in free if first[each.title] is not each}
        outputs = Outputs(free or self.columns.values(), scores, predicted)
        candidates = [each for each in free if each.name not in unfit]
        return find_truth(self._table.name, candidates, outputs, self.settings.positive)

    @contextmanager
    def naming_the_truth(self) -> Iterator[None]:
        """A refusal about another role may really be caused by a wrong guess at the truth."""
        try:
            yield
        except Refusal as refusal:
            if self.settings.label is not None or refusal.guessed:
                raise
            assumed = f"{refusal.message} {quoted(self.label)} was taken as the true labels."
            raise refusal.reworded(assumed, guessed="label") from None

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
        if not self.settings.score_order and self.settings.positive in (None, "1"):
            classes = sense.as_events(self.columns[self.label], classes, self._hard())
        if len(classes.names) == 1 and self._truth.alternatives:
            raise Refusal(
                f"{quoted(self.label)} has only one value, and the model predicts "
                f"{listed(self._truth.alternatives, last='or')} well. Choose the true labels.",
                "label",
                [*self._truth.alternatives, self.label],
            )
        with self.naming_the_truth():
            return self._detect(classes)

    def _detect(self, classes: Classes) -> Detection:
        label = self.columns[self.label]
        scoring = Scoring(
            self._table.name,
            replace(self.settings, score_means="positive")
            if self.settings.score_means == "raw"
            else self.settings,
            label,
            classes,
            self._free,
            self._sources,
            [self.columns[name] for name in self.scores],
            self.columns[self.predicted] if self.predicted else None,
            self._ranking,
        )
        models, hard, predictions = scoring.models(), scoring.hard(), scoring.predictions
        notes = [*self._truth.notes, *classes.notes]
        notes += () if self.settings.score_order else remarks.on_minus_one(label, classes, hard)
        extra = [name for model in models for name in model.classes]
        if not models and predictions and usual_positive(classes.names) is None:
            extra = scoring.only_predicted(predictions)[:MAX_CLASSES]
        for name in dict.fromkeys(extra):
            classes = classes if name in classes.names else classes.adding(name)

        clues = scoring.clues(models, classes)
        classes, place, why = choose_positive(classes, self.label, self.settings.positive, clues)
        positive = None if place is None else classes.names[place]
        models = scoring.settled(models, classes, positive)
        if not models and len(hard) > 1:
            names = [each.name for each in hard]
            message = f"The predicted labels could be in {listed(names, last='or')}. Choose one."
            raise Refusal(message, "predicted", names)
        if not models and predictions and not self.predicted and not says_predicted(predictions):
            notes.append(
                Note("{name} was taken as the predicted labels.", name=quoted(predictions.name))
            )
        needed = not models or positive is None or any(model.confidence for model in models)
        found = Detection(
            label=self.label,
            classes=classes,
            positive=positive,
            models=tuple(models),
            predicted=predictions.name if predictions and needed else None,
            decisions=None if needed else scoring.decisions(models[0], classes, positive),
            notes=(),
        )
        if amount := self.roles.get("amount"):
            refuse_several_currencies(self.columns[amount], self._free.values(), self._whole)
        if positive and self.settings.cluster is None and "count" not in self.roles:
            self._take("cluster", self._find_cluster())
        notes += [row_meaning.note_on(r, self.roles[r]) for r in sorted(self.detected_roles)]
        codes = scoring.codes()
        notes += [*scoring.notes, *why, *self._remarks(found, scoring)]
        return replace(found, codes=codes, notes=tuple(notes))

    def _hard(self) -> list[Profile]:
        given = [self.columns[self.predicted]] if self.predicted else []
        return given or [each for each in self._free.values() if says_predicted(each)]

    def _vouched(self) -> set[str]:
        """Words such as "NA" that the settings, or the columns of a model, treat as classes."""
        vouched = {key_of(self.settings.positive)} if self.settings.positive else set()
        for column in self._free.values():
            if column.words[-1:] and column.words[-1] in words.GAPS_OR_CLASSES and column.is_share:
                vouched.add(column.words[-1])
        hard = self._hard()
        scored = self.scores or any(c.is_share for c in hard) or self.likely_scores()
        for column in () if scored else hard:
            if column.numbers is None and not any(isinstance(s, bool) for s in column.sides):
                vouched.update(column.keys)
        return vouched

    def _remarks(self, found: Detection, scoring: Scoring) -> Iterator[Note]:
        for model in found.models:
            column = self.columns[model.name(found.positive)]
            yield from remarks.on_model(model, column, found.positive)
            if len(found.models) == 1 and self.roles.keys().isdisjoint(("count", "weight")):
                yield from sense.on_chance(model, column, self.columns[self.label])
            if found.positive and not model.logits and self.settings.score_means != "percent":
                yield from remarks.on_percent(column)
        outputs = [*(name for m in found.models for name in m.columns), *found.predicted_columns]
        if not self.scores and not self.predicted:
            used = {*outputs, *scoring.accounted_for}
            own = (name for source in self._sources for name in source if name not in used)
            unused = (self._free[name] for name in own if name in self._free)
            chosen = [self.columns[name] for model in found.models for name in model.columns]
            yield from remarks.on_unused(unused, self.columns[self.label], chosen)
        decided = {*self.roles, *(role for role in ROLES if getattr(self.settings, role))}
        yield from remarks.on_roles(self._free.values(), decided)
        if "weight" in self.roles and "amount" not in self.roles:
            yield from remarks.on_money(self.columns[self.roles["weight"]])
        if "cluster" not in decided and "count" not in self.roles:
            ids = remarks.case_ids(self._free.values())[:_MOST_IDS]
            beside = [self.columns[name] for name in (self.label, *outputs[:1])]
            yield from remarks.on_repeated_ids(ids, beside)
