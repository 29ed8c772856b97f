"""The reliability diagram and the decision curve."""

import numpy as np

from cutline.charts.style import Figure, axis, color, figure, guide, label, line, share_axis
from cutline.core import Analysis
from cutline.data import numerals
from cutline.features.probabilities.measure import bands, benefits
from cutline.metrics import Floats

PER = 1000


def reliability_figure(analysis: Analysis, corrected: Floats | None = None) -> Figure:
    """With each band's `corrected` probability, it shows the curve before and after."""
    found = bands(analysis.slice, analysis.uncertainty)
    said, seen = found.of.predicted, found.of.observed
    dots = line(said, seen, "Observed", width=1.5) | {
        "mode": "lines+markers",
        "marker": {"size": 8, "color": color("tp")},
        "error_y": {"array": found.high - seen, "arrayminus": seen - found.low, "width": 3}
        | {"color": color("tp"), "thickness": 1.2},
        "customdata": [numerals.count(each) for each in found.of.size],
        "hovertemplate": "Said %{x:.3~%}<br>Happened %{y:.3~%}<br>Of %{customdata}<extra></extra>",
    }
    traces = [dots]
    if corrected is not None:
        before = line(said, seen, "Before", "soft", dash="dot", width=1.5)
        traces = [before | {"mode": "lines+markers"}, dots | {"x": corrected, "name": "After"}]
        said = np.maximum(said, corrected)
    top = min(1.0, 1.1 * float(np.nanmax([said, seen, found.high]))) or 1.0
    span = [-0.03 * top, 1.03 * top]
    return figure(
        [guide([0, 1], [0, 1], "Perfect"), *traces],
        share_axis("What the model said", range=span),
        share_axis("What happened", range=span),
        legend=corrected is not None,
        annotations=[
            label(0.03 * top, top, "the model says too little", xanchor="left", yanchor="top"),
            label(top, 0.03 * top, "the model says too much", xanchor="right", yanchor="bottom"),
        ],
    )


def decision_figure(analysis: Analysis) -> Figure:
    # Between two scores the counts stand still but the price of a false alarm does not.
    thresholds = np.union1d(np.arange(200) / 200, analysis.stops.clip(0, 0.995))
    model, everybody = (PER * each for each in benefits(analysis.slice, thresholds))
    top = float(everybody[0]) or 1.0
    hover = {"hovertemplate": "Threshold %{x}: %{y:.3~r}"}
    return figure(
        [
            line(thresholds, model, "Follow the model") | hover,
            line(thresholds, everybody, "Flag everybody", "soft", dash="dash", width=1.5) | hover,
            line(np.arange(2.0), np.zeros(2), "Flag nobody", "ink", dash="dot", width=1.5),
        ],
        axis("Threshold", range=[-0.02, 1.02]),
        axis(f"Net catches per {PER:,}", range=[-0.2 * top, 1.06 * top]),
        legend=True,
    )
