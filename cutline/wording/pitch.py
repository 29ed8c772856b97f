"""A threshold as a decision: the question, its stakes, and what it is compared with."""

import math
from dataclasses import dataclass

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.core.limits import limits_of
from cutline.core.measuring import Measurement
from cutline.data import numerals
from cutline.data.words import FALSE_ALARM, OUTCOMES, Noun, Words, listed, sentence_case
from cutline.document.table import Cell, Number, ResultTable
from cutline.metrics import merit
from cutline.wording.bands import named_rule, own_names
from cutline.wording.decision import more
from cutline.wording.over_time import since
from cutline.wording.unknown import what_is_known

_REVIEW, _FLAG = Noun("review", "reviews"), Noun("flag", "flags")


@dataclass(frozen=True)
class Pitch:
    question: str
    stakes: str


def pitch(analysis: Analysis) -> Pitch:
    """With neither a goal nor a threshold to replace, nothing is proposed."""
    words, today = analysis.words, _today(analysis)
    if not analysis.has_scores:
        return Pitch("What does the model do?", _what_it_does(analysis))
    if analysis.slice.unknown:
        return Pitch("What does this threshold do?", what_is_known(analysis))
    one = analysis.review_point is None
    threshold = "threshold" if one else "thresholds"
    if not is_proposal(analysis):
        question = "What does this threshold do?" if one else "What do these thresholds do?"
        return Pitch(question, _what_it_does(analysis))
    if today is None:
        return Pitch(f"Adopt {'this' if one else 'these'} {threshold}?", _what_it_does(analysis))
    if today.bands == analysis.bands:
        return Pitch(f"Keep the {threshold}?", _what_it_does(analysis))
    way = "Lower" if analysis.point.threshold < today.point.threshold else "Raise"
    question = (
        f"{way} the threshold?" if one and not today.review_point else "Change the thresholds?"
    )
    if not one and not today.review_point:
        question = "Add a review band?"
    work = _REVIEW if analysis.params.value_tp is None else _FLAG
    new, old, said = analysis.ended, today.ended, []
    if (gain := _gain(analysis, today)) is not None:
        said.append(_gained(analysis, gain))
    said.append(f"catches {more(words.whole(float(new.tp - old.tp)), words.positive)}")
    if one and not today.review_point:
        said.append(_work(float(new.flagged - old.flagged), work, words))
    else:
        said.append(f"raises {more(words.whole(float(new.fp - old.fp)), FALSE_ALARM)}")
        said.append(
            _work(sum(analysis.bands["review"]) - sum(today.bands["review"]), _REVIEW, words)
        )
    return Pitch(question, f"It {listed(said)}.")


def decision_of(analysis: Analysis) -> str:
    points = filter(None, (analysis.point, analysis.review_point))
    return analysis.words.decision(*(each.threshold for each in points))


def rule_in_words(analysis: Analysis) -> str:
    """Such as "Flag when score ≥ 0.04, in place of today's 0.5."."""
    if not analysis.has_scores:
        return "These results come from predicted labels, with no threshold to move."
    said = sentence_case(decision_of(analysis))
    said = f"Decide {named}" if (named := named_rule(analysis)) else said
    if (today := _today(analysis)) is None:
        return f"{said}."
    if today.bands == analysis.bands:
        return f"{said}, which decides every case as today's rule does."
    also = f" and {analysis.words.cut(old.threshold)}" if (old := today.review_point) else ""
    return f"{said}, in place of today's {analysis.words.cut(today.point.threshold)}{also}."


def options(analysis: Analysis) -> dict[str, Measurement]:
    """The rule, last, after today's and the pinned ones, or else after flagging nobody and all."""
    name = "Proposed" if is_proposal(analysis) else "This threshold"
    if not analysis.has_scores:
        return {"The model": analysis}
    others = {"Today": analysis.today_rule, **analysis.pinned}
    if found := {n: analysis.under(each) for n, each in others.items() if each}:
        return found | {name: analysis}
    ends = {"Flag nobody": analysis.sweep.nobody, "Flag everybody": analysis.sweep.everybody}
    return {n: analysis.under(Rule(end.threshold)) for n, end in ends.items()} | {name: analysis}


