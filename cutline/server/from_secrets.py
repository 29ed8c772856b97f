"""Streamlit's secrets, which stand in for the environment on hosts that let no one set it."""

import codecs
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.server.internals import read_no_secrets

_PREFIX, _PASSWORD = "CUTLINE_", "CUTLINE_PASSWORD"
_SAVE_AGAIN = "which Streamlit cannot read. Save it again with the encoding UTF-8, without a BOM."


def adopt_secrets() -> None:
    """Streamlit does the same, but later, and not for `true` or for a list."""
    try:
        _read(map(Path, st.get_option("secrets.files")))
    except Refusal:
        read_no_secrets()
        raise
    for name, value in st.secrets.to_dict().items() if st.secrets.load_if_toml_exists() else ():
        if isinstance(value, dict) and any(each.startswith(_PREFIX) for each in value):
            raise Refusal(f"In Streamlit's secrets, move the {_PREFIX} lines above [{name}].")
        if name.startswith(_PREFIX):
            os.environ[name] = " ".join(map(str, value)) if isinstance(value, list) else str(value)


def refuse_unused_secrets(site: Path, is_open_to_others: bool) -> None:
    """For the command, which takes nothing from the secrets, though Streamlit opens them."""
    folders = (Path.home(), Path.cwd(), site)
    for file, names in _read(each / ".streamlit" / "secrets.toml" for each in folders).items():
        if is_open_to_others and _PASSWORD in names and not os.environ.get(_PASSWORD):
            raise Refusal(
                f"{file} has a password, but only `streamlit run` reads that file. "
                f"Set {_PASSWORD} in the environment."
            )


def _read(places: Iterable[Path]) -> dict[Path, list[str]]:
    """The names in each file.

    Streamlit passes over every file if one is damaged, which would leave the app without its
    password. So a fault is refused, unless no file is meant for Cutline.
    """
    names, faults, is_ours = {}, [], False
    for place in places:
        # Notepad adds .txt to a name, and Windows then hides it.
        file = place if place.exists() else place.with_name(f"{place.name}.txt")
        if not file.is_file():
            continue
        data = file.read_bytes()
        is_ours |= _PREFIX.encode() in data.replace(b"\0", b"")
        try:
            if file != place:
                faults.append(f"{file} is not read. Take .txt off its name.")
            elif data.startswith(codecs.BOM_UTF8):
                faults.append(f"{file} begins with a byte-order mark (BOM), {_SAVE_AGAIN}")
            else:
                names[file] = list(tomllib.loads(data.decode()))
        except UnicodeDecodeError:
            # Streamlit would end in a traceback, whoever the file is meant for.
            saved_as = "as UTF-16" if b"\0" in data else "in a Windows code page (ANSI)"
            raise Refusal(f"{file} was saved {saved_as}, {_SAVE_AGAIN}") from None
        except tomllib.TOMLDecodeError:
            faults.append(f'{file} is not valid TOML. Write each line as NAME = "value", in UTF-8.')
    if faults and is_ours:
        raise Refusal(faults[0])
    return names
