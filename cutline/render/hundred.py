"""A picture of 100 cases, for each option."""

import numpy as np

from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.metrics import Counts
from cutline.render.drawing import paint, picture, shape
from cutline.wording.pitch import options

_STEP = 16
# With fewer, 100 cases would hold too few positives to see.
_COMMON = 0.1


def hundred(analysis: Analysis) -> View:
    words, whole = analysis.words, analysis.point.counts
    is_rare = 0 < whole.positives < _COMMON * whole.total
    cells = ("tp", "fn") if is_rare else ("tp", "fn", "fp", "tn")
    left_out = ("Flag nobody", "Flag everybody", *analysis.pinned)
    shown = {n: each.ended for n, each in options(analysis).items() if n not in left_out}
    figures = []
    for name, counts in shown.items():
        sizes = shares_of_100(counts, cells)
        said = ", ".join(f"{OUTCOMES[cell].name}: {size}" for cell, size in sizes.items())
        marks = [cell for cell, size in sizes.items() for _ in range(size)]
        grid = [_mark(cell, *divmod(at, 10)) for at, cell in enumerate(marks)]
        alarms = (
            numerals.count(float(f"{100 * counts.fp / counts.positives:.3g}")) if is_rare else ""
        )
        figures.append(
            el(
                "figure",
                el("figcaption", name) if len(shown) > 1 else None,
                picture(10 * _STEP, 10 * _STEP, f"{name}. {said}", grid),
                [
                    el("p", _key(cell), f"{size} {OUTCOMES[cell].name.lower()}")
                    for cell, size in sizes.items()
                ],
                el("p.hint", f"{alarms} false alarms") if is_rare else None,
            )
        )
    among = words.positive.many if is_rare else words.case.many
    return el("div.hundred", el("h3", f"Of every 100 {among}"), el("div.grids", figures))


def shares_of_100(counts: Counts, cells: tuple[str, ...]) -> dict[str, int]:
    """Whole numbers that add up to 100, in which an outcome that happens is never none."""
    sizes = np.array([float(getattr(counts, cell)) for cell in cells])
    exact = 100 * sizes / sizes.sum()
    whole = np.maximum(np.floor(exact), sizes > 0)
    while (short := 100 - whole.sum()) != 0:
        owed = (exact - whole) * np.sign(short)
        whole[np.argmax(np.where(whole > (short < 0), owed, -np.inf))] += np.sign(short)
    return dict(zip(cells, whole.astype(int).tolist(), strict=True))


def _mark(cell: str, row: int, column: int) -> View:
    """Positives are round and others square. Flagged ones are filled."""
    x, y, half = (column + 0.5) * _STEP, (row + 0.5) * _STEP, _STEP * 0.34
    style = paint(cell, cell) if cell in ("tp", "fp") else paint(None, cell)
    if cell in ("tp", "fn"):
        return shape("circle", cx=x, cy=y, r=half, style=style, stroke_width=1.6)
    return shape("rect", x=x - half, y=y - half, width=2 * half, height=2 * half, style=style)


def _key(cell: str) -> View:
    return picture(_STEP, _STEP, "", _mark(cell, 0, 0), aria_hidden="true")
