"""From a table to `Predictions`, whether its rows were read or were counted by an engine."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases import Cases
from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import DatasetInfo, Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES, sums_of
from cutline.metrics import COUNT, WEIGHT, Sums, mass_of
from cutline.reading.amounts import currency_of, sizes
from cutline.reading.arrays import Floats, Mask
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.detect.class_names import Classes, key_of
from cutline.reading.detect.roles import Detection, Detector
from cutline.reading.joined import Unmatched
from cutline.reading.model_output import ModelOutput
from cutline.reading.skipping import Fault, usable_rows
from cutline.reading.strata import is_flagged_only
from cutline.reading.table import Table
from cutline.reading.values import Values
from cutline.reading.vocabulary import may_be_gap

NO_LABEL = "(no label)"


def assemble(
    values: Values, detector: Detector, found: Detection, unmatched: Unmatched | None = None
) -> Predictions:
    """The usable rows of a table whose columns' roles are known."""
    with detector.naming_the_truth():
        return _assemble(values, detector, found, unmatched)


def _assemble(
    values: Values, detector: Detector, found: Detection, unmatched: Unmatched | None
) -> Predictions:
    table, settings = values.table, detector.settings
    classes, positive, notes = found.classes, found.positive, [*table.origin.notes, *found.notes]
    values.load(found.predicted_columns, [name for model in found.models for name in model.columns])
    roles = {
        role: values.in_role(name, ROLES[role], role in detector.detected_roles)
        for role, name in detector.roles.items()
    }
    codes, texts = values.labels(found.label, "label")
    truth: NDArray[np.integer]
    truth = np.array([classes.index(cell) for cell in texts], np.int16)[codes]
    outputs = ModelOutput(values, found, truth, settings.score_means)
    classes, predicted, scores, matrix = (
        outputs.classes,
        outputs.predicted,
        outputs.scores,
        outputs.matrix,
    )
    notes += outputs.notes
    damage = [
        values.fault(name, roles[role])
        if ROLES[role].holds == "numbers"
        else Fault(np.isnan(roles[role]), f"nothing in {quoted(name)}")
        for role, name in detector.roles.items()
        if not ROLES[role].is_lenient
    ]
    is_no_class = truth < 0
    if is_no_class.any():
        # A heading or a total among the rows has no class either, but is no missing label.
        is_no_class &= ~np.array([may_be_gap(key_of(cell)) for cell in texts])[codes]
        unlabelled = (truth < 0) & ~is_no_class & ~_any([*outputs.faults, *damage])
        if settings.missing_as_negative:
            classes = _count_as_negative(truth, unlabelled, classes, positive)
            rows = counted(rows_in(table, unlabelled))
            notes.append(Note("Counted {rows} without a true label as negative.", rows=rows))
        elif positive is not None and unlabelled.any():
            _ask_if_only_positives(table, truth, unlabelled, classes, found)
    if len(scores) > 1 and len({fault.rows.tobytes() for fault in outputs.faults}) > 1:
        notes.append(Note("The models are compared on the rows that all of them scored."))

    def no_class(row: int) -> Note | None:
        cell = texts[codes[row]]
        return Note("{cell} is not a class", cell=Private(cell)) if cell.strip() else None

    faults = [
        Fault(is_no_class, "no true label", no_class),
        *outputs.faults,
        Fault(truth < 0, "no true label", no_class, "no_label"),
        *damage,
    ]
    strays = unmatched.strays if unmatched else 0
    if unmatched:
        lost = unmatched.rows & _any(faults)
        lost[len(lost) - strays :] = True
        faults.insert(0, Fault(lost, "no match in another file", kind="unmatched"))
    for role, name in detector.roles.items():
        if ROLES[role].is_lenient:
            roles[role], repairs = sizes(table, name, roles[role], ~_any(faults))
            notes += repairs
    usable = usable_rows(table, faults, strays)
    cut, why = outputs.own_cut(usable.kept)
    notes += why

    if predicted is None and matrix is not None:
        predicted = np.where(_any(outputs.faults), -1, matrix.argmax(axis=1)).astype(np.int16)
        notes.append(Note("Each case's predicted class is the one with its highest score."))
    every = Cases(
        truth=truth,
        scores=scores,
        predicted=None if scores else predicted,
        sums=_sums(table, {role: roles[role] for role in detector.holding("numbers")}),
        labels={role: roles[role] for role in detector.holding("labels")},
    )
    cases, incomplete = every, None
    if usable.kept is not None:
        cases, matrix = every.some(usable.kept), None if matrix is None else matrix[usable.kept]
        lacks = _any([f for f in faults if f.kind != "damaged"]) & ~is_no_class
        incomplete = _incomplete(every, lacks, _any(damage) if damage else None, cases)
    _check_total(cases.sums)
    truth = cases.truth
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
    about = DatasetInfo(
        name=table.name,
        sha256=table.origin.source.sha256 if table.origin.source else None,
        rows=usable.counts.used,
        row_counts=usable.counts,
        skipped=usable.first_skipped,
        label=found.label,
        scores=tuple(scores),
        class_scores=() if matrix is None else tuple(found.models[0].columns),
        recipes=outputs.recipes,
        predicted=None if scores else found.predicted,
        has_separator=bool(table.origin.separator),
        logit_scores=tuple(each.columns[0] for each in found.models if each.is_raw),
        classes=classes.names,
        positive=positive,
        own_cut=cut,
        is_flagged_only=bool(scores) and is_flagged_only(detector.columns, settings),
        is_recoded=bool(found.codes),
        roles=detector.roles,
        currency=currency_of(table, detector.roles["amount"]) if "amount" in detector.roles else "",
        notes=tuple(dict.fromkeys([*notes, *values.notes(parsed), *usable.notes])),
    )
    return Predictions(
        **cases.arrays(), about=about, class_scores=matrix, columns=table, incomplete=incomplete
    )


