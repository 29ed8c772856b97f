"""The steps from tables in memory to `Predictions`: filter, join, detect and assemble."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cutline.data.phrases import quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading.assemble import assemble
from cutline.reading.detect.labels import find_labels
from cutline.reading.detect.roles import Detector
from cutline.reading.filtering import Filter
from cutline.reading.formats.frames import table_from_frame
from cutline.reading.joined import JoinedTable, Unmatched, unmatched_in
from cutline.reading.joining import link
from cutline.reading.label_counts import count_labels
from cutline.reading.ratings import find_ratings
from cutline.reading.rewritten import with_one_truth, with_ticks_read
from cutline.reading.sampled import with_sampling
from cutline.reading.selected import SelectedTable
from cutline.reading.several_labels import label_columns, read_labels
from cutline.reading.stacking import Stacks
from cutline.reading.strata import with_strata
from cutline.reading.table import Table
from cutline.reading.training import TrainingFilter
from cutline.reading.values import Values
from cutline.settings import ReadingSettings

Progress = Callable[[float, str], None]
_MASTER_LIST = 0.2
"""A file of labels with more than this share unmatched may cover other cases too."""


def read_predictions(
    table: Table,
    settings: ReadingSettings,
    labels: Table | None = None,
    others: Sequence[Table] = (),
    progress: Progress | None = None,
) -> Predictions:
    """`labels` holds the truth, when `table` does not. `others` hold more models' scores."""
    report = progress or (lambda _share, _step: None)
    report(0.05, "Finding the columns")
    origins = [each.origin for each in (table, labels, *others) if each is not None]
    sources, truths = list[Sequence[str]](), dict[str, str]()
    filter = Filter(settings)
    training = TrainingFilter(settings, filter)
    linked = [*others, labels] if labels is not None else others
    table = training.apply(filter.apply(table, only_its_own=bool(linked)))
    was_filtered = isinstance(table, SelectedTable)
    stacks = Stacks(table, settings)
    settings = stacks.without_models(settings)
    if linked:
        joined = JoinedTable(
            table, [link(table, each, settings, stacks.ids_repeat) for each in linked]
        )
        sources = [table.names, *(list(own.values()) for own in joined.renamed[: len(others)])]
        if labels is not None:
            truths = {new: old for old, new in joined.renamed[-1].items()}
            named = settings.label and joined.renamed[-1].get(labels.find(settings.label, "label"))
            settings = replace(settings, label=named)
        table = training.apply(filter.apply(joined))
        _sample_the_first_file(table)
        if table is not joined or joined.unmatched.strays:
            stacks = stacks.on(table)
    unmatched = unmatched_in(table)
    table, settings = with_one_truth(with_ticks_read(table, settings), settings, truths)
    if not others and (several := find_labels(table, settings, truths)):
        predictions = read_labels(table, settings, several, partial(_read_one, unmatched))
    else:
        ratings = find_ratings(table, settings)
        table = ratings.ranked(table)
        detector = Detector(table, ratings.settings, sources, list(truths))
        if others and labels is None:
            joined.check_same(detector.label)
        predictions = ratings.recorded(_read(table, detector, unmatched, report))
    predictions = with_sampling(with_strata(stacks.compared(predictions), settings), settings)
    doubt = _unscored_doubt(predictions, unmatched, was_filtered)
    about = replace(
        predictions.about,
        is_joined=bool(sources),
        has_sheets=any(each.sheets for each in origins),
        has_separator=any(each.separator for each in origins),
    )
    about = replace(about, label=truths.get(about.label, about.label), unscored_doubt=doubt)
    each = {
        name: replace(own, about=replace(own.about, unscored_doubt=doubt))
        for name, own in predictions.each.items()
    }
    report(1.0, "Done")
    return replace(predictions, about=filter.recorded(training.recorded(about)), each=each)


