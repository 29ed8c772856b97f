"""A sample as a data frame."""

import warnings
from typing import Any

import pandas as pd

from cutline.data.messages import remedies
from cutline.data.refusal import Refusal, refusing_unreadable_files
from cutline.features.labelling.sample import LABEL, WEIGHT, refuse_unused, sample_of
from cutline.loading import new_table
from cutline.render.table_frames import frame_of_rows, places_in_frame
from cutline.settings import Settings


def sample_frame(given: Any, size: int, seed: int, options: dict[str, Any]) -> pd.DataFrame:
    """A pandas frame keeps its own types and index. Otherwise the index is the row's place."""
    refuse_unused(options)
    if isinstance(given, list | tuple) or getattr(given, "ndim", 2) == 1:
        given = pd.DataFrame({getattr(given, "name", None) or "score": given})
    settings = Settings().changed(**options)
    try:
        with refusing_unreadable_files():
            drawn = sample_of(new_table(given, settings), settings, size, seed)
    except Refusal as refusal:
        how = remedies(refusal, lambda setting: f"{setting}=")
        raise refusal.reworded(f"{refusal.message} {how}".rstrip()) from None
    places = places_in_frame(drawn.cases.table, drawn.rows)
    if isinstance(given, pd.DataFrame):
        frame = given.iloc[places]
    else:
        frame = frame_of_rows(drawn.own, drawn.cases.table).set_axis(places)
    frame = frame.drop(columns=[old for old, new in drawn.renamed.items() if not new])
    for note in (each for each in drawn.notes if each.level == "warning"):
        warnings.warn(note.text, stacklevel=3)
    return frame.rename(columns=drawn.renamed).assign(**{LABEL: None, WEIGHT: drawn.weights})