def options_table(analysis: Analysis) -> ResultTable:
    found, words, limits = options(analysis), analysis.words, limits_of(analysis.settings)
    each = list(found.values())
    names = {band: sentence_case(name) for band, name in own_names(analysis).items()}
    flagged, reviewed = names.get("flag", "Flagged"), names.get("review", "Reviewed")
    rows: list[list[Cell]] = [[flagged, *(Number(float(one.point.counts.flagged)) for one in each)]]
    if analysis.pinned:
        rows.insert(0, ["Threshold", *(Number(one.point.threshold, "threshold") for one in each)])
    if any(one.review_point for one in each):
        rows.append([reviewed, *(Number(sum(one.bands["review"])) for one in each)])
    for cell in ("tp", "fn", "fp"):
        rows.append([OUTCOMES[cell].name, *(Number(float(getattr(o.ended, cell))) for o in each)])
    if amounts := [one.ended.amounts for one in each if one.ended.amounts]:
        rows.append(["Money caught", *(Number(float(one.tp), "money") for one in amounts)])
        rows.append(["Money missed", *(Number(float(one.fn), "money") for one in amounts)])
    if money := analysis.money_metric:
        rows.append([money.name, *(Number(one.value(money.id), "money") for one in each)])
    if analysis.pinned and analysis.limits:
        kept = (all(one.check(x, None, analysis.dates).met for x in limits) for one in each)
        rows.append(["Limits", *("met" if is_kept else "broken" for is_kept in kept)])
    among = words.case.counted(float(analysis.point.counts.total)) + words.per
    numbers = pin_numbers(analysis)
    header = ["", *(f"{numbers[name]}. {name}" if name in numbers else name for name in found)]
    return ResultTable(f"Among {among}", "", header, rows, prices(analysis), words=words)


def pin_numbers(analysis: Analysis) -> dict[str, str]:
    """As the slider numbers them."""
    return {name: str(number) for number, name in enumerate(analysis.pinned, 1)}


def expectation(analysis: Analysis) -> str:
    """What to expect of new cases, in one sentence. Empty when no range can be given."""
    words, outlook, said = analysis.words, analysis.outlook, []
    caught = outlook.intervals_at((outlook.review_point or outlook.point).threshold)
    if caught and math.isfinite(sum(recall := tuple(map(float, caught["recall"])))):
        step = 0.01 if 0.01 < recall[0] <= recall[1] < 0.99 else 0
        low, high = (
            numerals.percent(n).replace(".0%", "%") for n in _outwards(recall[0], recall[1], step)
        )
        said.append(f"to catch {low} to {high} of {words.positive.many}")
    money, today, times = analysis.money_metric, _today(analysis), analysis.outlook_scale
    gain = outlook.gain_over(outlook.under(today.rule), money) if money and today else None
    if gain and today and _gain(analysis, today):
        said.append(_range_of_gain(analysis, *_outwards(gain[0] * times, gain[1] * times)))
    elif money and (bounds := outlook.intervals.bounds.get(money.id)):
        low, high = map(words.money, _outwards(bounds[0] * times, bounds[1] * times))
        verb = "to earn" if money.id == "profit" else "mistakes to cost"
        said.append(f"{verb} {low} to {high}{words.per}")
    if not said:
        return ""
    return f"{since(analysis)}On new {words.case.many} like these, expect {listed(said)}."


def _outwards(low: float, high: float, step: float | None = None) -> tuple[float, float]:
    """A range without the digits that its width makes meaningless. A step of 0 keeps them all."""
    if step is None:
        step = 10.0 ** (math.floor(math.log10(high - low)) - 1) if high > low else 0
    return (math.floor(low / step) * step, math.ceil(high / step) * step) if step else (low, high)


