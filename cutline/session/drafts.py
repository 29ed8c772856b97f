"""Files that are not open yet: the settings to try on them, and the question that they raise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cutline.data.refusal import Refusal
from cutline.reading import Table, open_table
from cutline.session import notices, scopes
from cutline.session.data import Data, Files
from cutline.session.notices import Notice
from cutline.settings import OPTIONS, Scope, Settings


class Attempt(NamedTuple):
    """Settings for a new file, and what to say if it opens with them and is `like` some data."""

    settings: Settings
    notice: Notice | None = None
    like: Data | None = None

    def fits(self, data: Data) -> bool:
        """What the settings leave to be detected must come out as it did before."""
        if self.like is None:
            return True
        old, new = self.like.dataset.about, data.dataset.about
        scores = {each for each in old.scores if each not in self.like.joined_columns}
        are_alike = old.positive == new.positive and set(old.classes) & set(new.classes)
        return bool(are_alike) and scores <= set(new.scores)


@dataclass(frozen=True, eq=False)
class Draft:
    """Files that could not be read as they stand. The viewer is asked, and can try again."""

    files: Files
    settings: Settings
    refusal: Refusal
    is_new: bool
    """False when these are the open data's files, read another way or with one more."""
    notice: Notice | None = None
    table: Table | None = None

    @property
    def nbytes(self) -> int:
        unpacked = 0 if self.table is None else self.table.nbytes - len(self.files.main.data)
        return self.files.nbytes + unpacked

    def opened(self) -> Table | None:
        try:
            return open_table(self.files.main, self.settings.reading)
        except Refusal:
            return None


def bare(refusal: Refusal) -> Refusal:
    """Without its traceback, which would keep all that was parsed on the way."""
    return refusal.reworded(refusal.message)


def with_waiting(file: str, waiting: Settings, defaults: Settings) -> Attempt:
    named = [name for name in scopes.own_choices(waiting, defaults) if name in waiting.chosen()]
    return Attempt(waiting, notices.applied(file, named) if named else None)


def attempts(
    file: str, views: Sequence[tuple[Data, Settings]], defaults: Settings
) -> list[Attempt]:
    """The analysis of each view that has one, and then the defaults. The first is on show."""
    found: list[Attempt] = []
    lost, viewer = None, views[0][1]
    for data, settings in views:
        start = defaults if data.kind == "upload" else data.settings
        if choices := scopes.own_choices(settings, start):
            same = scopes.with_viewer(scopes.for_same_columns(data, settings), viewer)
            portable = scopes.for_any_file(choices)
            # The columns go without saying, but a direction must not.
            named = [n for n in choices if n in portable or OPTIONS[n].scope != Scope.DATA]
            named = [each for each in named if each in same.chosen()]
            found.append(Attempt(same, notices.carried(file, named), data))
            lost = notices.dropped(file, portable) if portable and data.kind == "upload" else lost
    return [*found, Attempt(scopes.with_viewer(defaults, viewer), lost)]
