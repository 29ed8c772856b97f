"""F0.5, F1, F2 and the user's own F-score in one row."""

from dataclasses import replace

from cutline.board.tiles import Tiles
from cutline.board.views import View, el, entry, jump
from cutline.core import Analysis
from cutline.core.analysis import USUAL_BETAS
from cutline.data import numerals
from cutline.metrics import METRICS


def f_scores(analysis: Analysis, tiles: Tiles, offers_best: bool) -> View:
    """With `offers_best`, each has a button that goes to its best threshold."""
    own, metric = analysis.params.beta, METRICS["f1"]

    def score(beta: float) -> View:
        name = f"F{numerals.exact(beta)}"
        column = replace(tiles, params=replace(tiles.params, beta=beta)).column("fbeta")
        # Only these two have a key in the JSON.
        field = "f1" if beta == 1 else "fbeta" if beta == own else None
        best = analysis.best_f.get(beta) if offers_best and analysis.has_scores else None
        return el(
            "div.cl-f-score",
            el("p.cl-tile-name", name),
            el("p.cl-f-value", replace(column, field=field)),
            None if best is None else jump(f"Best {name}", best),
            attrs={"data-beta": numerals.exact(beta), "title": f"{name} {_leaning(beta)}"},
        )

    return el(
        "div.cl-tile.cl-f-scores",
        el("p.cl-tile-name", el("b", metric.plain), " (F-scores)"),
        el("div.cl-tile-beside", entry("Your β", "beta", numerals.exact(own))),
        el("div.cl-f-row", [score(each) for each in sorted({*USUAL_BETAS, own})]),
        attrs={"data-metric": "f1"},
        lights=metric.cells,
    )


def _leaning(beta: float) -> str:
    if beta == 1:
        return "weighs precision and recall alike"
    return f"favours {'recall' if beta > 1 else 'precision'}"
