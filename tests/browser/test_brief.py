"""The brief and the notebook's board, opened from disk with no network."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

import cutline
from cutline.cli import main
from cutline.session.samples import SAMPLES
from tests.browser.acts import counts, predictions
from tests.built_data import long_named_classes
from tests.rig.stage import drag, field, watched_page

TRUTH, SCORES = predictions()


def direct(threshold):
    flagged = threshold <= SCORES
    cells = [flagged & TRUTH, flagged & ~TRUTH, ~flagged & TRUTH, ~flagged & ~TRUTH]
    return dict(zip(("tp", "fp", "fn", "tn"), (int(each.sum()) for each in cells), strict=True))


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brief")
    rows = "".join(f"{int(y)},{s!r}\n" for y, s in zip(TRUTH, SCORES.tolist(), strict=True))
    (folder / "mine.csv").write_text(f"label,score\n{rows}")
    flags = ["--threshold", "0.4", "--today", "0.5", "-o", str(folder / "brief.html")]
    assert main(["report", str(folder / "mine.csv"), *flags]) == 0
    return (folder / "brief.html").as_uri()


def pages_of(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def test_dragging_offline_gives_the_counts_of_a_direct_count(browser, brief):
    with watched_page(browser, offline=True) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(brief)
        expect(page.locator(".cl-sketch")).to_be_visible()
        page.get_by_text("Appendix").click()
        expect(page.locator(".cl-overlay:visible")).to_have_count(3)
        assert counts(page) == direct(0.4)
        seen = set()
        for fraction in (0.1, 0.55, 0.9):
            drag(page, fraction)
            seen.add(threshold := field(page, "threshold"))
            assert counts(page) == direct(threshold)
            page.mouse.up()
        assert len(seen) == 3
        lost = direct(0.5)["tp"] - direct(threshold)["tp"]
        expect(page.locator(".cl-board .cl-change")).to_contain_text(f"{lost} fewer positives")
        page.get_by_role("button", name="Back to the proposal").click()
        assert (field(page, "threshold"), counts(page)) == (0.4, direct(0.4))
        assert [each for each in asked if not each.startswith(("data:", "blob:"))] == [brief]


def test_with_scripts_off_the_summary_and_the_matrix_still_read(browser, brief):
    phone = {"width": 360, "height": 700}
    with watched_page(browser, java_script_enabled=False, viewport=phone) as page:
        page.goto(brief)
        wanted = direct(0.4)
        more = wanted["tp"] - direct(0.5)["tp"]
        expect(page.locator(".answer")).to_contain_text(f"catches {more} more positives")
        page.get_by_text("Appendix").click()
        matrix = page.get_by_role("table", name="Confusion matrix")
        for cell, count in wanted.items():
            expect(matrix.locator(f'[data-cell="{cell}"]')).to_contain_text(f" {count:,} ")
        expect(page.get_by_text("Try another threshold:")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]


def test_it_prints_the_proposal_wherever_the_slider_stands(page, brief):
    page.goto(brief)
    drag(page, 0.9)
    page.mouse.up()
    expect(page.get_by_text("Approved by")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.get_by_role("slider")).to_be_hidden()
    expect(page.get_by_text("Approved by")).to_be_visible()
    expect(page.locator('[data-cell="tp"]:visible')).to_contain_text(f" {direct(0.4)['tp']} ")
    assert pages_of(page, "A4") <= 2


@pytest.mark.parametrize(
    ("sample", "flags"),
    [
        (
            "loans",
            "--score new_model_probability --score old_model_score --group region --best cost "
            "--cost-fn 9 --cost-fp 1 --min-recall 0.8 --max-flagged 50% --today 0.5 --volume 900",
        ),
        ("digits", ""),
    ],
)
def test_the_fullest_briefs_print_with_every_table_on_a_few_pages(page, tmp_path, sample, flags):
    file, note = tmp_path / "brief.html", "A note of some length. " * 15
    main(["report", str(SAMPLES[sample].path), "-o", str(file), "--note", note, *flags.split()])
    page.goto(file.as_uri())
    page.emulate_media(media="print")
    expect(page.locator(".finding table:visible")).to_have_count(page.locator(".finding").count())
    assert max(pages_of(page, "A4"), pages_of(page, "Letter")) <= (2 if sample == "digits" else 4)


def test_twenty_long_class_names_print_with_their_matrix_on_two_pages(page, tmp_path):
    (data := tmp_path / "topics.csv").write_bytes(long_named_classes())
    main(["report", str(data), "-o", str(file := tmp_path / "brief.html")])
    page.goto(file.as_uri())
    page.emulate_media(media="print")
    expect(page.locator(".matrix .diagonal:visible")).to_have_count(20)
    page.set_viewport_size({"width": 672, "height": 900})  # A4, within its margins.
    assert page.evaluate("document.documentElement.scrollWidth") <= 672
    assert pages_of(page, "A4") == pages_of(page, "Letter") == 2


def test_a_chart_is_saved_with_its_threshold(page, brief):
    page.goto(brief)
    page.get_by_text("Appendix").click()
    chart = page.locator(".cl-chart", has_text="What does catching more cost?")
    chart.locator(".nsewdrag").hover()
    with page.expect_download() as saved:
        chart.get_by_role("button", name="Download as SVG").click()
    text = " ".join(ElementTree.parse(saved.value.path()).getroot().itertext())
    assert "score ≥ 0.4" in text
    assert f"AUC {roc_auc_score(TRUTH, SCORES):.3f}" in text


def test_a_notebook_shows_each_result_as_its_own_live_board(page, tmp_path):
    cells = [cutline.evaluate(TRUTH, SCORES, threshold=each)._repr_html_() for each in (0.3, 0.6)]
    file = tmp_path / "notebook.html"
    file.write_text('<meta charset="utf-8"><body style="color: #eee; background: #111">')
    page.goto(file.as_uri())
    page.evaluate("html => { document.body.innerHTML = html }", "".join(cells))
    expect(page.locator("iframe")).to_have_count(2)
    first, second = (each.element_handle().content_frame() for each in page.locator("iframe").all())
    first.get_by_role("slider").press("PageUp")
    assert field(first, "threshold") > 0.3
    assert counts(first) == direct(field(first, "threshold"))
    assert counts(second) == direct(0.6)
    expect(second.locator(".cl-overlay:visible")).to_have_count(3)
    expect(second.locator("html")).to_have_css("color-scheme", "dark")
    assert second.evaluate("document.documentElement.scrollHeight === innerHeight")


def test_a_notebooks_groups_follow_the_threshold_and_its_models_do_not_move_it(page, tmp_path):
    region = np.where(np.arange(len(TRUTH)) % 3, "north", "south")
    table = pd.DataFrame({"label": TRUTH, "new": SCORES, "old": SCORES.round(1), "region": region})
    result = cutline.evaluate(table, score=["new", "old"], group="region")
    (file := tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{result._repr_html_()}')
    page.goto(file.as_uri())
    board = page.locator("iframe").element_handle().content_frame()
    board.get_by_role("slider", name="Threshold").first.press("PageDown")
    threshold, before = field(board, "threshold"), field(board, "models.old.tp")
    caught = (threshold <= SCORES) & (TRUTH == 1) & (region == "south")
    assert threshold < 0.5 and field(board, "groups.south.tp") == caught.sum()
    board.get_by_role("slider", name="Share caught").press("Home")
    assert field(board, "models.old.tp") < before and field(board, "threshold") == threshold
