"""The rule as one line of Python, SQL and Excel."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from cutline.core.choosing import Rule
from cutline.data.scales import rank_in
from cutline.data.words import DECISIONS
from cutline.reading.recipe import Recipe


@dataclass(frozen=True)
class Language:
    """`choice` is a template for a condition and two values."""

    column: Callable[[str], str]
    text: Callable[[str], str]
    number: Callable[[str], str]
    among: Callable[[str, Sequence[str]], str]
    """Whether a column, as lower-case text without padding, is one of some texts."""
    choice: str
    function: Callable[[str], str]
    never: str


def _python_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _doubled(mark: str) -> Callable[[str], str]:
    return lambda text: mark + text.replace(mark, mark * 2) + mark


PYTHON = Language(
    lambda name: f"df[{_python_text(name)}]",
    _python_text,
    str,
    lambda cell, texts: f"{cell}.astype(str).str.strip().str.lower().isin([{', '.join(texts)}])",
    "np.where({}, {}, {})",
    lambda name: f"np.{'log' if name == 'ln' else name}",
    "False",
)
SQL = Language(
    _doubled('"'),
    _doubled("'"),
    # A long decimal literal may not convert to the nearest double, but one with an exponent does.
    lambda digits: f"{digits}e0" if len(digits) > 15 and "e" not in digits else digits,
    lambda cell, texts: f"LOWER(TRIM(CAST({cell} AS VARCHAR))) IN ({', '.join(texts)})",
    "CASE WHEN {} THEN {} ELSE {} END",
    str.upper,
    "FALSE",
)
EXCEL = Language(
    lambda name: "[@[{}]]".format(re.sub(r"[\[\]#'@]", r"'\g<0>", name)),
    _doubled('"'),
    str.upper,
    lambda cell, texts: f"OR(TRIM({cell})={{{','.join(texts)}}})",
    "IF({}, {}, {})",
    str.upper,
    "FALSE",
)


def one_liners(recipe: Recipe, rule: Rule, lower_is_positive: bool) -> dict[str, str]:
    """By language. Empty when a cell holds a list of scores, or the classes are ranked."""
    if recipe.model.vector or recipe.model.ranked:
        return {}

    def line(language: Language) -> str:
        flag = _reaches(language, recipe, rule.threshold, lower_is_positive)
        if rule.review is None:
            return flag
        flagged, review, clear = map(language.text, DECISIONS[:3])
        wider = _reaches(language, recipe, rule.review, lower_is_positive)
        return language.choice.format(flag, flagged, language.choice.format(wider, review, clear))

    name = "flagged" if rule.review is None else "decision"
    return {
        "Python": f'df["{name}"] = {line(PYTHON)}',
        "SQL": line(SQL),
        "Excel": f"={line(EXCEL)}",
    }


def _reaches(language: Language, recipe: Recipe, threshold: float, is_lower: bool) -> str:
    if recipe.ratings:
        sign = -1 if is_lower else 1
        ranks = {w: rank_in(recipe.ratings, w) for w in (*recipe.ratings, *recipe.spellings)}
        words = [w for w, rank in ranks.items() if rank and sign * rank >= sign * threshold]
        return _among(language, recipe.column, words)
    cut = float(Decimal(repr(threshold)).scaleb(2)) if recipe.is_percent else threshold
    digits = language.number(repr(cut).removesuffix(".0"))
    test = f"{_score(language, recipe)} {'<=' if is_lower else '>='} {digits}"
    if language is not EXCEL:
        return test
    # Excel takes an empty cell for 0, and text for more than any number.
    columns = recipe.model.columns if recipe.model.logits else [recipe.column]
    return f"IF(COUNT({', '.join(map(EXCEL.column, columns))})={len(columns)}, {test}, FALSE)"


def _among(language: Language, column: str, words: Sequence[str]) -> str:
    texts = [language.text(each) for each in dict.fromkeys(w.strip().lower() for w in words)]
    return language.among(language.column(column), texts) if texts else language.never


def _score(language: Language, recipe: Recipe) -> str:
    own, call = language.column(recipe.column), language.function
    if recipe.model.logits:
        others = [language.column(each) for each in recipe.model.columns if each != recipe.column]
        if recipe.is_large and len(others) == 1:
            return f"{own} - {others[0]}"
        odds = " + ".join(f"{call('exp')}({each} - {own})" for each in others)
        return f"-{call('ln')}({odds})" if recipe.is_large else f"1 / (1 + {odds})"
    if recipe.predicted:
        whole, digits = (100, 13) if recipe.is_large else (1, 15)
        rest = f"{call('round')}({whole} - {own}, {digits})"
        is_positive = _among(language, recipe.predicted, recipe.spellings)
        return language.choice.format(is_positive, own, rest)
    return own
