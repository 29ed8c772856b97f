"""The gains table, for a committee."""

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.document.json_parts import Json, whole
from cutline.document.section import Section
from cutline.document.table import Cell, Number, ResultTable, figure
from cutline.features.gains.measure import gains, lift

_COLUMNS = ("threshold", "flagged", "flagged_share", "tp", "recall")
_KEY = (
    "Step 3 flags at least three tenths, and so on. Lift is how many times as often a flag is "
    "right as a case picked at random."
)


def gains_table(analysis: Analysis) -> ResultTable:
    words, rows = analysis.words, list[list[Cell]]()
    for step, point in enumerate(gains(analysis.slice), 1):
        at = analysis.under(Rule(point.threshold))
        row: list[Cell] = [
            str(step),
            *(figure(at, each) for each in _COLUMNS),
            Number(lift(point), "ratio"),
        ]
        if point.amounts:
            row += [Number(point.amounts[0], "money"), figure(at, "amount_recall")]
        rows.append(row)
    header = ["Step", "Threshold", "Flagged", "Share flagged", "Caught", "Share caught", "Lift"]
    header += ["Money caught", "Share of money"] * analysis.tally.has_amounts
    sentence = f"KS has no value, because {analysis.reason('ks')}."
    if (ks := analysis.value("ks")) is not None:
        sentence = (
            f"KS is {ks:.3f}: the widest gap, at any threshold, between the shares of "
            f"{words.positive.many} and of {words.negatives} that are flagged."
        )
    return ResultTable("Gains table", sentence, header, rows, _KEY, words=words)


def gains_steps(analysis: Analysis) -> list[Json]:
    return [
        {
            "threshold": each.threshold,
            "flagged": whole(each.tp + each.fp),
            "caught": whole(each.tp),
            "lift": lift(each),
            "amount_caught": each.amounts[0] if each.amounts else None,
        }
        for each in gains(analysis.slice)
    ]


SECTIONS = (
    Section(
        "gains",
        lambda a: a.has_scores,
        gains_steps,
        empty=[],
        holds="Ten steps of `{threshold, flagged, caught, lift, amount_caught}`. Step k is the "
        "strictest threshold that flags at least k tenths.",
    ),
)
