"""How sure the results are. It is worked out when asked for, and follows the slider's release."""

import streamlit as st

from cutline.board.still import still_table
from cutline.core import Analysis
from cutline.document.table import ResultTable, named
from cutline.metrics import TERMS
from cutline.render.markup import markup
from cutline.render.paper import measures
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.panels import show_panels
from cutline.wording.certainty import how_sure, more_positives


def show_certainty(analysis: Analysis) -> None:
    panel = st.expander("How sure is this?", key="certainty", on_change="rerun")
    if panel.open:
        with panel:
            _certainty(analysis)


def _certainty(analysis: Analysis) -> None:
    for sentence in how_sure(analysis):
        say(sentence, "words")
    found = analysis.intervals
    if "recall" in found.bounds:
        _how_many_more(analysis)
    show_panels("certainty", analysis)
    names = {id: named(id) for id in TERMS if id in found.bounds or id in found.withheld}
    table = ResultTable(
        "Intervals", "", ["Metric", "Here", "95% interval"], measures(analysis, names)
    )
    rows = markup(still_table(table), prefix="cl-")
    st.html(f"<div class='cl-board cutline-narrow'>{rows}</div>")


def _how_many_more(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        say("To know the share caught to within ±", "words")
        points = st.number_input(
            "Percentage points either way",
            0.1,
            50.0,
            step=1.0,
            format="%g",
            label_visibility="collapsed",
            width=84,
            **state.kept("recall-reach", 2.0),
        )
        say(f"points, {more_positives(analysis, points / 100)}", "words")
