"""What a viewer can do. A change that is refused leaves their data and settings as they were."""

from typing import Any

from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.session import drafts, notices, scopes
from cutline.session.data import Data, Files, Progress
from cutline.session.drafts import Attempt, Draft
from cutline.session.notices import Notice
from cutline.session.opening import read_again, read_new
from cutline.session.scopes import SetAside
from cutline.session.viewer_state import ViewerState
from cutline.settings import OPTIONS, Scope, Settings


class Session(ViewerState):
    @property
    def scores_alone(self) -> Draft | None:
        """A new file that has scores and no labels, which is shown in place of the open data."""
        return self.draft if self.draft and self.draft.cases else None

    def drag(self, threshold: float) -> None:
        """The stop that the board calls tuned or default is that rule again, not its number."""
        is_home = threshold == self.analysis.default_rule.threshold
        self.settings = self._without_own_threshold(self.settings).changed(
            threshold=None if is_home else threshold
        )
        self.message = None

    def _without_own_threshold(self, settings: Settings) -> Settings:
        """The one that Models may have given to the model on show, which would win unseen."""
        shown = self.data.dataset.about.scores[:1]
        own = [each for each in settings.model_threshold if each.rpartition("=")[0] not in shown]
        return settings.changed(model_threshold=own)

    def change(
        self, progress: Progress | None = None, files: Files | None = None, /, **changes: Any
    ) -> bool:
        """Edit the settings, or the files joined to the open one. False when it was refused."""
        old, about = self.settings, self.data.dataset.about
        try:
            # Naming the scores that were detected brings nothing new.
            known = old.changed(score=old.score or about.scores) if "score" in changes else old
            settings = known.edited(**changes)
            if "threshold" in changes and "model_threshold" not in changes:
                settings = self._without_own_threshold(settings)
            if about.labels and about.positive and "label_threshold" not in changes:
                # A new goal, given while one label is open, clears only that label's threshold.
                settings = settings.changed(label_threshold=old.label_threshold)
            if settings.reading != old.reading or files not in (None, self.data.files):
                return read_again(self, files or self.data.files, settings, changes, progress)
            self.adopt(self.data, settings)
        except Refusal as refusal:
            self.message = refusal.message
            self.revision += 1
            return False
        for name in scopes.own_choices(settings, old):
            if OPTIONS[name].scope == Scope.CLASS:
                self.aside.forget(OPTIONS[name].clears, about.positive)
        if self.targets.only:
            self.notice = notices.about_percent(changes, self.targets.only)
        if old.label_threshold and not (settings.label_threshold or "label_threshold" in changes):
            text = (
                f"This replaced the threshold that you set for {listed([*old.label_thresholds])}."
            )
            self.notice = Notice(text, "Keep mine", {"label_threshold": old.label_threshold})
        return True

    def narrow(self, *conditions: str, progress: Progress | None = None) -> bool:
        """Add conditions such as "region=north" to the filter. False when that was refused."""
        return self.change(progress, where=(*self.settings.where, *conditions))

    def open(self, data: Data, settings: Settings | None = None) -> None:
        """Turn to other data: with these settings, or as it was left, or else with its own."""
        views = self._left | {self.data.key: (self.settings, self.aside)}
        left, aside = views.get(data.key, (None, SetAside()))
        viewer = {n: v for n, v in vars(self.settings).items() if OPTIONS[n].scope == Scope.VIEWER}
        left = left.changed(**viewer) if left and not settings else None
        start = left if data.kind == "upload" else None
        self.adopt(data, settings or start or scopes.with_viewer(data.settings, self.settings))
        self.draft = self.waiting = None
        if left:
            self.aside = SetAside()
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
            tries = drafts.with_waiting(name, self.waiting, self.waiting_for, self.defaults)
        else:
            tries = drafts.attempts(name, views, self.defaults)
        return read_new(self, files, tries, progress)

    def answer(
        self, progress: Progress | None = None, files: Files | None = None, /, **changes: Any
    ) -> bool:
        """Change how the draft is read, or the open data when there is no draft."""
        if (draft := self.draft) is None:
            return self.change(progress, files, **changes)
        files, settings = files or draft.files, draft.settings.edited(**changes)
        if draft.is_new:
            tries = [
                each._replace(settings=each.settings.edited(**changes)) for each in draft.tries
            ]
            return read_new(self, files, tries, progress)
        if is_read := self.change(progress, files, **(vars(settings.reading) | changes)):
            self.draft = None
        return is_read

    def load(self, settings: Settings, progress: Progress | None = None) -> None:
        """Apply saved settings to the open data if they fit it, or keep them for the next file."""
        if self.draft:
            self.read(self.draft.files, settings, progress)
            return
        before, name = self.settings, self.data.dataset.about.name
        lacking = " ".join(self.data.lacks(settings).values())
        if not self.waiting and not lacking and self.change(progress, **vars(settings)):
            self.notice = Notice("The settings are loaded.", "Undo", vars(before))
            return
        self.notice = None
        if not self.waiting and not self.data.sample:
            why = self.draft.refusal.message if self.draft else self.message
            self.notice = Notice(
                f"These settings do not fit {name}. {lacking or why}", level="warning"
            )
        self.waiting, self.waiting_for, self.draft, self.message = settings, None, None, None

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
