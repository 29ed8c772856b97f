"""How sure the results are. It follows the slider's release, so the board never waits for it."""

import html

import streamlit as st

from cutline.analysis import Analysis
from cutline.data import numerals
from cutline.metrics import TERMS
from cutline.ui.messages import say
from cutline.wording.certainty import how_sure


def show_certainty(analysis: Analysis) -> None:
    st.subheader("How sure is this?")
    for sentence in how_sure(analysis):
        say(sentence, "words")
    found = analysis.intervals
    rows = []
    for metric, term in TERMS.items():
        if metric in found.bounds:
            ends = " to ".join(numerals.of_kind(term.kind, end) for end in found.bounds[metric])
        elif metric in found.withheld:
            ends = f"none, because {found.withheld[metric]}"
        else:
            continue
        cells = (numerals.of_kind(term.kind, analysis.value(metric)), ends)
        figures = "".join(f"<td>{html.escape(each)}</td>" for each in cells)
        rows.append(f"<tr><th scope='row'>{term.plain} ({term.mid_sentence})</th>{figures}</tr>")
    with st.expander("Every metric with its 95% interval"):
        head = "<tr><th>Metric</th><th>Here</th><th>95% interval</th></tr>"
        table = (
            f"<table class='cl-table'><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"
        )
        st.html(f"<div class='cl-board cutline-narrow'>{table}</div>")
