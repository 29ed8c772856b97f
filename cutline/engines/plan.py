"""What to count in an engine's table: the columns' roles, and how many distinct rows to expect."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import narwhals as nw
import pyarrow as pa

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.engines.backends import Engine, group_by
from cutline.engines.columns import Column, finite
from cutline.engines.days import day_key, refuse_unseen_zone
from cutline.engines.narrowing import narrow
from cutline.engines.whole_columns import EngineColumns
from cutline.reading import arrays
from cutline.reading.detect.class_names import too_many
from cutline.reading.detect.labels import Label, find_labels
from cutline.reading.detect.model import Model
from cutline.reading.detect.roles import Detector
from cutline.reading.filtering import Filter
from cutline.reading.label_counts import count_labels
from cutline.reading.limits import MAX_SPELLINGS
from cutline.reading.ratings import find_ratings
from cutline.reading.stacking import FEWEST_CASES, model_columns
from cutline.reading.training import TrainingFilter
from cutline.settings import Settings
from cutline.settings.reading import NO_COLUMN


@dataclass(frozen=True)
class Score:
    """One model's score as a single number in the engine."""

    name: str
    model: Model
    column: Column
    place: int | None

    @property
    def number(self) -> nw.Expr:
        return self.column.number(self.place)


@dataclass(frozen=True)
class Survey:
    distinct_rows: int
    distinct: dict[str, int]
    ranges: dict[str, tuple[float, float]]
    unreadable: dict[str, str]
    """For a column of text, an example of a number that the engine cannot read."""

    def is_past(self, most: int) -> bool:
        """Whether there are models, and each has a range and more than `most` distinct rows."""
        counts = (self.distinct_rows, *self.distinct.values())
        has_ranges = bool(self.ranges) and all(None not in each for each in self.ranges.values())
        return has_ranges and min(counts) > most


