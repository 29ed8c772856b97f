"""Choosing the score among a file's columns, when none was named."""

from dataclasses import dataclass

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.detect.class_names import usual_positive
from cutline.reading.detect.confidence import higher_side, rise_with
from cutline.reading.detect.model import Model, Rank
from cutline.reading.detect.names import (
    is_bare,
    rank_of,
)
from cutline.reading.detect.outputs import ENOUGH_ROWS
from cutline.reading.detect.profile import looks_like_confidence
from cutline.reading.detect.score_candidates import MOST_PAIRED, ScoreCandidates

_MOST_MODELS, _FEW_NUMBERS = 30, 3
_ROWS_TO_TRUST_A_SHARE, _ROWS_TO_TRUST_A_NUMBER = 5, 12


@dataclass(frozen=True)
class ScoreChoice(ScoreCandidates):
    is_label_given: bool = False
    may_compare: bool = True

    def best(self) -> tuple[list[Model], list[Note]]:
        """One model or several, or none if the predicted labels must serve."""
        found = self.ranked()
        top = found[0].rank if found else Rank.NONE
        best = self._distinct([model for model in found if model.rank == top])
        if top <= Rank.NAMED_FEATURE and self.hard:
            return self._beside_predictions(best, top)
        if top <= Rank.NAMED_FEATURE:
            best = self._among_unfamiliar(found, best)
        elif compared := self._compared(best):
            text = "{names} each look like a model's score, so they are compared."
            return compared, [Note(text, names=listed(self._names(compared)))]
        if len(best) > 1:
            if self.hard and len(self.classes.names) > 2 and not best[0].classes:
                return [], []
            raise _which(self._names(self._with_siblings(best)))
        if rivals := self._plainer_rivals(best[0], found):
            raise _which(self._names([*best, *rivals]))
        return best, self._doubt(best) if top < Rank.RAW else []

    def _doubt(self, models: list[Model]) -> list[Note]:
        text = "{name} was taken as the score. Check that it is one."
        return [Note(text, "warning", name=quoted(self._names(models)[0]))]

    def _among_unfamiliar(self, found: list[Model], best: list[Model]) -> list[Model]:
        """With no name to go by, a column must lack a rival, or alone predict the truth."""
        likely = self._distinct([each for each in found if each.rank >= Rank.UNNAMED_SHARE])
        good = self._predictive(likely)
        # Among many features, the one between 0 and 1 is likelier to be another of them.
        if len(good) == 1 and (
            self.is_label_given or (len(likely) == 1 and len(found) <= _FEW_NUMBERS)
        ):
            best = good
        elif best and best[0].rank == Rank.NAMED_FEATURE:
            return best if good in ([], best) else likely
        else:
            is_nameless = not any(each.words for each in self.free.values())
            best = best if sum((is_nameless, len(found) == 1, len(likely) == 1)) > 1 else []
        if not best or self._unusable():
            raise self._no_score(found)
        return best

    def _beside_predictions(self, best: list[Model], top: Rank) -> tuple[list[Model], list[Note]]:
        """An unfamiliar name displaces predicted labels only if they were cut from it."""
        if len(cut := [each for each in best if self._explains_predictions(each)]) == 1:
            return cut, self._doubt(cut)
        if unusable := self._unusable():
            text = "With no numbers in {names}, the predicted labels were used."
            return [], [Note(text, "warning", names=listed(unusable))]
        text = "{names} might be a score, but the predicted labels were used."
        return [], [Note(text, names=listed(self._names(best)))] if top > Rank.NUMBER else []

    def _predictive(self, models: list[Model]) -> list[Model]:
        """Those that clearly rise with the positive class, or with either if none is usual."""
        usual, found = usual_positive(self.classes.names), []
        for model in models[:MOST_PAIRED] if len(self.classes.names) == 2 else ():
            [name] = self._names([model])
            link = rise_with(self.free[name], self.label, self.classes)
            if (link.is_clear and usual != 0) or (link.reversed.is_clear and usual != 1):
                found.append(model)
        return found

    def _with_siblings(self, models: list[Model]) -> list[Model]:
        """Beside cv_rf and cv_logreg, cv_histgb is a model too, though its name is unknown."""
        own = [self.free[each.columns[0]] for each in models]
        common = frozenset.intersection(*(each.subject for each in own))
        held = {name for each in models for name in each.columns}
        rest = [c for c in self.free.values() if c.name not in held][: 4 * MOST_PAIRED]
        # With no features in the file, whatever ranks the cases as a model does is one.
        is_plain = all(c.is_share or c.is_whole for c in rest) and len(rest) < _MOST_MODELS
        alike = (c for c in rest if c.says(common) or (is_plain and any(map(c.ranks_like, own))))
        shares = (c for c in alike if rank_of(c, self.label) == Rank.UNNAMED_SHARE)
        return [*models, *(Model(columns=(each.name,)) for each in shares)]

    def _compared(self, best: list[Model]) -> list[Model]:
        """A column for each model, if most of them predict the truth. None otherwise."""
        if len(best) < 2 or best[0].rank < Rank.RAW or not self.may_compare:
            return []
        models = self._with_siblings(best)
        good = self._predictive(models)
        # One that predicts nothing may be a poor model, if it is named like the others.
        usual = words.MODEL.union(*(self.free[each.columns[0]].words for each in good))
        models = [m for m in models if m in good or self.free[m.columns[0]].says(usual)]
        columns = [self.free[each.columns[0]] for each in models]
        is_few = len(good) < 2 or 2 * len(good) <= len(models)
        if is_few or self.label.rows < ENOUGH_ROWS or len(models) > _MOST_MODELS:
            return []
        if any(looks_like_confidence(each.finite) for each in columns):
            return []
        # The first is the one in the headline: that which the predicted labels were cut from.
        return sorted(models, key=lambda m: (not self._explains_predictions(m), m not in good))

    def _plainer_rivals(self, model: Model, found: list[Model]) -> list[Model]:
        """A probability of something else, such as rain_prob, must not displace "score"."""
        column = self.free[model.columns[0]]
        if model.classes or column.numbers is None or is_bare(column, self.label):
            return []
        if self._explains_predictions(model):
            return []
        others = [(m, self.free[m.columns[0]]) for m in found if m.rank >= Rank.RAW]
        plain = {m: c for m, c in others if is_bare(c, self.label) and c.numbers is not None}
        return [] if any(map(column.ranks_like, plain.values())) else list(plain)

    def _unusable(self) -> list[str]:
        """The columns that are called scores, but hold no numbers."""
        scoring = words.SCORE | words.PROBABILITY
        named = (c for c in self.free.values() if c.says(scoring) and not len(c.finite))
        return [c.name for c in named if c.says_only(scoring) or (c.is_empty and not self.hard)]

    def _explains_predictions(self, model: Model) -> bool:
        column = self.free[model.columns[0]]
        if self.predictions is None or len(self.classes.names) != 2:
            return False
        if column.echoes(self.label) and looks_like_confidence(column.finite):
            return True
        # In a few rows, any feature may split like the predictions by chance.
        is_share = model.rank >= Rank.UNNAMED_SHARE
        enough = len(column.finite) >= (
            _ROWS_TO_TRUST_A_SHARE if is_share else _ROWS_TO_TRUST_A_NUMBER
        )
        return enough and higher_side(column, self.predictions, self.classes) is not None

    def _no_score(self, found: list[Model]) -> Refusal:
        names = self._names(found)
        if unusable := self._unusable():
            return Refusal(
                f"There are no usable numbers in {listed(unusable)} of {self.name}: "
                f"{self.free[unusable[0]].content}. Fill in the scores, or choose another column.",
                "score",
                names or list(self.free),
            )
        if names:
            seen = f"{listed(names)} could be a score, or only something known about each case."
        elif said := [c for c in self.free.values() if c.says(words.PREDICTED) and c.values]:
            return Refusal(
                f"{quoted(said[0].name)} holds {listed(sorted(said[0].values), 4)}, but the true "
                f"classes are {listed(self.classes.names, 4)}. Choose a truth with the model's "
                "classes, or spell both the same way.",
                "label",
                [each.name for each in self.free.values() if each.is_categorical],
            )
        elif self.free:
            seen = f"Nothing in {listed(list(self.free))} looks like one."
        else:
            seen = "It has no column but the true labels."
        return Refusal(
            f"No score column was recognised in {self.name}. {seen} Choose the column with the "
            "model's scores, or one with its predicted labels.",
            "score",
            names or list(self.free),
        )


def _which(names: list[str]) -> Refusal:
    return Refusal(
        f"Several columns could be the score: {listed(names)}. "
        "Choose one, or more than one to compare them.",
        "score",
        names,
    )
