"""The glossary, as a page and as Markdown. Running this module prints docs/glossary.md."""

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
    "fp": "negatives that were flagged. Also called type I errors",
    "fn": "positives that were not flagged. Also called type II errors",
    "tn": "negatives that were not flagged",
}
BASICS = {
    "Model": "A program or test that judges cases, such as people or payments. Also: classifier.",
    "Positive": "A case of what you are looking for, such as a fraud. Any other is a negative.",
    "Class": "All the positives, or all the negatives. Balanced classes are equally common.",
    "Score": "The number that a model gives a case. Usually, higher means more likely positive.",
    "Threshold": "The score at which a case is flagged, which means treated as positive.",
    "Confusion matrix": "The table of the four outcomes: TP, FP, FN and TN.",
    **{
        f"{each.name} ({cell.upper()})": f"{sentence_case(each.technical)}: {_CELL_MEANINGS[cell]}."
        for cell, each in OUTCOMES.items()
    },
    "ROC curve": "Recall against the false positive rate, at every threshold.",
    "Precision-recall curve": "Precision against recall, at every threshold.",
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

    def names(term: Term) -> str:
        return " ".join([term.id, term.name, term.plain, *term.also])

    found = [
        term
        for term in TERMS.values()
        if _mentions(" ".join([names(term), term.question, *facts(term).values()]), wanted)
    ]
    return sorted(found, key=lambda term: not _mentions(names(term), wanted))


def _mentions(text: str, wanted: str) -> bool:
    """Hyphens do not count, so that "fallout" finds "fall-out"."""
    text, wanted = (each.casefold().replace("-", "").replace("–", "") for each in (text, wanted))
    return all(word in text for word in wanted.split())


def glossary_board(wanted: str = "") -> Board:
    basics = {name: text for name, text in BASICS.items() if _mentions(f"{name} {text}", wanted)}
    terms = matching(wanted)
    if not basics and not terms:
        return still_board(el("p.cl-aside", f"Nothing mentions “{wanted}”. Try a shorter word."))
    return still_board(
        _definitions("dl.cl-basics", basics) if basics else None,
        el("div.cl-entries", [_entry(each) for each in terms]),
    )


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
        "Made from the table in `metrics/` by `python -m cutline.lessons.glossary > "
        "docs/glossary.md`.",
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


if __name__ == "__main__":
    print(markdown())
