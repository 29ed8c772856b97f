"""Glossary: every entry in the table of metrics."""

import streamlit as st

from cutline.lessons.glossary import glossary_board
from cutline.ui.board import show_board
from cutline.ui.learning import open_learning_page

open_learning_page()
st.title("Glossary")
wanted = st.text_input("Find a term, by any of its names", placeholder="sensitivity", width=360)
show_board(glossary_board(wanted).packed(), "glossary")
