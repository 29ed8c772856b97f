import pytest

from cutline.data.refusal import Refusal
from cutline.features.groups.measure import by_group
from cutline.reading import Source
from cutline.session import Data, Files, Session
from cutline.session.links import session_from
from cutline.session.samples import SAMPLES
from cutline.session.serving import Serving
from cutline.settings import Settings

OWNER = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}
ROWS = "".join(f"secret{n},{n % 2},0.{n + 10},{n},{'NS'[n % 3 > 0]}\n" for n in range(30))
FILES = Files(Source("team.csv", f"id,label,score,salary,region\n{ROWS}x,1,secret,1,N\n".encode()))


def served(files=FILES, **settings):
    settings = Settings(**settings)
    return Data("served", files.read(settings.reading), settings, files)


def test_the_owner_can_read_the_file_another_way():
    session = Session(Serving(served()).data_for(OWNER))
    assert session.change(score=["salary"], group="id")
    assert session.data.table.text("id")[0].as_py() == "secret0"


@pytest.mark.parametrize(
    "headers",
    [
        OWNER | {"X-Forwarded-For": "127.0.0.1"},
        OWNER | {"Origin": "http://localhost:8080"},
        {"Host": "team.example", "Origin": "https://team.example"},
        {"Host": "[broken"},
        {},
    ],
)
def test_rows_are_hidden_from_whoever_comes_through_a_proxy(headers):
    assert not Serving(served()).data_for(headers).shows_rows
    assert Serving(served(), allows_rows=True).data_for(headers).shows_rows


def test_hidden_rows_cannot_be_reached_by_any_setting_or_link():
    data = served(group="region")
    hidden = Serving(data, is_shared=True).data_for(OWNER)
    assert "secret" in repr(data.dataset.about)
    assert "secret" not in repr(hidden.dataset.about)
    assert (hidden.table, hidden.files) == (None, None)
    session = Session(hidden)
    tries = {"group": "id", "score": "salary", "label": "region", "weight": "salary"}
    tries["group_as"] = "codes"
    for name, column in tries.items():
        assert not session.change(**{name: column})
        linked = session_from({name: [column]}, hidden)
        assert (linked.settings, linked.draft) == (data.settings, None)
    assert session.draft is None
    assert list(by_group(session.analysis)) == ["N", "S"]
    assert session.analysis.point == Session(data).analysis.point
    session.settings = session.settings.changed(group="id")
    with pytest.raises(Refusal, match=r"The columns are region\.$"):
        by_group(session.analysis)


def test_a_filter_tells_a_viewer_nothing_about_hidden_rows():
    data = served(where="region=N")
    hidden = Serving(data, is_shared=True).data_for(OWNER)
    session, answers = Session(hidden), set()
    for condition in ("id=secret0", "id=absent", "salary>3", "nothing=1"):
        assert not session.narrow(condition)
        answers.add(session.message)
        assert session_from({"where": [condition]}, hidden).settings == data.settings
    assert len(answers) == 1
    assert not session.change(where=None)
    owner = Session(data)
    assert owner.narrow("salary>3")
    assert not owner.narrow("id=absent")
    assert (owner.settings.where, owner.draft) == (("region=N", "salary>3"), None)


def test_a_viewer_can_still_open_one_of_many_classes():
    data = served(Files(Source.from_path(SAMPLES["digits"].path)))
    session = Session(Serving(data, is_shared=True).data_for(OWNER))
    assert session.change(positive="7")
    assert (session.data.dataset.about.positive, session.data.table) == ("7", None)
    assert session.change(positive=None)
    assert session.data.dataset.has_many_classes


def test_joined_files_are_found_again_behind_their_dataset():
    scores = Source("a.csv", b"id,score\na,0.9\nb,0.1")
    more, truth = Source("b.csv", b"id,risk\na,0.2\nb,0.4"), Source("c.csv", b"id,label\nb,0\na,1")
    files = Files(scores, truth, (more,))
    assert Files.behind(files.read(Settings().reading), has_labels_file=True) == files