def _sample_the_first_file(table: Table) -> None:
    """A long list of labels for other cases would leave few scores in the sample."""
    unmatched = unmatched_in(table)
    if unmatched and 0 < unmatched.strays < len(table):
        table.sample = SelectedTable(table, np.arange(len(table) - unmatched.strays)).sample


def _unscored_doubt(found: Predictions, unmatched: Unmatched | None, was_filtered: bool) -> str:
    if not (unmatched and unmatched.strays):
        return ""
    if unmatched.strays > _MASTER_LIST * (unmatched.strays + found.about.rows):
        return "That is over a fifth of the labels, so their file may list other cases too."
    if was_filtered or "split" in found.about.roles:
        return "The filter or the split may not be able to tell where they belong."
    return ""


def _read_one(unmatched: Unmatched | None, table: Table, settings: ReadingSettings) -> Predictions:
    return _read(table, Detector(table, settings, [], []), unmatched, lambda _share, _step: None)


def _read(
    table: Table, detector: Detector, unmatched: Unmatched | None, report: Progress
) -> Predictions:
    report(0.2, "Reading the rows")
    likely, values = detector.likely_scores(), Values(table)
    labels, numbers = (list(detector.holding(each).values()) for each in ("labels", "numbers"))
    values.load([detector.label, *labels], [*likely, *numbers])
    # Cases that only a joined file has must not bring classes of their own.
    own = slice(-unmatched.strays or None) if unmatched else slice(None)
    name = detector.roles.get("count")
    count = values.in_role(name, ROLES["count"])[own] if name else None
    codes, texts = values.labels(detector.label, "label")
    report(0.7, "Checking the labels and scores")
    scored = np.logical_or.reduce([values.is_scored(n)[own] for n in likely]) if likely else None
    found = detector.detect(count_labels(codes[own], texts, count, scored))
    return assemble(values, detector, found, unmatched)


def from_arrays(
    y_true: Any,
    y_score: Any,
    settings: ReadingSettings,
    **per_row: Any,
) -> Predictions:
    """`y_score` is a score, a column for each class or label, a dict of models, or None."""
    scores = (
        y_score if isinstance(y_score, Mapping) else {} if y_score is None else {"y_score": y_score}
    )
    if not scores and per_row.get("predicted") is None:
        raise Refusal("There are no scores. Give a score, or a predicted label, for each case.")
    names = {"label": "y_true", "predicted": "y_pred", "weight": "sample_weight"}
    names["count"] = "sample_count"
    roles = {
        role: (names.get(role, role), each) for role, each in {"label": y_true, **per_row}.items()
    }
    given = {role: pair for role, pair in roles.items() if pair[1] is not None or role == "label"}
    if several := label_columns(y_true, y_score):
        del given["label"]
        truths, scores = several
        table = table_from_frame(truths | scores | dict(given.values()), "the arrays")
        named: dict[str, Any] = {role: name for role, (name, _) in given.items()}
        how = ReadingSettings(each_label=tuple(truths), positive=settings.positive, **named)
        return read_predictions(table, how)
    columns = dict(given.values())
    if clash := columns.keys() & scores.keys():
        raise Refusal(f"A model cannot be called {quoted(clash.pop())}. Give it another name.")
    table = table_from_frame(columns | dict(scores), "the arrays")
    chosen: dict[str, Any] = {role: given[role][0] if role in given else None for role in roles}
    reading = ReadingSettings(
        score=table.names[len(columns) :],
        positive=settings.positive,
        score_means=settings.score_means or "positive",
        score_order=settings.score_order,
        missing_as_negative=settings.missing_as_negative,
        tune_on=settings.tune_on,
        **chosen,
    )
    found = read_predictions(table, reading)
    if isinstance(some := found.columns, SelectedTable):
        # Training rows were left out, and arrays such as the groups still have them.
        others = found.incomplete
        others = others and replace(others, kept=some.rows[others.places])
        found = replace(found, kept=some.rows[found.places], incomplete=others)
    return replace(found, columns=table if given.keys() & {"split", "folds"} else None)
