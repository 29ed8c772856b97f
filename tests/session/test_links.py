from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from cutline.reading import Source
from cutline.session import Data, Files
from cutline.session.links import link_of, session_from
from cutline.session.samples import SAMPLES
from cutline.settings import Settings

FIRST = (Path(__file__).parents[1] / "fixtures" / "link-v1.txt").read_text().strip()
FILES = Files(Source("mine.csv", b"id,truth,risk,other\nx9,1,0.9,0.1\nx8,0,0.2,0.3\nx7,0,0.6,0.5"))


def opened(query, served=None, defaults=None):
    return session_from(parse_qs(query, keep_blank_values=True), served, defaults)


def test_a_link_from_the_first_release_still_opens():
    session = opened(urlsplit(FIRST).query)
    assert (session.data.sample.id, session.notice) == ("fraud", None)
    assert session.settings == SAMPLES["fraud"].settings.changed(
        threshold=0.125,
        beta=2,
        today=0.5,
        best="cost",
        cost_fn=500,
        cost_fp=8,
        max_flagged="6%",
        transpose=True,
    )


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("spam", {}),
        ("spam", {"threshold": 0.1 + 0.2, "cases": None}),
        ("loans", {"score": ["old_model_score"], "group": None, "today": 0.3, "threshold": 0.4}),
        ("digits", {"positive": "7", "min_recall": 0.9}),
    ],
)
def test_a_link_opens_the_view_that_it_was_made_from(sample, changes):
    session = opened(f"sample={sample}")
    assert session.change(**changes)
    again = session_from(link_of(session, None), None)
    assert (again.settings, again.notice) == (session.settings, None)
    assert again.data.dataset.about == session.data.dataset.about


def test_a_link_to_an_upload_holds_no_data_and_waits_for_the_file():
    session = opened("")
    assert session.read(FILES, Settings(score=["other"], threshold=0.4, title="Private"))
    link = link_of(session, None)
    assert link.keys() == {"v", "data", "score", "threshold", "made_for"}
    assert (link["score"], link["threshold"], len(link["made_for"][0])) == (["other"], ["0.4"], 8)
    again = session_from(link, None)
    assert link_of(again, None) == link
    assert again.read(FILES)
    assert (again.analysis.model, again.analysis.threshold, again.waiting) == ("other", 0.4, None)


def test_a_link_to_a_served_file_is_never_applied_to_a_sample():
    served = Data("served", FILES.read(Settings().reading), Settings())
    link = link_of(opened("threshold=0.4", served), served)
    assert session_from(link, served).analysis.threshold == 0.4
    assert session_from(link, None).waiting == Settings(threshold=0.4)


@pytest.mark.parametrize(
    "damage",
    ["v=9", "sample=nope", "beta=-1", "threshold=nan", "best=luck", "best=cost", "label=nope"],
)
def test_a_damaged_link_falls_back_with_a_note(damage):
    session = opened(damage)
    assert session.settings == SAMPLES["spam"].settings
    assert "could not be used" in session.notice.text
    assert (session.draft, session.message) == (None, None)


def test_the_sound_part_of_a_damaged_link_is_kept_and_lets_a_file_open():
    session = opened("data=upload&best=luck&beta=2")
    assert session.read(FILES)
    assert session.settings == Settings(beta=2)


def test_a_link_cannot_put_a_title_on_the_data():
    assert opened("title=Approved&note=Yes").settings == SAMPLES["spam"].settings


def test_options_without_a_file_apply_to_the_sample_and_to_uploads():
    defaults = Settings(beta=2, min_recall=0.9)
    session = opened("", defaults=defaults)
    assert session.settings == SAMPLES["spam"].settings.changed(beta=2, min_recall=0.9)
    session.change(beta=None, min_recall=None)
    assert session_from(link_of(session, None), None, defaults).settings == session.settings
    assert session.read(FILES)
    assert session.settings.min_recall == 0.9
    assert opened("", defaults=Settings(label="truth")).waiting == Settings(label="truth")


def test_saved_settings_apply_when_they_fit_and_wait_when_they_do_not():
    saved, session = Settings(label="truth", score=["other"], threshold=0.4), opened("")
    session.load(saved)
    assert (session.waiting, session.draft, session.data.sample.id) == (saved, None, "spam")
    assert session.read(FILES)
    session.load(saved.changed(score=["risk"]))
    assert (session.waiting, session.analysis.model, session.analysis.threshold) == (
        None,
        "risk",
        0.4,
    )
    session.load(saved.changed(group="region"))
    assert session.waiting.group == "region"
    assert "no column “region”" in session.notice.text
