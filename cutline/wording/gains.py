"""The gains table, for a committee."""

from cutline.analysis import Analysis
from cutline.analysis.gains import gains, lift
from cutline.data import numerals
from cutline.metrics import METRICS
from cutline.wording.tables import StillTable

_KEY = (
    "Step 3 flags at least three tenths, and so on. Lift is how many times as often a flag is "
    "right as a case picked at random."
)


def gains_table(analysis: Analysis) -> StillTable:
    words, has_money, rows = analysis.words, analysis.tally.has_amounts, []
    shares = ["flagged_share", "recall"] + ["amount_recall"] * has_money
    for step, point in enumerate(gains(analysis.slice), 1):
        counts, times = point.counts, lift(point)
        flagged, caught, *money = (
            numerals.of_kind("share", METRICS[id].value(counts, analysis.params)) for id in shares
        )
        row = [
            str(step),
            words.cut(point.threshold),
            numerals.count(float(counts.flagged)),
            flagged,
        ]
        row += [
            numerals.count(point.tp),
            caught,
            numerals.DASH if times is None else f"{times:.2f}",
        ]
        rows.append(
            row + ([words.money(float(counts.amounts.tp)), *money] if counts.amounts else [])
        )
    header = ["Step", "Threshold", "Flagged", "Share flagged", "Caught", "Share caught", "Lift"]
    header += ["Money caught", "Share of money"] * has_money
    sentence = f"KS has no value, because {analysis.reason('ks')}."
    if (ks := analysis.value("ks")) is not None:
        sentence = (
            f"KS is {ks:.3f}: the widest gap, at any threshold, between the shares of "
            f"{words.positive.many} and of {words.negatives} that are flagged."
        )
    return StillTable("Gains table", sentence, header, rows, _KEY)
