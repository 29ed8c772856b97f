"""Choosing the score among a file's columns, when none was named."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.metrics import ROUNDING
from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import are_bands
from cutline.reading.detect.class_columns import (
    families,
    matrix_of,
    named_class,
    single_model,
    sums_to_one,
)
from cutline.reading.detect.class_names import Classes, usual_positive
from cutline.reading.detect.confidence import higher_side, is_unrelated, rise_with, scored_high
from cutline.reading.detect.model import Model, Rank
from cutline.reading.detect.names import (
    SCORING,
    is_bare,
    name_of,
    rank_of,
    runs_together,
    says_machine,
    says_output,
)
from cutline.reading.detect.outputs import ENOUGH_ROWS, separation
from cutline.reading.detect.predicted import same_split
from cutline.reading.detect.profile import Profile, looks_like_confidence

_MOST_COMPARED = 6
_MOST_PAIRED, _MOST_MODELS, _FEW_NUMBERS = 50, 30, 3
_MOST_PARSED_EARLY = 4
_ROWS_TO_TRUST_A_SHARE, _ROWS_TO_TRUST_A_NUMBER = 5, 12


@dataclass(frozen=True)
class Search:
    """`free` are the columns without a role in the file `name`. `hard` hold predicted labels."""

    name: str
    free: dict[str, Profile]
    label: Profile
    classes: Classes
    hard: list[Profile]
    is_label_given: bool = False
    may_compare: bool = True

    @property
    def guide(self) -> Profile | None:
        return self.hard[0] if len(self.hard) == 1 else None

    def best(self) -> tuple[list[Model], list[Note]]:
        """One model or several, or none if the predicted labels must serve."""
        found = self._for_this_truth(sorted(self._candidates(), key=lambda model: -model.rank))
        found = [each for each in found if not self._is_feature(each)]
        top = found[0].rank if found else Rank.NONE
        best = self._distinct([model for model in found if model.rank == top])
        if top <= Rank.NAMED_FEATURE and self.hard:
            return self._beside_predictions(best, top)
        if (
            top <= Rank.NAMED_FEATURE
            and self.is_label_given
            and len(own := self._predictive(best)) == 1
        ):
            best = own
        if top <= Rank.UNNAMED_SHARE:
            nameless = not any(each.words for each in self.free.values())
            share = top == Rank.UNNAMED_SHARE and len(best) == 1
            is_alone = len(found) == 1 or (
                share and bool(self._predictive(best)) and self._is_narrow(found)
            )
            if self._unusable() or not ((is_alone and (share or nameless)) or (nameless and share)):
                raise self._no_score(found)
        elif compared := self._compared(best):
            text = "{names} each look like a model's score, so they are compared."
            return compared, [Note(text, names=listed(self._names(compared)))]
        elif len(best) > 1:
            if self.hard and len(self.classes.names) > 2 and not best[0].classes:
                return [], []
            raise _which(self._names(self._with_siblings(best)))
        if rivals := self._plainer_rivals(best[0], found):
            raise _which(self._names([*best, *rivals]))
        text = "{name} was taken as the score. Check that it is one."
        return best, [Note(text, "warning", name=quoted(self._names(best)[0]))] * (top < Rank.RAW)

    def _is_narrow(self, found: list[Model]) -> bool:
        """Among many features, the one between 0 and 1 is likelier to be another of them."""
        return self.is_label_given or len(found) <= _FEW_NUMBERS

    def _beside_predictions(self, best: list[Model], top: Rank) -> tuple[list[Model], list[Note]]:
        """An unfamiliar name displaces predicted labels only if they were cut from it."""
        if len(cut := [each for each in best if self._explains_predictions(each)]) == 1:
            text = "{names} was taken as the score. Check that it is one."
            return cut, [Note(text, "warning", names=listed(self._names(cut)))]
        if unusable := self._unusable():
            text = "With no numbers in {names}, the predicted labels were used."
            return [], [Note(text, "warning", names=listed(unusable))]
        text = "{names} might be a score, but the predicted labels were used."
        return [], [Note(text, names=listed(self._names(best)))] if top > Rank.NUMBER else []

    def _predictive(self, models: list[Model]) -> list[Model]:
        """Those that clearly rise with the positive class, or with either if none is usual."""
        usual, found = usual_positive(self.classes.names), []
        for model in models[:_MOST_PAIRED] if len(self.classes.names) == 2 else ():
            [name] = self._names([model])
            link = rise_with(self.free[name], self.label, self.classes)
            found += [model] * (
                (link.is_clear and usual != 0) or (link.reversed.is_clear and usual != 1)
            )
        return found

    def _with_siblings(self, models: list[Model]) -> list[Model]:
        """Beside cv_rf and cv_logreg, cv_histgb is a model too, though its name is unknown."""
        own = [self.free[each.columns[0]] for each in models]
        common = frozenset.intersection(*(each.subject for each in own))
        held = {name for each in models for name in each.columns}
        rest = [c for c in self.free.values() if c.name not in held][: 4 * _MOST_PAIRED]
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

    def _is_feature(self, model: Model) -> bool:
        """Whether the predicted labels show that this is no score, but a fact of the case."""
        column, guide, classes = self.free[model.columns[0]], self.guide, self.classes
        if model.rank < Rank.RAW or model.classes or column.numbers is None or not guide:
            return False
        if len(classes.names) != 2 or not says_output(guide):
            return False
        if column.says(words.MODEL | words.MACHINE) or looks_like_confidence(column.finite):
            return False
        if column.is_whole and column.is_categorical and not column.says(words.PROBABILITY):
            # A review's stars follow its sentiment, but no cut of them gives the predictions.
            is_judged = column.rows >= ENOUGH_ROWS and len(guide.values) > 1
            return is_judged and scored_high(column, guide, classes) is None
        if is_bare(column, self.label) or column.says(words.CONFIDENCE):
            return False
        # It may be another model's score, if it at least predicts the truth.
        is_anothers = bool(guide.subject) and not is_unrelated(column, self.label, classes)
        return is_unrelated(column, guide, classes) and not is_anothers

    def _for_this_truth(self, found: list[Model]) -> list[Model]:
        """In a file of several targets, without the scores that are about another."""
        scores = [each for each in found if each.rank >= Rank.RAW]
        columns = {each: self.free[each.columns[-1]] for each in scores[:_MOST_PAIRED]}
        others = {m: other_target(c, self.label, self.free.values()) for m, c in columns.items()}
        subject = self.label.subject
        own = [m for m, c in columns.items() if subject and subject <= c.subject]
        if own:
            # Beside churn_prob, xgb_prob may be another model of the same thing.
            plain = (m for m, c in columns.items() if is_bare(c, self.label) and not others[m])
            likely = sorted(dict.fromkeys([*own, *plain]), key=lambda model: -model.rank)
            # call_b1_prob holds every word of call_1_true, but it is call_b1_true's.
            taken = {c.subject for c in self.free.values() if c.says(words.SURELY_TRUTH)}
            taken -= {subject, frozenset()}
            return [each for each in likely if columns[each].subject not in taken] or likely
        left = [each for each in found if not others.get(each)]
        if not self.hard and scores and all(map(others.get, scores)):
            names, target = self._names(scores), others[scores[0]]
            raise Refusal(
                f"{quoted(names[0])} looks like the score for {quoted(target)}, and no score was "
                f"found for {quoted(self.label.name)}. Choose the score, or another truth.",
                "score",
                names,
            )
        return left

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

    def _names(self, models: list[Model]) -> list[str]:
        usual = usual_positive(self.classes.names)
        return [each.name(None if usual is None else self.classes.names[usual]) for each in models]

    def _candidates(self) -> list[Model]:
        columns, label = list(self.free.values()), self.label
        # Beside `prob1_outcome`, `prob1` is that target's score, and no class's.
        others = [
            c for c in columns if not (label.echoes(c) and label.subject == c.subject != set())
        ]
        found = families(others, self.classes, label, self.guide)
        grouped = {name for model in found for name in model.columns}
        named = [each for each in columns if self._promises(each)]
        # A clear name spares a look at the values of what may be thousands of features.
        if any(rank >= Rank.RAW for rank in (*(m.rank for m in found), *map(rank_of, named))):
            columns = named
        for column in columns:
            if column.name not in grouped and rank_of(column, self.label):
                # A vector that fits no classes is a feature, such as an embedding.
                fits = column.vectors is None or column.vectors.shape[1] == len(self.classes.names)
                if fits or column.says(words.PROBABILITY):
                    found.append(single_model(column, self.classes, self.label, self.guide))
        return found

    def _promises(self, column: Profile) -> bool:
        said = column.says(SCORING | words.MODEL | words.LOGIT) or column.words == self.label.words
        return said or runs_together(column) or bool(named_class(column, self.classes, self.label))

    def _unusable(self) -> list[str]:
        """The columns that are called scores, but hold no numbers."""
        scoring = words.SCORE | words.PROBABILITY
        named = (c for c in self.free.values() if c.says(scoring) and not len(c.finite))
        return [c.name for c in named if c.says_only(scoring) or (c.is_empty and not self.hard)]

    def _distinct(self, models: list[Model]) -> list[Model]:
        """Without the columns that are worked out from another."""
        if len(models) > _MOST_COMPARED:
            return models
        kept = [m for m in models if len(m.classes) > 1 and not self._repeats(m, models)]
        if kept and len(self.classes.names) > 2:
            return kept
        columns = [self.free[name] for model in models for name in model.columns]
        for model in (model for model in models if len(model.classes) < 2):
            held = {name for each in kept for name in each.columns}
            column = self.free[model.columns[0]]
            others = (other for other in columns if other is not column)
            if not any(self._follows(column, other, other.name in held) for other in others):
                kept.append(model)
        return kept

    def _repeats(self, model: Model, models: list[Model]) -> bool:
        """Whether a vector holds the numbers that also have a named column each."""
        if (vectors := self.free[model.columns[0]].vectors) is None:
            return False
        for other in (each for each in models if len(each.columns) == vectors.shape[1]):
            columns = matrix_of(self.free[name] for name in other.columns)
            if np.allclose(np.sort(vectors), np.sort(columns), atol=ROUNDING, equal_nan=True):
                return True
        return False

    def _follows(self, column: Profile, other: Profile, is_kept: bool) -> bool:
        """Whether a column is another's copy, its complement, or the larger of it and that."""
        ours, theirs = column.numbers, other.numbers
        if other.vectors is not None:
            theirs = other.vectors[:, -1]
        if ours is None or theirs is None:
            return False
        if np.array_equal(ours, theirs, equal_nan=True):
            return is_kept
        if np.allclose(ours, np.maximum(theirs, 1 - theirs), atol=ROUNDING, equal_nan=True):
            return bool(other.finite.min() < 0.5 - ROUNDING < other.finite.max())
        sought = words.SOUGHT | (set(self.label.words) - words.FILLER)
        named = [
            each.says(sought) and words.NEGATION.isdisjoint(each.words[:-1])
            for each in (column, other)
        ]
        return named == [False, True] and sums_to_one(np.column_stack([ours, theirs]))

    def _explains_predictions(self, model: Model) -> bool:
        column = self.free[model.columns[0]]
        if self.guide is None or len(self.classes.names) != 2:
            return False
        if column.echoes(self.label) and looks_like_confidence(column.finite):
            return True
        # In a few rows, any feature may split like the predictions by chance.
        is_share = model.rank >= Rank.UNNAMED_SHARE
        enough = len(column.finite) >= (
            _ROWS_TO_TRUST_A_SHARE if is_share else _ROWS_TO_TRUST_A_NUMBER
        )
        return enough and higher_side(column, self.guide, self.classes) is not None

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


