"""From a table to `Predictions`, whether its rows were read or were counted by an engine."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import About, Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES, sums_of
from cutline.metrics import COUNT, WEIGHT, Sums, mass_of
from cutline.reading.arrays import Floats, Mask
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.detect.class_names import Classes, key_of
from cutline.reading.detect.profile import profiles_of
from cutline.reading.detect.roles import Detection, Detector
from cutline.reading.detect.truth import find_label
from cutline.reading.filtering import Filter
from cutline.reading.formats.frames import table_from_frame
from cutline.reading.joining import JoinedTable, link
from cutline.reading.label_counts import count_labels
from cutline.reading.skipping import Fault, missing_truth, missing_value_code, usable_rows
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
    label, notes, sources = None, list[Note](), list[Sequence[str]]()
    filter = Filter(settings)
    table = filter.apply(table, only_its_own=labels is not None or bool(others))
    if labels is not None or others:
        linked = [*others, labels] if labels is not None else others
        joined = JoinedTable(table, [link(table, each, settings) for each in linked])
        sources = [table.names, *(list(own.values()) for own in joined.renamed[: len(others)])]
        if labels is not None:
            label, notes = _label_in(labels, list(joined.renamed[-1]), settings)
            settings = replace(settings, label=joined.renamed[-1][label])
        table = filter.apply(joined)
    detector = Detector(table, settings, sources)
    if others and labels is None:
        joined.check_same(detector.label)
    predictions = _read(table, detector, report)
    about = replace(predictions.about, is_joined=bool(sources), has_sheets=has_sheets)
    about = replace(about, label=label or about.label, notes=(*notes, *about.notes))
    report(1.0, "Done")
    return replace(predictions, about=filter.recorded(about))


def _label_in(labels: Table, names: list[str], settings: ReadingSettings) -> tuple[str, list[Note]]:
    if settings.label is not None and (name := labels.find(settings.label, "label")) in names:
        return name, []
    if len(names) == 1:
        return names[0], []
    return find_label(labels.name, (c for c in profiles_of(labels).values() if c.name in names))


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
    table, settings = values.table, detector.settings
    classes, positive, notes = found.classes, found.positive, [*table.origin.notes, *found.notes]
    values.load(found.predicted_columns, [name for model in found.models for name in model.columns])
    roles = {role: values.in_role(name, ROLES[role]) for role, name in detector.roles.items()}
    predicted, faults = None, list[Fault]()
    if found.predicted:
        classes, predicted = values.predicted(found.predicted, classes)
        faults.append(Fault(predicted < 0, "no predicted label"))
    if len(classes.names) > len(found.classes.names) and settings.positive is None:
        text = "{name} has classes that are never the truth."
        notes.append(Note(text, "warning" if positive else "info", name=quoted(found.predicted)))
    scores, matrix = dict[str, Floats](), None
    for model in found.models:
        if positive is None:
            matrix = values.class_scores(model, classes)
            faults.append(Fault(np.asarray(~np.isfinite(matrix).all(axis=1)), "a missing score"))
            continue
        name, said = model.name(positive), predicted
        if model.predicted and model.predicted != found.predicted:
            said = values.predicted(model.predicted, classes)[1]
            faults.append(Fault(said < 0, "no predicted label"))
        scores[name] = values.score(model, classes, positive, said, settings.score_means)
        notes += missing_value_code(table, name, scores[name])
        faults.append(
            values.fault(name, scores[name], "no score" if len(found.models) == 1 else None)
        )
    for role, name in detector.roles.items():
        if ROLES[role].holds == "numbers":
            faults.append(values.fault(name, roles[role]))
        else:
            faults.append(Fault(np.isnan(roles[role]), f"nothing in {quoted(name)}"))

    codes, texts = values.labels(found.label, "label")
    truth = np.array([classes.index(cell) for cell in texts], np.int16).take(codes, mode="clip")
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
    faults.append(Fault(truth < 0, "no true label", lambda row: _no_label(texts[codes[row]])))
    usable = usable_rows(table, faults)

    def kept(column: Any) -> Any:
        return column if column is None or usable.kept is None else column[usable.kept]

    truth, matrix, predicted = kept(truth), kept(matrix), None if scores else kept(predicted)
    if predicted is None and matrix is not None:
        predicted = matrix.argmax(axis=1).astype(np.int16)
        notes.append(Note("Each case's predicted class is the one with its highest score."))
    sums = _sums(table, {role: roles[role] for role in detector.holding("numbers")})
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
        predicted=None if scores else found.predicted,
        classes=classes.names,
        positive=positive,
        roles=detector.roles,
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
    """`y_score` is a score for each case, a column for each class, a dict of models, or None."""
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
    columns = dict(given.values())
    if clash := columns.keys() & scores.keys():
        raise Refusal(f"A model cannot be called {quoted(clash.pop())}. Give it another name.")
    table = table_from_frame(columns | dict(scores), "the arrays")
    chosen: dict[str, Any] = {role: given[role][0] if role in given else None for role in roles}
    reading = ReadingSettings(
        score=table.names[len(columns) :],
        positive=settings.positive,
        score_means=settings.score_means or "positive",
        missing_as_negative=settings.missing_as_negative,
        **chosen,
    )
    has_parts = given.keys() & {"split", "folds"}
    return replace(read_predictions(table, reading), columns=table if has_parts else None)
