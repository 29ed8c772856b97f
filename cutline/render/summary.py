"""A result in words and tables, as plain text for a terminal or as Markdown."""

import math
import textwrap
from collections.abc import Sequence

from cutline.core import Analysis, Classes, Targets
from cutline.data import numerals
from cutline.data.messages import printable
from cutline.data.words import OUTCOMES, listed, sentence_case
from cutline.document.table import ResultTable
from cutline.metrics import METRICS, TERMS
from cutline.render.markdown import Markdown
from cutline.render.sections import all_notes, result_tables
from cutline.wording import classes as confusions
from cutline.wording import sentences, unknown
from cutline.wording.bands import FLAGS_ALONE
from cutline.wording.certainty import how_sure
from cutline.wording.classes import AVERAGES
from cutline.wording.limits import describe, judged
from cutline.wording.pitch import decision_of

_WIDTH, _MOST_ROWS = 96, 60
_HEADLINE = ("recall", "precision", "specificity", "accuracy", "f1", "fbeta", "mcc")
_MONEY = ("cost", "profit", "amount_recall")
_OVERALL = ("roc_auc", "average_precision", "brier")


class Text:
    def paragraphs(self, *texts: str, bullet: str = "") -> str:
        wrapper = textwrap.TextWrapper(
            _WIDTH, bullet, " " * len(bullet), break_long_words=False, break_on_hyphens=False
        )
        return "\n".join(wrapper.fill(printable(each)) for each in texts if each)

    def titled(self, title: str, *blocks: str) -> str:
        return "\n".join(filter(None, (self.paragraphs(title), *blocks)))

    def bullets(self, items: Sequence[str]) -> str:
        return self.paragraphs(*items, bullet="  - ")

    def table(self, rows: Sequence[Sequence[str]], aligns: str) -> str:
        cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        specs = [f"{align}{width or ''}" for align, width in zip(aligns, widths, strict=True)]
        return "\n".join("   ".join(map(format, row, specs)).rstrip() for row in cells if any(row))


Format = Text | Markdown


def summary(targets: Targets, as_markdown: bool = False) -> str:
    """In Markdown the limits come first, since a reviewer looks for the verdict."""
    out = Markdown() if as_markdown else Text()
    settings, notes, only = targets.settings, all_notes(targets), targets.only
    limits = _list(out, "Limits", [judged(each) for each in targets.checks])
    blocks = [
        out.paragraphs(settings.title, settings.note),
        out.paragraphs(sentences.understood(targets), targets.about.labels_sentence),
        out.paragraphs(*(f"Warning: {each.text}" for each in notes if each.level == "warning")),
        out.titled("Results") if as_markdown and limits else "",
        *(_two_classes(out, only) if only else []),
        *(_many_classes(out, targets) if isinstance(targets, Classes) else []),
        *(block for each in result_tables(targets, narrow=True) for block in _section(out, each)),
        _list(out, "How sure", how_sure(only) if only else []),
        _list(out, "Notes", [each.text for each in notes if each.level != "warning"]),
    ]
    blocks.insert(3 if as_markdown else -2, limits)
    return "\n\n".join(filter(None, blocks))


def _two_classes(out: Format, analysis: Analysis) -> list[str]:
    counts, words = analysis.point.counts, analysis.words
    if analysis.slice.unknown:
        lead = [_rule(analysis), unknown.what_is_known(analysis), unknown.why_unknown(analysis)]
        return [out.paragraphs(*lead), _matrix(out, analysis), _metrics(out, analysis)]
    lead = [_rule(analysis), sentences.as_text(sentences.headline(counts, words))]
    if analysis.review_point:
        lead.append(FLAGS_ALONE)
    if (prevalence := analysis.settings.prevalence) is not None:
        share = numerals.percent(prevalence)
        lead.append(f"Counts are reweighted so that {share} are {words.positive.many}.")
    if sentences.accuracy_flatters(counts):
        lead.append(sentences.as_text(sentences.flattery(counts, words)))
    if words.covers:
        lead.append(f"These are the counts for{words.per.replace(' every', '')}.")
    if amounts := counts.amounts:
        caught, missed = (words.money(float(each)) for each in (amounts.tp, amounts.fn))
        lead.append(
            f"It catches {caught} of the money in {words.positive.many}, and misses {missed}."
        )
    return [out.paragraphs(*lead), _matrix(out, analysis), _metrics(out, analysis)]


