"""The gains table, to read, copy or download."""

import streamlit as st

from cutline.board.still import still_board, still_table
from cutline.board.views import el, view
from cutline.core import Analysis
from cutline.features.gains.document import gains_steps, gains_table
from cutline.ui.board import show_board
from cutline.ui.downloads import download_button


def show_gains(analysis: Analysis) -> None:
    panel = st.expander("Gains table, with lift and KS", key="gains", on_change="rerun")
    if not panel.open:
        return
    table = gains_table(analysis)
    cells = "\n".join("\t".join(row) for row in (table.header, *table.texts))
    board = still_board(
        el(
            "div.cl-money",
            el("p", table.sentence),
            view("copy", label="Copy the table", text=cells),
        ),
        still_table(table),
        el("p.cl-caption", table.key),
    )

    def as_csv() -> bytes:
        import pandas as pd

        steps = pd.DataFrame(gains_steps(analysis)).assign(ks=analysis.value("ks"))
        return steps.to_csv(index=False, lineterminator="\n").encode()

    with panel:
        show_board(board.packed(), "gains-table")
        download_button("Download the gains table", as_csv, "gains.csv")


PANELS = {"choose": show_gains}
