"""Share: the brief, a link, saved settings and the exports."""

import streamlit as st

from cutline.ui import sharing, state
from cutline.ui.panels import show_panels

session = state.session()
sharing.show_title()
brief, others = st.columns(2, gap="medium", border=True)
with brief:
    sharing.show_brief(session)
    show_panels("share", session)
with others:
    sharing.show_link(session)
    sharing.show_settings(session)
sharing.show_exports(session)
if not session.data.dataset.has_many_classes:
    if session.analysis.has_scores:
        sharing.show_rule(session.analysis)
    if not session.analysis.slice.unknown:
        if session.analysis.has_scores:
            sharing.show_images(session.analysis)
        sharing.show_paper(session.analysis)
