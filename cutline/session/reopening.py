"""Opening whatever a viewer hands over: data, saved work, a brief or a settings file."""

from dataclasses import replace

from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.render.record import comparison, files_of
from cutline.saved_work import is_work, open_work
from cutline.session.data import Data, Files, Progress, sample_data
from cutline.session.drafts import Attempt
from cutline.session.notices import Notice
from cutline.session.opening import read_new
from cutline.session.samples import SAMPLES
from cutline.session.saving import open_saved
from cutline.session.viewer import Session
from cutline.session.viewer_state import Awaited
from cutline.settings.briefs import Record, is_brief
from cutline.settings.saved import brief_record, from_file, from_values, is_settings_file


def open_any(
    session: Session, source: Source, progress: Progress | None = None, as_settings: bool = False
) -> None:
    """With `as_settings` it cannot be data, and a brief's settings go to the viewer's open data."""
    try:
        if is_work(source):
            with session.lease():
                work = open_work(source)
            open_saved(session, work, progress)
        elif is_brief(source.data):
            _open_brief(session, brief_record(source.data, source.name), as_settings, progress)
        elif as_settings or is_settings_file(source.data):
            session.load(from_file(source.data, source.name), progress)
        elif session.awaited:
            _give(session, session.awaited, source, progress)
        else:
            session.read(Files(source), progress=progress)
    except Refusal as refusal:
        session.message = refusal.message


def request(awaited: Awaited) -> str:
    """What to ask of a viewer who has opened a brief."""
    record = awaited.record
    missing = [each.name for each in record.files if each.sha256 not in awaited.given]
    one_by_one = ", one at a time," * (len(missing) > 1)
    return (
        f"The settings of {record.brief} are ready. A brief holds no rows, so upload "
        f"{listed(missing)}{one_by_one} to carry on."
    ) + f" {_where_labels_are(record)}" * record.is_labelled_here


def _open_brief(
    session: Session, record: Record, as_settings: bool, progress: Progress | None
) -> None:
    settings = from_values(record.values, record.brief)
    if own := _data_at_hand(session, record):
        session.open(own)
    if own or (as_settings and not (session.data.sample or session.waiting or session.draft)):
        session.load(settings, progress)
        if not session.waiting:
            said = _notice(*comparison(session.data.dataset, record))
            loaded = session.notice or said
            session.notice = replace(loaded, text=said.text, level=said.level)
            return
    session.waiting, session.waiting_for, session.awaited = settings, None, Awaited(record)
    session.draft = session.notice = session.message = None


def _data_at_hand(session: Session, record: Record) -> Data | None:
    """The brief's own data, if it is open, set aside or a sample."""
    wanted = [each.sha256 for each in record.files]
    samples = (sample_data(s) for s in SAMPLES.values() if s.path.name == record.files[0].name)
    for data in filter(None, (session.data, session.upload, *samples)):
        if all(wanted) and [each.sha256 for each in files_of(data.dataset)] == wanted:
            return data
    return None


def _give(session: Session, awaited: Awaited, source: Source, progress: Progress | None) -> None:
    """Collect the brief's files. One that it does not know stands in for its namesake, if any."""
    record, settings = awaited.record, session.waiting
    assert settings is not None
    known = [each for each in record.files if each.sha256 == source.sha256]
    named = known or [each for each in record.files if each.name == source.name]
    if named and all(each.sha256 for each in record.files):
        awaited.given.update({each.sha256: source for each in named})
        session.draft = session.message = None
        if any(each.sha256 not in awaited.given for each in record.files):
            return
        sources = [(each.role, awaited.given[each.sha256]) for each in record.files]
        awaited.given.clear()
    else:
        sources = [("main", source)]
    notice = _notice(*record.comparison([(each.name, each.sha256) for _, each in sources], 0))
    joined = tuple(each for role, each in sources if role == "joined")
    confirming = next((each for role, each in sources if role == "confirming"), None)
    # A record does not say whether the last joined file gave the labels or more scores.
    ways = [(None, joined), *([(joined[-1], joined[:-1])] if joined else [])]
    for labels, others in ways:
        files = Files(sources[0][1], labels, others, confirming)
        if read_new(session, files, [Attempt(settings, notice)], progress):
            return
    if record.is_labelled_here and session.draft and session.draft.refusal.setting == "label":
        session.draft = None
        session.message = f"{source.name} does not hold the labels. {_where_labels_are(record)}"


def _where_labels_are(record: Record) -> str:
    return (
        f"{record.files[0].name} is the download “Labels as CSV”, from labelling in the app. "
        "The saved work has the labels too."
    )


def _notice(text: str, is_same: bool) -> Notice:
    return Notice(text, level="info" if is_same else "warning")