def _rule(analysis: Analysis) -> str:
    if analysis.threshold is None:
        return "These are predicted labels with no scores, so there is no threshold and no curve."
    origin = analysis.rule.origin
    if tuned := analysis.rule.goal:
        goal = tuned.metric
        aims = {"cost": "least cost", "profit": "most profit", "review": "fewest reviews"}
        aims["caught"] = "most catches"
        origin += f" for the {aims.get(goal.id, f'best {goal.name}')}"
        if analysis.limits:
            origin += f", with {listed([describe(each) for each in analysis.limits])}"
    return f"{sentence_case(decision_of(analysis))} ({origin})."


def _matrix(out: Format, analysis: Analysis) -> str:
    def cell(id: str) -> str:
        return f"{OUTCOMES[id].name}: {analysis.words.count(getattr(analysis.point, id))}"

    words = analysis.words
    rows: Sequence[Sequence[str]] = [
        ["", "Flagged", "Not flagged"],
        [f"Really {words.positive.many}", cell("tp"), cell("fn")],
        [sentence_case(words.negatives), cell("fp"), cell("tn")],
    ]
    return out.table(list(zip(*rows, strict=True)) if analysis.settings.transpose else rows, "<<<")


def _metrics(out: Format, analysis: Analysis) -> str:
    left_out = {
        "fbeta": analysis.params.beta == 1,
        **{id: bool(METRICS[id].lacks(analysis.ended, analysis.params)) for id in _MONEY},
        **{id: analysis.value(id) is None for id in _OVERALL},
        "roc_auc": not analysis.has_scores,
    }
    goal = [analysis.goal.metric.id] if analysis.goal and analysis.goal.metric.id in TERMS else []
    rows, bounds = [["", "Value", "95% interval"]], analysis.intervals.bounds
    for id in dict.fromkeys([*_HEADLINE, *_MONEY, *goal, *_OVERALL]):
        if left_out.get(id) and id not in goal:
            continue
        term, value = TERMS[id], analysis.value(id)
        shown = [analysis.words.of_kind(term.kind, end) for end in bounds.get(id, ())]
        remark = " to ".join(shown) or analysis.reason(id)
        if analysis.settings.undefined_as_zero and id in METRICS and value is None:
            formula = METRICS[id].formula(analysis.point.counts, analysis.params)
            value = 0.0 if math.isnan(formula) and not analysis.slice.unknown else None
        name = term.name + (f", β = {numerals.exact(analysis.params.beta)}" * (id == "fbeta"))
        rows.append([f"{term.plain} ({name})", analysis.words.of_kind(term.kind, value), remark])
    return out.table(rows, "<><")


def _many_classes(out: Format, analysis: Classes) -> list[str]:
    names = {id: (TERMS[id].name, TERMS[id].kind) for id in ("accuracy", "kappa", "mcc")}
    rows = [
        [name, numerals.DASH, figure]
        if isinstance(figure := analysis.figures[id], str)
        else [name, numerals.of_kind(kind, figure), ""]
        for id, (name, kind) in (names | AVERAGES).items()
        if id in analysis.figures
    ]
    said = out.paragraphs(confusions.overall(analysis), confusions.commonest(analysis))
    return [said, out.table([["", "", ""], *rows], "<><")]


def _section(out: Format, table: ResultTable) -> list[str]:
    rows = table.texts[:_MOST_ROWS]
    grid = out.table([table.header, *rows], "<".ljust(len(table.header), ">"))
    rest = f"{len(table.rows) - len(rows):,} more are in the JSON." * (len(table.rows) > len(rows))
    said = out.paragraphs(*table.sentence.split("\n"))
    return [out.titled(table.title, grid, out.paragraphs(table.key, rest)), said]


def _list(out: Format, title: str, items: Sequence[str]) -> str:
    return out.titled(title, out.bullets(items)) if items else ""
