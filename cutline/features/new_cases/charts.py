"""The labelled scores and the new ones, together."""

import numpy as np

from cutline.charts.scores import score_axis
from cutline.charts.style import Figure, axis, color, figure, line
from cutline.core import Analysis
from cutline.features.new_cases.ranking import Applied
from cutline.metrics import Floats

_BARS = 30


def both_distributions(analysis: Analysis, applied: Applied) -> Figure:
    """Each as shares of its own cases. The bars are for the eye, and feed no count."""
    ranking, sweep = applied.ranking, analysis.outlook.sweep
    x, ends = score_axis(analysis), (*analysis.tally.range, *ranking.scores[[0, -1]].tolist())
    low, high = min(ends), max(ends)
    if x.get("type") == "log" and not applied.is_on_another_scale:
        edges = np.logspace(x["range"][0], x["range"][1], _BARS + 1)
    else:
        if ratings := analysis.words.ratings:
            edges = np.arange(len(ratings) + 1) + 0.5
        else:
            along, room = np.linspace(0, 1, _BARS + 1), (low == high) * max(0.5, abs(low) / 2)
            edges = (low - room) * (1 - along) + (high + room) * along
        x = axis(analysis.words.score, range=[edges[0], edges[-1]])
    cuts = np.concatenate([[-np.inf], edges[1:-1], [np.inf]])

    def shares(flagged: Floats) -> Floats:
        return np.abs(np.diff(flagged)) / (float(flagged.max()) or 1)

    old, new = shares(sweep.counts(cuts).flagged), shares(ranking.flagged(cuts))
    hover = {"hovertemplate": "%{y:.1%}"}
    bars = {"type": "bar", "x": edges[:-1], "y": old, "offset": 0, "width": np.diff(edges) * 0.94}
    bars |= {"name": "Labelled", "marker": {"color": color("bar"), "opacity": 0.55}} | hover
    outline = line(edges, np.append(new, new[-1]), "New", shape="hv") | hover
    top = 1.08 * float(max(old.max(), new.max()))
    y = axis("Share of cases", range=[0, top], tickformat=".3~%")
    return figure([bars, outline], x | {"showgrid": False}, y, legend=True)
