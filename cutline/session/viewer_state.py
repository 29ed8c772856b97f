"""What one viewer holds: their data and settings, and what they have set aside."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol
from uuid import uuid4

from cutline.core import Analysis, Targets, analyse
from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.session.data import Data
from cutline.session.drafts import Draft
from cutline.session.notices import Notice
from cutline.session.scopes import SetAside
from cutline.settings import OPTIONS, Settings
from cutline.settings.briefs import Record


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


@dataclass(frozen=True)
class Awaited:
    """A brief that was opened, and those of its files that have come so far, by its digests."""

    record: Record
    given: dict[str | None, Source] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(len(each.data) for each in list(self.given.values()))


class ViewerState:
    def __init__(self, data: Data, settings: Settings | None = None) -> None:
        self.data = data
        self.settings = settings or data.settings
        self.defaults = Settings()
        """What an upload starts with."""
        self.draft: Draft | None = None
        self._waiting: Settings | None = None
        self.awaited: Awaited | None = None
        """The brief that the waiting settings came from, if they did."""
        self.waiting_for: str | None = None
        """The kind of file that those were made for, if the link says."""
        self.budget: float | None = None
        """The last that was typed. The settings hold the number of flags that it pays for."""
        self.upload: Data | None = None
        """The viewer's own data, kept while they look at a sample."""
        self.message: str | None = None
        """Why the last change was refused."""
        self.notice: Notice | None = None
        self.beside: dict[str, Sized] = {}
        """By feature, what it holds beside the open data. It goes when other data is opened."""
        self.by_file: dict[str, Any] = {}
        """Small JSON that outlasts the file it is about, under a key that has its SHA-256."""
        self.target: str | None = None
        """Which of many classes the pages show."""
        self.aside = SetAside()
        self.revision = 0
        """Counts the changes that the board must follow, which are all but its own drags."""
        self.viewer = uuid4().hex
        """What the web server calls this viewer."""
        self.work_id = uuid4().hex
        """What the browser keeps the viewer's own data under. Each new upload has another."""
        self._targets: Targets | None = None
        self._left: dict[str, tuple[Settings, SetAside]] = {}

    @property
    def waiting(self) -> Settings | None:
        """Settings from a link, a settings file or a brief, kept for the next upload."""
        return self._waiting

    @waiting.setter
    def waiting(self, settings: Settings | None) -> None:
        self._waiting = settings
        self.awaited = self.awaited if settings else None

    @property
    def own(self) -> Data | None:
        """The viewer's upload, whether or not it is on show."""
        return self.data if self.data.kind == "upload" else self.upload

    @property
    def own_settings(self) -> Settings:
        return self._left["upload"][0] if self.upload else self.settings

    @property
    def nbytes(self) -> int:
        """The memory that this viewer alone keeps in use."""
        own = [each for each in (self.data, self.upload) if each and each.is_own]
        asides = (self.aside, *(aside for _, aside in self._left.values()))
        joined = [others for aside in asides for _, others in aside.models.values()]
        joined += [self.notice.files.others] if self.notice and self.notice.files else []
        held = {id(each): len(each.data) for others in joined for each in others}
        for files in (each.files for each in own if each.files):
            held |= dict.fromkeys(map(id, files.others), 0)
        parts = (*own, self.draft, self.awaited, *self.beside.values())
        return sum(each.nbytes for each in parts if each) + sum(held.values())

    @property
    def targets(self) -> Targets:
        last, dataset = self._targets, self.data.dataset
        if last is None or last.dataset is not dataset or last.settings != self.settings:
            last = self._targets = analyse(dataset, self.settings)
        return last

    @property
    def analysis(self) -> Analysis:
        """Of the target on show. Of several labels, the first stands for all."""
        targets = self.targets
        if self.data.dataset.labels:
            shared = targets.plan.settings.changed(positive_name="label")
            return Analysis(targets.first.whole, shared)
        return targets.each.get(self.target or "", targets.first)

    @property
    def can_show_all_classes(self) -> bool:
        # One named column of scores can only ever speak for one class.
        has_all = None in self.aside.models or len(self.settings.score) != 1
        return has_all and len(self.data.dataset.about.classes) > 2 and bool(self.settings.positive)

    def lease(self) -> AbstractContextManager[None]:
        budget.uploads.hold(self)
        return budget.uploads.lease(self.viewer)

    def adopt(self, data: Data, settings: Settings) -> None:
        """Make these the open data and settings, or refuse and change nothing."""
        revealing = (name for name in settings.chosen() if OPTIONS[name].reveals_values)
        is_new = any(getattr(settings, n) != getattr(data.settings, n) for n in revealing)
        if is_new and not data.shows_rows:
            raise Refusal(
                "This file's rows are hidden, so it cannot be grouped another way. "
                "Ask whoever shares it to start Cutline with that group, or with --show-rows."
            )
        # Making the analysis refuses what cannot apply, before anything has changed.
        targets = analyse(data.dataset, settings)
        settings, analysis = settings.ranked(targets.about.ratings), targets.first
        if settings.date or settings.period:
            # Dates are read only when they are wanted, which would be too late to refuse them.
            _ = analysis.over_time
        if analysis.tally.edges is not None:
            # Among rounded scores a threshold moves, and links and briefs must name the one used.
            asked = {"threshold": settings.threshold, "today": settings.today}
            used = {n: analysis.sweep.at(t).threshold for n, t in asked.items() if t is not None}
            settings = settings.changed(**used)
        before = self.own.files.main if self.own and self.own.files else None
        if data.kind == "upload" and data.files and data.files.main is not before:
            self.work_id = uuid4().hex
        if data.key != self.data.key:
            self._left[self.data.key] = self.settings, self.aside
            self._left.pop(data.key, None)
            self.beside, self.target = {}, None
        if data.kind == "upload" or self.data.kind == "upload":
            self.upload = None if data.kind == "upload" else self.data
        self.data, self.settings, self._targets = data, settings, targets
        self.message = self.notice = None
        self.revision += 1
