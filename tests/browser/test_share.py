"""The Share page, links, and a user's markup wherever it goes."""

import csv
import io
import json
import struct
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from cutline import evaluate
from cutline.session.samples import SAMPLES
from tests.browser.acts import answer, choose, counts, settled, type_in, upload
from tests.rig.stage import drag, field, watched_page
from tests.rig.waiting import NEXT_FRAMES

FIXTURES = Path(__file__).parents[1] / "fixtures"
SPAM = SAMPLES["spam"].path
MINE = b"id,label,score\na,1,0.9\nb,0,0.6\nc,1,0.4\nd,0,0.1\ne,1,0.3\n"


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settled(page)


def download(page, label, within=None, **click):
    with page.expect_download() as saved:
        (within or page).get_by_role("button", name=label).first.click(**click)
    return Path(saved.value.path()).read_bytes()


def words_in(svg):
    """Without its spaces, since a line may have been broken at any of them."""
    return "".join("".join(ElementTree.fromstring(svg).itertext()).split())


def spam_counts(threshold):
    about, rows = evaluate(SPAM).to_dict()["input"], pd.read_csv(SPAM)
    return pd.crosstab(rows[about["label"]], rows[about["score"]] >= threshold).to_numpy().flat


@pytest.mark.thorough
def test_a_copied_link_opens_the_page_that_was_shared(page, server):
    page.goto(f"{server.url}/choose?v=1&sample=loans&best=f1")
    go_to(page, "Share")
    link = page.get_by_test_id("stCode").first
    expect(link).to_have_text(f"{server.url}/choose?v=1&sample=loans&best=f1")
    choose(page, "It opens on", "Models")
    expect(link).to_have_text(f"{server.url}/models?v=1&sample=loans&best=f1")
    upload(page, MINE)
    expect(page.get_by_text("send them the brief")).to_be_visible()
    expect(link).to_contain_text("data=upload")
    (other := page.context.new_page()).goto(link.inner_text())
    expect(other.get_by_text("ask them for the file")).to_be_visible()


def test_one_press_gives_a_picture_for_a_slide(page, server):
    page.goto(f"{server.url}/share?v=1&sample=fraud&best=cost&cost_fn=500&cost_fp=8&today=0.5")
    type_in(page, "Currency", "€")
    page.wait_for_url(lambda url: "currency=" in url)
    settled(page)
    width, height = struct.unpack(">II", download(page, "Picture for a slide")[16:24])
    assert height == round(width * 9 / 16) >= 1080


def test_the_first_releases_link_opens_the_same_view(page, server):
    page.goto(server.url + (FIXTURES / "link-v1.txt").read_text().strip())
    expect(page.get_by_role("slider", name="Threshold")).to_have_attribute("aria-valuenow", "0.125")
    expect(page.get_by_text("could not be used")).to_have_count(0)
    go_to(page, "Results")
    expect(answer(page)).to_contain_text("100,000 payments")
    page.get_by_text("Find the best").click()
    expect(page.get_by_role("textbox", name="β")).to_have_value("2")


@pytest.mark.thorough
def test_a_reload_keeps_the_view_and_back_goes_to_the_page_before(page, server):
    page.goto(f"{server.url}/share?sample=screening")
    go_to(page, "Results")
    for fraction in (0.2, 0.4, 0.7):
        drag(page, fraction)
        page.mouse.up()
        settled(page)
    threshold, before = field(page, "threshold"), counts(page)
    page.wait_for_url(lambda url: f"threshold={threshold:g}" in url)
    page.go_back()
    expect(page.get_by_role("heading", name="Share")).to_be_visible()
    page.wait_for_url(lambda url: f"threshold={threshold:g}" in url)
    page.go_forward()
    expect(answer(page)).to_be_visible()
    page.reload()
    assert (field(page, "threshold"), counts(page)) == (threshold, before)


def test_a_link_to_an_upload_asks_for_the_file(page, server):
    page.goto(f"{server.url}/?v=1&data=upload&threshold=0.35&beta=oops")
    expect(page.get_by_text("Upload the file to see the same view")).to_be_visible()
    expect(page.get_by_text("β must be")).to_be_visible()
    upload(page, MINE)
    expect(answer(page)).to_contain_text("Flags 3 of 5")
    assert field(page, "threshold") == 0.35


def test_saved_settings_give_next_months_file_the_same_analysis(page, server):
    page.goto(f"{server.url}/share?v=1&data=upload&min_recall=1&cases=payments")
    upload(page, MINE)
    saved = download(page, "Save the settings")
    page = page.context.new_page()
    page.goto(f"{server.url}/share")
    upload(page, b"{}", "wrong.json", "settings")
    expect(page.get_by_role("alert")).to_contain_text("wrong.json is not a Cutline settings file")
    upload(page, saved, "saved.json", "settings")
    expect(page.get_by_text("Your settings are ready")).to_be_visible()
    upload(page, b"label,probability,score\n1,0.1,0.8\n0,0.9,0.7\n1,0.2,0.6\n0,0.8,0.2\n")
    result = json.loads(download(page, "Every result"))
    assert result["input"]["score"] == "score"
    assert result["counts"] == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}


