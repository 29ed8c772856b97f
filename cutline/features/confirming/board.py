"""The rows that a threshold was chosen on, beside those that confirm it."""

from cutline.board.columns import Column
from cutline.board.still import scrolling
from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.features.confirming import document as confirming
from cutline.metrics import METRICS

_MOST_PARTS = 6


def on_choose(analysis: Analysis) -> View | None:
    """The figures follow the slider. The verdicts are on the recommendation, which is locked."""
    if not (split := analysis.split):
        return None
    parts = split.parts
    if len(parts) > _MOST_PARTS:
        parts = {split.tuned_on: split.tuning, "all the others": split.confirming}
    counts = [each.sweep.counts(analysis.stops) for each in parts.values()]
    lines = {
        OUTCOMES[cell].name: [
            Column.of(getattr(each, cell), analysis.words.count) for each in counts
        ]
        for cell in ("tp", "fn", "fp")
    }
    for metric in (METRICS[id] for id in ("recall", "precision", "specificity")):
        values = (metric.formula(each, analysis.params) for each in counts)
        lines[f"{metric.plain} ({metric.mid_sentence})"] = [
            Column.of(each, numerals.percent) for each in values
        ]
    head = [
        el("th", name, el("small", " (chosen here)") if name == split.tuned_on else None)
        for name in parts
    ]
    rows = [
        el("tr", el("th", name, attrs={"scope": "row"}), [el("td", each) for each in cells])
        for name, cells in lines.items()
    ]
    table = el("table.cl-table.cl-parts", el("thead", el("tr", el("td"), head)), el("tbody", rows))
    return el(
        "section.cl-confirming",
        el("h2", confirming.TITLE),
        el(
            "div.cl-pair",
            scrolling(confirming.TITLE, table),
            el("div.cl-prose", _verdicts(analysis)),
        ),
    )


def _verdicts(analysis: Analysis) -> list[View]:
    locked = analysis.following_goal()
    said = [el("p", confirming.origin(locked))]
    if locked.rule.tuned_on:
        is_moved = analysis.stops != locked.point.threshold
        moved = "You have moved it since, so these rows no longer give a fair test."
        said.append(el("p.cl-broken", moved, when=is_moved))
    if locked.limits and locked.recommended:
        said.append(el("p", f"At {locked.words.cut(locked.point.threshold)}, on the other rows:"))
        said += [el("p", el("b", each)) for each in confirming.verdicts(locked)]
    return said


def beside_a_band(best: Analysis) -> list[str]:
    return [confirming.origin(best), *confirming.verdicts(best)] if best.split else []
