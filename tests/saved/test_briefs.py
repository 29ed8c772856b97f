"""A brief as a settings file, and as the way back into the app."""

import json
from functools import cache
from pathlib import Path

import pytest

import cutline
from cutline.cli import main
from cutline.reading import Source
from cutline.render.brief import brief_html
from cutline.session.data import sample_data
from cutline.session.links import session_from
from cutline.session.reopening import open_any, request
from cutline.session.samples import SAMPLES
from tests.saved.sessions import KINDS, numbers, worked_on
from tests.session.files import APRIL, MARCH

FIXTURES = Path(__file__).parents[1] / "fixtures"


@cache
def brief(kind):
    session = worked_on(kind)
    return Source("brief.html", brief_html(session.data.dataset, session.settings).encode())


@pytest.mark.parametrize("has_meta", [True, False])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.sweep
def test_a_brief_asks_for_its_files_and_gives_the_same_numbers(kind, has_meta):
    files, session = KINDS[kind][0], session_from({}, None)
    page = brief(kind).data if has_meta else brief(kind).data.replace(b"cutline-record", b"gone")
    open_any(session, Source("brief.html", page))
    for each in filter(None, (files.confirming, *files.others, files.labels, files.main)):
        assert each.name in request(session.awaited)
        open_any(session, Source(f"copy of {each.name}", each.data))
    assert (session.waiting, session.awaited, session.notice.level) == (None, None, "info")
    assert "is the same file" in session.notice.text
    assert numbers(session) == numbers(worked_on(kind))
    assert session.settings.title == worked_on(kind).settings.title


def test_another_file_under_the_same_name_takes_the_settings_and_is_called_different():
    open_any(session := session_from({}, None), brief("plain"))
    open_any(session, Source("march.csv", APRIL.data))
    assert session.settings.threshold == 0.45
    assert session.notice.level == "warning" and "not the same file" in session.notice.text


def test_a_brief_of_the_open_file_or_of_a_sample_asks_for_nothing():
    session = worked_on("plain")
    session.change(threshold=0.9)
    open_any(session, brief("plain"))
    assert (session.waiting, session.settings.threshold) == (None, 0.45)
    sample = sample_data(SAMPLES["breast-cancer"])
    page = brief_html(sample.dataset, sample.settings.changed(threshold=0.25))
    open_any(session, Source("b.html", page.encode()))
    assert (session.data.key, session.settings.threshold) == ("breast-cancer", 0.25)
    assert "is the same file" in session.notice.text


@pytest.mark.parametrize(("number", "where"), [(1, ()), (2, ("site=a",))])
def test_a_released_brief_opens_by_its_printed_record(number, where):
    open_any(session := session_from({}, None), Source.from_path(old(number)))
    assert session.waiting.chosen() == {
        **{"score": ("margin",), "lower_is_positive": True, "cases": "Jo's <mails>"},
        **{"best": "cost", "cost_fn": 5, "cost_fp": 2},
        **{"title": "March & after", "note": "For Monday."},
        **({"where": where} if where else {}),
    }
    assert "upload “march.csv”" in request(session.awaited)


def old(number):
    return FIXTURES / f"brief-record-{number}.html"


@pytest.mark.parametrize(("data", "said"), [(MARCH, "is the same"), (APRIL, "is not the same")])
def test_the_command_and_the_library_say_whether_it_is_the_same_file(data, said, tmp_path, capsys):
    (page := tmp_path / "brief.html").write_bytes(brief("plain").data)
    (file := tmp_path / "march.csv").write_bytes(data.data)
    assert main(["evaluate", str(file), "--settings", str(page), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["threshold"] == 0.45 and f"march.csv {said}" in str(result)
    assert f"march.csv {said}" in str(cutline.evaluate(file, settings=page))
    assert main(["evaluate", "--settings", str(page)]) == 2
    assert "it was made from march.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda page: page[:3000], "damaged"),
        (lambda page: page.replace(b'brief" content="1', b'brief" content="2'), "later version"),
        (lambda page: page.replace(b"--cases", b"--kases"), "“kases”"),
    ],
)
def test_a_bad_brief_is_refused_and_the_open_data_stays(change, said):
    open_any(session := worked_on("plain"), Source("b.html", change(old(1).read_bytes())))
    assert said in session.message and not session.waiting
