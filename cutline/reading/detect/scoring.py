"""A table's scores and predicted labels, once the truth and its classes are known."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.detect.class_columns import families, single_model
from cutline.reading.detect.class_names import Classes, are_replies, key_of
from cutline.reading.detect.confidence import rise_with, scored_high, with_meaning
from cutline.reading.detect.direction import with_direction
from cutline.reading.detect.model import Model
from cutline.reading.detect.names import are_only_flags, says_output, says_predicted
from cutline.reading.detect.outputs import ENOUGH_ROWS
from cutline.reading.detect.positive import Clues
from cutline.reading.detect.predicted import predicted_columns
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.detect.ranked_classes import Ranking
from cutline.reading.detect.ranking import ScoreChoice
from cutline.reading.detect.recoding import Codes, Recoding, given_codes, recoding
from cutline.reading.detect.score_candidates import likely_scores, other_target
from cutline.reading.detect.sense import with_class_order, with_scale
from cutline.reading.vocabulary import OUTLIER, PROBABILITY
from cutline.settings import ReadingSettings


@dataclass
class Scoring:
    """`free` have no role yet, `sources` are each file's columns, and the user named the rest."""

    name: str
    settings: ReadingSettings
    label: Profile
    classes: Classes
    free: dict[str, Profile]
    sources: Sequence[Sequence[str]]
    scores: list[Profile]
    predicted: Profile | None
    ranking: Ranking | None
    notes: list[Note] = field(default_factory=list)
    accounted_for: set[str] = field(default_factory=set)
    """Columns that are not read, and that a note names or that only repeat the score."""
    _hard: dict[int, list[Profile]] = field(default_factory=dict)
    _recodings: dict[str, Recoding] = field(default_factory=dict)

    def hard(self, source: int = 0) -> list[Profile]:
        """The columns of one file that may hold predicted labels."""
        if source not in self._hard:
            self._hard[source] = []
            for column, how in self._find_hard(source):
                if text := self.settings.predicted_codes:
                    how = Recoding(given_codes(text, column, self.classes))
                if how:
                    self._recodings[column.name] = how
                if not how or how.codes:
                    self._hard[source].append(column.recoded(how.codes or {}) if how else column)
        return self._hard[source]

    def _find_hard(self, source: int) -> list[tuple[Profile, Recoding | None]]:
        names, label, classes = self.sources[source], self.label, self.classes
        if (given := self.predicted) and (given.name in names or not source):
            return [(given, recoding(given, label, classes))]
        ranking = self._ranking_in(source)
        free = (c for c in self._free_in(source) if not ranking or c.name not in ranking.names)
        found = predicted_columns(free, label, classes)
        if ranking and not any(says_predicted(column) for column, _ in found):
            return [(ranking.classes[0], None)]
        if not found and self.settings.predicted_codes:
            said = (c for c in self._free_in(source) if says_output(c))
            return [(each, None) for each in said if each.is_categorical]
        return found

    @property
    def predictions(self) -> Profile | None:
        """The first file's predicted labels, if it has one column of them."""
        return self.hard()[0] if len(self.hard()) == 1 else None

    def _free_in(self, source: int) -> list[Profile]:
        return [self.free[name] for name in self.sources[source] if name in self.free]

    def _ranking_in(self, source: int) -> Ranking | None:
        is_here = self.ranking and self.ranking.names[0] in self.sources[source]
        return self.ranking if is_here else None

    def _column(self, name: str) -> Profile:
        return self.free.get(name) or next(each for each in self.scores if each.name == name)

    def _source_of(self, name: str) -> int:
        return next((at for at, names in enumerate(self.sources) if name in names), 0)

    def models(self) -> list[Model]:
        """Those that the user named, in that order, and the best of each other file."""
        if len(self.scores) >= len(self.classes.names) > 2:
            whole = families(self.scores, self.classes, self.label, None)
            if len(whole) == 1 and len(whole[0].columns) == len(self.scores):
                return whole
        if self.predicted and not self.scores:
            self._ask_about_codes(0)
            return []
        models = [model for source in range(len(self.sources)) for model in self._models_in(source)]
        order = [each.name for each in self.scores]
        places = [place for place, each in enumerate(models) if each.columns[0] in order]
        named = sorted((models[p] for p in places), key=lambda m: order.index(m.columns[0]))
        for place, model in zip(places, named, strict=True):
            models[place] = model
        return [replace(m, classes=()) if self._is_only_numbered(m) else m for m in models]

    def _models_in(self, source: int) -> list[Model]:
        hard, free, ranking = self.hard(source), self._free_in(source), self._ranking_in(source)
        titles = {each.title for each in self.scores}
        own = [each for each in self.scores if self._source_of(each.name) == source]
        own = own or [each for each in free if each.title in titles]
        is_ranked = ranking and own in ([], ranking.scores[:1])
        if ranking and is_ranked and self.settings.score_means in (None, "percent"):
            if model := ranking.model(self.classes):
                return [model]
            if not own:
                text = "{names} score only each row's best classes, so they were not used."
                self.notes.append(Note(text, names=listed([c.name for c in ranking.scores], 3)))
                self.accounted_for.update(ranking.names)
                free = [each for each in free if each.name not in ranking.names]
        for column in own:
            if target := other_target(column, self.label, self.free.values()):
                text = "{name} looks like the score for {target}, and not for {label}."
                said = {"name": column.name, "target": target, "label": self.label.name}
                self.notes.append(Note(text, "warning", **{k: quoted(v) for k, v in said.items()}))
        if own:
            predictions = hard[0] if len(hard) == 1 else None
            return [single_model(each, self.classes, self.label, predictions) for each in own]
        predicted = {each.name for each in hard} | self._recodings.keys()
        unused = {each.name: each for each in free if each.name not in predicted}
        how = {"is_label_given": bool(self.settings.label), "may_compare": not self.sources[1:]}
        try:
            found, why = ScoreChoice(
                self.name, unused, self.label, self.classes, hard, **how
            ).best()
        except Refusal as refusal:
            # Predicted labels that cannot be matched matter more than a feature that is no score.
            if len(refusal.choices) < 2 or not likely_scores(list(unused.values())):
                self._ask_about_codes(source)
            raise
        self.notes += why
        return found or self._compared_as_scores(hard)

    def _compared_as_scores(self, hard: list[Profile]) -> list[Model]:
        """Several models' predictions of 0 and 1 can be compared as they stand."""
        if len(hard) < 2 or self.classes.names != ("0", "1") or self.settings.positive == "0":
            return []
        are_plain = all(c.values.keys() <= {"0", "1"} and not c.meanings for c in hard)
        are_models = all(rise_with(each, self.label, self.classes).is_clear for each in hard)
        if not (are_plain and are_models and self.label.rows >= ENOUGH_ROWS):
            return []
        text = "{names} each hold a model's predictions, so they are compared."
        self.notes.append(Note(text, names=listed([each.name for each in hard])))
        return [Model(columns=(each.name,)) for each in hard]

    def _ask_about_codes(self, source: int) -> None:
        if not self.hard(source):
            for name, how in self._recodings.items():
                if how.question and self._source_of(name) == source:
                    raise how.question

    def _is_only_numbered(self, model: Model) -> bool:
        """pandas calls a column without a name 0. Only a column 1 beside it makes that a class."""
        if model.vector or [self._column(name).title for name in model.columns] != ["0"]:
            return False
        return not any(c.title == "1" and c.is_share for c in (*self.free.values(), *self.scores))

    def only_predicted(self, predictions: Profile) -> list[str]:
        """The classes that are never the truth. Many different replies are no classes at all."""
        spellings = (
            each for each in predictions.spellings if key_of(each) not in predictions.meanings
        )
        strange = {key_of(each): each for each in spellings if self.classes.meant_by(each) < 0}
        return [] if are_replies(strange, self.classes) else list(strange.values())

    def clues(self, models: list[Model], classes: Classes) -> Clues:
        named = {m.classes[0]: m.columns[0] for m in models if len(m.classes) == 1}
        leads = [(classes.index(name), column) for name, column in named.items()]
        clues = Clues(leads[0] if len(leads) == 1 else None)
        if len(classes.names) != 2:
            return clues
        scores = [self._column(each.columns[0]) for each in models[:1]]
        of_outliers = any(c.says(OUTLIER) for c in (self.label, *scores, *self.hard()))
        clues = replace(clues, of_outliers=of_outliers)
        if not scores or models[0].classes[1:] or self.settings.score_means == "confidence":
            return clues
        [score], hard = scores, self.hard(self._source_of(scores[0].name))
        sides = {s: c.name for c in hard if (s := scored_high(score, c, classes)) is not None}
        link = rise_with(score, self.label, classes)
        # Of any other score the user may be about to say that low means positive.
        is_plain = score.says(PROBABILITY) or classes.counts[0] == classes.counts[1]
        is_plain = is_plain and score.is_share and not looks_like_confidence(score.finite)
        is_shown = is_plain and (link.is_clear or link.reversed.is_clear)
        return replace(
            clues,
            predicted_for_high_scores=sides.popitem() if len(sides) == 1 else None,
            scored_high=(int(link.size > 0), score.name) if is_shown else None,
        )

    def settled(self, models: list[Model], classes: Classes, positive: str | None) -> list[Model]:
        """The models that can serve, each with what its score means."""
        if len(classes.names) > 2:
            return [self._in_order(m, classes) for m in self._among_many(models, classes, positive)]
        settled = []
        for model in models:
            column = self._column(model.columns[0])
            source, meaning = self._source_of(column.name), self.settings.score_means
            may_be = meaning != "positive" and not model.classes
            if meaning == "confidence" or (may_be and looks_like_confidence(column.finite)):
                self._ask_about_codes(source)
            own, hard = model, self.hard(source)
            if meaning or not are_only_flags(self.free.values()):
                own = with_meaning(model, column, self.label, classes, hard, self.settings)
            if positive and meaning != "positive":
                decisions = self._decided_from(column)
                own = with_direction(own, column, self.label, classes, positive, decisions)
            settled.append(own if meaning else with_scale(own, column))
        return settled

    def _in_order(self, model: Model, classes: Classes) -> Model:
        if self.settings.score_means or self.scores or len(model.classes) != len(classes.names):
            return model
        return with_class_order(model, [*map(self._column, model.columns)], self.label, classes)

    def _among_many(
        self, models: list[Model], classes: Classes, positive: str | None
    ) -> list[Model]:
        """With many classes, a score serves only if it is known whose score it is."""
        whole = [model for model in models if len(model.classes) == len(classes.names)]
        if positive is None and len(whole) == len(models) == 1:
            return whole
        is_needed = bool(self.scores) or not self.hard()
        if positive is not None and is_needed:
            for model in () if self.scores else models:
                if model.classes and positive not in model.classes:
                    raise Refusal(
                        f"{listed(model.columns)} scores {listed(model.classes)}, and not the "
                        f"positive class {quoted(positive)}. Choose its score, or another class.",
                        "score",
                        list(self.free),
                    )
            return models
        if positive is None and is_needed:
            self._ask_about_codes(0)
            is_unlabelled = classes.names == ("-1", "0", "1")
            hint = " If −1 means no label, leave those rows out with --where." * is_unlabelled
            raise Refusal(
                f"{quoted(self.label.name)} has {len(classes.names)} classes "
                f"({listed(classes.names)}), and a score speaks for only one. Choose the positive "
                f"class, to set it against the rest, or mend the labels if some are slips.{hint}",
                "positive",
                classes.names,
            )
        usable = [model for model in models if positive in model.classes]
        if unused := [model.columns[-1] for model in models if model not in usable]:
            text = "{names} is no score of one class, so the predicted labels were used."
            self.notes.append(Note(text, names=listed(unused)))
            self.accounted_for.update(unused)
        return usable

    def decisions(self, model: Model, classes: Classes, positive: str | None) -> str | None:
        """The file's own predicted labels, unless the sample shows them to be the cut at 0.5."""
        column = self._column(model.name(positive))
        if (own := self._decided_from(column)) is None or len(classes.names) > 2:
            return None
        score, said = column.numbers, own.places_in(classes)
        if score is not None and column.is_share and not model.ranked:
            known = (said >= 0) & np.isfinite(score)
            if ((said == classes.names.index(positive)) == (score >= 0.5))[known].all():
                text = "The predicted labels in {name} agree with a threshold of 0.5."
                self.notes.append(Note(text, name=quoted(own.name)))
                self.accounted_for.add(own.name)
                return None
        return own.name

    def _decided_from(self, score: Profile) -> Profile | None:
        hard = self.hard(self._source_of(score.name))
        hard = [c for c in hard if says_output(c) or c.echoes(self.label)]
        if len(hard) > 1:
            hard = [each for each in hard if each.subject == score.subject]
        return hard[0] if len(hard) == 1 else None

    def codes(self) -> dict[str, Codes]:
        """For the columns that spell the classes another way. Each gets its note."""
        self.notes += [how.note for how in self._recodings.values() if how.note]
        return {name: how.codes for name, how in self._recodings.items() if how.codes}
