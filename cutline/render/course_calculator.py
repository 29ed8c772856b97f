"""The calculator in the course's file, where no Python runs. `calculator.js` works it."""

from cutline.board import View, el
from cutline.lessons.calculator import COUNTS, FROM_COUNTS, PARAMS, RATES
from cutline.metrics import METRICS

_PERCENTS = ("recall", "specificity", "prevalence")


def calculator() -> View:
    """Each row carries its metric's written formula, so that no formula is stated twice."""
    boxes = {"Four counts": COUNTS, "Or a test's rates": RATES, "Weights": PARAMS}
    sets = [
        el(
            "fieldset",
            el("legend", title),
            [
                _box(name, each.label, "" if own is RATES else each.example)
                for name, each in own.items()
            ],
        )
        for title, own in boxes.items()
    ]
    rows = [
        el(
            "tr",
            el("th", f"{each.plain} ({each.mid_sentence})", attrs={"scope": "row"}),
            el("td", attrs={"data-field": each.id}),
            el("td.soft"),
            attrs={"data-formula": each.written, "data-kind": each.kind},
        )
        for each in map(METRICS.__getitem__, FROM_COUNTS)
    ]
    problem = el("p", attrs={"role": "status"})
    return el("form.calculator", el("div", sets, problem), el("table", el("tbody", rows)))


def _box(name: str, label: str, value: str) -> View:
    attrs = {"name": name, "type": "number", "min": "0", "step": "any", "value": value}
    if name in _PERCENTS:
        return el("label", f"{label}, %", el("input", attrs=attrs | {"max": "100"}))
    return el("label", label, el("input", attrs=attrs | {"max": "1e15"}))
