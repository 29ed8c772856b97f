"""The slider: where each stop sits on the track, and what is written along it."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cutline.board.views import View, view
from cutline.data import numerals
from cutline.metrics import Floats

_ENOUGH_TICKS = 7


def slider(
    values: Floats,
    *,
    positions: Floats | None = None,
    ticks: Sequence[float] | None = None,
    show: Callable[[float], str] = numerals.exact,
    marks: Sequence[tuple[float, str]] = (),
    pins: Sequence[float] = (),
    shaded: NDArray[np.bool_] | None = None,
    underlined: NDArray[np.bool_] | None = None,
    rides_on: View | None = None,
) -> View:
    """A track for the control's `values`, evenly spaced unless `positions` from 0 to 1 are given.

    `marks` name values, and `pins` number them. Stops can be `shaded` as ruled out, or
    `underlined` as good. It `rides_on` a view that shares its axis, such as `histograms`.
    """
    places = np.linspace(0, 1, len(values)) if positions is None else positions

    def place(value: float) -> float:
        return float(np.interp(value, values, places))

    # A value far outside the scores shares its place with the end, and must not set the scale.
    first = np.searchsorted(places, places[0], "right") - 1
    on_scale = values[first : np.searchsorted(places, places[-1]) + 1]
    written = _round_ticks(on_scale if len(on_scale) else values, place) if ticks is None else ticks
    return view(
        "slider",
        positions=places.round(6),
        ticks=[(place(each), show(each)) for each in written],
        marks=[(place(value), label) for value, label in marks],
        pins=[(place(value), str(number)) for number, value in enumerate(pins, 1)],
        shaded=_runs(shaded, places),
        underlined=_runs(underlined, places),
        ridesOn=rides_on,
    )


def spread(values: Floats, among: Floats) -> Floats:
    """Positions half by value and half by rank `among` stops, so that crowded scores get room."""
    by_rank = np.interp(values, among, np.linspace(0, 1, len(among)))
    span = among[-1] / 2 - among[0] / 2
    by_value = (values.clip(among[0], among[-1]) / 2 - among[0] / 2) / span if span else by_rank
    places: Floats = (by_rank + by_value) / 2
    return places


def _round_ticks(values: Floats, place: Callable[[float], float]) -> list[float]:
    """The roundest numbers that fit without crowding."""
    low, high = float(values[0]), float(values[-1])
    if not 1e-290 < high - low < 1e290:
        return []
    if len(values) <= _ENOUGH_TICKS + 5:
        return _fitting(values.tolist(), low, high, place)
    top = math.ceil(math.log10(high - low))
    candidates: list[float] = []
    for power in range(top, top - 3, -1):
        for step in (10, 5, 2):
            size = step * 10.0 ** (power - 1)
            multiples = range(math.ceil(low / size), math.floor(high / size) + 1)
            if len(multiples) <= 25:
                candidates += [float(f"{n * step}e{power - 1}") for n in multiples]
        candidates += [10.0 ** (power - 1)]
    candidates += [float(f"1e{power}") for power in range(top - 4, top - 8, -1)]
    return _fitting(candidates, low, high, place)


def _fitting(
    candidates: list[float], low: float, high: float, place: Callable[[float], float]
) -> list[float]:
    ticks: list[float] = []
    for each in sorted(candidates, key=_digits):
        if _digits(each) > 1 and len(ticks) >= _ENOUGH_TICKS:
            break
        has_room = all(abs(place(each) - place(x)) > _room(each) + _room(x) for x in ticks)
        if low <= each <= high and has_room and len(numerals.exact(each)) <= 9:
            ticks.append(each)
    return sorted(ticks)


def _digits(tick: float) -> int:
    return max(1, len(numerals.exact(tick).replace(".", "").strip("-0")))


def _room(tick: float) -> float:
    """The share of a phone's track that a tick needs on each side."""
    return 0.008 + 0.008 * len(numerals.exact(tick))


def _runs(chosen: NDArray[np.bool_] | None, places: Floats) -> list[tuple[float, float]]:
    if chosen is None:
        return []
    borders = np.concatenate([[0], (places[1:] + places[:-1]) / 2, [1]])
    edges = borders[np.flatnonzero(np.diff(chosen, prepend=False, append=False))].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