def prices(analysis: Analysis) -> str:
    """What the money in the table rests on."""
    p, words = analysis.params, analysis.words
    said = [f"a catch earns {words.money(p.value_tp)}"] if p.value_tp is not None else []
    for what, fixed, share in (
        ("a flag", p.cost_flag if said else None, None),
        ("a miss", p.cost_fn, p.cost_fn_share),
        ("a false alarm", p.cost_fp, p.cost_fp_share),
        ("a review", p.cost_review if analysis.review_point else None, None),
    ):
        parts = [words.money(fixed)] if fixed else []
        parts += [f"{numerals.exact_percent(share)} of its amount"] if share else []
        said += [f"{what} costs {' plus '.join(parts)}"] if parts else []
    return sentence_case(f"{listed(said)}.") if said and analysis.money_metric else ""


def is_proposal(analysis: Analysis) -> bool:
    is_chosen = analysis.today is not None and analysis.settings.threshold is not None
    return analysis.has_scores and (is_chosen or analysis.recommended_rule is not None)


def _today(analysis: Analysis) -> Measurement | None:
    return analysis.under(analysis.today_rule) if analysis.today_rule else None


def _gain(analysis: Analysis, today: Measurement) -> float | None:
    if (money := analysis.money_metric) is None:
        return None
    new, old = (merit(each.ended, money, analysis.params) for each in (analysis, today))
    return float(new - old)


def _gained(analysis: Analysis, gain: float) -> str:
    amount, per = analysis.words.money(abs(gain)), analysis.words.per
    if analysis.params.value_tp is not None:
        return f"earns {amount} {'more' if gain > 0 else 'less'}{per}" if gain else "earns the same"
    if not gain:
        return "costs the same"
    return f"saves {amount}{per}" if gain > 0 else f"costs {amount} more{per}"


def _range_of_gain(analysis: Analysis, low: float, high: float) -> str:
    money, per = analysis.words.money, analysis.words.per
    if low < 0 < high:
        return f"anything from a loss of {money(-low)} to a gain of {money(high)}{per}"
    verb = "lose" if high <= 0 else "save" if analysis.params.value_tp is None else "gain"
    near, far = sorted((abs(low), abs(high)))
    return f"to {verb} {money(near)} to {money(far)}{per}"


def _work(change: float, noun: Noun, words: Words) -> str:
    """By the day, when the period is known and that makes at least one."""
    if change == 0:
        return "adds no work"
    size, per = words.whole(abs(change)), words.per
    if words.days and size / words.days >= 1:
        size, per = round(size / words.days), " a day"
    return f"{'adds' if change > 0 else 'spares'} {noun.counted(size)}{per}"


def _what_it_does(analysis: Analysis) -> str:
    words, c = analysis.words, analysis.ended
    flagged = words.case.counted(words.whole(float(analysis.point.counts.flagged))) + words.per
    reviewed = words.count(sum(analysis.bands["review"]))
    said = [f"flags {flagged}", *[f"sends {reviewed} to review"] * bool(analysis.review_point)]
    if names := own_names(analysis):
        said = [f"sends {flagged} to “{names['flag']}”", f"sends {reviewed} to “{names['review']}”"]
    tp, fp, positives = (words.whole(float(each)) for each in (c.tp, c.fp, c.positives))
    about = "about " * words.is_estimate
    said.append(f"catches {about}{numerals.count(tp)} of {words.positive.counted(positives)}")
    stakes = f"It {listed(said)}, with {FALSE_ALARM.counted(fp)}."
    if (money := analysis.money_metric) is None or (value := analysis.value(money.id)) is None:
        return stakes
    if money.id == "cost":
        return f"{stakes} That costs {about}{words.money(words.whole(value))}{words.per}."
    amount = about + words.money(words.whole(abs(value)))
    return f"{stakes} That {'earns' if value >= 0 else 'loses'} {amount}{words.per}."
