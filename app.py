"""The shell: navigation, the data source and the controls that every page shares."""

import streamlit as st

from cutline.server import routes
from cutline.ui import state
from cutline.ui.data_bar import show_data_bar
from cutline.ui.frame import apologise, show_frame
from cutline.ui.navigation import navigate


def main() -> None:
    show_frame()
    page, uses_data = navigate()
    if not uses_data:
        page.run()
    elif show_data_bar():
        state.write_address()
        page.run()


app = st.App(main, routes=routes(), on_script_error=apologise)
