"""The board for two thresholds, which clear, review or flag each case."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.board.columns import Column
from cutline.board.histograms import histograms
from cutline.board.screens import curves
from cutline.board.screens.threshold import restatement
from cutline.board.slider import slider, spread
from cutline.board.spec import Board, Control
from cutline.board.still import scrolling
from cutline.board.views import Child, View, el, entry, following, jump, view
from cutline.core import Analysis
from cutline.core.calendar import days_of
from cutline.data.words import sentence_case
from cutline.metrics import Counts, Floats
from cutline.wording.bands import BANDS, CELLS_OF, band_names, bands_sentence

_INTERVAL = "Likely between (95%)"
Term = tuple[Floats, Floats]
"""What the flag handle's stop adds to a figure, and what the review handle's adds."""


@dataclass(frozen=True, eq=False)
class _Figures:
    analysis: Analysis
    counts: Counts

    @property
    def bands(self) -> Sequence[str]:
        """From low scores to high, as the slider runs."""
        return BANDS[::-1] if self.analysis.slice.lower_is_positive else BANDS

    def within(self, band: str, flagged: Floats, left: Floats) -> Term:
        """How much lies in a band, of something that each stop either flags or leaves."""
        none = np.zeros(len(flagged))
        return {"flag": (flagged, none), "review": (-flagged, flagged), "clear": (none, left)}[band]

    def term(self, band: str, side: int | None = None, of: Counts | None = None) -> Term:
        """Side 0 is the positives, 1 the negatives, and None both."""
        c = of or self.counts
        sides = {0: (c.tp, c.fn), 1: (c.fp, c.tn), None: (c.flagged, c.unflagged)}
        return self.within(band, *sides[side])

    def count(self, band: str, side: int | None = None, is_field: bool = False) -> View:
        field = CELLS_OF[band][side] if is_field and side is not None else None
        return _paired(self.term(band, side), field=field)

    def money(self, term: Term, field: str | None = None) -> View:
        before, _, after = self.analysis.words.money(7).rpartition("7")
        return _paired(term, field=field, around=(before, after))


def bands_board(analysis: Analysis, *above: Child, as_proposal: bool = False) -> Board:
    assert analysis.review_point
    stops, words, about = analysis.stops, analysis.words, analysis.about
    figures = _Figures(analysis, counts := analysis.sweep.counts(stops))
    spoken, side = Column.of(stops, words.rule), int(analysis.sweep.sign)
    flag = Control("Threshold", stops, spoken, "threshold", about.caveat, side)
    review = Control("Review threshold", stops, spoken, "review_threshold", stays=-side)
    charts = curves.roc(analysis, counts), curves.precision_recall(analysis, counts)
    root = el(
        "div",
        *above,
        _bar(figures, as_proposal),
        el("p.cl-answer", bands_sentence(analysis, figures.count)),
        restatement(analysis),
        _amounts(figures),
        _money(figures),
        el(
            "div.cl-appendix" if as_proposal else "div",
            _table(figures),
            el("div.cl-charts", charts),
        ),
    )
    return Board(flag, root, analysis.point.threshold, ((review, analysis.review_point.threshold),))


def _paired(
    term: Term,
    over: Term | None = None,
    show: str = "count",
    field: str | None = None,
    around: tuple[str, str] = ("", ""),
) -> View:
    return view("paired", term=term, over=over, show=show, field=field, around=around)


def _tint(band: str, side: int) -> dict[str, str]:
    return {"data-of": "review" if band == "review" else CELLS_OF[band][side]}


def _bar(figures: _Figures, as_proposal: bool) -> View:
    analysis, counts = figures.analysis, figures.counts
    stops, words, names = analysis.stops, analysis.words, band_names(analysis)
    cuts = [Column.of(stops, words.cut, name) for name in ("threshold", "review_threshold")]

    def label(band: str, side: int) -> View:
        noun = el("span.cl-noun", (words.positive.many, "others")[side], " to ")
        return el("span", noun, names[band].lower(), attrs=_tint(band, side))

    regions = [[label(band, side) for band in figures.bands] for side in (0, 1)]
    positions = spread(stops, analysis.plain_stops)
    bars = histograms(positions, (counts.tp, counts.fp), regions, float(counts.total[0]))
    today = analysis.today_rule
    marks = [(each, "today") for each in (today.review, today.threshold) if each] if today else []
    tools: list[Child] = [
        following(1, entry(f"{names['review']} from", "review_threshold", cuts[1])),
        entry(f"{names['flag']} from", "threshold", cuts[0]),
    ]
    if as_proposal and analysis.review_point:
        tools += [
            following(1, jump("Review as proposed", analysis.review_point.threshold)),
            jump("Flag as proposed", analysis.point.threshold),
        ]
    else:
        if analysis.goal and analysis.goal.has_band:
            tools.append(el("button.cl-button", "Recommended", action=("threshold", "")))
        tools.append(el("button.cl-button", "Remove the band", action=("review_threshold", "")))
    rule: list[Child] = [
        f"{names['flag']} when ",
        el("b", f"{words.score} {words.sign} ", cuts[0]),
        f"; else {names['review'].lower()} when ",
        following(1, el("b", f"{words.sign}\u00a0", cuts[1])),
    ]
    track = slider(stops, show=words.cut, positions=positions, rides_on=bars, marks=marks)
    track["pair"] = True
    return el("div.cl-bar.cl-two", el("p.cl-rule", rule), el("div.cl-bar-tools", tools), track)


def _amounts(figures: _Figures) -> View | None:
    if not (amounts := figures.counts.amounts):
        return None
    whole = (amounts.positives, np.zeros(len(amounts.positives)))
    flagged, reviewed = (
        el("b", _paired(figures.term(band, 0, amounts), whole, "percent"))
        for band in ("flag", "review")
    )
    lead = f"Of the money in {figures.analysis.words.positive.many}, "
    return el("p", lead, flagged, " is flagged and ", reviewed, " is reviewed.")


def _money(figures: _Figures) -> View | None:
    analysis, counts = figures.analysis, figures.counts
    if not (metric := analysis.money_metric):
        return None
    # Each handle's part of the total does not depend on where the other stands.
    first = counts[np.zeros(len(analysis.stops), dtype=np.intp)]
    by_flag, by_review = (
        metric.formula(each, analysis.params)
        for each in (counts.after_review(first), first.after_review(counts))
    )
    total = el("b", figures.money((by_flag, by_review - by_review[0]), metric.id))
    free = " and costs nothing" * (analysis.params.cost_review is None)
    said = [f", if every review ends right{free}."]
    if analysis.today_rule:
        today = analysis.under(analysis.today_rule).value(metric.id)
        said.append(f" Today it is {analysis.words.of_kind('money', today)}.")
    return el("p", f"{metric.name}: ", total, said)


def _table(figures: _Figures) -> View:
    analysis, counts = figures.analysis, figures.counts
    words, names, bands = analysis.words, band_names(analysis), figures.bands

    def cell(band: str, side: int) -> View:
        name = CELLS_OF[band][side]
        tint = {"data-cell": name} | _tint(band, side)
        shown = el("span.cl-cell-count", figures.count(band, side, is_field=True))
        return el("div.cl-cell", shown, attrs=tint, action=("cases", name))

    def share(band: str, side: int | None, whole: Floats) -> Term:
        flag, review = figures.term(band, side)
        return (flag / whole[0], review / whole[0]) if whole[0] else (flag * 0, review * 0)

    def rate(band: str, show: str) -> View:
        return _paired(figures.term(band, 0), figures.term(band), show)

    positives = words.positive.many
    lines: dict[str, list[View]] = {
        sentence_case(positives): [cell(b, 0) for b in bands],
        sentence_case(words.negatives): [cell(b, 1) for b in bands],
        "Share of all": [_paired(share(b, None, counts.total), show="percent") for b in bands],
        f"Share that are {positives}": [rate(b, "percent") for b in bands],
        _INTERVAL: [rate(b, "interval") for b in bands],
        "Likelihood ratio": [
            _paired(share(b, 0, counts.positives), share(b, 1, counts.negatives)) for b in bands
        ],
    }
    if counts.amounts:
        money = [figures.money(figures.term(b, 0, counts.amounts)) for b in bands]
        lines[f"Money in {positives}"] = money
    if analysis.dates and analysis.settings.volume is None:
        known = days_of(analysis.slice.bare, analysis.dates).labelled
        if len(known := known[~np.isnat(known)]):
            days = np.array([float(np.ptp(known).astype(np.int64) + 1)])
            lines["A day, on average"] = [_paired(share(b, None, days)) for b in bands]
    settings, key = analysis.settings, f"Press a count to list its {words.case.many}."
    if (
        analysis.about.roles.keys() & {"weight", "cluster"}
        or settings.prevalence
        or settings.volume
    ):
        del lines[_INTERVAL]
        key += " Bands have no interval with weights, clusters, or another rate or volume."
    head = el("tr", el("td"), [el("th", names[b], attrs={"scope": "col"}) for b in bands])
    rows = [
        el("tr", el("th", name, attrs={"scope": "row"}), [el("td", each) for each in cells])
        for name, cells in lines.items()
    ]
    title = f"Where did the {words.case.many} go?"
    table = el("table.cl-table.cl-bands", el("thead", head), el("tbody", rows))
    return el(
        "section.cl-spaced", el("h2", title), el("p.cl-caption", key), scrolling(title, table)
    )
