"""Files that are not open yet: the settings to try on them, and the question that they raise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from cutline.data.refusal import NoTruth, Refusal
from cutline.reading import Table, open_table
from cutline.reading.detect.profile import looks_like_confidence
from cutline.reading.new_cases import NewCases, read_new_cases
from cutline.session import notices, scopes
from cutline.session.data import Data, Files
from cutline.session.notices import Notice
from cutline.settings import OPTIONS, Scope, Settings

# Without one of these, the other settings would be about something else.
_ESSENTIAL = (None, "label", "each_label", "positive", "predicted")


class Attempt(NamedTuple):
    """Settings for a new file, and what to say if it opens with them."""

    settings: Settings
    notice: Notice | None = None
    made_for: str | None = None
    """The `scopes.kind_of` file that they suit. With None, any file that they can read."""

    def without(self, name: str, why: str) -> "Attempt":
        """For a file that cannot take one of the settings."""
        gone = [name, *(self.settings.chosen(Scope.CLASS | Scope.MODEL) if name == "score" else ())]
        said = f"{notices.left_out(gone)} {why}"
        notice = self.notice or Notice("")
        return self._replace(
            settings=self.settings.changed(**dict.fromkeys(gone)),
            notice=replace(notice, text=f"{notice.text} {said}".strip(), level="warning"),
        )

    def after(self, refusal: Refusal) -> "Attempt | None":
        """The next try. A filter that matches nothing does not make it another kind of file."""
        name = refusal.setting
        if not self.made_for or name in _ESSENTIAL or name not in self.settings.chosen():
            return None
        return self.without(str(name), refusal.message.partition(". ")[0].rstrip(".") + ".")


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
    tries: Sequence[Attempt] = ()
    """For new files: all that was tried, and will be again with the viewer's answer."""
    cases: NewCases | None = None
    """For a new file that has scores and no labels."""

    @property
    def nbytes(self) -> int:
        held = self.cases or self.table
        return self.files.nbytes + (0 if held is None else held.nbytes - len(self.files.main.data))

    def opened(self) -> "Draft":
        """With as much as can be read of it."""
        table = cases = None
        with suppress(Refusal):
            table = open_table(self.files.main, self.settings.reading)
            if self.is_new and isinstance(self.refusal, NoTruth) and not self.files.labels:
                cases = read_new_cases(table, self.settings.reading)
        # Beside a predicted label, such a score is a confidence in it, and ranks no one class.
        if cases and "label" in cases.table.names and looks_like_confidence(cases.scores):
            cases = None
        return replace(self, table=table, cases=cases)


def bare(refusal: Refusal) -> Refusal:
    """Without its traceback, which would keep all that was parsed on the way."""
    return refusal.reworded(refusal.message)


def with_waiting(
    file: str, waiting: Settings, made_for: str | None, defaults: Settings
) -> list[Attempt]:
    """A link's settings go to the kind of file that they were made for, or are only offered."""
    choices = {
        n: v for n, v in scopes.own_choices(waiting, defaults).items() if n in waiting.chosen()
    }
    own = Attempt(waiting, notices.applied(file, choices) if choices else None, made_for)
    portable = scopes.for_any_file(choices)
    lost = notices.dropped(file, portable) if choices else None
    return [own, Attempt(scopes.with_viewer(defaults, waiting), lost)] if made_for else [own]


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
            found.append(Attempt(same, notices.carried(file, named), scopes.kind_of(data, same)))
            lost = notices.dropped(file, portable) if portable and data.kind == "upload" else lost
    return [*found, Attempt(scopes.with_viewer(defaults, viewer), lost)]
