"""From a table to `Predictions`, whether its rows were read or were counted by an engine."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import About, Pending, Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES, sums_of
from cutline.metrics import COUNT, WEIGHT, Sums, mass_of
from cutline.reading.amounts import currency_of, sizes
from cutline.reading.arrays import Floats, Mask
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.detect.class_names import Classes, key_of
from cutline.reading.detect.labels import find_labels
from cutline.reading.detect.roles import Detection, Detector
from cutline.reading.filtering import Filter
from cutline.reading.formats.frames import table_from_frame
from cutline.reading.joining import JoinedTable, link
from cutline.reading.label_counts import count_labels
from cutline.reading.model_output import ModelOutput
from cutline.reading.ratings import find_ratings
from cutline.reading.several_labels import label_columns, read_labels
from cutline.reading.skipping import Fault, missing_truth, usable_rows
from cutline.reading.stacking import Stacks
from cutline.reading.table import Table
from cutline.reading.values import Values
from cutline.reading.vocabulary import may_be_gap
from cutline.settings import ReadingSettings

Progress = Callable[[float, str], None]
NO_LABEL = "(no label)"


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
    if source := table.origin.source:
        # Hashing frees the interpreter, so it runs beside the detection.
        threading.Thread(target=lambda: source.sha256).start()
    has_sheets = any(each.sheets for each in (table, labels, *others) if each is not None)
    sources, truths = list[Sequence[str]](), dict[str, str]()
    filter = Filter(settings)
    table = filter.apply(table, only_its_own=labels is not None or bool(others))
    stacks = Stacks(table, settings)
    settings = stacks.without_models(settings)
    if labels is not None or others:
        linked = [*others, labels] if labels is not None else others
        joined = JoinedTable(
            table, [link(table, each, settings, stacks.ids_repeat) for each in linked]
        )
        sources = [table.names, *(list(own.values()) for own in joined.renamed[: len(others)])]
        if labels is not None:
            truths = {new: old for old, new in joined.renamed[-1].items()}
            named = settings.label and joined.renamed[-1].get(labels.find(settings.label, "label"))
            settings = replace(settings, label=named)
        if (table := filter.apply(joined)) is not joined:
            stacks = stacks.on(table)
    if not others and (several := find_labels(table, settings, truths)):
        predictions = read_labels(table, settings, several, _read_one)
    else:
        ratings = find_ratings(table, settings)
        table = ratings.ranked(table)
        detector = Detector(table, ratings.settings, sources, list(truths))
        if others and labels is None:
            joined.check_same(detector.label)
        predictions = ratings.recorded(_read(table, detector, report))
    predictions = stacks.compared(predictions)
    about = replace(predictions.about, is_joined=bool(sources), has_sheets=has_sheets)
    about = replace(about, label=truths.get(about.label, about.label))
    report(1.0, "Done")
    return replace(predictions, about=filter.recorded(about))


def _read_one(table: Table, settings: ReadingSettings) -> Predictions:
    return _read(table, Detector(table, settings, [], []), lambda _share, _step: None)


def _read(table: Table, detector: Detector, report: Progress) -> Predictions:
    report(0.2, "Reading the rows")
    likely, values = detector.likely_scores(), Values(table)
    labels, numbers = (list(detector.holding(each).values()) for each in ("labels", "numbers"))
    values.load([detector.label, *labels], [*likely, *numbers])
    name = detector.roles.get("count")
    count = values.in_role(name, ROLES["count"]) if name else None
    codes, texts = values.labels(detector.label, "label")
    report(0.7, "Checking the labels and scores")
    scored = np.logical_or.reduce([values.is_scored(name) for name in likely]) if likely else None
    return assemble(values, detector, detector.detect(count_labels(codes, texts, count, scored)))


def assemble(values: Values, detector: Detector, found: Detection) -> Predictions:
    """The usable rows of a table whose columns' roles are known."""
    with detector.naming_the_truth():
        return _assemble(values, detector, found)


