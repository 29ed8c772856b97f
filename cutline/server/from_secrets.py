"""Streamlit's secrets, which stand in for the environment on hosts that let no one set it."""

import os
from pathlib import Path

import streamlit as st

from cutline.data.refusal import Refusal

_PREFIX = "CUTLINE_"


def adopt_secrets() -> None:
    """Streamlit does the same, but later, and not for `true` or for a list."""
    if not st.secrets.load_if_toml_exists():
        # Streamlit passes over a damaged file, which would leave the app without its password.
        for file in map(Path, st.get_option("secrets.files")):
            if file.is_file() and _PREFIX.encode() in file.read_bytes():
                raise Refusal(f'{file} is not valid TOML. Write each line as NAME = "value".')
        return
    for name, value in st.secrets.to_dict().items():
        if isinstance(value, dict) and any(each.startswith(_PREFIX) for each in value):
            raise Refusal(f"In Streamlit's secrets, move the {_PREFIX} lines above [{name}].")
        if name.startswith(_PREFIX):
            os.environ[name] = " ".join(map(str, value)) if isinstance(value, list) else str(value)
