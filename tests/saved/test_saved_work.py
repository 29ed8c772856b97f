"""A `.cutline` file, in a session, the command and the library."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cutline
from cutline.cli import main
from cutline.data.refusal import Refusal
from cutline.features.new_cases.new_file import Applying, apply_to
from cutline.reading import Source
from cutline.render.exports import result_json
from cutline.saved_work import Part, open_work, to_zip
from cutline.session import Data, Files, Session
from cutline.session.links import session_from
from cutline.session.reopening import open_any
from cutline.session.saving import can_save, work_of
from cutline.session.serving import Serving
from cutline.settings import Settings
from tests.saved.sessions import KINDS, numbers, worked_on
from tests.session.files import APRIL, MARCH, OTHER

FIRST = Path(__file__).parents[1] / "fixtures" / "work-v1.cutline"


def saved(session):
    return Source("mine.cutline", to_zip(work_of(session)))


def written(folder, source):
    (path := folder / source.name).write_bytes(source.data)
    return str(path)


@pytest.mark.parametrize("kind", KINDS)
def test_saved_work_gives_the_same_numbers_everywhere(kind, tmp_path, capsys):
    session, colleague = worked_on(kind), session_from({}, None)
    path = written(tmp_path, file := saved(session))
    open_any(colleague, file)
    assert main(["evaluate", path, "--json"]) == 0
    wanted = numbers(session)
    assert numbers(colleague) == wanted
    assert numbers(json.loads(capsys.readouterr().out)) == wanted
    assert numbers(cutline.evaluate(path).to_dict()) == wanted
    assert colleague.data.files == session.data.files
    assert [each.name for each in tmp_path.iterdir()] == ["mine.cutline"]


def test_the_first_version_of_the_format_opens():
    with zipfile.ZipFile(FIRST) as archive, archive.open("files/1/march.csv") as file:
        rows = pd.read_csv(file).dropna()
    flagged, spam = rows.probability >= 0.45, rows.label == "spam"
    counts = cutline.evaluate(FIRST).to_dict()["counts"]
    assert (counts["tp"], counts["fp"]) == ((flagged & spam).sum(), (flagged & ~spam).sum())
    open_any(session := session_from({}, None), Source.from_path(FIRST))
    assert (session.settings.title, session.settings.cost_fn) == ("March", 5)
    assert Applying.of(session).file.source.name == "april.csv"


def test_flags_override_saved_work_and_never_overwrite_it(tmp_path, capsys):
    path = written(tmp_path, Source("renamed.zip", FIRST.read_bytes()))
    assert cutline.evaluate(path, threshold=0.7).to_dict()["threshold"] == 0.7
    assert main(["report", path, "-o", path, "--force"]) == 2
    assert main(["evaluate", written(tmp_path, MARCH), path]) == 2
    said = capsys.readouterr().err
    assert "would overwrite" in said and "renamed.zip is saved work" in said


@pytest.mark.parametrize("alone", [True, False])
def test_apply_takes_the_rule_and_the_new_cases_from_saved_work(alone, tmp_path):
    files = [str(FIRST)] if alone else [written(tmp_path, APRIL), "--from", str(FIRST)]
    assert main(["apply", *files, "-o", str(tmp_path / "list.csv")]) == 0
    listed, april = pd.read_csv(tmp_path / "list.csv"), pd.read_csv(io.BytesIO(APRIL.data))
    assert set(listed.id[listed.decision == "Flagged"]) == set(april.id[april.probability >= 0.45])


def rezipped(change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(FIRST) as old:
        members = {name: old.read(name) for name in old.namelist()}
    index = json.loads(members["cutline.json"])
    change(index, members)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as new:
        for name, data in (members | {"cutline.json": json.dumps(index)}).items():
            new.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: FIRST.read_bytes()[:-200], "damaged or incomplete"),
        (lambda: b"", "damaged or incomplete"),
        (lambda: rezipped(lambda i, m: m.update({i["main"]["path"]: APRIL.data})), "damaged"),
        (lambda: rezipped(lambda i, m: i.update(others=[i["main"]] * 9)), "damaged"),
        (lambda: rezipped(lambda i, m: i.update(settings=[1])), "damaged"),
        (lambda: rezipped(lambda i, m: m.update({str(n): "" for n in range(200)})), "damaged"),
        (lambda: rezipped(lambda i, m: None, zipfile.ZIP_BZIP2), "damaged"),
        (lambda: rezipped(lambda i, m: m.update(vast=bytes(2**21))), "too large"),
        (lambda: rezipped(lambda i, m: i.update(cutline_work=2)), "Upgrade Cutline"),
        (lambda: rezipped(lambda i, m: i["settings"].update(beta="x")), "β must be"),
    ],
)
def test_bad_saved_work_is_refused_and_the_open_data_stays(make, said):
    session = worked_on("plain")
    before = session.data, session.settings
    open_any(session, Source("bad.cutline", make(), 2**20))
    assert said in session.message and "bad.cutline" in session.message
    assert (session.data, session.settings, session.draft) == (*before, None)


def test_an_ordinary_zip_and_a_column_named_like_the_format_are_data():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("cutline.csv", OTHER.data)
    lookalike = (
        b"[" + b",".join([b'{"cutline_settings": "a", "label": 1, "score": 0.7}'] * 3) + b","
    )
    lookalike += b",".join([b'{"cutline_settings": "a", "label": 0, "score": 0.2}'] * 3) + b"]"
    for file in (Source("cutline.zip", packed.getvalue()), Source("a.json", lookalike)):
        open_any(session := session_from({}, None), file)
        assert session.data.dataset.about.rows == 6


def test_a_part_from_a_later_release_is_named_and_the_rest_opens():
    work = open_work(FIRST)
    later = replace(work, parts={**work.parts, "stickers": Part({"a": 1}, (OTHER,))})
    open_any(session := session_from({}, None), Source("a.cutline", to_zip(later)))
    assert "stickers" in session.notice.text and Applying.of(session).file


def test_opened_work_has_none_of_the_earlier_new_cases():
    session = worked_on("plain")
    assert apply_to(session, APRIL)
    open_any(session, saved(worked_on("filtered")))
    assert Applying.of(session).file is None


def test_hidden_rows_cannot_be_saved():
    files, settings = Files(MARCH), Settings(score=["probability"])
    served = Data("served", files.read(settings.reading), settings, files)
    assert can_save(Session(Serving(served, is_shared=True, allows_rows=True).data_for({})))
    hidden = Session(Serving(served, is_shared=True).data_for({}))
    assert result_json(hidden.data.dataset, settings) and not can_save(hidden)
    with pytest.raises(Refusal, match="not here to save"):
        work_of(hidden)
