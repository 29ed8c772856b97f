"""What one viewer has loaded and chosen. A change that is refused leaves both as they were."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from cutline.analysis import Analysis
from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Table, open_table
from cutline.session.data import Data, Files, Progress, sample_data
from cutline.settings import OPTIONS, Scope, Settings


@dataclass(frozen=True, eq=False)
class Draft:
    """Files that could not be read as they stand. The viewer is asked, and can try again."""

    files: Files
    settings: Settings
    refusal: Refusal
    table: Table | None

    @property
    def nbytes(self) -> int:
        unpacked = 0 if self.table is None else self.table.nbytes - len(self.files.main.data)
        return self.files.nbytes + unpacked


class Session:
    def __init__(self, data: Data, settings: Settings | None = None) -> None:
        self.data = data
        self.settings = settings or data.settings
        self.defaults = Settings()
        """What an upload starts with."""
        self.draft: Draft | None = None
        self.waiting: Settings | None = None
        """Settings from a link or a settings file, kept for the next upload."""
        self.upload: tuple[Data, Settings] | None = None
        """The viewer's own data, kept while they look at a sample."""
        self.message: str | None = None
        """Why the last change was refused."""
        self.notice: str | None = None
        self.revision = 0
        """Counts the changes that the board must follow, which are all but its own drags."""
        self.viewer = uuid4().hex
        """What the web server calls this viewer."""
        self._analysis: Analysis | None = None

    @property
    def nbytes(self) -> int:
        """The memory that this viewer alone keeps in use."""
        upload, draft = self.upload, self.draft
        own = [each for each in (self.data, upload[0] if upload else None) if each and each.is_own]
        return sum(each.nbytes for each in own) + (draft.nbytes if draft else 0)

    @property
    def analysis(self) -> Analysis:
        """Only for data with a positive class."""
        last = self._analysis
        if last is None or last.dataset is not self.data.dataset or last.settings != self.settings:
            last = self._analysis = Analysis(self.data.dataset, self.settings)
        return last

    def drag(self, threshold: float) -> None:
        self.settings = self.settings.changed(threshold=threshold)
        self.message = None

    def change(self, progress: Progress | None = None, **changes: Any) -> bool:
        """Change settings, reading the file again if need be. False when it was refused."""
        try:
            settings = self.settings.edited(**changes)
            if settings.reading != self.settings.reading:
                return self._read_again(settings, changes, progress)
            self._adopt(self.data, settings)
        except Refusal as refusal:
            self.message = refusal.message
            self.revision += 1
            return False
        return True

    def open(self, data: Data, settings: Settings | None = None) -> None:
        """Turn to other data, with its own settings unless these are given."""
        self._adopt(data, settings or self._carried_over(data.settings))
        self.draft = self.waiting = None

    def read(
        self, files: Files, settings: Settings | None = None, progress: Progress | None = None
    ) -> bool:
        """Read uploaded files. If that is refused, they only become the draft."""
        settings = settings or self.waiting or self._carried_over(self.defaults)
        try:
            with self._lease():
                dataset = files.read(settings.reading, progress)
                self.open(Data("upload", dataset, Settings(), files, is_own=True), settings)
        except Refusal as refusal:
            self._ask_about(files, settings, refusal)
            return False
        return True

    def answer(self, progress: Progress | None = None, **changes: Any) -> bool:
        """Change how the draft is read, or the open data when there is no draft."""
        if self.draft is None:
            return self.change(progress, **changes)
        return self.read(self.draft.files, self.draft.settings.edited(**changes), progress)

    def load(self, settings: Settings, progress: Progress | None = None) -> None:
        """Apply saved settings to the open data if they fit it, or keep them for the next file."""
        if self.draft:
            self.read(self.draft.files, settings, progress)
            return
        rows = self.data.dataset.predictions
        has_group = settings.group in (None, *(rows.columns.names if rows and rows.columns else ()))
        if self.waiting or not has_group or not self.change(progress, **vars(settings)):
            if not self.waiting and not self.data.sample:
                why = self.draft.refusal.message if self.draft else self.message
                why = why if has_group else f"It has no column “{settings.group}” to group by."
                self.notice = f"These settings do not fit {self.data.dataset.about.name}. {why}"
            self.waiting, self.draft, self.message = settings, None, None

    def _read_again(self, settings: Settings, changes: Any, progress: Progress | None) -> bool:
        data = self.data
        same_columns = settings.changed(positive=self.settings.positive).reading
        if data.for_class and same_columns == self.settings.reading:
            settings = settings.changed(threshold=changes.get("threshold"))
            self._adopt(replace(data, dataset=data.for_class(settings.positive)), settings)
            return True
        if data.files is None:
            raise Refusal(
                "This data was read when Cutline started, so its columns cannot change here. "
                "Start Cutline again with other options, or upload the file."
            )
        if settings.score[:1] not in ((), self.data.dataset.about.scores[:1]):
            settings = settings.changed(today=changes.get("today"))
        settings = settings.changed(threshold=changes.get("threshold"))
        try:
            if data.sample:
                self._adopt(sample_data(data.sample, settings.reading), settings)
            else:
                with self._lease():
                    dataset = data.files.read(settings.reading, progress)
                    self._adopt(replace(data, dataset=dataset, is_own=True), settings)
        except Refusal as refusal:
            self._ask_about(data.files, settings, refusal)
            return False
        self.draft = None
        return True

    def _lease(self) -> AbstractContextManager[None]:
        budget.uploads.hold(self)
        return budget.uploads.lease(self.viewer)

    def _ask_about(self, files: Files, settings: Settings, refusal: Refusal) -> None:
        """Make the files the draft, if there is room for them beside the open data."""
        if isinstance(refusal, budget.NoRoom):
            self.message = refusal.message
            return
        # The refusal's traceback would keep all that was parsed on the way.
        bare = Refusal(refusal.message, refusal.setting, refusal.choices)
        try:
            with self._lease():
                draft = Draft(files, settings, bare, _table_of(files, settings))
            with self._lease():
                budget.claim(
                    Draft, self.nbytes - (self.draft.nbytes if self.draft else 0) + draft.nbytes
                )
                self.draft, self.message = draft, None
        except budget.NoRoom as full:
            self.message = full.message

    def _adopt(self, data: Data, settings: Settings) -> None:
        revealing = (name for name in settings.chosen() if OPTIONS[name].reveals_values)
        is_new = any(getattr(settings, n) != getattr(data.settings, n) for n in revealing)
        if is_new and not data.shows_rows:
            raise Refusal(
                "This file's rows are hidden, so it cannot be grouped another way. "
                "Ask whoever shares it to start Cutline with that group, or with --show-rows."
            )
        # Making the analysis refuses what cannot apply, before anything has changed.
        analysis = None if data.dataset.has_many_classes else Analysis(data.dataset, settings)
        if analysis and analysis.tally.edges is not None:
            # Among rounded scores a threshold moves, and links and briefs must name the one used.
            asked = {"threshold": settings.threshold, "today": settings.today}
            used = {n: analysis.sweep.at(t).threshold for n, t in asked.items() if t is not None}
            settings = settings.changed(**used)
        if data.kind == "upload":
            self.upload = None
        elif self.data.kind == "upload":
            self.upload = self.data, self.settings
        self.data, self.settings, self._analysis = data, settings, analysis
        self.message = self.notice = None
        self.revision += 1

    def _carried_over(self, settings: Settings) -> Settings:
        return settings.changed(**self.settings.chosen(Scope.VIEWER))


def _table_of(files: Files, settings: Settings) -> Table | None:
    try:
        return open_table(files.main, settings.reading)
    except Refusal:
        return None