def likely_scores(columns: list[Profile]) -> list[str]:
    """The few columns whose names promise most, before the classes are known."""
    ranks = {c.name: rank_of(c) for c in columns if c.says(SCORING) and not c.is_categorical}
    top = max([Rank.RAW, *ranks.values()])
    return [name for name, rank in ranks.items() if rank == top][:_MOST_PARSED_EARLY]


def other_target(score: Profile, label: Profile, columns: Iterable[Profile]) -> str | None:
    """The column that a score is named after and predicts better than `label`, if there is one."""
    subject, numbers = score.subject, score.numbers
    if not subject or numbers is None or (label.subject and label.subject <= subject):
        return None
    if looks_like_confidence(score.finite):
        return None
    for column in (each for each in columns if each.subject == subject and name_of(each)):
        is_models = says_machine(column) or column.says(words.MODEL)
        if is_models or not column.is_categorical or len(column.values) != 2:
            continue
        if same_split(column, label) or are_bands(column.codes, numbers):
            continue
        theirs = separation(column, numbers)
        is_paired = bool(label.subject) and label.subject.isdisjoint(subject)
        is_better = len(label.values) != 2 or theirs.size > separation(label, numbers).size
        # Names made to one pattern, as prob1_outcome and prob2_outcome, need no more proof.
        is_sibling = set(column.words) - subject == set(label.words) - label.subject != set()
        if theirs.size < 0.5 and (is_better or (is_paired and is_sibling)):
            return column.name
    return None
