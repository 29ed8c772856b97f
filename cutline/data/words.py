"""The user's words for their cases, and our one name for each outcome."""

import math
import re
from dataclasses import dataclass

from cutline.data import numerals

_IRREGULAR = {
    "person": "people",
    "child": "children",
    "man": "men",
    "woman": "women",
    "diagnosis": "diagnoses",
    "virus": "viruses",
    "movie": "movies",
}
_DAYS = {"day": 1, "week": 7, "month": 365.25 / 12, "quarter": 365.25 / 4, "year": 365.25}
_UNCOUNTED = {"spam", "malware", "phishing", "churn", "sepsis", "diabetes", "abuse", "flu"}
DECISIONS = ("Flagged", "Review", "Not flagged", "Skipped")


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @staticmethod
    def of(typed: str) -> "Noun":
        """From either form of an English noun."""
        start, space, last = " ".join(typed.split()).rpartition(" ")
        one, many = _forms(last)
        return Noun(start + space + one, start + space + many)

    def form(self, amount: float) -> str:
        return self.one if amount == 1 else self.many

    def counted(self, amount: float) -> str:
        return f"{numerals.count(amount)} {self.form(amount)}"


@dataclass(frozen=True)
class Outcome:
    cell: str
    name: str
    technical: str


OUTCOMES = {
    each.cell: each
    for each in (
        Outcome("tp", "Caught", "true positives"),
        Outcome("fp", "False alarms", "false positives"),
        Outcome("fn", "Missed", "false negatives"),
        Outcome("tn", "Cleared", "true negatives"),
    )
}
FALSE_ALARM = Noun("false alarm", "false alarms")


@dataclass(frozen=True)
class Words:
    case: Noun = Noun("case", "cases")
    positive: Noun = Noun("positive", "positives")
    score: str = "score"
    unit: str = ""
    sign: str = "≥"
    currency: str = ""
    covers: str = ""
    ratings: tuple[str, ...] = ()
    """The word for each rank, where the scores are ratings."""
    is_estimate: bool = False
    """Whether the counts are estimated from a sample, so that their fractions mean nothing."""

    def whole(self, cases: float) -> float:
        """A count as it is to be shown. A little is never rounded to none."""
        return round(cases) if self.is_estimate and 1 <= abs(cases) < math.inf else cases

    def count(self, cases: float) -> str:
        return numerals.count(self.whole(cases))

    def money(self, value: float) -> str:
        """Such as "€10,700", "−€45" or "10,700 kr"."""
        if not self.currency or self.currency[-1].isalpha():
            return f"{numerals.money(value)} {self.currency}".rstrip()
        return f"{'−' * (value < 0)}{self.currency}{numerals.money(abs(value))}"

    def of_kind(self, kind: str, value: float | None) -> str:
        """As `numerals.of_kind`, with the currency."""
        shown = numerals.of_kind(kind, value)
        return self.money(value or 0) if kind == "money" and shown != numerals.DASH else shown

    @property
    def per(self) -> str:
        """Such as " a month" or " every 2 weeks". Empty when the period is not known."""
        period = re.sub(r"(?i)^(an?|one|1|per|each|every) ", "", self.covers)
        if not re.fullmatch(r"[^\W\d]+", period):
            return f" every {period}" * bool(period)
        return f" {'an' if period.lower() == 'hour' else 'a'} {period}"

    @property
    def days(self) -> float | None:
        """How long the period is, when it is one that we know."""
        found = re.fullmatch(rf" \w+ (\d{{1,6}} )?({'|'.join(_DAYS)})s?", self.per.lower())
        return int(found[1] or 1) * _DAYS[found[2]] or None if found else None

    @property
    def negatives(self) -> str:
        return f"other {self.case.many}"

    def rule(self, threshold: float) -> str:
        """Such as "CRP ≥ 3.5 mg/L", or "risk is medium or higher"."""
        if self.ratings:
            return f"{self.score} is {self.flagged(threshold)}"
        return f"{self.score} {self.sign} {numerals.exact(threshold)} {self.unit}".rstrip()

    def decision(self, threshold: float, review: float | None = None) -> str:
        """Such as "flag when risk ≥ 0.8, and review from 0.3"."""
        band = "" if review is None else f", and review from {self.cut(review)}"
        return f"flag when {self.rule(threshold)}{band}"

    def cut(self, threshold: float) -> str:
        """A threshold on its own: its number, or the last rating that it flags."""
        if not self.ratings:
            return numerals.exact(threshold)
        if self.sign == "≥":
            flagged = self.ratings[max(0, math.ceil(threshold) - 1) :]
            return flagged[0] if flagged else f"above {self.ratings[-1]}"
        flagged = self.ratings[: max(0, math.floor(threshold))]
        return flagged[-1] if flagged else f"below {self.ratings[0]}"

    def flagged(self, threshold: float) -> str:
        """The ratings that a threshold flags, such as "medium or higher"."""
        word = self.cut(threshold)
        rest, side = (
            (self.ratings[:-1], "higher") if self.sign == "≥" else (self.ratings[1:], "lower")
        )
        return f"{word} or {side}" if word in rest else word

    def adapt(self, sentence: str) -> str:
        """A sentence from the table of metrics, in the user's words."""
        own = {
            "real positives": self.positive.many,
            "real negatives": self.negatives,
            "positives": self.positive.many,
            "cases": self.case.many,
        }
        return re.sub(rf"\b({'|'.join(own)})\b", lambda found: own[found[0]], sentence)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: list[str], joiner: str = "and") -> str:
    return f" {joiner} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _forms(word: str) -> tuple[str, str]:
    lower = word.lower()
    for one, many in _IRREGULAR.items():
        if lower in (one, many):
            return word[0] + one[1:], word[0] + many[1:]
    if lower in _UNCOUNTED or lower.endswith("ed") or not lower[-1].isalpha():
        return f"{word} case", f"{word} cases"
    if lower.endswith("ies"):
        return word[:-3] + "y", word
    if lower.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2], word
    if lower.endswith(("ss", "us", "is", "x", "ch", "sh")):
        return word, word + "es"
    if lower.endswith("s"):
        return word[:-1], word
    return word, word[:-1] + "ies" if re.search(r"[^aeiou]y$", lower) else word + "s"
