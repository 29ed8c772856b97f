"""The columns that could be a score for one truth, without features, copies and others' scores."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.data.phrases import quoted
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
from cutline.reading.detect.confidence import is_unrelated, scored_high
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

_MOST_COMPARED, MOST_PAIRED, _MOST_PARSED_EARLY = 6, 50, 4


@dataclass(frozen=True)
class ScoreCandidates:
    """`free` are the columns without a role in the file `name`. `hard` hold predicted labels."""

    name: str
    free: dict[str, Profile]
    label: Profile
    classes: Classes
    hard: list[Profile]

    @property
    def predictions(self) -> Profile | None:
        return self.hard[0] if len(self.hard) == 1 else None

    def ranked(self) -> list[Model]:
        found = self._for_this_truth(sorted(self._candidates(), key=lambda model: -model.rank))
        return [each for each in found if not self._is_feature(each)]

    def _is_feature(self, model: Model) -> bool:
        """Whether the predicted labels show that this is no score, but a fact of the case."""
        column, predictions, classes = self.free[model.columns[0]], self.predictions, self.classes
        if model.rank < Rank.RAW or model.classes or column.numbers is None or not predictions:
            return False
        if len(classes.names) != 2 or not says_output(predictions):
            return False
        said, truth = predictions.places_in(classes), self.label.places_in(classes)
        is_right, is_high = (
            each[(said >= 0) & (truth >= 0)] for each in (said == truth, column.numbers >= 0.5)
        )
        if column.says(words.SURELY_TRUTH) and not is_right.all() and (is_right == is_high).all():
            # It is the probability given to the true class, which takes the answer to work out.
            return True
        if column.says(words.MODEL | words.MACHINE) or looks_like_confidence(column.finite):
            return False
        if column.is_whole and column.is_categorical and not column.says(words.PROBABILITY):
            # A review's stars follow its sentiment, but no cut of them gives the predictions.
            is_judged = (column.rows >= ENOUGH_ROWS or column.says({"rating"})) and len(
                predictions.values
            ) > 1
            return is_judged and scored_high(column, predictions, classes) is None
        if is_bare(column, self.label) or column.says(words.CONFIDENCE):
            return False
        # It may be another model's score, if it at least predicts the truth.
        is_anothers = bool(predictions.subject) and not is_unrelated(column, self.label, classes)
        return is_unrelated(column, predictions, classes) and not is_anothers

    def _for_this_truth(self, found: list[Model]) -> list[Model]:
        """In a file of several targets, without the scores that are about another."""
        scores = [each for each in found if each.rank >= Rank.RAW]
        columns = {each: self.free[each.columns[-1]] for each in scores[:MOST_PAIRED]}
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

    def _names(self, models: list[Model]) -> list[str]:
        usual = usual_positive(self.classes.names)
        return [each.name(None if usual is None else self.classes.names[usual]) for each in models]

    def _candidates(self) -> list[Model]:
        columns, label = list(self.free.values()), self.label
        # Beside `prob1_outcome`, `prob1` is that target's score, and no class's.
        others = [
            c for c in columns if not (label.echoes(c) and label.subject == c.subject != set())
        ]
        found = families(others, self.classes, label, self.predictions)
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
                    found.append(single_model(column, self.classes, self.label, self.predictions))
        return found

    def _promises(self, column: Profile) -> bool:
        said = column.says(SCORING | words.MODEL | words.LOGIT) or column.words == self.label.words
        return said or runs_together(column) or bool(named_class(column, self.classes, self.label))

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
