"""A result as plain text for a terminal. Its tables are read from the JSON, so the two agree."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from cutline.analysis.limits import Check, describe
from cutline.analysis.two_classes import Analysis
from cutline.data import numerals
from cutline.data.dataset import Dataset
from cutline.data.messages import printable
from cutline.data.words import OUTCOMES, listed, sentence_case
from cutline.metrics import CELLS, METRICS, TERMS
from cutline.settings import Settings
from cutline.wording import comparisons as ranking
from cutline.wording import confusions, sentences
from cutline.wording import groups as gaps
from cutline.wording.certainty import how_sure

Json = dict[str, Any]
_WIDTH = 96
_MOST_ROWS = 40
_HEADLINE = ("recall", "precision", "specificity", "accuracy", "f1", "fbeta", "mcc", "cost")
_OVERALL = ("roc_auc", "average_precision", "brier")
_AVERAGES = {
    "macro_precision": ("Precision, mean of the classes", "share"),
    "macro_recall": ("Recall, mean of the classes", "share"),
    "macro_f1": ("F1, mean of the classes", "index"),
    "weighted_f1": ("F1, weighted by class size", "index"),
    "macro_roc_auc": ("AUC, mean of the classes", "index"),
}


def summary(
    result: Json,
    dataset: Dataset,
    settings: Settings,
    analysis: Analysis | None,
    checks: Sequence[Check],
) -> str:
    warnings = [note.text for note in (analysis or dataset.about).notes if note.level == "warning"]
    share = analysis.tally.positive.total / analysis.tally.total if analysis else None
    blocks = [
        _wrapped(settings.title, settings.note),
        _wrapped(sentences.understood(dataset.about, share)),
        _wrapped(*(f"Warning: {each}" for each in warnings)),
        *(_two_classes(result, analysis) if analysis else _many_classes(result, dataset, settings)),
        _list("Limits", [f"{'Met' if each.met else 'BROKEN'}: {each.sentence}" for each in checks]),
        _list("How sure", how_sure(analysis) if analysis else []),
        _list("Notes", [each for each in result["input"]["notes"] if each not in warnings]),
    ]
    return "\n\n".join(filter(None, blocks))


def _two_classes(result: Json, analysis: Analysis) -> list[str]:
    counts, words = analysis.point.counts, analysis.words
    lead = [_rule(analysis), sentences.as_text(sentences.headline(counts, words))]
    if (prevalence := analysis.settings.prevalence) is not None:
        share = numerals.percent(prevalence)
        lead.append(f"Counts are reweighted so that {share} are {words.positive.many}.")
    if sentences.accuracy_flatters(counts):
        lead.append(sentences.as_text(sentences.flattery(counts, words)))
    blocks = [_wrapped(*lead), _matrix(result, analysis), _metrics(result, analysis)]
    if today := result["today"]:
        rows = {f"Today: {words.rule(today['threshold'])}": today}
        rows[f"Proposed: {words.rule(result['threshold'])}"] = result
        blocks.append(_compared("Threshold", rows, (*CELLS, "cost")))
    if len(result["models"]) > 1:
        columns = ("threshold", "tp", "fp", "recall", "precision", "cost", "roc_auc")
        blocks.append(_compared("Model", result["models"], columns))
        stuck = {name: each for name, each in result["models"].items() if not each["counts"]}
        reasons = [f"{name}: {each['undefined']['recall']}" for name, each in stuck.items()]
        crossing = ranking.crossing(analysis) if analysis.tally.has_both_classes else ""
        blocks.append(_wrapped(*reasons, *map(_verdict, result["comparisons"]), crossing))
    if result["groups"]:
        columns = ("cases", "tp", "fp", "recall", "fpr", "precision", "flagged_share")
        blocks.append(_compared(str(analysis.settings.group), result["groups"], columns))
        blocks.append(_wrapped(*gaps.GroupRates(analysis, [analysis.point.threshold]).sentences))
    return blocks


def _rule(analysis: Analysis) -> str:
    if analysis.threshold is None:
        return "These are predicted labels with no scores, so there is no threshold and no curve."
    origin = analysis.origin
    if analysis.point == analysis.unmoved[0] and origin.startswith("tuned"):
        goal = analysis.goal or METRICS["f1"]
        origin += " for the least cost" if goal.id == "cost" else f" for the best {goal.name}"
        if analysis.limits:
            origin += f", with {listed([describe(each) for each in analysis.limits])}"
    return f"Flag when {analysis.words.rule(analysis.threshold)} ({origin})."


def _matrix(result: Json, analysis: Analysis) -> str:
    def cell(id: str) -> str:
        return f"{OUTCOMES[id].name}: {numerals.count(result['counts'][id])}"

    words = analysis.words
    rows: Sequence[Sequence[str]] = [
        ["", "Flagged", "Not flagged"],
        [f"Really {words.positive.many}", cell("tp"), cell("fn")],
        [sentence_case(words.negatives), cell("fp"), cell("tn")],
    ]
    return _table(list(zip(*rows, strict=True)) if analysis.settings.transpose else rows, "<<<")


def _metrics(result: Json, analysis: Analysis) -> str:
    left_out = {
        "fbeta": analysis.params.beta == 1,
        "cost": not analysis.params.has_costs,
        **{id: result["metrics"][id] is None for id in _OVERALL},
        "roc_auc": not analysis.has_scores,
    }
    goal = [analysis.goal.id] if analysis.goal else []
    rows = [["", "Value", "95% interval"]]
    for id in dict.fromkeys([*_HEADLINE, *goal, *_OVERALL]):
        if left_out.get(id) and id not in goal:
            continue
        term, value = TERMS[id], result["metrics"][id]
        shown = [numerals.of_kind(term.kind, end) for end in result["intervals"].get(id, ())]
        remark = " to ".join(shown) or result["undefined"].get(id, "")
        if analysis.settings.undefined_as_zero and id in METRICS and value is None:
            formula = METRICS[id].formula(analysis.point.counts, analysis.params)
            value = 0.0 if math.isnan(formula) else None
        name = term.name + (f", β = {numerals.exact(analysis.params.beta)}" * (id == "fbeta"))
        rows.append([f"{term.plain} ({name})", numerals.of_kind(term.kind, value), remark])
    return _table(rows, "<><")


def _many_classes(result: Json, dataset: Dataset, settings: Settings) -> list[str]:
    names = {id: (TERMS[id].name, TERMS[id].kind) for id in ("accuracy", "kappa", "mcc")}
    rows = [
        [name, numerals.of_kind(kind, result["metrics"][id]), result["undefined"].get(id, "")]
        for id, (name, kind) in (names | _AVERAGES).items()
    ]
    columns = ("tp", "fn", "fp", "recall", "precision", "f1", "roc_auc")
    said = _wrapped(confusions.overall(dataset, settings), confusions.commonest(dataset, settings))
    return [said, _table(rows, "<><"), _compared("Class", result["classes"], columns)]


def _verdict(test: Json) -> str:
    a, b, gap = test["a"], test["b"], test["auc_difference"]
    if test["p"] is None:
        return f"{a} and {b} cannot be tested against each other: {test['reason']}."
    low, high = map(numerals.index, test["interval"])
    figures = f"AUC difference {numerals.index(gap)}, from {low} to {high}; p = {test['p']:.2g}"
    if test["p"] >= 0.05:
        return f"Chance could explain the gap between {a} and {b} ({figures})."
    return f"{a} ranks the cases {'better' if gap > 0 else 'worse'} than {b} ({figures})."


def _compared(title: str, parts: dict[str, Json], columns: Sequence[str]) -> str:
    """A row for each part, without the columns in which no part has a value."""
    shown = list(parts.items())[:_MOST_ROWS]
    table = [[title, *(name for name, _ in shown)]]
    for column in columns:
        cells = [_cell(part, column) for _, part in shown]
        if set(cells) != {numerals.DASH}:
            named = OUTCOMES.get(column) or TERMS.get(column)
            table.append([named.name if named else column.capitalize(), *cells])
    rest = f"\n{len(parts) - len(shown):,} more are in the JSON." * (len(parts) > len(shown))
    return _table(list(zip(*table, strict=True)), "<".ljust(len(table), ">")) + rest


def _cell(part: Json, column: str) -> str:
    if column in TERMS:
        return numerals.of_kind(TERMS[column].kind, part["metrics"][column])
    if not (counts := part["counts"]):
        return numerals.DASH
    if column == "threshold":
        return numerals.exact(part[column])
    return numerals.count(sum(counts.values()) if column == "cases" else counts[column])


def _table(rows: Sequence[Sequence[str]], aligns: str) -> str:
    cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    specs = [f"{align}{width or ''}" for align, width in zip(aligns, widths, strict=True)]
    return "\n".join("   ".join(map(format, row, specs)).rstrip() for row in cells)


def _list(title: str, items: Sequence[str]) -> str:
    return f"{title}\n{_wrapped(*items, bullet='  - ')}" if items else ""


def _wrapped(*paragraphs: str, bullet: str = "") -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH, bullet, " " * len(bullet), break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(printable(each)) for each in paragraphs if each)
