"""The file of new cases that a viewer has open beside the labelled data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.features.new_cases.job import ranking_for
from cutline.features.new_cases.ranked_list import ranked_list
from cutline.features.new_cases.ranking import Applied, Ranking, applied_as
from cutline.loading import new_table
from cutline.reading import Source, open_table
from cutline.reading.vocabulary import is_ranked_list
from cutline.render.spreadsheet import apostrophes_by_row
from cutline.session import Files, Session
from cutline.settings import Settings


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


@dataclass
class Applying:
    """The new cases stay while the viewer goes back to choose again."""

    file: NewFile | None = None
    is_shown: bool = False
    """Whether Choose shows the new cases, or asks for them."""

    @staticmethod
    def of(session: Session) -> "Applying":
        found = session.beside.setdefault("new_cases", Applying())
        assert isinstance(found, Applying)
        return found

    @property
    def nbytes(self) -> int:
        return self.file.nbytes if self.file else 0

    def show(self, is_shown: bool = True) -> None:
        self.is_shown = is_shown


def apply_to(session: Session, source: Source) -> bool:
    """Open new cases beside the labelled data. False when they were refused."""
    applying = Applying.of(session)
    try:
        with session.lease():
            file = NewFile(source, session.analysis)
            budget.claim(NewFile, session.nbytes + file.nbytes)
            applying.file = file
    except Refusal as refusal:
        session.message = refusal.message
        return False
    if session.draft and session.draft.files.main is source:
        session.draft = None
    applying.is_shown, session.message = True, None
    return True


def is_returned_list(session: Session, source: Source) -> bool:
    """Whether it is a list that Cutline made, and that now has outcomes."""
    reading = Settings().reading
    try:
        with session.lease():
            is_list = is_ranked_list(open_table(source, reading).names)
            return is_list and bool(Files(source).read(reading))
    except Refusal:
        return False
