"""Several models' curves on one pair of axes."""

from collections.abc import Callable, Mapping

from cutline.charts import curves
from cutline.charts.style import Figure, line, literal
from cutline.core import Analysis
from cutline.metrics import METRICS, Floats

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_LONGEST_NAME = 32


def model_color(place: int) -> str:
    return f"model-{place % len(_DASHES)}"


def roc_figure(models: Mapping[str, Analysis]) -> Figure:
    def alone(model: Analysis) -> Figure:
        x, y = _along(model, "fpr"), _along(model, "recall")
        return curves.roc_figure(x, y, model.plain_stops, model.words)

    return _overlaid(models, alone)


def precision_recall_figure(models: Mapping[str, Analysis]) -> Figure:
    def alone(model: Analysis) -> Figure:
        x, y = _along(model, "recall"), _along(model, "precision")
        baseline = float(_along(model, "prevalence")[0])
        return curves.precision_recall_figure(x, y, model.plain_stops, baseline, model.words)

    return _overlaid(models, alone)


def _along(model: Analysis, metric: str) -> Floats:
    return METRICS[metric].formula(model.sweep.counts(model.plain_stops), model.params)


def _overlaid(models: Mapping[str, Analysis], alone: Callable[[Analysis], Figure]) -> Figure:
    """The first model's figure, with every model's curve in place of its own."""
    figures = [alone(each) for each in models.values()]
    traces = figures[0]["data"][:-1]
    for place, (name, own) in enumerate(zip(models, figures, strict=True)):
        curve = own["data"][-1]
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        traces.append(
            line(
                curve["x"],
                curve["y"],
                short,
                model_color(place),
                dash=_DASHES[place % len(_DASHES)],
                shape=curve["line"].get("shape", "linear"),
                customdata=curve["customdata"],
                hovertemplate=f"{literal(short)}<br>{curve['hovertemplate']}",
            )
        )
    layout = figures[0]["layout"]
    legend = {"showlegend": True, "margin": layout["margin"] | {"t": 30}}
    return {"data": traces, "layout": layout | legend}
