"""The sentences that state a result. Each is written once, for the board and for plain text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.core import Targets
from cutline.data import numerals
from cutline.data.words import Words
from cutline.metrics import Counts, Floats, ratio
from cutline.settings import Settings


@dataclass(frozen=True, eq=False)
class Blank:
    """A part of a sentence that follows the threshold: a value at each, and how to word one.

    `field` is the value's JSON key, when it has one.
    """

    values: Floats
    show: Callable[[float], str]
    field: str | None = None
    is_number: bool = True


Sentence = list[str | Blank]


def wording(values: Floats, show: Callable[[float], str]) -> Blank:
    """Words that agree with a number."""
    return Blank(values, show, is_number=False)


def as_text(sentence: Sentence) -> str:
    """A sentence made from the counts at one threshold."""
    parts = (each if isinstance(each, str) else each.show(float(each.values)) for each in sentence)
    return "".join(parts)


def headline(c: Counts, words: Words) -> Sentence:
    total, positives = float(c.total.flat[0]), words.whole(float(c.positives.flat[0]))
    return [
        "Flags ",
        Blank(c.flagged, words.count),
        f" of {words.case.counted(total)}. Catches ",
        Blank(c.tp, words.count, "tp"),
        f" of {words.positive.counted(positives)}; ",
        Blank(c.fp, words.count, "fp"),
        wording(
            c.fp,
            lambda n: (
                " flag is a false alarm." if words.whole(n) == 1 else " flags are false alarms."
            ),
        ),
    ]


def money_caught(c: Counts, words: Words) -> Sentence:
    """Such as "It catches 49.0% of frauds and 39.1% of their money: €3,910 caught, …"."""
    money = c.amounts
    assert money
    return [
        "It catches ",
        Blank(ratio(c.tp, c.positives), numerals.percent),
        f" of {words.positive.many} and ",
        Blank(ratio(money.tp, money.positives), numerals.percent, "amount_recall"),
        " of their money: ",
        Blank(money.tp, words.money, "amounts.tp"),
        " caught, ",
        Blank(money.fn, words.money, "amounts.fn"),
        " missed.",
    ]


def guessing(c: Counts) -> tuple[float, str]:
    """The accuracy of always guessing the commoner class, and that guess in words."""
    positives, negatives = float(c.positives.flat[0]), float(c.negatives.flat[0])
    guess = "flagging nobody" if negatives >= positives else "flagging everybody"
    return max(positives, negatives) / (positives + negatives), guess


def accuracy_flatters(c: Counts) -> NDArray[np.bool_]:
    """Where accuracy looks good only because one class is rare."""
    accuracy, baseline = ratio(c.tp + c.tn, c.total), guessing(c)[0]
    rarer = np.where(c.positives <= c.negatives, c.tp, c.tn)
    rarer_right = ratio(rarer, np.minimum(c.positives, c.negatives))
    fares_badly = (rarer_right < accuracy - 0.3) | (accuracy <= baseline)
    return (baseline >= 0.75) & (baseline < 1) & (accuracy >= 0.75) & fares_badly


def flattery(c: Counts, words: Words) -> Sentence:
    baseline, guess = guessing(c)
    positives_are_rarer = c.positives.flat[0] <= c.negatives.flat[0]
    return [
        f"Accuracy flatters this model: {guess} would score {numerals.percent(baseline)}, because ",
        f"{words.positive.many if positives_are_rarer else words.negatives} are rare. ",
        "Judge it by what it catches and by its false alarms.",
    ]


def restated(settings: Settings, words: Words) -> str | None:
    """Why the counts are not the file's own, when they are not."""
    ways = []
    if settings.volume is not None:
        ways.append(f"for {words.case.counted(settings.volume)}")
    if settings.prevalence is not None:
        ways.append(f"as if {numerals.one_in(settings.prevalence)} were {words.positive.many}")
    return f"These counts are restated {', '.join(ways)}." if ways else None


def understood(targets: Targets) -> str:
    """Such as "6,512 rows. Truth: target (positive: 1, 24%). Score: prediction."."""

    def rows(amount: int) -> str:
        return f"{amount:,} row{'' if amount == 1 else 's'}"

    about, slice = targets.about, targets.first.slice
    if about.positive is None:
        classes = f"{len(about.classes):,} {'labels' if about.labels else 'classes'}"
    else:
        # Of all the rows, as the count is, though a split may measure only some.
        tally = replace(slice, rows=slice.dataset.all).tally
        prevalence = tally.positive.total / tally.total
        share = f"{prevalence:.0%}" if 0.095 < prevalence < 0.985 else numerals.percent(prevalence)
        classes = f"positive: {about.positive}, {share}"
    where = f" where {about.where}" if about.where else ""
    parts = [rows(about.rows) + where, f"Truth: {about.label} ({classes})"]
    if about.scores:
        parts.append(f"{'Models' if about.model_column else 'Score'}: {', '.join(about.scores)}")
    elif about.predicted:
        parts.append(f"Predicted: {about.predicted}")
    parts += [f"{role.capitalize()}: {name}" for role, name in about.roles.items()]
    waiting = about.row_counts.no_label if about.sampled else 0
    parts += [f"{rows(waiting)} not labelled"] if waiting else []
    parts += [f"{rows(skipped)} skipped"] if (skipped := about.rows_skipped - waiting) else []
    return ". ".join(parts) + "."