class Plan:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.engine, self.settings = engine, settings
        with engine.step("Finding the columns"):
            whole = engine.sample()
        self.filter = Filter(settings)
        self.training = TrainingFilter(settings, self.filter)
        self.sample = narrow(engine, narrow(engine, whole, self.filter), self.training)
        self.column = cache(lambda name: Column(engine, self.sample, name))
        reading = settings.reading
        self._refuse_several_labels(find_labels(self.sample, reading, {}))
        asked = EngineColumns(engine, self.sample)
        self.ratings = find_ratings(self.sample, reading, asked.values)
        ranked = self.ratings.ranked(self.sample)
        self.detector = found = Detector(ranked, self.ratings.settings, whole=asked)
        self._refuse_stacked(model_columns(self.sample, reading))
        named = dict[str, str | None](settings.dividing)
        named |= {each: found.roles.get(each) for each in ("split", "folds")}
        self.dividing = {each: self.sample.find(n, each) for each, n in named.items() if n}
        """For each setting that divides the rows, its column, which comes back with the counts."""
        for setting, name in self.dividing.items():
            refuse_unseen_zone(engine, name, setting)
        self.detected = detected = found.detect(self._label_counts())
        texts = (
            detected.label,
            *detected.predicted_columns,
            *self.dividing.values(),
            *found.holding("labels").values(),
        )
        self.texts = list(dict.fromkeys(filter(None, texts)))
        self.summed = found.holding("numbers")
        scores = (name for model in detected.models for name in model.columns)
        self.every = [*self.texts, *self.summed.values(), *scores]
        self.scores = [score for model in detected.models if (score := self._score(model))]

    def key(self, name: str) -> nw.Expr:
        """What to group by. A column that only gives the date needs no time of day."""
        if [each for each, column in self.dividing.items() if column == name] == ["date"]:
            return day_key(self.engine, self.sample, self.column(name))
        return self.column(name).raw

    def _counted(self, *names: str) -> pa.Table:
        keys = {f"k{at}": self.column(name).raw for at, name in enumerate(names)}
        with self.engine.step(f"Listing the values in {quoted(names[0])}"):
            query = group_by(self.engine.frame, keys, {}).head(MAX_SPELLINGS)
            return self.engine.collect(query)

    def _refuse_several_labels(self, labels: Sequence[Label]) -> None:
        if not labels or not (labels[0].is_listed or self.settings.each_label):
            return
        raise Refusal(
            f"A case can have several labels here, such as {listed([x.name for x in labels[:2]])}, "
            f"and {self.engine.title} counts only one truth at a time. Load the data as one file "
            "or data frame, or give one label a column of 1 and 0 and choose that as the truth.",
            "label",
        )

    def _refuse_stacked(self, columns: Sequence[str]) -> None:
        """Models of the same cases show themselves by having as many of each class."""
        for name in columns:
            classes = defaultdict[object, set[object]](set)
            sizes = Counter[object]()
            for row in self._counted(name, self.detector.label).to_pylist():
                classes[row["k0"]].add((row["k1"], row["rows"]))
                sizes[row["k0"]] += row["rows"]
            are_alike = len(set(map(frozenset, classes.values()))) == 1
            if self.settings.model_column or (are_alike and min(sizes.values()) >= FEWEST_CASES):
                raise Refusal(
                    f"The models in {quoted(name)} cannot be paired case by case, because "
                    f"{self.engine.title} brings back only counts. Group by that column, filter to "
                    f"one model, or give each model a column of scores. If every row is a case of "
                    f"its own, choose “{NO_COLUMN}” as the model column.",
                    "model_column",
                    [NO_COLUMN],
                )

    def _label_counts(self) -> dict[str, float]:
        found = self.detector
        for setting, name in (("label", found.label), ("predicted", found.predicted)):
            doubtful = name and not found.columns[name].is_categorical
            if name and doubtful and (about := self.distinct(name)) > MAX_SPELLINGS:
                raise too_many(name, about, setting)
        counts = self._count_labels(())
        # Only a third label can be a heading, which shows itself by never having a score.
        likely = found.likely_scores()
        return self._count_labels(likely) if likely and len(counts.keys() - {""}) > 2 else counts

    def _count_labels(self, scores: Sequence[str]) -> dict[str, float]:
        found, sums = self.detector, {}
        if scores:
            scored = (self.column(name).has_number.fill_null(False) for name in scores)
            sums["scored"] = nw.any_horizontal(*scored, ignore_nulls=True).cast(nw.Int32())
        if name := found.roles.get("count"):
            sums["cases"] = finite(self.column(name).number())
        with self.engine.step("Checking the labels" if scores else "Counting the labels"):
            query = group_by(self.engine.frame, {"label": self.column(found.label).raw}, sums)
            table = self.engine.collect(query)
        codes, texts = arrays.encode(self.engine.for_reader({found.label: table["label"]})[0])
        rows = arrays.to_floats(table["rows"])
        if not self.engine.is_narrowed:
            self.engine.check_rows(int(rows.sum()))
        count = arrays.to_floats(table["cases"]) if "cases" in sums else None
        seen = arrays.to_floats(table["scored"]) > 0 if scores else None
        return count_labels(codes, texts, count, seen, rows)

    def distinct(self, *names: str) -> int:
        keys = {f"k{at}": self.key(name) for at, name in enumerate(names)}
        with self.engine.step(f"Estimating the distinct values in {listed(names)}"):
            return int(self.engine.survey(self.engine.frame.select(**keys), [list(keys)], [])[0])

    def _score(self, model: Model) -> Score | None:
        """None when it takes several columns to work the score out."""
        positive = self.detected.positive
        if positive is None or model.logits or model.ranked:
            return None
        column = self.column(name := model.name(positive))
        if model.vector != column.is_list:
            return None
        place = model.classes.index(positive) if positive in model.classes else 1
        return Score(name, model, column, place if model.vector else None)

    def survey(self, head: int | None = None, first: Survey | None = None) -> Survey:
        """Of every row, or of the `head` rows. With `first`, its estimates are kept."""
        raw = {name: f"r{at}" for at, name in enumerate(dict.fromkeys(self.every))}
        numbers = {each.name: f"n{at}" for at, each in enumerate(self.scores)}
        read = [*numbers, *self.summed.values()]
        unreadable = {
            n: f"o{at}" for at, n in enumerate(read) if self.column(n).unreadable is not None
        }
        frame = self.engine.frame.select(
            **{key: self.key(name) for name, key in raw.items()},
            **{numbers[each.name]: each.number for each in self.scores},
            **{key: self.column(name).unreadable for name, key in unreadable.items()},  # type: ignore[arg-type]
        )
        frame = frame.head(head) if head else frame
        if first and not unreadable:
            # Parquet skips the row groups that lie wholly inside the ranges found so far.
            known = ((nw.col(numbers[name]), *each) for name, each in first.ranges.items())
            outside = ((score <= low) | (score >= high) for score, low, high in known)
            frame = frame.filter(nw.any_horizontal(*outside, ignore_nulls=False))
        if numbers:
            frame = frame.with_columns(*(finite(nw.col(key)) for key in numbers.values()))
        # Two classes can only double the distinct rows, which is not worth reading the labels for.
        two = len(self.detected.classes.names) == 2 and len(raw) > 1
        keys = {name: key for name, key in raw.items() if not (two and name == self.detected.label)}
        texts = [keys[name] for name in self.texts if name in keys]
        sets = [list(keys.values())]
        if not (alone := len(keys) == len(texts) + 1 and len(numbers) == 1):
            sets += [[*texts, key] for key in numbers.values()]
        sets = [] if first else sets
        with self.engine.step("Finding the ranges" if first else "Estimating the distinct scores"):
            found = self.engine.survey(frame, sets, [*numbers.values(), *unreadable.values()])
        ends = list(zip(found[len(sets) :: 2], found[len(sets) + 1 :: 2], strict=True))
        distinct = dict(zip(numbers, found if alone else found[1:], strict=False))
        return Survey(
            first.distinct_rows if first else found[0],
            first.distinct if first else distinct,
            dict(zip(numbers, ends, strict=False)),
            {
                name: low
                for name, (low, _) in zip(unreadable, ends[len(numbers) :], strict=True)
                if low
            },
        )