def _any(faults: Sequence[Fault]) -> Mask:
    return np.asarray(np.logical_or.reduce([fault.rows for fault in faults]))


def _incomplete(every: Cases, lacks: Mask, is_damaged: Mask | None, usable: Cases) -> Cases | None:
    """The rows that lack a label or a score, and have something for a limit to count."""
    outputs = [every.has_output(model) for model in every.scores or [None]]
    is_work = np.logical_or.reduce(outputs) & (True if is_damaged is None else ~is_damaged)
    if not (chosen := lacks & (is_work | (every.truth >= 0))).any():
        return None
    found = every.some(chosen)
    # A case with no prediction often lacks the weight that came with it. It gets the usual one.
    sums = {n: np.nan_to_num(each, nan=usable.sums[n].mean()) for n, each in found.sums.items()}
    scores = {n: np.where(np.isfinite(each), each, np.nan) for n, each in found.scores.items()}
    labels = {role: np.nan_to_num(each) for role, each in found.labels.items()}
    return replace(found, sums=sums, scores=scores, labels=labels)


def _ask_if_only_positives(
    table: Table, truth: NDArray[np.integer], unlabelled: Mask, classes: Classes, found: Detection
) -> None:
    if found.positive and set(np.unique(truth).tolist()) == {-1, classes.index(found.positive)}:
        raise Refusal(
            f"Every label in {quoted(found.label)} is {quoted(found.positive)}, and it is empty in "
            f"{counted(rows_in(table, unlabelled))}. If only the positives were marked, count "
            "those rows as negative. If nobody has checked them, label some of them first.",
            "missing_as_negative",
        )


def _count_as_negative(
    truth: NDArray[np.integer], unlabelled: Mask, classes: Classes, positive: str | None
) -> Classes:
    """Give the unlabelled a negative class, in place."""
    if positive is None:
        message = "Rows without a label can count as negative only once a positive class is chosen."
        raise Refusal(message, "positive", classes.names)
    if len(classes.names) > 2:
        classes = classes.adding(NO_LABEL)
    truth[unlabelled] = max(place for place, name in enumerate(classes.names) if name != positive)
    return classes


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
