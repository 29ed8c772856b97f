"""The models side by side, in tables and in the JSON."""

from dataclasses import replace

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.document.json_parts import Json, model, whole
from cutline.document.section import Section
from cutline.document.table import Cell, Number, ResultTable, figure, measured_table, named
from cutline.features.models import Options
from cutline.features.models.baseline import Changes, changes_of
from cutline.features.models.measure import comparisons, matching, usual_way
from cutline.features.models.wording import (
    changes_in_words,
    crossing,
    left_out,
    outcome,
    p_value,
    verdict,
)
from cutline.metrics import CELLS
from cutline.wording.limits import conflict


def changes_table(analysis: Analysis) -> ResultTable:
    words, found = analysis.words, changes_of(analysis)
    classes = {True: words.positive.many, False: words.negatives}
    said = [f"“{name}” {changes_in_words(each, words)}" for name, each in found.items()]
    ways = [f"{way}: {name}" for name in classes.values() for way in ("Fixed", "Broken")]
    rows: list[list[Cell]] = [
        [
            name,
            figure(each.new, "threshold"),
            *(Number(n) for of in classes for n in each.counts(of)),
        ]
        for name, each in found.items()
    ]
    title = f"What changes against “{analysis.settings.baseline}”?"
    return ResultTable(title, " ".join(said), ["Model", "Threshold", *ways], rows, words=words)


def _changes(analysis: Analysis) -> Json:
    def sizes(of: Changes, positives: bool | None = None) -> Json:
        return dict(zip(("fixed", "broken"), map(whole, of.counts(positives)), strict=True))

    return {
        name: {
            **sizes(each),
            "p": None if isinstance(each.p, str) else each.p,
            "reason": each.p if isinstance(each.p, str) else None,
            "positives": sizes(each, True),
            "negatives": sizes(each, False),
        }
        for name, each in changes_of(analysis).items()
    }


def models_tables(analysis: Analysis) -> list[ResultTable]:
    if analysis.slice.unknown or not analysis.tally.has_both_classes:
        return []
    pairs = [pairs_table(analysis)] if len(analysis.about.scores) > 2 else []
    return [models_table(analysis), _matched_table(analysis), *pairs]


def models_table(analysis: Analysis) -> ResultTable:
    columns = {id: named(id) for id in ("roc_auc", "average_precision")}
    columns["roc_auc"] += ", with its 95% interval"
    table = measured_table("Model", analysis.models, columns, analysis.words, with_intervals=True)
    said = " ".join(filter(None, [verdict(analysis), crossing(analysis), left_out(analysis)]))
    return replace(table, title="Which model ranks better over all thresholds?", sentence=said)


def pairs_table(analysis: Analysis) -> ResultTable:
    tests = comparisons(analysis)
    tested = [each["p"] for each in tests if each["p"] is not None]
    said = "No pair could be tested."
    if tested:
        said = (
            f"Chance is unlikely to explain the difference in {sum(p < 0.05 for p in tested)} of "
            f"the {len(tests)} pairs. Each is tested alone, so among many one may pass by luck."
        )
    return ResultTable(
        "How does each pair compare?",
        said,
        ["Pair", "Difference in AUC, with its 95% interval", "Paired DeLong test"],
        [
            [
                f"{test['a']} − {test['b']}",
                Number(test["auc_difference"], "index", test["interval"]),
                sentence_case(test["reason"]) if test["p"] is None else p_value(test),
            ]
            for test in tests
        ],
    )


def _matched_table(analysis: Analysis) -> ResultTable:
    matched = matching(analysis, usual_way(analysis))
    parts = {
        name: analysis.models[name].under(Rule(own[matched.start].threshold))
        for name, own in matched.points.items()
    }
    table = measured_table("Model", parts, ("threshold", *CELLS), analysis.words)
    said = outcome(analysis, matched, matched.start)
    return replace(table, title="Which model does the same job better?", sentence=said)


def _narrow_tables(analysis: Analysis) -> list[ResultTable]:
    columns = ("threshold", "tp", "fp", "recall", "precision", "cost", "profit", "roc_auc")
    said = [f"{n}: {conflict(each)}" for n, each in analysis.models.items() if each.has_no_rule]
    can_compare = analysis.tally.has_both_classes and not analysis.slice.unknown
    if (by := Options.of(analysis.settings).compare_at) and can_compare:
        said.append(outcome(analysis, matched := matching(analysis, by), matched.start))
    said += map(_paired_test, comparisons(analysis))
    said += [crossing(analysis)] if can_compare else []
    table = measured_table("Model", analysis.models, columns, analysis.words)
    return [replace(table, sentence="\n".join(said))]


def _paired_test(test: Json) -> str:
    a, b, gap = test["a"], test["b"], test["auc_difference"]
    if test["p"] is None:
        return f"{a} and {b} cannot be tested against each other: {test['reason']}."
    low, high = map(numerals.index, test["interval"])
    figures = f"AUC difference {numerals.index(gap)}, from {low} to {high}; p = {test['p']:.2g}"
    if test["p"] >= 0.05:
        return f"Chance could explain the gap between {a} and {b} ({figures})."
    return f"{a} ranks the cases {'better' if gap > 0 else 'worse'} than {b} ({figures})."


SECTIONS = (
    Section(
        "changes",
        lambda a: a.settings.baseline,
        _changes,
        empty={},
        tables=lambda a: [changes_table(a)],
        refuse=lambda a: a.dataset.countable("Comparing with a baseline"),
        holds="With a baseline, `{model: {fixed, broken, p, reason, positives, negatives}}`. "
        "`p` is McNemar's exact two-sided test.",
    ),
    Section(
        "models",
        lambda a: a.has_scores,
        lambda a: {name: model(each) for name, each in a.models.items()},
        empty={},
        holds="`{column: results}` for each score, with its own `threshold` and "
        "`threshold_origin`. The top level repeats the first.",
    ),
    Section(
        "comparisons",
        lambda a: len(a.about.scores) > 1,
        comparisons,
        empty=[],
        tables=models_tables,
        summary=_narrow_tables,
        holds="`[{a, b, auc_difference, interval, z, p, reason}]` for each pair of models. The "
        "difference is a − b, and `reason` says why a test is `null`.",
    ),
)
