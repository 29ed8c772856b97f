"""The glossary, as a page and as Markdown."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from cutline.board import Board, View, el
from cutline.board.still import still_board
from cutline.data.words import OUTCOMES, sentence_case
from cutline.metrics import CELLS, TERMS, Metric, Term

_SYMBOLS = {cell: cell.upper() for cell in CELLS} | {
    "beta": "β",
    "cost_fn": "cost of a miss",
    "cost_fp": "cost of a false alarm",
    "value_tp": "value of a catch",
    "cost_flag": "cost of a flag",
}
_CELL_MEANINGS = {
    "tp": "positives that were flagged",
    "fp": "negatives that were flagged. Also called type I or type 1 errors",
    "fn": "positives that were not flagged. Also called type II or type 2 errors",
    "tn": "negatives that were not flagged",
}
_QUESTION = r"^(what( is| are|'s)|define) (an? |the )?"
BASICS = {
    "Model": "A program or test that judges cases, such as people or payments. Also: classifier.",
    "Positive": "A case of what you are looking for, such as a fraud. Any other is a negative.",
    "Class": "All the positives, or all the negatives. Balanced classes are equally common.",
    "Score": "The number that a model gives a case. Usually, higher means more likely positive.",
    "Threshold": "The score at which a case is flagged, or treated as positive. Also: cut-off.",
    "Confusion matrix": "The table of the four outcomes: TP, FP, FN and TN.",
    **{
        f"{each.name} ({cell.upper()})": f"{sentence_case(each.technical)}: {_CELL_MEANINGS[cell]}."
        for cell, each in OUTCOMES.items()
    },
    "ROC curve": "Recall against the false positive rate, at every threshold.",
    "Precision-recall curve": "Precision against recall, at every threshold.",
    "Imbalanced classes": "One class is much rarer than the other, as fraud is.",
    "Accuracy paradox": "When positives are rare, flagging nobody has a high accuracy.",
    "Confidence interval": "The true values that could well have given the result that you saw.",
    "Margin of error": "How far a result may be from the truth by luck, on either side.",
    "Test set": "The cases on which a model is judged. They are kept aside from any tuning.",
    "Safety margin": "Aiming above a target, so that it is still met on new cases.",
    "Confidence": "How sure you must be that a limit holds on new cases, such as 95%.",
    "Overfitting": "Fitting the luck in some cases, and so doing worse on new ones.",
    "Split": "Choosing the threshold on some rows and judging it on others. Also: hold-out.",
    "Folds": "Parts that are each judged at a threshold tuned on the rest. Also: cross-validation.",
    "Cluster": "Rows that are not independent, such as one patient's. They widen the intervals.",
    "Review band": "The scores between two thresholds, where a person decides.",
    "Gains": "The positives caught in the top tenth of the scores, the top fifth, and so on.",
    "Lift": "How many times more common positives are among the flagged than among all cases.",
    "Weak spot": "A kind of case on which the model does clearly worse than elsewhere.",
    "McNemar's test": "Whether chance explains a new model fixing more cases than it breaks.",
    "Multi-label": "Data in which one case can have several labels, such as both spam and rude.",
    "Micro F1": "The F1 of all labels' counts added together, so common labels weigh most.",
    "Macro F1": "The mean of each label's or class's own F1, so rare ones weigh as much as any.",
    "Exact match": "The share of cases with every label right. Also: subset accuracy.",
    "Quadratic kappa": "Cohen's kappa for ordered classes, where a far miss counts for more.",
    "Calibration": "Whether 30% of the cases rated 30% are positive.",
    "Reliability diagram": "The share that are really positive, against the model's probability.",
    "Overconfident": "Said of a model whose probabilities are too near 0 and 1.",
    "Calibration correction": "A formula that brings probabilities nearer to what happened.",
}


def facts(term: Term) -> dict[str, str]:
    """An entry's lines by their headings, after its name and question."""
    is_metric = isinstance(term, Metric)
    gaps = term.undefined_when if isinstance(term, Metric) else ()
    lines = {
        "Formula": term.written.format(**_SYMBOLS) if is_metric else sentence_case(term.written),
        "Also called": ", ".join(term.also),
        "When to use it": term.use_when,
        "When it misleads": term.misleads,
        "No value when": sentence_case("; or ".join(each.reason for each in gaps)),
    }
    return {heading: text for heading, text in lines.items() if text}


def matching(wanted: str) -> list[Term]:
    """The entries that mention every word wanted, with those named so first."""
    found = [each for each in TERMS.values() if _mentions(_text(each), wanted)]
    return sorted(found, key=lambda each: _rank(_names(each), wanted))


def _names(term: Term) -> list[str]:
    return [term.id, term.name, term.plain, *term.also]


def _text(term: Term) -> str:
    return " ".join([*_names(term), term.question, *facts(term).values()])


def _plain(text: str) -> str:
    """Hyphens do not count, so that "fallout" finds "fall-out"."""
    return text.casefold().replace("-", "").replace("–", "").strip()


def _mentions(text: str, wanted: str) -> bool:
    return all(word in _plain(text) for word in _plain(wanted).split())


def _rank(names: Iterable[str], wanted: str) -> tuple[bool, ...]:
    """An exact name comes first, then one that holds the phrase, then one with all its words."""
    plain, phrase = [_plain(each) for each in names], _plain(wanted)
    has_phrase = any(phrase in each for each in plain)
    return phrase not in plain, not has_phrase, not _mentions(" ".join(plain), wanted)


def _respelled(wanted: str) -> str:
    """A word that no entry holds becomes the nearest that one does, if any is near."""
    everything = _plain(" ".join([*BASICS, *BASICS.values(), *map(_text, TERMS.values())]))
    known = set(re.findall(r"\w+", everything))
    return " ".join(
        word if word in everything else [*get_close_matches(word, known, 1, 0.8), word][0]
        for word in re.sub(_QUESTION, "", _plain(wanted[:100])).rstrip("?").split()
    )


def glossary_board(wanted: str = "") -> Board:
    meant = _respelled(wanted)
    found = [each for each in BASICS.items() if _mentions(" ".join(each), meant)]
    basics = dict(
        sorted(found, key=lambda each: _rank(re.split(r": |\. ", ". ".join(each)), meant))
    )
    terms = matching(meant)
    if not basics and not terms:
        return still_board(el("p.cl-aside", f"Nothing mentions “{wanted}”. Try a shorter word."))
    parts = [
        _definitions("dl.cl-basics", basics) if basics else None,
        el("div.cl-entries", [_entry(each) for each in terms]),
    ]
    names_a_metric = bool(terms) and meant in map(_plain, _names(terms[0]))
    return still_board(*(reversed(parts) if names_a_metric else parts))


def _entry(term: Term) -> View:
    return el(
        "article.cl-term",
        el("h2", term.name, el("span", f" {term.plain.lower()}")),
        el("p", term.question),
        _definitions("dl", facts(term)),
        attrs={"data-term": term.id},
    )


def _definitions(selector: str, lines: dict[str, str]) -> View:
    return el(selector, [el("div", el("dt", name), el("dd", text)) for name, text in lines.items()])


def markdown() -> str:
    lines = [
        "# Glossary",
        "",
        "| Word | Meaning |",
        "|---|---|",
        *(f"| {name} | {text} |" for name, text in BASICS.items()),
    ]
    for term in TERMS.values():
        lines += ["", f"## {term.name}", "", f"*{term.plain}.* {term.question}", ""]
        lines += [f"- **{heading}:** {text}" for heading, text in facts(term).items()]
        lines += [f"- **JSON key:** `{term.id}`"]
    return "\n".join(lines)
