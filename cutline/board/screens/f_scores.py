"""F0.5, F1, F2 and the user's own F-score."""

from dataclasses import replace

from cutline.board.tiles import Tiles
from cutline.board.views import View, el, entry, jump
from cutline.core import Analysis
from cutline.core.analysis import USUAL_BETAS
from cutline.data import numerals
from cutline.metrics import METRICS


def f_scores(analysis: Analysis, tiles: Tiles, in_app: bool) -> View:
    """`in_app`, one press opens a box for β and a button to each score's best threshold."""
    own, metric = analysis.params.beta, METRICS["f1"]
    names = {each: f"F{numerals.exact(each)}" for each in sorted({*USUAL_BETAS, own})}

    def score(beta: float) -> View:
        column = replace(tiles, params=replace(tiles.params, beta=beta)).column("fbeta")
        # Only these two have a key in the JSON.
        field = "f1" if beta == 1 else "fbeta" if beta == own else None
        assert column.values is not None
        return el(
            "div.cl-tile",
            el("div.cl-meter", variables={"value": column.values.round(3)}),
            el("p.cl-tile-name", el("b", names[beta]), f" {_leaning(beta)}"),
            el("p.cl-tile-value", replace(column, field=field)),
            attrs={"data-beta": numerals.exact(beta)},
            lights=metric.cells,
        )

    best = analysis.best_f if analysis.has_scores else {}
    buttons = [jump(f"Best {name}", best[beta]) for beta, name in names.items() if beta in best]
    tools = el("div.cl-buttons", buttons, entry("Your β", "beta", numerals.exact(own)))
    return el(
        "section.cl-headline",
        el("h2", "F-scores"),
        el("p.cl-caption", "Both mistakes in one score."),
        [score(each) for each in names],
        el("details", el("summary", "Find the best"), tools) if in_app else None,
    )


def _leaning(beta: float) -> str:
    return "balanced" if beta == 1 else f"minds {'misses' if beta > 1 else 'false alarms'}"
