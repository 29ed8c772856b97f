import re
import sys

import pytest
from playwright.sync_api import expect

from cutline.reading.limits import UPLOAD_BYTES
from tests.browser.acts import (
    answer,
    choose,
    counts,
    data_menu,
    open_upload,
    settled,
    upload,
)
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import drag, serve, watched_page
from tests.rig.waiting import until

# The command, noting each read of an upload and holding it for as long as a file exists.
HELD = """
import sys
from pathlib import Path
from cutline.cli import main
from cutline.session import Files
from tests.rig.waiting import until

folder, read = Path(sys.argv[1]), Files.read

def held(self, settings, progress=None):
    if self.main.name == "mine.csv":
        with (folder / "reads").open("a") as file:
            file.write("read ")
        until(lambda: progress(0.5, "") or not (folder / "hold").exists())
    return read(self, settings, progress)

Files.read = held
main(sys.argv[2:])
"""
PASTE = """(box, [line, times]) => {
  box.focus();
  const copy = (event) => {
    event.preventDefault();
    event.clipboardData.setData('text/plain', 'label\\tscore\\tnote\\n' + line.repeat(times));
  };
  document.addEventListener('copy', copy, { once: true });
  document.execCommand('copy');
}"""


def test_a_question_is_asked_and_its_answer_reads_the_file(page, server):
    page.goto(server.url)
    upload(page, b"label,score\ncat,.9\ndog,.2\ncat,.3\ndog,.1\n")
    expect(page.get_by_text("equally common")).to_be_visible()
    expect(answer(page)).to_contain_text("5,000 emails")
    choose(page, "Positive class", "cat")
    expect(answer(page)).to_contain_text("Catches 50.0% of 2 “cat” cases")


@pytest.mark.thorough
def test_another_score_column_and_a_count_can_be_chosen(page, server):
    page.goto(server.url)
    upload(page, b"label,score,other,n\n1,.9,.25,3\n0,.2,.75,5\n0,.1,.35,7\n1,,.65,1\n")
    page.get_by_text("1 row skipped").first.click()
    expect(page.get_by_text("Skipped rows")).to_be_visible()
    choose(page, "Score", "other")
    expect(page.locator(".cl-rule")).to_contain_text("other")
    choose(page, "Cases in each row", "n")
    expect(answer(page)).to_contain_text("of 16 cases")
    assert counts(page) == {"tp": 1, "fp": 5, "fn": 3, "tn": 7}


def test_a_file_past_the_limit_is_turned_away_in_words(page, server, tmp_path):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(UPLOAD_BYTES + 2**24)
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(large)
    expect(page.get_by_role("alert")).to_contain_text("over the limit of 250 MB")
    expect(answer(page)).to_contain_text("5,000 emails")


def test_a_drag_and_a_link_while_an_upload_is_read_neither_break_nor_repeat_it(page, tmp_path):
    hold, reads = tmp_path / "hold", tmp_path / "reads"
    hold.touch()
    with serve(command=(sys.executable, "-c", HELD, tmp_path)) as server:
        page.goto(server.url)
        page.get_by_role("slider").wait_for()
        upload(page, as_csv(*simulated(3000)))
        expect(page.get_by_text("Reading your file")).to_be_visible()
        until(reads.exists)
        drag(page, 0.2)
        page.mouse.up()
        page.get_by_role("link", name="Choose a threshold").click()
        hold.unlink()
        expect(page.get_by_text("What do you want to know?")).to_be_visible()
        settled(page)
        expect(answer(page)).to_contain_text("3,000")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert reads.read_text() == "read "
        # The drag was on the sample's scores.
        assert "threshold=" not in page.url


@pytest.mark.thorough
def test_a_vast_paste_is_read_as_cells_and_refused_by_any_other_box(page, server):
    def paste(box):
        box.click()
        box.evaluate(PASTE, [f"1\t0.9\t{'x' * 1000}\n0\t0.2\t{'y' * 1000}\n", 14_000])
        page.keyboard.press("Control+V")

    page.goto(server.url)
    paste(page.get_by_role("textbox", name="Type a threshold"))
    expect(page.get_by_role("alert")).to_contain_text("too long for this box")
    open_upload(page)
    paste(page.locator("textarea"))
    expect(answer(page)).to_contain_text("of 28,000 cases")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("button", "said"), [("upload", "with status 413"), ("download", "Check your connection")]
)
def test_a_transfer_that_a_proxy_or_the_network_stops_says_so(page, server, button, said):
    page.goto(f"{server.url}/share")
    if button == "upload":
        page.route(re.compile("cutline-files"), lambda route: route.fulfill(status=413))
        upload(page, b"label,score")
    else:
        page.route(re.compile("cutline-files"), lambda route: route.abort())
        page.get_by_role("button", name="Download the brief").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile(f"{button} failed.*{said}"))
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_files_come_and_go_inside_another_sites_frame(browser, server):
    # To a browser, localhost and 127.0.0.1 are different sites.
    outer = server.url.replace("127.0.0.1", "localhost")
    with serve(env={"CUTLINE_EMBED_IN": outer}) as app, watched_page(browser) as page:
        page.goto(f"{outer}/_stcore/health")
        page.evaluate(
            """(src) => document.body.append(Object.assign(
                 document.createElement('iframe'), { src, width: 1200, height: 700 }))""",
            f"{app.url}/share",
        )
        frame = page.frame_locator("iframe")
        upload(frame, as_csv(*simulated(3000)), "März 100%.csv")
        expect(data_menu(frame)).to_contain_text("März 100%.csv")
        with page.expect_download() as saved:
            frame.get_by_role("button", name="Rows with their outcomes").click()
        assert saved.value.suggested_filename.endswith("rows.csv")
        assert len(saved.value.path().read_text().splitlines()) == 3001
