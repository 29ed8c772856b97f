"""Labels that the user has corrected, laid over a file that stays as it came."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.data.notes import Note
from cutline.data.predictions import Predictions
from cutline.reading.table import Table


@dataclass(frozen=True)
class Corrections:
    """`labels` has the new class of each line of the file, for one column of one sheet."""

    column: str
    sheet: str | None
    labels: Mapping[int, str]

    @staticmethod
    def from_json(saved: Mapping[str, Any]) -> "Corrections":
        labels = {int(line): str(each) for line, each in saved["labels"].items()}
        return Corrections(str(saved["column"]), saved["sheet"], labels)

    def over(self, found: Predictions) -> Predictions:
        """Unchanged if the file is read for another truth."""
        about, table = found.about, found.columns
        if not isinstance(table, Table) or (about.label, table.sheet) != (self.column, self.sheet):
            return found
        lines, truth = table.lines(found.places), found.truth.copy()
        for code, name in enumerate(about.classes):
            truth[np.isin(lines, [n for n, each in self.labels.items() if each == name])] = code
        if not (count := int((truth != found.truth).sum())):
            return found
        text = (
            "{count:,} of the labels {were} corrected after a review. It favoured cases where the "
            "model disagreed with the label, so the results may flatter the model."
        )
        notes = (Note(text, count=count, were="was" if count == 1 else "were"), *about.notes)
        about = replace(about, corrected=count, corrections=self, notes=notes)
        return replace(found, truth=truth, about=about)
