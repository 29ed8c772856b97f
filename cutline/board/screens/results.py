"""The main board: the answer in words, the matrix, the metrics and the curves."""

from cutline.board.matrix import matrix
from cutline.board.screens import curves
from cutline.board.screens.bands import bands_board
from cutline.board.screens.decision import consequences, matrix_section, money_line
from cutline.board.screens.f_scores import f_scores
from cutline.board.screens.flags_only import flags_only_board
from cutline.board.screens.threshold import restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.tiles import Tiles
from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.core.measuring import NO_SCORES
from cutline.data import numerals
from cutline.metrics import Counts, metrics_for
from cutline.wording import sentences

_HEADLINE = ("recall", "precision", "accuracy")


def results_board(analysis: Analysis, as_proposal: bool = False) -> Board:
    if analysis.slice.unknown:
        return flags_only_board(analysis, as_proposal)
    if analysis.review_point:
        return bands_board(analysis, as_proposal=as_proposal)
    counts = analysis.sweep.counts(analysis.stops)
    words, settings = analysis.words, analysis.settings
    tiles = Tiles(counts, analysis.params, words, settings.undefined_as_zero)
    has_curves = analysis.has_scores
    return threshold_board(
        analysis,
        threshold_bar(analysis, as_proposal=as_proposal, shows_scores=True),
        el("p.cl-answer", sentences.headline(counts, words)),
        money_line(analysis, counts, lists_cases=not as_proposal),
        restatement(analysis),
        consequences(analysis, counts) if as_proposal and has_curves else None,
        _flattery(analysis, counts),
        el(
            "div.cl-first",
            matrix_section(analysis, counts, f"Where did the {words.case.many} go?"),
            _headline_tiles(analysis, tiles, offers_best=not as_proposal),
            curves.roc(analysis, counts) if has_curves else _no_curves(),
        ),
        el(
            "div.cl-charts",
            curves.precision_recall(analysis, counts),
            curves.by_threshold(analysis, counts),
        )
        if has_curves
        else None,
        _other_metrics(analysis, tiles),
    )


def _flattery(analysis: Analysis, counts: Counts) -> View | None:
    flatters = sentences.accuracy_flatters(counts)
    if not flatters.any():
        return None
    # Its room is kept while it is hidden, or the page would jump during a drag.
    warning = el("p.cl-warning", sentences.flattery(counts, analysis.words), when=flatters)
    return el("div.cl-keeps-room", warning)


def _headline_tiles(analysis: Analysis, tiles: Tiles, offers_best: bool) -> View:
    baseline, guess = sentences.guessing(tiles.counts)
    beside = {"accuracy": el("span", f"{guess}: {numerals.percent(baseline)}")}
    each = [tiles.tile(metric, beside.get(metric)) for metric in _HEADLINE]
    each.append(f_scores(analysis, tiles, offers_best))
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
