"""With the browser's font at 150% and 200%, text grows, and none is cut off or overlaps."""

from pathlib import Path

import pytest

from cutline.cli import main
from cutline.session.samples import SAMPLES
from tests.browser.acts import settled
from tests.rig.stage import watched_page

CROWDING = Path(__file__).with_name("crowding.js").read_text(encoding="utf-8")
DRAWN = "!document.querySelector('.cl-overlay[hidden]:not(details *)')"
ADDRESSES = [
    "?sample=fraud",
    "choose?sample=fraud&best=cost&cost_fn=500&cost_fp=8&today=0.02",
    "four-outcomes",
]


@pytest.mark.parametrize(("width", "pixels"), [(1366, 32), (390, 24), (390, 32)])
@pytest.mark.thorough
def test_labels_neither_clip_nor_collide(browser, server, tmp_path, width, pixels):
    brief = tmp_path / "brief.html"
    assert main(["report", str(SAMPLES["spam"].path), "--best", "f1", "-o", str(brief)]) == 0
    faults = {}
    with watched_page(browser, viewport={"width": width, "height": 768}) as page:
        sizes = {"fontSizes": {"standard": pixels}}
        for address in [*(f"{server.url}/{each}" for each in ADDRESSES), brief.as_uri()]:
            page.goto(address)
            page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
            page.get_by_role("slider").wait_for()
            page.wait_for_function(DRAWN)
            settled(page)
            # On a phone, a slider that rides on the scores grows only as far as its names fit.
            is_capped = width < 500 and page.locator(".cl-riding").count()
            text = page.locator(".cl-board").first if is_capped else page.get_by_role("slider")
            size = text.evaluate("it => getComputedStyle(it).fontSize")
            is_small = float(size.removesuffix("px")) < 0.9 * pixels
            if found := page.evaluate(CROWDING) + [f"the text stays at {size}"] * is_small:
                faults[address] = found
    assert not faults, "\n".join(f"{address}: {found}" for address, found in faults.items())


def test_two_marks_that_face_each_other_keep_their_names_apart_on_a_phone(browser, tmp_path):
    goal = "--best cost --cost-fn 500 --cost-fp 8 --max-flagged 6000 --today 0.5"
    brief = tmp_path / "brief.html"
    assert main(["report", str(SAMPLES["fraud"].path), *goal.split(), "-o", str(brief)]) == 0
    with watched_page(browser, viewport={"width": 360, "height": 740}) as page:
        page.goto(brief.as_uri())
        page.get_by_role("slider").wait_for()
        assert [each for each in page.evaluate(CROWDING) if ".cl-flag" in each] == []
