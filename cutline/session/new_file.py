"""The file of new cases that a viewer has open beside the labelled data."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.analysis import Analysis
from cutline.analysis.applying import Applied, Ranking, applied_as
from cutline.analysis.choosing import Rule
from cutline.loading import new_table
from cutline.reading import Source
from cutline.report.applying import ranking_for
from cutline.report.ranked_list import ranked_list
from cutline.report.spreadsheet import apostrophes_by_row


class NewFile:
    """Scored for one reading of the labelled data. Making one refuses a file that does not fit."""

    def __init__(self, source: Source, analysis: Analysis) -> None:
        self.source, self._key = source, _key(analysis)
        table = new_table(source, analysis.settings, analysis.about)
        self.ranking: Ranking = ranking_for(analysis, table)
        self._any_rule = Applied(self.ranking, Rule(0), analysis.settings)

    def fits(self, analysis: Analysis) -> bool:
        return self._key == _key(analysis)

    def under(self, analysis: Analysis) -> Applied:
        return applied_as(analysis, self.ranking)

    @property
    def nbytes(self) -> int:
        return self.ranking.cases.nbytes

    @cached_property
    def apostrophes(self) -> NDArray[np.int64]:
        """How many a CSV adds: to its header, and then up to each row of the list."""
        return np.cumsum(apostrophes_by_row(ranked_list(self._any_rule)))


def _key(analysis: Analysis) -> object:
    about, is_lower = analysis.about, analysis.slice.lower_is_positive
    return about.recipes, about.ratings, analysis.model, is_lower, analysis.settings.reading
