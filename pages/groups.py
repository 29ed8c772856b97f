"""Groups: who bears the mistakes?"""

import streamlit as st

from cutline.session.suggestions import suggested_group
from cutline.ui.comparing import group_choice, group_columns, say_how_to_add, shown_model_choice
from cutline.ui.messages import say
from cutline.ui.needs import current_analysis, offer_sample
from cutline.ui.suggesting import start_from
from cutline.ui.weak_spots import show_with_weak_spots

start_from(suggested_group)
analysis = current_analysis()

with st.container(horizontal=True):
    is_grouped = group_choice()
    if is_grouped and len(analysis.about.scores) > 1:
        shown_model_choice()

show_with_weak_spots(analysis, is_grouped)
if not (is_grouped or group_columns()):
    say(
        "One overall figure can hide who bears the mistakes. Checking that needs a column that "
        "puts each case in a group, such as a region or an age. Numbers are cut into bands."
    )
    say_how_to_add("--group COLUMN")
    offer_sample("loans")
