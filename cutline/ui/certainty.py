"""How sure the results are. It follows the slider's release, so the board never waits for it."""

import html

import streamlit as st

from cutline.analysis import Analysis
from cutline.board.still import still_table
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.metrics import TERMS
from cutline.report.markup import markup
from cutline.ui import state
from cutline.ui.messages import say
from cutline.wording.certainty import how_sure, more_positives
from cutline.wording.confirming import folds_table


def show_certainty(analysis: Analysis) -> None:
    st.subheader("How sure is this?")
    for sentence in how_sure(analysis):
        say(sentence, "words")
    found = analysis.intervals
    if "recall" in found.bounds:
        _how_many_more(analysis)
    if "folds" in analysis.about.roles:
        _folds(analysis)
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


def _folds(analysis: Analysis) -> None:
    try:
        table = folds_table(analysis)
    except Refusal as refusal:
        say(refusal.message, "warning")
        return
    say(f"{table.title} {table.sentence}", "words")
    st.html(f"<div class='cl-board'>{markup(still_table(table))}</div>")