def _assemble(values: Values, detector: Detector, found: Detection) -> Predictions:
    table, settings = values.table, detector.settings
    classes, positive, notes = found.classes, found.positive, [*table.origin.notes, *found.notes]
    values.load(found.predicted_columns, [name for model in found.models for name in model.columns])
    roles = {role: values.in_role(name, ROLES[role]) for role, name in detector.roles.items()}
    codes, texts = values.labels(found.label, "label")
    truth = np.array([classes.index(cell) for cell in texts], np.int16).take(codes, mode="clip")
    outputs = ModelOutput(values, found, truth, settings.score_means)
    classes, predicted, scores, matrix = (
        outputs.classes,
        outputs.predicted,
        outputs.scores,
        outputs.matrix,
    )
    faults = outputs.faults
    notes += outputs.notes
    for role, name in detector.roles.items():
        if ROLES[role].is_lenient:
            continue
        if ROLES[role].holds == "numbers":
            faults.append(values.fault(name, roles[role]))
        else:
            faults.append(Fault(np.isnan(roles[role]), f"nothing in {quoted(name)}"))

    if (unlabelled := truth < 0).any():
        # A heading or a total among the rows has no class either, but is no missing label.
        unlabelled &= np.array([may_be_gap(key_of(cell)) for cell in texts])[codes]
        if settings.missing_as_negative:
            unlabelled &= ~np.logical_or.reduce([fault.rows for fault in faults])
            classes = _count_as_negative(truth, unlabelled, classes, positive)
            rows = counted(rows_in(table, unlabelled))
            notes.append(Note("Counted {rows} without a true label as negative.", rows=rows))
        elif scores:
            one_class = sum(map(bool, classes.counts)) == 1
            notes += missing_truth(table, next(iter(scores.values())), unlabelled, one_class)
    if len(scores) > 1 and len({fault.rows.tobytes() for fault in faults}) > 1:
        notes.append(Note("The models are compared on the rows that all of them scored."))
    waits = unlabelled & (truth < 0) if scores and unlabelled.any() else None
    if waits is not None:
        waits &= ~np.logical_or.reduce([fault.rows for fault in faults])
    faults.append(Fault(truth < 0, "no true label", lambda row: _no_label(texts[codes[row]])))
    for role, name in detector.roles.items():
        if ROLES[role].is_lenient:
            used = ~np.logical_or.reduce([fault.rows for fault in faults])
            roles[role], repairs = sizes(table, name, roles[role], used)
            notes += repairs
    usable = usable_rows(table, faults)
    cut, why = outputs.own_cut(usable.kept)
    notes += why

    def kept(column: Any) -> Any:
        return column if column is None or usable.kept is None else column[usable.kept]

    truth, matrix, predicted = kept(truth), kept(matrix), None if scores else kept(predicted)
    if predicted is None and matrix is not None:
        predicted = matrix.argmax(axis=1).astype(np.int16)
        notes.append(Note("Each case's predicted class is the one with its highest score."))
    sums = _sums(table, {role: roles[role] for role in detector.holding("numbers")})
    pending = None
    if waits is not None and len(places := np.flatnonzero(waits)):
        scored, summed = ({n: each[places] for n, each in own.items()} for own in (scores, sums))
        pending = Pending(scored, summed, places)
    sums = {name: kept(each) for name, each in sums.items()}
    _check_total(sums)
    if truth.min() == truth.max():
        text = (
            "Every case is {name}. With only one class, the curves and some of the measures "
            "cannot be worked out."
        )
        notes.append(Note(text, "warning", name=quoted(classes.names[truth[0]])))
    parsed = [
        *(scores or (c for m in found.models for c in m.columns)),
        *detector.holding("numbers").values(),
    ]
    about = About(
        name=table.name,
        sha256=table.origin.source.sha256 if table.origin.source else None,
        rows=usable.rows,
        rows_skipped=usable.skipped,
        skipped=usable.first_skipped,
        label=found.label,
        scores=tuple(scores),
        recipes=outputs.recipes,
        predicted=None if scores else found.predicted,
        classes=classes.names,
        positive=positive,
        own_cut=cut,
        is_recoded=bool(found.codes),
        roles=detector.roles,
        currency=currency_of(table, detector.roles["amount"]) if "amount" in detector.roles else "",
        notes=tuple(dict.fromkeys([*notes, *values.notes(parsed), *usable.notes])),
    )
    return Predictions(
        about=about,
        truth=truth,
        scores={name: kept(score) for name, score in scores.items()},
        predicted=predicted,
        class_scores=matrix,
        sums=sums,
        labels={role: kept(roles[role]) for role in detector.holding("labels")},
        columns=table,
        kept=usable.kept,
        pending=pending,
    )


def _count_as_negative(
    truth: NDArray[np.int16], unlabelled: Mask, classes: Classes, positive: str | None
) -> Classes:
    """Give the unlabelled a negative class, in place."""
    if positive is None:
        message = "Rows without a label can count as negative only once a positive class is chosen."
        raise Refusal(message, "positive", classes.names)
    if len(classes.names) > 2:
        classes = classes.adding(NO_LABEL)
    truth[unlabelled] = max(place for place, name in enumerate(classes.names) if name != positive)
    return classes


def _no_label(cell: str) -> Note | None:
    return Note("{cell} is not a class", cell=Private(cell)) if cell.strip() else None


def _sums(table: Table, numbers: Mapping[str, Floats]) -> Sums:
    with np.errstate(over="ignore", invalid="ignore"):
        if not isinstance(table, CountedTable):
            return sums_of(numbers)
        own = table.sums or {n: each * table.multiplicity for n, each in sums_of(numbers).items()}
        return {COUNT: table.multiplicity, **own}


def _check_total(sums: Sums) -> None:
    with np.errstate(over="ignore"):
        total = 1 if (mass := mass_of(sums)) is None else mass.sum()
    if not 0 < total < 1e100:
        size = "zero, so there is nothing to measure" if total == 0 else "too much to work with"
        role = "weight" if WEIGHT in sums else "count"
        raise Refusal(f"The {role}s add up to {size}. Choose another column.", role)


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
        **chosen,
    )
    has_parts = given.keys() & {"split", "folds"}
    return replace(read_predictions(table, reading), columns=table if has_parts else None)
