"""What one viewer has loaded and chosen. A change that is refused leaves both as they were."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any
from uuid import uuid4

from cutline.analysis import Analysis, LabelsAnalysis
from cutline.analysis.several_labels import for_every_label
from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.session import drafts, notices, scopes
from cutline.session.data import Data, Files, Progress, sample_data
from cutline.session.drafts import Attempt, Draft
from cutline.session.new_file import NewFile
from cutline.session.notices import Notice
from cutline.session.scopes import Aside
from cutline.settings import OPTIONS, Scope, Settings


class Session:
    def __init__(self, data: Data, settings: Settings | None = None) -> None:
        self.data = data
        self.settings = settings or data.settings
        self.defaults = Settings()
        """What an upload starts with."""
        self.draft: Draft | None = None
        self.waiting: Settings | None = None
        """Settings from a link or a settings file, kept for the next upload."""
        self.upload: Data | None = None
        """The viewer's own data, kept while they look at a sample."""
        self.message: str | None = None
        """Why the last change was refused."""
        self.notice: Notice | None = None
        self.is_applying = False
        """Whether Choose shows new cases, or asks for them."""
        self.new_file: NewFile | None = None
        self.aside = Aside()
        self.revision = 0
        """Counts the changes that the board must follow, which are all but its own drags."""
        self.viewer = uuid4().hex
        """What the web server calls this viewer."""
        self._analysis: Analysis | None = None
        self._left: dict[str, tuple[Settings, Aside]] = {}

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
        parts = (*own, self.draft, self.new_file)
        return sum(each.nbytes for each in parts if each) + sum(held.values())

    @property
    def analysis(self) -> Analysis:
        """Only for data with a positive class. Of several labels, the first stands for all."""
        last, dataset, settings = self._analysis, self.data.dataset, self.settings
        if dataset.labels:
            dataset = next(iter(dataset.labels.values()))
            settings = for_every_label(settings).changed(positive_name="label")
        if last is None or last.dataset is not dataset or last.given != settings:
            last = self._analysis = Analysis(dataset, settings)
        return last

    @property
    def can_show_all_classes(self) -> bool:
        # One named column of scores can only ever speak for one class.
        has_all = None in self.aside.models or len(self.settings.score) != 1
        return has_all and len(self.data.dataset.about.classes) > 2 and bool(self.settings.positive)

    def drag(self, threshold: float) -> None:
        """The stop that the board calls tuned or default is that rule again, not its number."""
        is_home = threshold == self.analysis.default_rule.threshold
        own = f"{self.analysis.model}="
        others = [each for each in self.settings.model_threshold if not each.startswith(own)]
        self.settings = self.settings.changed(
            threshold=None if is_home else threshold, model_threshold=others
        )
        self.message = None

    def change(
        self, progress: Progress | None = None, files: Files | None = None, /, **changes: Any
    ) -> bool:
        """Edit the settings, or the files joined to the open one. False when it was refused."""
        old, about = self.settings, self.data.dataset.about
        try:
            # Naming the scores that were detected brings nothing new.
            known = old.changed(score=old.score or about.scores) if "score" in changes else old
            settings = known.edited(**changes)
            if settings.reading != old.reading or files not in (None, self.data.files):
                return self._read_again(files or self.data.files, settings, changes, progress)
            self._adopt(self.data, settings)
        except Refusal as refusal:
            self.message = refusal.message
            self.revision += 1
            return False
        for name in scopes.own_choices(settings, old):
            if OPTIONS[name].scope == Scope.CLASS:
                self.aside.forget(OPTIONS[name].clears, about.positive)
        if self._analysis:
            self.notice = notices.about_percent(changes, self._analysis)
        return True

    def apply_to(self, source: Source) -> bool:
        """Open new cases beside the labelled data. False when they were refused."""
        try:
            with self._lease():
                file = NewFile(source, self.analysis)
                budget.claim(NewFile, self.nbytes + file.nbytes)
                self.new_file = file
        except Refusal as refusal:
            self.message = refusal.message
            return False
        if self.draft and self.draft.files.main is source:
            self.draft = None
        self.is_applying, self.message = True, None
        return True

    def stop_applying(self) -> None:
        """The new cases stay, for when the viewer has chosen again."""
        self.is_applying = False

    def narrow(self, *conditions: str, progress: Progress | None = None) -> bool:
        """Add conditions such as "region=north" to the filter. False when that was refused."""
        return self.change(progress, where=(*self.settings.where, *conditions))

    def open(self, data: Data, settings: Settings | None = None) -> None:
        """Turn to other data: with these settings, or as it was left, or else with its own."""
        views = self._left | {self.data.key: (self.settings, self.aside)}
        left, aside = views.get(data.key, (None, Aside()))
        viewer = {n: v for n, v in vars(self.settings).items() if OPTIONS[n].scope == Scope.VIEWER}
        left = left.changed(**viewer) if left and not settings else None
        start = left if data.kind == "upload" else None
        self._adopt(data, settings or start or scopes.with_viewer(data.settings, self.settings))
        self.draft = self.waiting = None
        if left:
            self.aside = Aside()
            self.change(**vars(left))
        self.aside = aside

    def read(
        self, files: Files, settings: Settings | None = None, progress: Progress | None = None
    ) -> bool:
        """Read a new upload. If that is refused, it only becomes the draft."""
        sample = self.data.sample
        own = sample.without_suggestions(self.settings) if sample else self.settings
        name, views = files.main.name, [(self.data, own)]
        views += [(self.upload, self._left["upload"][0])] if self.upload else []
        if settings:
            tries = [Attempt(settings)]
        elif self.waiting:
            tries = [drafts.with_waiting(name, self.waiting, self.defaults)]
        else:
            tries = drafts.attempts(name, views, self.defaults)
        return self._read_new(files, tries, progress)

    def answer(
        self, progress: Progress | None = None, files: Files | None = None, /, **changes: Any
    ) -> bool:
        """Change how the draft is read, or the open data when there is no draft."""
        if (draft := self.draft) is None:
            return self.change(progress, files, **changes)
        files, settings = files or draft.files, draft.settings.edited(**changes)
        if draft.is_new:
            return self._read_new(files, [Attempt(settings, draft.notice)], progress)
        if is_read := self.change(progress, files, **(vars(settings.reading) | changes)):
            self.draft = None
        return is_read

    def load(self, settings: Settings, progress: Progress | None = None) -> None:
        """Apply saved settings to the open data if they fit it, or keep them for the next file."""
        if self.draft:
            self.read(self.draft.files, settings, progress)
            return
        before, name = self.settings, self.data.dataset.about.name
        has_group = settings.group is None or self.data.has_column(settings.group)
        if not self.waiting and has_group and self.change(progress, **vars(settings)):
            self.notice = Notice("The settings are loaded.", "Undo", vars(before))
            return
        self.notice = None
        if not self.waiting and not self.data.sample:
            why = self.draft.refusal.message if self.draft else self.message
            why = why if has_group else f"It has no column “{settings.group}” to group by."
            self.notice = Notice(f"These settings do not fit {name}. {why}", level="warning")
        self.waiting, self.draft, self.message = settings, None, None

    def take_offer(self, notice: Notice, progress: Progress | None = None) -> None:
        if notice.button == notices.AFRESH:
            self.start_afresh(progress)
        else:
            self.change(progress, notice.files, **notice.changes)

    def start_afresh(self, progress: Progress | None = None) -> None:
        """Forget the settings that wait for a file, or that a new file was given."""
        files = self.draft.files if self.draft else None if self.waiting else self.data.files
        self.waiting = self.notice = None
        if files:
            fresh = Settings(**scopes.for_any_file(self.defaults.chosen()))
            self.read(files, scopes.with_viewer(fresh, self.settings), progress)

    def _read_new(self, files: Files, tries: list[Attempt], progress: Progress | None) -> bool:
        asked: dict[str, Draft] = {}
        for attempt in tries:
            try:
                if self._try(files, attempt, progress):
                    return True
            except Refusal as refusal:
                draft = Draft(files, attempt.settings, drafts.bare(refusal), True, attempt.notice)
                # Where the earlier choices are not the obstacle, they wait with the draft.
                draft = asked.setdefault(refusal.message, draft)
        self._ask_about(draft)
        return False

    def _try(self, files: Files, attempt: Attempt, progress: Progress | None) -> bool:
        settings, notice = attempt.settings, attempt.notice
        with self._lease():
            dataset = files.read(settings.reading, progress)
            data = Data("upload", dataset, Settings(), files, is_own=True)
            if not attempt.fits(data):
                return False
            if notice and settings.group and not data.has_column(settings.group):
                lack = f"It has no column “{settings.group}” to group by."
                notice = replace(notice, text=f"{notice.text} {lack}")
                settings = settings.changed(group=None)
            self._adopt(data, settings)
        self.draft = self.waiting = None
        self.aside, self.notice = Aside(), notice
        return True

    def _read_again(
        self,
        files: Files | None,
        settings: Settings,
        changes: Mapping[str, Any],
        progress: Progress | None,
    ) -> bool:
        old, before = self.settings, self.data.dataset.about
        models = self.aside.models
        if self.can_show_all_classes:
            models.setdefault(
                None, (old.score if len(old.score) >= len(before.classes) else (), ())
            )
        if files and len(before.classes) > 2 and changes.keys() == {"positive"}:
            # Scores that were chosen or joined for one class say nothing about another.
            now = models[before.positive] = old.score, files.others
            score, others = models.get(settings.positive, models.get(None, now))
            settings, files = settings.changed(score=score), replace(files, others=others)
        is_shared = files is None or (self.data.sample and files == self.data.files)
        try:
            with nullcontext() if is_shared else self._lease():
                data, settings = self._reread(files, settings, progress)
                after = data.dataset.about
                if before.labels and after.labels:
                    own = scopes.between_labels(settings, before.positive, after.positive)
                else:
                    own = self.aside.exchange(old, before, after)
                self._adopt(data, settings.changed(**{n: own[n] for n in own if n not in changes}))
        except Refusal as refusal:
            # A filter that leaves nothing is undone, where a doubt about a column is asked about.
            if files is None or (refusal.setting == "where" and "where" in changes):
                raise
            self._ask_about(Draft(files, settings, drafts.bare(refusal), is_new=False))
            return False
        if self.draft and not self.draft.is_new:
            self.draft = None
        if after.labels:
            return True
        is_same_class = before.positive == after.positive
        whose = next(iter(before.scores), None) if is_same_class else before.positive
        has_moved = not is_same_class or before.scores[:1] != after.scores[:1]
        if whose and has_moved and (left := scopes.left_behind(old, self.settings, changes)):
            self.notice = notices.set_aside(whose, left, can_apply=bool(after.scores))
        return True

    def _reread(
        self, files: Files | None, settings: Settings, progress: Progress | None
    ) -> tuple[Data, Settings]:
        data, now = self.data, self.settings
        if data.sample and files == data.files:
            return sample_data(data.sample, settings.reading), settings
        if files:
            dataset = files.read(settings.reading, progress)
            if files != data.files:
                data = Data("upload", dataset, Settings(), files)
            return replace(data, dataset=dataset, is_own=True), settings
        # Saved settings spell out what was detected, which asks for nothing new.
        about = data.dataset.about
        found = {"label": about.label, "score": about.scores, "predicted": about.predicted}
        found |= {"positive": about.positive}
        same = {n: getattr(now, n) for n, value in found.items() if getattr(settings, n) == value}
        settings = settings.changed(**same)
        if settings.reading == now.reading:
            return data, settings
        if data.for_class and settings.changed(positive=now.positive).reading == now.reading:
            return replace(data, dataset=data.for_class(settings.positive)), settings
        raise Refusal(
            "This data was read when Cutline started, so its columns cannot change here. "
            "Start Cutline again with other options, or upload the file."
        )

    def _lease(self) -> AbstractContextManager[None]:
        budget.uploads.hold(self)
        return budget.uploads.lease(self.viewer)

    def _ask_about(self, draft: Draft) -> None:
        """Make the files the draft, if there is room for them beside the open data."""
        if isinstance(draft.refusal, budget.NoRoom):
            self.message = draft.refusal.message
            return
        try:
            with self._lease():
                draft = replace(draft, table=draft.opened())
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
        if data.dataset.labels:
            LabelsAnalysis(data.dataset, settings)
        analysis = None if data.dataset.has_many_classes else Analysis(data.dataset, settings)
        settings = analysis.given if analysis else settings
        if analysis and (settings.date or settings.period):
            # Dates are read only when they are wanted, which would be too late to refuse them.
            _ = analysis.over_time
        if analysis and analysis.tally.edges is not None:
            # Among rounded scores a threshold moves, and links and briefs must name the one used.
            asked = {"threshold": settings.threshold, "today": settings.today}
            used = {n: analysis.sweep.at(t).threshold for n, t in asked.items() if t is not None}
            settings = settings.changed(**used)
        if data.key != self.data.key:
            self._left[self.data.key] = self.settings, self.aside
            self._left.pop(data.key, None)
            self.is_applying, self.new_file = False, None
        if data.kind == "upload" or self.data.kind == "upload":
            self.upload = None if data.kind == "upload" else self.data
        self.data, self.settings, self._analysis = data, settings, analysis
        self.message = self.notice = None
        self.revision += 1
