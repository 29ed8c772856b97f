"""Adding, removing, showing and reversing the models of the open data."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.core.analysis import slice_of
from cutline.data.phrases import listed
from cutline.reading import Source
from cutline.reading.recipe import shows_lower_is_positive
from cutline.session.data import Files, Progress
from cutline.session.notices import Notice
from cutline.session.scopes import directions
from cutline.session.viewer import Session


def join(session: Session, source: Source, progress: Progress | None = None) -> bool:
    """Add the scores in another file."""
    files, about, settings = session.data.files, session.data.dataset.about, session.settings
    assert files
    return session.change(
        progress,
        replace(files, others=(*files.others, source)),
        # A score that is worked out from several columns is left to be detected again.
        score=settings.score if set(settings.score) <= set(about.scores) else None,
        label=settings.label if files.labels else about.label,
        positive=about.positive,
    )


def compare(session: Session, names: Sequence[str], progress: Progress | None = None) -> bool:
    """The first is the one on show. A joined file goes when none of its columns is left."""
    data, about = session.data, session.data.dataset.about
    files, joined = data.files, data.joined_columns
    if not (files and files.others):
        return _read_scores(session, names, progress)
    wanted, said = list(names), []
    if all(each in joined for each in wanted):
        wanted += [each for each in about.scores if each not in joined][:1]
        said.append(f"The scores in {about.name} stay, because the other files are joined to it.")
    used = {joined[each][0] for each in wanted if each in joined}
    gone = [each.name for place, each in enumerate(files.others) if place not in used]
    # A column that was told from its namesake by its file's name may now have its own name back.
    freed = {name for name, (place, _) in joined.items() if place not in used}
    for place, name in enumerate(wanted):
        if name in joined and (plain := joined[name][1]) in freed:
            wanted[place] = plain
            freed.remove(plain)
    kept = replace(files, others=tuple(files.others[place] for place in sorted(used)))
    before = vars(session.settings)
    if not _read_scores(session, wanted, progress, files=kept if gone else files):
        return False
    if gone:
        said.append(f"{listed(gone)} {'are' if gone[1:] else 'is'} no longer joined.")
        session.notice = Notice(" ".join(said), "Undo", before, files)
    elif said:
        session.notice = Notice(said[0])
    return True


def show(session: Session, name: str, progress: Progress | None = None) -> bool:
    """Bring a model to the front, or put another column in the place of the first."""
    about = session.data.dataset.about
    scores = about.scores
    if about.model_column and name not in about.stacked_models:
        return session.change(progress, score=[name])
    return compare(session, [name, *(scores if name in scores else scores[1:])], progress)


def reads_lower(session: Session, model: str) -> bool:
    """Whether low scores mean positive, by the settings or by what the file shows."""
    return slice_of(session.data.dataset, session.settings, model).lower_is_positive


def set_direction(session: Session, model: str, is_lower: bool) -> bool:
    about, settings = session.data.dataset.about, session.settings
    lower = [m for m in about.scores if (is_lower if m == model else reads_lower(session, m))]
    session.aside.forget(["threshold"], about.positive, model)
    threshold = None if model == about.scores[0] else settings.threshold
    own = [each for each in settings.model_threshold if each.rpartition("=")[0] != model]
    changes = directions(lower, about.scores)
    if not is_lower and shows_lower_is_positive(about, model):
        changes["score_means"] = "positive"
    return session.change(threshold=threshold, model_threshold=own, **changes)


def _read_scores(
    session: Session, names: Sequence[str], progress: Progress | None, files: Files | None = None
) -> bool:
    about = session.data.dataset.about
    if about.model_column and set(names) <= set(about.stacked_models):
        # Beside the models, the setting names the column that all their scores are in.
        names = [*names, *(n for n in session.settings.score if n not in about.stacked_models)]
    # Naming the class keeps a further column's name from changing it.
    positive = about.positive if set(names) & set(about.scores) else session.settings.positive
    return session.change(progress, files, score=names, positive=positive)
