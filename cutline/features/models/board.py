"""Models side by side. The slider moves what they have in common, never the app's threshold."""

import numpy as np

from cutline.board.columns import Column
from cutline.board.matrix import matrix
from cutline.board.slider import slider
from cutline.board.spec import Board, Control
from cutline.board.still import still_table
from cutline.board.views import View, chart, el, point
from cutline.core import Analysis
from cutline.features.models import Options, charts, document
from cutline.features.models.measure import OWN, OWN_BEST, RECALL, WORKLOAD, Matching, matching
from cutline.features.models.wording import outcome, share_text
from cutline.metrics import METRICS, Counts


def models_board(analysis: Analysis, by: str) -> Board:
    matched, models = matching(analysis, by), analysis.models
    counts = {name: Counts.at(points) for name, points in matched.points.items()}
    colors = {name: charts.model_color(place) for place, name in enumerate(models)}

    def marks(x: str, y: str) -> list[View]:
        across, up, params = METRICS[x].formula, METRICS[y].formula, analysis.params
        return [
            point(across(own, params), up(own, params), colors[name], name=name)
            for name, own in counts.items()
        ]

    control = _control(analysis, by, matched)
    ranks = document.models_table(analysis)
    # One verdict leads, since a single point of the curves may favour the other model.
    first, mark, rest = ranks.sentence.partition("). ")
    root = el(
        "div.cl-models",
        el("p.cl-answer", first + mark.rstrip()),
        el("p.cl-caption", rest),
        None if by in (OWN, OWN_BEST) else _bar(control, by),
        el(
            "p.cl-outcome",
            Column.words(outcome(analysis, matched, at) for at in range(len(matched.shares))),
        ),
        el(
            "div.cl-comparison",
            el(
                "div.cl-cards",
                [_card(models[name], matched, own, colors[name]) for name, own in counts.items()],
            ),
            chart(
                "Which catches more for its false alarms?",
                charts.roc_figure(models),
                *marks("fpr", "recall"),
                caption="ROC curves. Higher is better.",
            ),
            el(
                "section",
                el("h2", ranks.title),
                still_table(ranks),
                _pairs(analysis) if len(models) > 2 else None,
            ),
            chart(
                "Whose flags stay right as it catches more?",
                charts.precision_recall_figure(models),
                *marks("recall", "precision"),
                caption="Precision-recall curves. Higher is better.",
            ),
        ),
    )
    return Board(control, root, float(matched.shares[matched.start]))


def _control(analysis: Analysis, by: str, matched: Matching) -> Control:
    if by in (OWN, OWN_BEST):
        return Control("", matched.shares, Column.words(["Each model at its own threshold"]))
    words = analysis.words
    name, before, after = {
        RECALL: ("Share caught", "catches at least", f"of {words.positive.many}"),
        WORKLOAD: ("Share flagged", "flags at most", f"of {words.case.many}"),
    }[by]
    spoken = Column.of(matched.shares, lambda n: f"Each model {before} {share_text(n)} {after}")
    return Control(name, matched.shares, spoken)


def _bar(control: Control, by: str) -> View:
    ticks = (0.1, 0.25, 0.5, 0.75, 0.9, 1) if by == RECALL else (0.001, 0.01, 0.1, 0.25, 0.5, 1)
    shown = [each for each in ticks if each >= control.values[0]]
    return el(
        "div.cl-bar",
        el("p.cl-rule", el("b", Column(control.spoken.texts, control.values, "share"))),
        el("span.cl-caption", "Your own threshold stays where it is."),
        slider(control.values, ticks=shown, show=share_text),
    )


def _card(model: Analysis, matched: Matching, counts: Counts, color: str) -> View:
    name, words = str(model.model), model.words
    prefix = f"models.{name}."
    thresholds = np.array([each.threshold for each in matched.points[name]])
    rule = Column.of(thresholds, words.cut, prefix + "threshold")
    return el(
        "section.cl-card",
        el("h2", el("span.cl-swatch", attrs={"style": f"color: var(--cl-{color})"}), name),
        el("p.cl-caption", f"Flag when {words.sign} ", rule, f" {words.unit}".rstrip()),
        matrix(counts, words, model.settings.transpose, prefix, as_slider=True),
    )


def _pairs(analysis: Analysis) -> View:
    table = document.pairs_table(analysis)
    heading = [el("h2", table.title), el("p.cl-caption", table.sentence)]
    return el("section.cl-section", heading, still_table(table))


def in_notebook(analysis: Analysis) -> tuple[str, Board] | None:
    if len(analysis.about.scores) < 2 or not analysis.tally.has_both_classes:
        return None
    by = Options.of(analysis.settings).compare_at or RECALL
    return "Which model is better?", models_board(analysis, by)
