"""Thresholds that a person can copy."""

import math
import sys


def shortest_between(low: float, high: float) -> float:
    """The number in (low, high] with the fewest significant digits, nearest the middle."""
    if low < 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    for digits in range(17):
        if low < (rounded := float(f"{middle:.{digits}e}")) <= high:
            return rounded
        # When the middle is halfway between two round ends, rounding may pick the open one.
        if float(f"{high:.{digits}e}") == high:
            return high
    return high


def outer_edges(lowest: float, highest: float) -> tuple[float, float]:
    """Bounds just past the extreme scores, which close the gaps for "everybody" and "nobody"."""
    margin = (highest / 20 - lowest / 20) or abs(highest) / 20 or 0.05
    below = min(lowest - margin, math.nextafter(lowest, -math.inf))
    above = max(highest + margin, math.nextafter(highest, math.inf))
    return max(below, -sys.float_info.max), min(above, sys.float_info.max)
