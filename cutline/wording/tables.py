"""Models, groups, probabilities and many classes as tables of plain text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.analysis.comparisons import comparisons
from cutline.analysis.correction import fit_intervals
from cutline.analysis.groups import RATES, GroupRates
from cutline.analysis.matching import matching, usual_way
from cutline.data import numerals
from cutline.data.words import OUTCOMES, sentence_case
from cutline.metrics import CELLS, METRICS, SCORE_METRICS, TERMS
from cutline.wording import calibration, confusions, groups
from cutline.wording.comparisons import crossing, left_out, p_value, verdict
from cutline.wording.matching import outcome

_MOST_IN_A_PRINTED_MATRIX, _MOST_IN_A_MATRIX = 20, 40
_MOST_CLASSES_LISTED = 200
# The characters that the headings of its columns may take between them.
_ACROSS_A_MATRIX = 70


@dataclass(frozen=True)
class StillTable:
    """Every string is plain text and may hold the user's own. The first column names the row."""

    title: str
    sentence: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    key: str = ""
    """How to read the table. Unlike the sentence, it makes no sense without it."""
    is_matrix: bool = False


def models_tables(analysis: Analysis) -> list[StillTable]:
    if not analysis.tally.has_both_classes:
        return []
    pairs = [pairs_table(analysis)] if len(analysis.about.scores) > 2 else []
    return [models_table(analysis), _matched_table(analysis), *pairs]


def many_class_tables(analysis: ManyClassAnalysis) -> list[StillTable]:
    averages = averages_table(analysis)
    opening = f"{confusions.overall(analysis)} {averages.sentence}".strip()
    tables = [replace(averages, sentence=opening), classes_table(analysis)]
    if len(analysis.classes) <= _MOST_IN_A_PRINTED_MATRIX:
        return [*tables, _matrix_table(analysis)]
    return [tables[0], confused_table(analysis), tables[1]]


def has_matrix(analysis: ManyClassAnalysis) -> bool:
    """Whether the classes are few enough for their matrix to be read on a screen."""
    return len(analysis.about.classes) <= _MOST_IN_A_MATRIX


def confused_table(analysis: ManyClassAnalysis) -> StillTable:
    names, sizes = analysis.about.classes, analysis.counts.positives
    return StillTable(
        "Which classes are confused most?",
        "" if analysis.confused else confusions.commonest(analysis),
        ["Really", "Predicted", "Times", "Share of the class"],
        [
            [
                names[truth],
                names[taken],
                numerals.count(size),
                numerals.percent(size / sizes[truth]),
            ]
            for truth, taken, size in analysis.confused
        ],
    )


def named(metric: str) -> str:
    """Such as "Caught (recall)"."""
    return f"{TERMS[metric].plain} ({TERMS[metric].mid_sentence})"


def models_table(analysis: Analysis) -> StillTable:
    rows = []
    for name, model in analysis.models.items():
        area = _with_interval(
            "index", model.value("roc_auc"), model.intervals.bounds.get("roc_auc")
        )
        rows.append([name, area, numerals.of_kind("index", model.value("average_precision"))])
    said = [verdict(analysis), crossing(analysis), left_out(analysis)]
    return StillTable(
        "Which model ranks better over all thresholds?",
        " ".join(filter(None, said)),
        ["Model", f"{named('roc_auc')}, with its 95% interval", named("average_precision")],
        rows,
    )


def pairs_table(analysis: Analysis) -> StillTable:
    tests = comparisons(analysis)
    tested = [each["p"] for each in tests if each["p"] is not None]
    said = "No pair could be tested."
    if tested:
        said = (
            f"Chance is unlikely to explain the difference in {sum(p < 0.05 for p in tested)} of "
            f"the {len(tests)} pairs. Each is tested alone, so among many one may pass by luck."
        )
    return StillTable(
        "How does each pair compare?",
        said,
        ["Pair", "Difference in AUC, with its 95% interval", "Paired DeLong test"],
        [
            [
                f"{test['a']} − {test['b']}",
                _with_interval("index", test["auc_difference"], test["interval"]),
                sentence_case(test["reason"]) if test["p"] is None else p_value(test),
            ]
            for test in tests
        ],
    )


def _matched_table(analysis: Analysis) -> StillTable:
    matched = matching(analysis, usual_way(analysis))
    points = {name: own[matched.start] for name, own in matched.points.items()}
    return StillTable(
        "Which model does the same job better?",
        outcome(analysis, matched, matched.start),
        ["Model", "Threshold", *(OUTCOMES[cell].name for cell in CELLS)],
        [
            [name, analysis.words.cut(p.threshold), *(numerals.count(getattr(p, c)) for c in CELLS)]
            for name, p in points.items()
        ],
    )


