"""The main board: the slider, one sentence, the matrix, the ROC curve and the F-scores."""

from cutline.board.columns import Column
from cutline.board.matrix import matrix
from cutline.board.screens import curves
from cutline.board.screens.bands import bands_board
from cutline.board.screens.decision import comparison, money_line, trial
from cutline.board.screens.f_scores import f_scores
from cutline.board.screens.flags_only import flags_only_board
from cutline.board.screens.threshold import (
    matrix_section,
    onward,
    restatement,
    threshold_bar,
    threshold_board,
)
from cutline.board.spec import Board
from cutline.board.tiles import Tiles
from cutline.board.views import Child, View, el
from cutline.core import Analysis
from cutline.core.measuring import NO_SCORES
from cutline.data import numerals
from cutline.metrics import METRICS, Counts, metrics_for
from cutline.wording import sentences


def results_board(analysis: Analysis, as_proposal: bool = False, leads_on: bool = False) -> Board:
    """`as_proposal` is the brief's board. One that `leads_on` has a button to Choose."""
    if analysis.slice.unknown:
        return flags_only_board(analysis, as_proposal)
    if analysis.review_point:
        return bands_board(analysis, as_proposal=as_proposal)
    counts = analysis.sweep.counts(analysis.stops)
    tiles = Tiles(counts, analysis.params, analysis.words, analysis.settings.undefined_as_zero)
    has_curves = analysis.has_scores
    results: Child = [
        _answer(tiles),
        money_line(analysis, counts, lists_cases=not as_proposal),
        restatement(analysis),
        el(
            "div.cl-first",
            matrix_section(analysis, counts),
            curves.roc(analysis, counts) if has_curves else _no_curves(),
            el(
                "div.cl-last",
                f_scores(analysis, tiles, in_app=not as_proposal),
                onward("Next: choose a threshold", "choose") if leads_on and has_curves else None,
            ),
        ),
        el(
            "div.cl-charts",
            curves.precision_recall(analysis, counts),
            curves.by_threshold(analysis, counts),
        )
        if has_curves
        else None,
        _every_metric(analysis, tiles),
    ]
    if as_proposal and has_curves:
        results = [
            trial(analysis, counts),
            comparison(analysis, counts, as_proposal),
            el("div.cl-appendix", results),
        ]
    bar = threshold_bar(analysis, as_proposal=as_proposal, shows_scores=True)
    return threshold_board(analysis, bar, results)


def _answer(tiles: Tiles) -> View:
    """In shares, since the matrix gives the counts."""
    counts, words = tiles.counts, tiles.words

    def share(metric: str, said: str) -> View:
        term = el("span.cl-jargon", f" ({METRICS[metric].mid_sentence})")
        attrs, lights = {"data-metric": metric}, METRICS[metric].cells
        return el("span", tiles.column(metric), said, term, attrs=attrs, lights=lights)

    positives = words.positive.counted(words.whole(float(counts.positives[0])))
    return el(
        "p.cl-answer",
        "Flags ",
        Column.of(counts.flagged, words.count),
        f" of {words.case.counted(float(counts.total[0]))}",
        el("span", ". Catches ", share("recall", f" of {positives}"), when=counts.positives > 0),
        el("span", "; ", share("precision", " of flags are right"), when=counts.flagged > 0),
        ".",
    )


def _flattery(analysis: Analysis, counts: Counts) -> View | None:
    flatters = sentences.accuracy_flatters(counts)
    if not flatters.any():
        return None
    # Its room is kept while it is hidden, or the page would jump during a drag.
    warning = el("p.cl-warning", sentences.flattery(counts, analysis.words), when=flatters)
    return el("div.cl-keeps-room", warning)


def _no_curves() -> View:
    return el(
        "p.cl-aside",
        f"There is no threshold to drag and no curve, because {NO_SCORES}. ",
        "Save the model's scores or probabilities too, and both appear.",
    )


def _every_metric(analysis: Analysis, tiles: Tiles) -> View:
    counts = tiles.counts
    baseline, guess = sentences.guessing(counts)
    beside: dict[str, Child] = {"accuracy": f"{guess}: {numerals.percent(baseline)}"}
    shown = [tiles.tile(each, beside.get(each)) for each in metrics_for(counts, analysis.params)]
    outcomes = matrix(counts, analysis.words, analysis.settings.transpose, as_slider=True)
    return el(
        "details.cl-more",
        el("summary", "Accuracy and every other metric, with its formula"),
        _flattery(analysis, counts),
        el("div.cl-more-body", el("div.cl-more-matrix", outcomes), el("div.cl-more-tiles", shown)),
    )
