"""Groups: who bears the mistakes?"""

import streamlit as st

from cutline.features.groups.board import groups_board
from cutline.features.groups.controls import group_choice, group_columns, suggested_group
from cutline.ui.board import show_threshold_board
from cutline.ui.comparing import say_how_to_add, shown_model_choice
from cutline.ui.messages import say
from cutline.ui.needs import current_analysis, offer_sample
from cutline.ui.panels import board_parts, show_panels
from cutline.ui.suggesting import start_from

start_from(suggested_group)
analysis = current_analysis()

with st.container(horizontal=True):
    is_grouped = group_choice()
    if is_grouped and len(analysis.about.scores) > 1:
        shown_model_choice()

if (parts := board_parts("groups", analysis)) or is_grouped:
    show_threshold_board(analysis, groups_board, is_grouped, parts)
show_panels("groups", analysis)
if not (is_grouped or group_columns()):
    say(
        "One overall figure can hide who bears the mistakes. Checking that needs a column that "
        "puts each case in a group, such as a region or an age. Numbers are cut into bands."
    )
    say_how_to_add("--group COLUMN")
    offer_sample("loans")