def groups_table(analysis: Analysis) -> StillTable:
    found = GroupRates(analysis, [analysis.point.threshold])
    has_band, rows = bool(analysis.review_point), []
    key = ["Brackets hold 95% intervals."]
    key += [groups.SMALL] * bool(found.small) + [groups.REVIEWED] * has_band
    for row, (name, counts) in enumerate(zip(found.groups, found.counts, strict=True)):
        label = f"{name}, small" if name in found.small else name
        rates = [
            _with_interval("share", r.value[row, 0], (r.low[row, 0], r.high[row, 0]))
            for r in found.rates.values()
        ]
        tallies = [getattr(counts, cell)[0] for cell in CELLS]
        tallies += [sum(found.groups[name].bands["review"])] * has_band
        rows.append([label, *map(numerals.count, tallies), *rates])
    return StillTable(
        "Who bears the mistakes?",
        f"{groups.largest_gaps(found)[0]} {analysis.words.adapt(groups.NO_VERDICT)}",
        [
            str(analysis.settings.group),
            *(OUTCOMES[cell].name for cell in CELLS),
            *["Reviewed"] * has_band,
            *(METRICS[each].name for each in RATES),
        ],
        rows,
        " ".join(key),
    )


def probabilities_table(analysis: Analysis, with_threshold: bool = True) -> StillTable:
    shown = [
        id
        for id, each in SCORE_METRICS.items()
        if each.needs_probabilities and (with_threshold or not each.follows_threshold)
    ]
    ranges = {
        id: f" (likely {' to '.join(numerals.of_kind(TERMS[id].kind, end) for end in ends)})"
        for id, ends in fit_intervals(analysis.slice, analysis.uncertainty).items()
    }
    return StillTable(
        "Can the probabilities be believed?",
        calibration.verdict(analysis),
        ["Figure", "Value", "What it asks"],
        [
            [
                named(id),
                numerals.of_kind(TERMS[id].kind, analysis.value(id)) + ranges.get(id, ""),
                f"No value: {reason}."
                if (reason := analysis.reason(id))
                else analysis.words.adapt(TERMS[id].question),
            ]
            for id in shown
        ],
    )


def averages_table(analysis: ManyClassAnalysis) -> StillTable:
    rows, said = [], [confusions.zeros_in_averages(analysis)]
    for id, value in analysis.figures.items():
        average, _, rest = id.partition("_")
        metric = id if id in TERMS else rest
        how = {"macro": ", mean of the classes", "weighted": ", weighted by class size"}
        how["quadratic"] = ", weighted by the squared distance on the scale"
        shown = numerals.of_kind(TERMS[metric].kind, None if isinstance(value, str) else value)
        rows.append([named(metric) + how.get(average, ""), shown])
        if isinstance(value, str):
            said.append(f"{TERMS[metric].name} has no value, because {value}.")
    return StillTable("How good is it overall?", " ".join(said).strip(), ["Figure", "Value"], rows)


def classes_table(analysis: ManyClassAnalysis) -> StillTable:
    has_areas = not isinstance(analysis.figures["macro_roc_auc"], str)
    metrics = ["recall", "precision", "f1"] + ["roc_auc"] * has_areas
    cells, shown, key = ("tp", "fn", "fp"), list(analysis.classes.items()), ""
    if len(shown) > _MOST_CLASSES_LISTED:
        most = np.argsort(-analysis.counts.fn, kind="stable")[:_MOST_CLASSES_LISTED]
        key = (
            f"These are the {len(most)} classes with most misses. The JSON has all {len(shown):,}."
        )
        shown = [shown[at] for at in most]
    return StillTable(
        "How does each class fare against the rest?",
        confusions.commonest(analysis),
        ["Class", *(OUTCOMES[cell].name for cell in cells), *(TERMS[id].name for id in metrics)],
        [
            [
                name,
                *(numerals.count(getattr(one.point, cell)) for cell in cells),
                *(numerals.of_kind(TERMS[id].kind, one.value(id)) for id in metrics),
            ]
            for name, one in shown
        ],
        key,
    )


def matrix_headings(names: Sequence[str], longest: int) -> tuple[list[str], list[str]]:
    """Of the rows, and of the columns. Names cut short can look alike, so long ones get numbers."""
    if max(map(len, names)) <= longest:
        return list(names), list(names)
    numbers = [f"#{place + 1}" for place in range(len(names))]
    return [f"{n} {name}" for n, name in zip(numbers, names, strict=True)], numbers


def _matrix_table(analysis: ManyClassAnalysis) -> StillTable:
    matrix, classes = analysis.matrix, analysis.about.classes
    names, columns = matrix_headings(classes, _ACROSS_A_MATRIX // len(classes))
    down, across = ("Predicted", "true") if analysis.settings.transpose else ("True", "predicted")
    return StillTable(
        "What is taken for what?",
        f"{down} classes run down the side, and {across} classes across the top.",
        [down, *columns],
        [
            [name, *map(numerals.count, row)]
            for name, row in zip(
                names, matrix.T if analysis.settings.transpose else matrix, strict=True
            )
        ],
        is_matrix=True,
    )


def _with_interval(kind: str, value: float | None, bounds: Sequence[float] | None) -> str:
    shown = numerals.of_kind(kind, value)
    if bounds is None or np.isnan(bounds).any():
        return shown
    return f"{shown} ({numerals.of_kind(kind, bounds[0])} to {numerals.of_kind(kind, bounds[1])})"
