"""From a table to `Predictions`."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.predictions import About, Predictions
from cutline.data.refusal import Refusal
from cutline.reading import remarks
from cutline.reading.arrays import Floats
from cutline.reading.detect.profile import profiles_of
from cutline.reading.detect.roles import Detector, Roles
from cutline.reading.detect.truth import find_label
from cutline.reading.formats.frames import table_from_frame
from cutline.reading.joining import JoinedTable, link
from cutline.reading.label_counts import count_labels
from cutline.reading.skipping import Fault, missing_truth, sift, stand_ins
from cutline.reading.table import Table
from cutline.reading.values import Values
from cutline.settings import ReadingSettings

Progress = Callable[[float, str], None]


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
    if labels is not None or others:
        linked = [*others, labels] if labels is not None else others
        joined = JoinedTable(table, [link(table, each, settings.id) for each in linked])
        sources = [table.names, *(list(own.values()) for own in joined.renamed[: len(others)])]
        if labels is not None:
            label, notes = _label_in(labels, list(joined.renamed[-1]), settings)
            settings = replace(settings, label=joined.renamed[-1][label])
        table = joined
    detector = Detector(table, settings, sources)
    if isinstance(table, JoinedTable) and labels is None:
        table.check_same(detector.label)
    predictions = _read(table, detector, report)
    about = replace(predictions.about, is_joined=bool(sources), has_sheets=has_sheets)
    about = replace(about, label=label or about.label, notes=(*notes, *about.notes))
    report(1.0, "Done")
    return replace(predictions, about=about)


def _label_in(labels: Table, names: list[str], settings: ReadingSettings) -> tuple[str, list[Note]]:
    if settings.label is not None and (name := labels.find(settings.label, "label")) in names:
        return name, []
    if len(names) == 1:
        return names[0], []
    return find_label(labels.name, (c for c in profiles_of(labels).values() if c.name in names))


def _read(table: Table, detector: Detector, report: Progress) -> Predictions:
    settings = detector.settings
    report(0.2, "Reading the rows")
    likely = detector.likely_scores()
    amounts = {"weight": detector.weight, "count": detector.count}
    values = Values(table)
    values.load([detector.label], [*likely, *filter(None, amounts.values())])
    weight, count = (values.amounts(name, role) if name else None for role, name in amounts.items())
    codes, texts = values.labels(detector.label, "label")
    report(0.7, "Checking the labels and scores")
    scored = np.logical_or.reduce([values.is_scored(name) for name in likely]) if likely else None
    counts, strays = count_labels(codes, texts, count, scored)
    roles = detector.roles(counts)
    classes, notes = roles.classes, [*table.origin.notes, *roles.notes]

    values.load(
        [roles.predicted] if roles.predicted else [], [c for m in roles.models for c in m.columns]
    )
    predicted, faults = None, list[Fault]()
    if roles.predicted:
        classes, predicted = values.predicted(roles.predicted, classes)
        faults.append(Fault(predicted < 0, "no predicted label"))
    positive = roles.positive
    if len(classes.names) > len(roles.classes.names) and settings.positive is None:
        text = f"{quoted(roles.predicted)} has classes that are never the truth."
        notes.append(Note(text, "warning" if positive else "info"))
    scores, matrix = dict[str, Floats](), None
    for model in roles.models:
        if positive is None:
            matrix = values.class_scores(model, classes)
            faults.append(Fault(~np.isfinite(matrix.sum(axis=1)), "a missing score"))
            continue
        name = model.name(positive)
        said = predicted
        if model.predicted and model.predicted != roles.predicted:
            values.load([model.predicted], [])
            said = values.predicted(model.predicted, classes)[1]
            faults.append(Fault(said < 0, "no predicted label"))
        scores[name] = values.score(model, classes, positive, said, settings.score_means)
        notes += stand_ins(name, scores[name])
        faults.append(
            values.fault(name, scores[name], "no score" if len(roles.models) == 1 else None)
        )
    for column, amount in zip(amounts.values(), (weight, count), strict=True):
        if column and amount is not None:
            faults.append(values.fault(column, amount))

    truth = np.array([classes.index(text) for text in texts], np.int16).take(codes, mode="clip")
    unlabelled = truth < 0
    stray = np.isin(codes, strays) if strays else np.False_
    if settings.missing_as_negative and unlabelled.any():
        unlabelled &= ~stray & ~np.logical_or.reduce([fault.rows for fault in faults])
        rows = int(unlabelled.sum())
        classes, note = remarks.count_as_negative(truth, unlabelled, rows, classes, positive)
        notes.append(note)
    elif scores and unlabelled.any():
        one_class = sum(map(bool, classes.counts)) == 1
        notes += missing_truth(next(iter(scores.values())), unlabelled & ~stray, one_class)
    faults.append(Fault(truth < 0, "no true label", lambda row: _no_label(texts[codes[row]])))

    sifted = sift(table, faults)
    if len(scores) > 1 and len({fault.rows.tobytes() for fault in faults[:-1]}) > 1:
        notes.append(remarks.COMMON_ROWS)

    def kept(column: Any) -> Any:
        return column if column is None or sifted.kept is None else column[sifted.kept]

    truth, weight, count, matrix = map(kept, (truth, weight, count, matrix))
    predicted = None if scores else kept(predicted)
    if predicted is None and matrix is not None:
        predicted, note = remarks.highest_scoring(matrix)
        notes.append(note)
    _check_amounts(weight, count)
    notes += remarks.one_class_only(truth, classes)
    source = table.origin.source
    about = About(
        name=table.name,
        sha256=source.sha256 if source else None,
        rows=len(truth),
        rows_skipped=sifted.skipped,
        skipped=sifted.first,
        label=roles.label,
        scores=tuple(scores),
        predicted=None if scores else roles.predicted,
        classes=classes.names,
        positive=positive,
        weight=detector.weight,
        count=detector.count,
        notes=tuple(dict.fromkeys([*notes, *values.notes(_used(roles, amounts)), *sifted.notes])),
    )
    return Predictions(
        about=about,
        truth=truth,
        scores={name: kept(score) for name, score in scores.items()},
        predicted=predicted,
        class_scores=matrix,
        weight=weight,
        count=count,
        columns=table,
        kept=sifted.kept,
    )


def _no_label(cell: str) -> str | None:
    return f"{quoted(cell)} is not a class" if cell.strip() else None


def _used(roles: Roles, amounts: Mapping[str, str | None]) -> list[str]:
    models = [
        [model.name(roles.positive)] if roles.positive else model.columns for model in roles.models
    ]
    return [name for names in models for name in names] + [n for n in amounts.values() if n]


def _check_amounts(weight: Floats | None, count: Floats | None) -> None:
    given = [each for each in (weight, count) if each is not None]
    with np.errstate(over="ignore"):
        total = np.prod(given, axis=0).sum() if given else 1
    if not 0 < total < 1e100:
        size = "zero, so there is nothing to measure" if total == 0 else "too much to work with"
        role = "count" if weight is None else "weight"
        raise Refusal(f"The {role}s add up to {size}. Choose another column.", role)


def from_arrays(
    y_true: Any,
    y_score: Any,
    settings: ReadingSettings,
    *,
    predicted: Any = None,
    weight: Any = None,
    count: Any = None,
) -> Predictions:
    """`y_score` is a score for each case, a column for each class, a dict of models, or None."""
    scores = (
        y_score if isinstance(y_score, Mapping) else {} if y_score is None else {"y_score": y_score}
    )
    if not scores and predicted is None:
        raise Refusal("There are no scores. Give a score, or a predicted label, for each case.")
    roles = {
        "label": ("y_true", y_true),
        "predicted": ("y_pred", predicted),
        "weight": ("sample_weight", weight),
        "count": ("sample_count", count),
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
    return replace(read_predictions(table, reading), columns=None)
