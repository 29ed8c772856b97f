"""Reading a viewer's files, for the first time or another way. A refusal becomes a question."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.session import drafts, notices, scopes
from cutline.session.data import Data, Files, Progress, sample_data
from cutline.session.drafts import Attempt, Draft
from cutline.session.scopes import SetAside
from cutline.session.viewer_state import ViewerState
from cutline.settings import Settings


def read_new(
    held: ViewerState, files: Files, tries: Sequence[Attempt], progress: Progress | None
) -> bool:
    asked: dict[str, Draft] = {}
    for first in tries:
        attempt: Attempt | None = first
        while attempt:
            try:
                if _try(held, files, attempt, progress):
                    return True
                break
            except Refusal as refusal:
                why = drafts.bare(refusal)
                draft = Draft(files, attempt.settings, why, True, attempt.notice, tries=tries)
                # Where the earlier choices are not the obstacle, they wait with the draft.
                draft = asked.setdefault(refusal.message, draft)
                attempt = attempt.after(why)
    _ask_about(held, draft)
    return False


def _try(held: ViewerState, files: Files, attempt: Attempt, progress: Progress | None) -> bool:
    with held.lease():
        dataset = files.read(attempt.settings.reading, progress)
        data = Data("upload", dataset, Settings(), files, is_own=True)
        if attempt.made_for and attempt.made_for != scopes.kind_of(data, attempt.settings):
            return False
        for name, why in data.lacks(attempt.settings).items() if attempt.notice else ():
            attempt = attempt.without(name, why)
        held.adopt(data, attempt.settings)
    held.draft = held.waiting = None
    held.aside, held.notice = SetAside(), attempt.notice
    return True


def read_again(
    held: ViewerState,
    files: Files | None,
    settings: Settings,
    changes: Mapping[str, Any],
    progress: Progress | None,
) -> bool:
    old, before = held.settings, held.data.dataset.about
    models = held.aside.models
    if held.can_show_all_classes:
        models.setdefault(None, (old.score if len(old.score) >= len(before.classes) else (), ()))
    if files and len(before.classes) > 2 and changes.keys() == {"positive"}:
        # Scores that were chosen or joined for one class say nothing about another.
        now = models[before.positive] = old.score, files.others
        score, others = models.get(settings.positive, models.get(None, now))
        settings, files = settings.changed(score=score), replace(files, others=others)
    is_shared = files is None or (held.data.sample and files == held.data.files)
    try:
        with nullcontext() if is_shared else held.lease():
            data, settings = _reread(held, files, settings, progress)
            after = data.dataset.about
            if before.labels and after.labels:
                own = scopes.between_labels(settings, before.positive, after.positive)
            else:
                own = held.aside.exchange(old, before, after)
            settings = settings.changed(**{n: own[n] for n in own if n not in changes})
            gone = {*before.scores} - {*after.scores}
            held.adopt(data, settings.changed(**scopes.of_models(settings, gone, after.scores)))
    except Refusal as refusal:
        # A filter that leaves nothing is undone, where a doubt about a column is asked about.
        if files is None or (refusal.setting == "where" and "where" in changes):
            raise
        _ask_about(held, Draft(files, settings, drafts.bare(refusal), is_new=False))
        return False
    if held.draft and not held.draft.is_new:
        held.draft = None
    if after.labels:
        return True
    is_same_class = before.positive == after.positive
    whose = next(iter(before.scores), None) if is_same_class else before.positive
    has_moved = not is_same_class or before.scores[:1] != after.scores[:1]
    if whose and has_moved and (left := scopes.left_behind(old, held.settings, changes)):
        held.notice = notices.set_aside(whose, left, can_apply=bool(after.scores))
    return True


def _reread(
    held: ViewerState, files: Files | None, settings: Settings, progress: Progress | None
) -> tuple[Data, Settings]:
    data, now = held.data, held.settings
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


def _ask_about(held: ViewerState, draft: Draft) -> None:
    """Make the files the draft, if there is room for them beside the open data."""
    if isinstance(draft.refusal, budget.NoRoom):
        held.message = draft.refusal.message
        return
    try:
        with held.lease():
            draft = draft.opened()
        with held.lease():
            budget.claim(
                Draft, held.nbytes - (held.draft.nbytes if held.draft else 0) + draft.nbytes
            )
            held.draft, held.message = draft, None
    except budget.NoRoom as full:
        held.message = full.message