@pytest.mark.parametrize("held_ms", [0, 100])
@pytest.mark.thorough
def test_a_title_typed_just_before_the_press_is_in_the_brief(page, server, held_ms):
    page.goto(f"{server.url}/share")
    expect(page.get_by_role("button", name="Download the brief")).to_be_visible()
    page.get_by_role("textbox", name="Title").fill("Just typed")
    assert b"<h1>Just typed</h1>" in download(page, "Download the brief", delay=held_ms)


def test_charts_and_the_papers_parts_can_be_taken_away(browser, server):
    with watched_page(browser, permissions=["clipboard-read"]) as page:
        page.goto(f"{server.url}/share?threshold=0.25")
        page.get_by_role("button", name="Copy the link").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == f"{server.url}/?v=1&sample=spam&threshold=0.25"
        page.get_by_text("Charts as images").click()
        expect(page.get_by_role("button", name="Download as SVG")).to_have_count(7)
        said = []
        for chart in page.locator(".cl-images figure").all():
            said.append(words_in(download(page, "Download as SVG", chart)))
            for part in ("spam_probability ≥ 0.25", *chart.locator("h2, p").all_inner_texts()):
                assert "".join(part.split()) in said[-1]
        (scores,) = (each for each in said if "Wheredothescoresfall?" in each)
        assert all(f"{n:,}" in each for n in spam_counts(0.25) for each in (said[0], scores))
        assert download(page, "Download as PNG").startswith(b"\x89PNG")
        page.get_by_text("For a paper").click()
        page.get_by_role("button", name="Copy the table for Word").click()
        pasted = page.evaluate(
            "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
        )
        assert "<table" in pasted
        assert "Negative likelihood ratio" in pasted
        assert struct.unpack(">II", download(page, "Figure as PNG")[16:24]) == (2835, 2835)


def test_markup_stays_text_in_the_app_the_brief_and_the_exports(page, server, tmp_path):
    def marked(name):
        return f"={name}</script><img src=x-pic>![a](x-pic)"

    def is_inert(*names):
        for name in names:
            expect(page.locator("body")).to_contain_text(marked(name))
        page.evaluate(NEXT_FRAMES)
        return not page.locator('[src*="x-pic"]').count() and not [
            each for each in asked if each.partition("?")[0].endswith("x-pic")
        ]

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    written = io.StringIO()
    csv.writer(written).writerows(
        [[marked("label"), marked("score"), marked("group")]]
        + [[marked("bad") if n % 3 else "ok", n / 40, marked(f"g{n % 2}")] for n in range(40)]
    )
    query = "&".join(
        f"{key}={marked(name)}"
        for key, name in (("label",) * 2, ("score",) * 2, ("group",) * 2, ("positive", "bad"))
    )
    page.goto(f"{server.url}/?data=upload&{query}")
    upload(page, written.getvalue().encode(), "<img src=x-pic>![a](x-pic).csv")
    expect(page.locator(".cl-overlay:visible")).to_have_count(3)
    assert is_inert("label", "score", "bad")
    for name in ("Choose a threshold", "Models", "Probabilities", "Groups"):
        go_to(page, name)
        assert is_inert("score")
    go_to(page, "Share")
    type_in(page, "Title", marked("title"))
    page.get_by_role("textbox", name="A note to the reader").fill(marked("note"))
    page.get_by_text("For a paper").click()
    expect(page.get_by_role("button", name="All in one file")).to_be_visible()
    assert is_inert("score", "bad")

    for row in csv.reader(io.StringIO(download(page, "Rows with their outcomes").decode())):
        assert row[2].startswith("'=g")
        assert not any(each.startswith("=") for each in row)
    (brief := tmp_path / "brief.html").write_bytes(download(page, "Download the brief"))
    (paper := tmp_path / "paper.html").write_bytes(download(page, "All in one file"))
    go_to(page, "Results")
    assert is_inert("title")
    page.goto(brief.as_uri())
    page.get_by_text("Appendix").click()
    expect(page.locator(".cl-overlay:visible")).to_have_count(3)
    expect(page.locator(".record")).to_contain_text("<img src=x-pic>![a](x-pic).csv")
    assert is_inert("title", "note", "label", "score", "bad", "group", "g1")
    page.goto(paper.as_uri())
    assert is_inert("label", "score", "bad")
