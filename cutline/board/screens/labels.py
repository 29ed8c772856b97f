"""Several labels for each case: the whole, and a row for each label."""

import json

from cutline.board.screens.class_matrix import opener, verdicts
from cutline.board.spec import Packed
from cutline.board.still import still_board, still_table
from cutline.board.views import el, view
from cutline.core import Labels
from cutline.core.slices import Slice, remembered
from cutline.settings import Settings
from cutline.wording import labels


@remembered
def packed_labels(slice: Slice, settings: Settings) -> Packed:
    analysis = Labels(slice.dataset, settings)
    table = labels.labels_table(analysis)
    cuts = json.dumps({name: each.threshold for name, each in analysis.each.items()})
    how = f"{table.key} Press a label to open it and move its threshold."
    return still_board(
        el("p.cl-answer", labels.overall(analysis)),
        el("p", labels.averages(analysis)),
        [el("p.cl-warning", each) for each in labels.cautions(analysis)],
        [] if analysis.unmet else verdicts(analysis),
        el("section.cl-spaced", el("h2", table.title), el("p.cl-caption", how)),
        still_table(table, opener),
        None
        if analysis.about.predicted
        else el("p.cl-spaced", view("copy", label="Copy the thresholds", text=cuts)),
    ).packed()
