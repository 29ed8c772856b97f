"""A session from what its browser kept."""

import json

import pytest

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.features.new_cases.new_file import Applying, apply_to
from cutline.saved_work import Part
from cutline.session import Data, Files, Session
from cutline.session.data import sample_data
from cutline.session.links import link_of, session_from
from cutline.session.resuming import follow_address, new_session, rebuilt, snapshot, take_over
from cutline.session.samples import SAMPLES
from cutline.session.serving import Serving
from cutline.settings import Settings
from cutline.settings.briefs import NamedFile, Record
from tests.saved.sessions import KINDS, SCORES, numbers, worked_on
from tests.session.files import APRIL, MARCH


def restarted(session, link=None, served=None):
    state, files = snapshot(session, served)
    new = session_from(link_of(session, served) if link is None else link, served)
    kept = rebuilt(json.loads(json.dumps(state)), files, new, served)
    follow_address(kept, new, served)
    take_over(new, kept, state["id"])
    return new


@pytest.mark.parametrize("kind", KINDS)
def test_a_restart_brings_back_the_files_settings_and_numbers(kind):
    new = restarted(old := worked_on(kind))
    assert (new.data.files, new.settings, new.notice) == (old.data.files, old.settings, None)
    assert numbers(new) == numbers(old)
    assert snapshot(new, None) == snapshot(old, None)


def test_new_cases_an_open_question_and_a_file_set_aside_come_back():
    old = worked_on("plain")
    assert apply_to(old, APRIL) and not old.read(Files(SCORES))
    new = restarted(old)
    assert (Applying.of(new).file.source, new.draft.files.main) == (APRIL, SCORES)
    new.open(sample_data(SAMPLES["breast-cancer"]))
    new.change(threshold=0.2, note="Mine")
    new = restarted(new)
    assert (new.data.key, new.settings.threshold, new.settings.note) == (
        "breast-cancer",
        0.2,
        "Mine",
    )
    new.open(new.upload)
    assert new.settings == old.settings


def test_the_address_has_the_last_word():
    old = worked_on("plain")
    link = link_of(old, None)
    newer = restarted(old, link | {"threshold": ["0.6"]})
    assert newer.settings == old.settings.changed(threshold=0.6) and not newer.waiting
    assert restarted(old, link | {"made_for": ["12345678"]}).waiting
    home = restarted(old, {})
    assert home.data.sample and home.upload.files == old.data.files and not home.settings.title


def test_a_session_that_is_taken_over_counts_once_against_the_memory():
    old, new = worked_on("plain"), session_from({}, None)
    size, viewer = old.nbytes, old.viewer
    take_over(new, old, "id")
    assert budget.uploads.used() - budget.uploads.used(apart_from=viewer) == size > 0
    assert old.nbytes == 0


def test_a_missing_file_is_refused():
    state, _ = snapshot(old := worked_on("models"), None)
    with pytest.raises(Refusal, match="missing or damaged"):
        rebuilt(state, {MARCH.sha256: MARCH}, old, None)


def test_a_served_file_never_goes_to_the_browser():
    files, settings = Files(MARCH), Settings(score=["probability"], title="Theirs")
    served = Serving(Data("served", files.read(settings.reading), settings, files), is_shared=True)
    session = Session(hidden := served.data_for({}))
    assert snapshot(session, hidden) == (None, {})
    assert apply_to(session, APRIL)
    assert [*snapshot(session, hidden)[1].values()] == [APRIL]
    assert Applying.of(restarted(session, served=hidden)).file.source == APRIL


@pytest.mark.parametrize("shows_rows", [True, False])
def test_served_work_has_its_new_cases_only_for_those_who_may_see_rows(shows_rows):
    files, settings = Files(MARCH), Settings(score=["probability"])
    data = Data("served", files.read(settings.reading), settings, files)
    parts = {"new_cases": Part({"is_shown": True}, (APRIL,))}
    serving = Serving(data, is_shared=True, allows_rows=shows_rows, parts=parts)
    assert bool(Applying.of(new_session({}, serving.data_for({}), serving)).file) == shows_rows


def test_a_server_that_was_given_only_a_brief_asks_for_its_file():
    record = Record("b.html", {}, (NamedFile("main", "march.csv", MARCH.sha256),))
    session = new_session({}, None, Serving(defaults=Settings(threshold=0.3), brief=record))
    assert (session.awaited.record, session.waiting.threshold) == (record, 0.3)
