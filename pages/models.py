"""Models: is the new one better?"""

import streamlit as st

from cutline.board.screens.threshold import packed
from cutline.features.models.board import models_board
from cutline.features.models.controls import model_choice, own_thresholds, show_changes
from cutline.features.models.measure import OWN, OWN_BEST, RECALL, WORKLOAD
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.comparing import say_how_to_add
from cutline.ui.messages import say
from cutline.ui.needs import current_analysis, offer_sample
from cutline.ui.popover import popover

WAYS = {
    RECALL: "Equal catches",
    WORKLOAD: "Equal workload",
    OWN_BEST: "Each at its best",
    OWN: "Each at its own threshold",
}

analysis = current_analysis(needs_scores=True)

if len(analysis.about.scores) < 2:
    say(
        "Comparing models needs a second column of scores for the same cases, "
        "in this file or in another that has an id for each case."
    )
    say_how_to_add("a second --score")
    model_choice()
    offer_sample("loans")
elif not analysis.tally.has_both_classes:
    say("Comparing models needs cases of both classes, and the data has only one.")
    offer_sample("loans")
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        by = st.segmented_control(
            "Compare at",
            list(WAYS),
            format_func=WAYS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.as_default(state.setting("compare_at", lambda way: way or RECALL)),
        )
        # Drawn only while open: a widget in a closed popover misses its value, and sends back none.
        popover("Choose the models", model_choice)
    if analysis.review_point:
        say("Here each model has one threshold, and no review band.", "caption")
    if by == OWN:
        own_thresholds(analysis)
        show_changes(analysis)
    show_board(packed(analysis, models_board, by), f"board-models-{by}")
