"""What typing in a goal's boxes, or turning to another goal, does to the settings."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.session.goals import GOALS, Goal, within_budget
from cutline.session.viewer import Session
from cutline.settings import OPTIONS
from cutline.settings.values import not_negative

BUDGET = "budget"
_COUNTS = ("volume", "max_flagged", "max_reviewed", "max_per_day")
_MONEY = re.compile(r"([^\d\s.,+−-]*)\s*(.*?)\s*([^\d\s.,]*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.\s'’]\d{3})+(,\d+)?")


def switch_goal(session: Session, old: Goal, name: str, limits: Collection[str]) -> None:
    """A goal's prices leave with it where they would count in the next, and return with it."""
    new, settings, kept = GOALS[name], session.settings, session.aside.prices
    positive = session.data.dataset.about.positive
    back = {
        n: v for n, v in kept.get((positive, new.best), {}).items() if n not in settings.chosen()
    }
    changes = back | new.taking_over(old, settings.changed(**back), limits)
    if session.change(None, **changes):
        kept.pop((positive, new.best), None)
        for goal in GOALS.values():
            gone = (n for n in goal.prices if changes.get(n, 0) is None and n in settings.chosen())
            if values := {n: getattr(settings, n) for n in gone}:
                kept[positive, goal.best] = values


def fill(session: Session, goal: Goal, name: str, typed: str, **beside: Any) -> None:
    """`name` is a setting or the budget, which holds when the cost of a flag changes."""
    budget = None if name == "max_flagged" else budget_in_force(session)
    try:
        filled = _meant(session, name, typed.strip()) | beside
        if name == BUDGET:
            budget = _budget(filled.pop(BUDGET))
        if name == BUDGET or (name == "cost_flag" and budget is not None):
            after = session.settings.changed(**filled)
            filled |= {"max_flagged": within_budget(after, budget)} if after.cost_flag else {}
    except Refusal as refusal:
        session.message = refusal.message
        return
    changes = goal.changes(session.settings, **filled) if name in goal.needs else filled
    if session.change(None, **changes):
        session.budget = budget


def budget_in_force(session: Session) -> float | None:
    """The budget that was typed, for as long as the most to flag follows from it."""
    most = within_budget(session.settings, session.budget)
    return session.budget if most is not None and most == session.settings.max_flagged else None


def _budget(typed: str | None) -> float | None:
    try:
        return None if typed is None else not_negative(typed)
    except ValueError:
        raise Refusal(f"A budget must be an amount such as 6,000, not {quoted(typed)}.") from None


def _meant(session: Session, name: str, typed: str) -> dict[str, Any]:
    """A bare 90 where a share belongs can only mean 90%, and money may carry its currency."""
    if not typed:
        return {name: None}
    if name == BUDGET or OPTIONS[name].metavar == "COST":
        return _money(session, name, typed)
    if OPTIONS[name].metavar == "SHARE" and re.fullmatch(r"\d+(\.\d*)?", typed):
        return {name: f"{typed}%" if float(typed) > 1 else typed}
    return {name: _ungrouped(typed) if name in _COUNTS else typed}


def _money(session: Session, name: str, typed: str) -> dict[str, Any]:
    found = _MONEY.fullmatch(typed)
    sign, digits = (found[1] + found[3], found[2]) if found else ("", typed)
    now, own = session.analysis.words.currency, session.data.dataset.about.currency
    is_symbol = sum(unicodedata.category(each) == "Sc" for each in sign) == 1
    if not (digits and (is_symbol or sign == now or re.fullmatch("[A-Z]{3}", sign))):
        sign, digits = "", typed
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        whole, small = digits.replace(".", ""), f"{digits}0" if digits[-1] != "0" else float(digits)
        raise Refusal(
            f"{quoted(typed)} can be read in two ways. Type {whole} if the point marks thousands, "
            f"or {str(small).removesuffix('.0')} if it marks decimals."
        )
    if own and sign not in ("", own, now):
        raise Refusal(f"The file's amounts are in {own}, so give this in {own} too, not in {sign}.")
    return {name: _ungrouped(digits)} | ({"currency": sign} if sign not in ("", now) else {})


def _ungrouped(digits: str) -> str:
    """Such as "1.250.000" or "6 000,50"."""
    return re.sub(r"[.\s'’]", "", digits) if _GROUPED.fullmatch(digits) else digits
