"""The form with which a brief's reader replies."""

from cutline.board.views import View, view
from cutline.core import Analysis
from cutline.features.what_if.reply import OPENING, query_of


def closing(analysis: Analysis, name: str) -> View | None:
    """`name` is such as: “Fraud model” of 3 March 2026."""
    if not analysis.has_scores:
        return None

    def at(threshold: float) -> list[float]:
        return [analysis.sweep.at(threshold).threshold] * (2 if analysis.review_point else 1)

    proposed = [each.threshold for each in (analysis.point, analysis.review_point) if each]
    options = [("approve the proposal", proposed)]
    options += [(f"choose “{n}”", at(each.threshold)) for n, each in analysis.pinned.items()]
    if today := analysis.today_rule:
        review = today.threshold if today.review is None else today.review
        if analysis.review_point or today.review is None:
            options.append(("keep today's rule", [today.threshold, review][: len(proposed)]))
    return view("reply", brief=name, options=options, opening=OPENING, query=query_of(analysis))
