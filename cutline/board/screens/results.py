"""The main board: the answer in words, the matrix, the metrics and the curves."""

from cutline.analysis import Analysis
from cutline.analysis.measuring import NO_SCORES
from cutline.board.matrix import matrix
from cutline.board.screens import curves
from cutline.board.screens.decision import consequences
from cutline.board.screens.threshold import restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.tiles import Tiles
from cutline.board.views import View, el, entry, jump
from cutline.data import numerals
from cutline.metrics import METRICS, Counts, metrics_for
from cutline.wording import sentences

_HEADLINE = ("recall", "precision", "accuracy", "f1", "fbeta")


def results_board(analysis: Analysis, as_proposal: bool = False) -> Board:
    counts = analysis.sweep.counts(analysis.stops)
    words, settings = analysis.words, analysis.settings
    tiles = Tiles(counts, analysis.params, words, settings.undefined_as_zero)
    outcomes = matrix(counts, words, settings.transpose, lists_cases=True)
    has_curves = analysis.has_scores
    return threshold_board(
        analysis,
        threshold_bar(analysis, _best_f(analysis), as_proposal=as_proposal),
        el("p.cl-answer", sentences.headline(counts, words)),
        restatement(analysis),
        consequences(analysis, counts) if as_proposal and has_curves else None,
        _flattery(analysis, counts),
        el(
            "div.cl-first",
            el("section.cl-outcomes", el("h2", f"Where did the {words.case.many} go?"), outcomes),
            _headline_tiles(analysis, tiles),
            curves.roc(analysis, counts) if has_curves else _no_curves(),
        ),
        el(
            "div.cl-charts",
            curves.distributions(analysis, counts),
            curves.precision_recall(analysis, counts),
            curves.by_threshold(analysis, counts),
        )
        if has_curves
        else None,
        _other_metrics(analysis, tiles),
    )


def _best_f(analysis: Analysis) -> list[View]:
    best = analysis.best(METRICS["fbeta"])
    return [jump(f"Best F{numerals.exact(analysis.params.beta)}", best.threshold)] if best else []


def _flattery(analysis: Analysis, counts: Counts) -> View | None:
    flatters = sentences.accuracy_flatters(counts)
    if not flatters.any():
        return None
    # Its room is kept while it is hidden, or the page would jump during a drag.
    warning = el("p.cl-warning", sentences.flattery(counts, analysis.words), when=flatters)
    return el("div.cl-keeps-room", warning)


def _headline_tiles(analysis: Analysis, tiles: Tiles) -> View:
    baseline, guess = sentences.guessing(tiles.counts)
    beta = numerals.exact(analysis.params.beta)
    beside = {
        "accuracy": el("span", f"{guess}: {numerals.percent(baseline)}"),
        "fbeta": entry("β", "beta", beta, fixed=f"β = {beta}"),
    }
    each = [tiles.tile(metric, beside.get(metric)) for metric in _HEADLINE]
    return el("section.cl-headline", each, attrs={"aria-label": "Headline metrics"})


def _no_curves() -> View:
    return el(
        "p.cl-aside",
        f"There is no threshold to drag and no curve, because {NO_SCORES}. ",
        "Save the model's scores or probabilities too, and both appear.",
    )


def _other_metrics(analysis: Analysis, tiles: Tiles) -> View:
    shown = [id for id in metrics_for(tiles.counts, analysis.params) if id not in _HEADLINE]
    outcomes = matrix(tiles.counts, analysis.words, analysis.settings.transpose)
    return el(
        "details.cl-more",
        el("summary", "Every other metric, with its formula"),
        el(
            "div.cl-more-body",
            el("div.cl-more-matrix", outcomes),
            el("div.cl-more-tiles", [tiles.tile(each) for each in shown]),
        ),
    )
