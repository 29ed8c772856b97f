"""Whether the probabilities can be believed, and what acting on them is worth."""

import numpy as np

from cutline.board.columns import Column
from cutline.board.screens.threshold import threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.still import still_board, still_table
from cutline.board.views import chart, el, point, rule, view
from cutline.core import Analysis
from cutline.data import numerals
from cutline.features.probabilities.charts import PER, decision_figure, reliability_figure
from cutline.features.probabilities.correction import corrected_bands, corrected_brier, correction
from cutline.features.probabilities.document import certainty_notes, probabilities_table, worth
from cutline.features.probabilities.measure import benefits


def probabilities_board(analysis: Analysis) -> Board:
    stops, words = analysis.stops, analysis.words
    figures = probabilities_table(analysis, with_threshold=False)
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
        *(el("p.cl-caption", each.text) for each in certainty_notes(analysis)),
    )


def correction_board(analysis: Analysis) -> Board:
    """Fitted where the threshold is chosen, and judged where it is confirmed."""
    if isinstance(fix := correction(analysis.tuning), str):
        return still_board(el("p", f"No correction can be fitted, because {fix}."))
    sign = "-" if fix.level < 0 else "+"
    formula = f"1 / (1 + exp(-({fix.slope:.4g} * log(p / (1 - p)) {sign} {abs(fix.level):.4g})))"
    before = numerals.of_kind("index", analysis.value("brier"))
    after = corrected_brier(analysis.slice, fix)
    judged = "It was fitted to these same rows, so expect a little less of it on new ones."
    if analysis.split:
        judged = f"It was fitted on “{analysis.split.tuned_on}”, and is judged on the other rows."
    corrected = corrected_bands(analysis.slice, analysis.uncertainty, fix)
    cut = analysis.words.cut(analysis.point.threshold)
    moved = float(fix.of(np.array(analysis.point.threshold)))
    explained = el(
        "section.cl-prose",
        el("h2", "What is the correction?"),
        el("p", "Replace each probability p with this, where log is the natural logarithm:"),
        el("p", f"First bring p to at least {numerals.exact(fix.margin)} away from 0 and from 1.")
        if fix.margin
        else None,
        el("p", el("code", formula), " ", view("copy", label="Copy the formula", text=formula)),
        el(
            "p",
            f"It takes the mean squared error (Brier score) from {before}"
            f" to {numerals.index(after)}. Lower is better. {judged}",
        ),
        el(
            "p.cl-caption",
            f"The order of the cases stays. A threshold of {cut} becomes {moved:.4g}.",
        ),
    )
    figure = reliability_figure(analysis, corrected)
    return still_board(
        el(
            "div.cl-charts.cl-probabilities",
            explained,
            chart("Does it come true afterwards?", figure),
        )
    )
