"""Giving a file to the browser."""

import html

import streamlit as st

from cutline.server.transfers import Make
from cutline.ui.uploads import offered


def download_button(label: str, make: Make, file_name: str, is_primary: bool = False) -> None:
    """The file is made when the button is pressed, in a thread that cannot use Streamlit."""
    offered().downloads[label] = file_name, make
    text, look = html.escape(label), "cutline-button" + " cutline-primary" * is_primary
    button = f'<button type="button" class="{look}" data-download="{text}">{text}</button>'
    st.html(button, width="content")
