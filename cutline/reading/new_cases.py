"""Cases that have a score and no label yet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import counted, listed, quoted
from cutline.data.predictions import DatasetInfo
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading.arrays import Floats, Rows
from cutline.reading.dates import read_dates
from cutline.reading.detect.direction import BY_NAME, negated, turned
from cutline.reading.detect.names import is_graded
from cutline.reading.detect.profile import profiles_of
from cutline.reading.detect.score_candidates import likely_scores
from cutline.reading.filtering import Filter, condition_on, has_column
from cutline.reading.ratings import find_ratings
from cutline.reading.recipe import Recipe, recipe_in
from cutline.reading.selected import unselected
from cutline.reading.special_scores import with_finite_ends
from cutline.reading.table import Table
from cutline.reading.values import Values
from cutline.reading.vocabulary import CONFIDENCE, SOUGHT, words_of
from cutline.settings import ReadingSettings, Settings
from cutline.settings.conditions import Condition

_OF_ARRAYS = "y_score"
_NAMES_A_BATCH = {
    *("date", "day", "week", "month", "quarter", "year", "period", "time", "timestamp"),
    *("split", "fold", "partition", "batch", "run", "wave", "cohort", "snapshot"),
}
_IS_A_BATCH = re.compile(
    r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|hold.?out|(19|20)\d\d[-/ ]?([QWH]\d\d?|[01]\d)"
)


@dataclass(frozen=True, eq=False)
class NewCases:
    """`rows` are places in `table`, without its blank rows. A missing score is NaN."""

    table: Table
    rows: Rows
    scores: Floats
    counts: Floats | None
    """How many cases each row stands for, when a column says so."""
    recipe: Recipe
    damaged: dict[int, dict[str, str]]
    """The cells of each line that does not fit the header. No filter can be sure of these."""
    notes: tuple[Note, ...]

    def is_lower(self, settings: Settings) -> bool:
        """Whether lower scores mean positive."""
        return settings.is_lower(self.recipe.column) or self.recipe.model.lower_is_positive

    @property
    def nbytes(self) -> int:
        """Roughly, once they are ranked."""
        return self.table.nbytes + 56 * len(self.rows)


def recipe_of(about: DatasetInfo, model: str | None) -> Recipe:
    recipe = recipe_in(about, model)
    if recipe is None or model is None:
        raise Refusal(
            f"There is no score for one class in {about.name}, and so no threshold to apply. "
            "Choose a positive class and its score.",
            "score" if about.positive else "positive",
        )
    return recipe


def read_new_cases(
    table: Table,
    settings: ReadingSettings,
    like: DatasetInfo | None = None,
    model: str | None = None,
    cuts: Sequence[float] = (),
) -> NewCases:
    """Scored as `model` was in the data that `like` describes, or else by the settings alone.

    An infinite score is put past the `cuts` that may be applied, as well as past the other scores.
    """
    table, notes = _filtered(table, settings, like, model)
    recipe = recipe_of(like, model) if like else None
    if recipe is None or (recipe.column == _OF_ARRAYS and _OF_ARRAYS not in table.names):
        recipe = _found(table, settings, notes)
    try:
        scores, repairs = recipe.scores(table)
    except Refusal as refusal:
        if like is None or refusal.setting == "decimal":
            raise
        how = f"New cases need their scores as {like.name} has them."
        raise Refusal(f"{refusal.message.removesuffix(' Choose another column.')} {how}") from None
    scores, _, on_infinity = with_finite_ends(recipe.column, scores, cuts)
    notes += on_infinity
    counts = _counts(table, like.roles.get("count") if like else settings.count)
    if counts is not None:
        scores, counts = np.where(np.isnan(counts), np.nan, scores), np.nan_to_num(counts, nan=1)
    gaps = np.flatnonzero(np.isnan(scores))
    if len(gaps) == len(scores):
        raise Refusal(
            f"No row of {table.name} has a usable score in {quoted(recipe.column)}. "
            "Check that the model has scored these cases."
        )
    is_blank = table.blank(gaps)
    rows, gaps = np.delete(np.arange(len(scores)), gaps[is_blank]), gaps[~is_blank]
    if len(gaps):
        text = "Skipped {rows} with no usable score, the first on line {line:,}."
        line = int(table.lines(gaps[:1])[0])
        notes.append(Note(text, "warning", rows=counted(len(gaps)), line=line))
    if damaged := unselected(table).ragged_rows():
        text = (
            "Skipped {rows} with too many or too few cells, the first on line {line:,}. "
            "In the list, such a row's cells may be in the wrong columns."
        )
        notes.append(Note(text, "warning", rows=counted(len(damaged)), line=min(damaged)))
    counts = None if counts is None else counts[rows]
    said = (*table.origin.notes, *repairs, *notes)
    return NewCases(table, rows, scores[rows], counts, recipe, damaged, said)


def _filtered(
    table: Table, settings: ReadingSettings, like: DatasetInfo | None, model: str | None
) -> tuple[Table, list[Note]]:
    """A condition such as month=2026-03 picks labelled rows, and says nothing about new ones."""
    notes, clauses = list[Note](), dict[str, list[str]]()
    for each in settings.where:
        if like is None or has_column(table, each):
            clauses.setdefault(condition_on(table, each).column, []).append(each)
    if like and like.model_column in table.names:
        clauses[like.model_column] = [str(Condition(like.model_column, "=", model or ""))]
    unused = [each for each in settings.where if like and not has_column(table, each)]
    for column, conditions in clauses.items():
        if like and column == like.label:
            unused += conditions
            continue
        filter = Filter(replace(settings, where=tuple(conditions)))
        try:
            table = filter.apply(table)
        except Refusal as refusal:
            if like is None or column == like.model_column or refusal.setting != "where":
                raise
            if not _picks_labelled_rows(table, column, conditions, like):
                why = "Otherwise the list would hold cases that the filter leaves out."
                raise Refusal(f"{refusal.message} {why}") from None
            unused += conditions
            continue
        if filter.left_out:
            text = "The filter {filter} leaves {rows} out of the list."
            rows = counted(filter.left_out)
            notes.append(Note(text, "warning", filter=listed(conditions), rows=rows))
    if unused:
        text = "No new case meets the filter {filter}, so it narrows only the labelled data."
        notes.append(Note(text, "warning", filter=listed(unused)))
    return table, notes


def _picks_labelled_rows(
    table: Table, column: str, conditions: list[str], like: DatasetInfo
) -> bool:
    """Whether new cases could not be expected to meet it: it names a time, a split or a batch."""
    values = [condition_on(table, each).value for each in conditions]
    cells = table.fetch([column])[column]
    if (
        column in (like.roles.get("split"), like.roles.get("folds"))
        or _NAMES_A_BATCH.intersection(words_of(column))
        or all(map(_IS_A_BATCH.fullmatch, values))
        or cells.null_count == len(cells)
    ):
        return True
    tries = (read_dates(column, cells[:200], order) for order in ("dmy", "mdy"))
    return any(each.are_dates and not each.numbering for each in tries)


def _found(table: Table, settings: ReadingSettings, notes: list[Note]) -> Recipe:
    if settings.score_means == "confidence" or settings.predicted or settings.model_column:
        raise Refusal(
            "A confidence, predicted labels and a column of models are read by the true labels "
            "beside them. Give the labelled file too, or a plain column of scores."
        )
    ratings = find_ratings(table, settings)
    notes += ratings.notes
    names = [table.find(each, "score") for each in ratings.settings.score]
    if not names:
        taken = {getattr(settings, each) for each in ("label", "id", *ROLES)}
        free = [c for c in profiles_of(table).values() if c.name not in taken and len(c.finite)]
        names = likely_scores(free) or [c.name for c in free if is_graded(c)]
        names = names or [c.name for c in free if c.is_share and not c.is_whole]
        if len(names) != 1 or any(c.name in names and c.says(CONFIDENCE) for c in free):
            message = (
                f"It is not clear which column of {table.name} holds the score. Choose it. For a "
                "score that is worked out from several columns, give the labelled file too."
            )
            raise Refusal(message, "score", names or table.names)
        notes.append(Note("{name} was taken as the score.", name=quoted(names[0])))
    if names[1:]:
        notes.append(Note("The list follows the first score, {name}.", name=quoted(names[0])))
    meaning = settings.score_means
    recipe = Recipe.of(names[0], is_percent=meaning == "percent", ratings=ratings.order)
    denied = negated(words_of(names[0]))
    if denied and denied <= SOUGHT and not settings.positive and meaning in (None, "percent"):
        model = turned(recipe.model, names[0], " ".join(sorted(denied)), BY_NAME)
        recipe = replace(recipe, model=model)
        notes += model.notes
    return replace(recipe, missing_codes="never" if meaning == "raw" else "likely")


def _counts(table: Table, name: str | None) -> Floats | None:
    if name is None or name not in table.names:
        return None
    values = Values(table)
    values.load([], [name])
    return values.in_role(name, ROLES["count"])
