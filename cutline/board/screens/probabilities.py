"""Whether the probabilities can be believed, and what acting on them is worth."""

import numpy as np

from cutline.analysis import Analysis
from cutline.analysis.calibration import benefits
from cutline.board.columns import Column
from cutline.board.screens.threshold import threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.still import still_table
from cutline.board.views import chart, el, point, rule
from cutline.charts.probabilities import PER, decision_figure, reliability_figure
from cutline.data import numerals
from cutline.wording import tables
from cutline.wording.calibration import worth


def probabilities_board(analysis: Analysis) -> Board:
    stops, words = analysis.stops, analysis.words
    figures = tables.probabilities_table(analysis, with_threshold=False)
    benefit, _ = benefits(analysis.slice, stops)
    decision = decision_figure(analysis)
    on_chart = np.where(PER * benefit >= decision["layout"]["yaxis"]["range"][0], benefit, np.nan)
    return threshold_board(
        analysis,
        el("p.cl-answer", figures.sentence),
        threshold_bar(analysis),
        el(
            "div.cl-charts.cl-probabilities",
            chart(
                "When it says 30%, does it happen 30% of the time?",
                reliability_figure(analysis),
                caption=f"Reliability diagram. Each dot is a band of {words.case.many} with like "
                "scores, and its line is the 95% interval. On the dashed line, the model is right.",
            ),
            chart(
                "Is acting on the model worth it?",
                decision,
                rule(stops),
                point(stops, PER * on_chart, "tp", name="net-benefit"),
                caption=[
                    "Decision curve. ",
                    el("b", "Net benefit ", Column.of(benefit, numerals.index, "net_benefit")),
                    ". ",
                    Column.words(worth(analysis, stops)),
                ],
                pick=(stops, None),
            ),
        ),
        el(
            "p.cl-caption",
            "The threshold also sets the price of a false alarm: choosing 0.2 says that one catch "
            "is worth four false alarms, and choosing 0.5 that it is worth one.",
        ),
        el("section.cl-section.cl-figures", el("h2", figures.title), still_table(figures)),
    )
