"""The shell: navigation, the data source and the controls that every page shares."""

import streamlit as st
from starlette.middleware import Middleware

from cutline.cli.hosted import set_up_hosting
from cutline.server import transfers
from cutline.server.guards import guarded
from cutline.server.housekeeping import lifespan
from cutline.server.internals import (
    look_up_no_address,
    scan_for_no_components,
    without_streamlits_uploads,
)
from cutline.server.launch import routes, set_upload_memory
from cutline.ui import state
from cutline.ui.data_bar import show_data_bar
from cutline.ui.frame import apologise, show_frame
from cutline.ui.greeting import show_greeting
from cutline.ui.keeping import keep_in_browser
from cutline.ui.navigation import follow_data, navigate
from cutline.ui.panels import show_panels
from cutline.ui.reading_panel import show_scores_alone
from cutline.ui.uploads import show_upload_limit
from cutline.ui.your_work import PAGE


def main() -> None:
    show_frame()
    page, uses_data = navigate()
    if not uses_data:
        page.run()
        return
    state.keep(PAGE, page.url_path)
    has_data = show_data_bar()
    follow_data()
    show_upload_limit()
    state.write_address()
    keep_in_browser()
    if show_panels("instead of the page", page.url_path) or show_scores_alone(state.session()):
        return
    if has_data:
        show_greeting(page.url_path)
        show_panels("above the page", page.url_path)
        page.run()


set_up_hosting()
set_upload_memory()
look_up_no_address()
scan_for_no_components()
app = st.App(
    main,
    routes=[*routes(), *transfers.routes()],
    middleware=[Middleware(guarded), Middleware(without_streamlits_uploads)],
    lifespan=lifespan,
    on_script_error=apologise,
)
