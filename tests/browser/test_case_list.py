import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.acts import answer, case_list, upload
from tests.rig.stage import watched_page

FILE = b"label,score,amount\n1,0.49996,9.28\n1,0.3,7978.45\n1,0.2,80\n0,0.1,1\n1,0.9,2\n"


def contrast(part):
    """Between the lightest and darkest pixels of a screenshot, as WCAG measures it."""
    shares = np.asarray(Image.open(io.BytesIO(part.screenshot())).convert("RGB")) / 255
    light = ((shares + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


def test_the_list_sorts_numbers_reads_in_the_dark_and_closes_after_a_download(browser, server):
    with watched_page(browser, color_scheme="dark") as page:
        page.goto(server.url)
        upload(page, FILE)
        expect(answer(page)).to_contain_text("of 5 cases")
        page.locator("[data-cell=fn]").first.click()
        listed = case_list(page)
        # The grid is a canvas, with a table inside it for screen readers.
        scores, amounts = (listed.locator(f'td[id^="glide-cell-{at}-"]') for at in (2, 3))
        expect(scores).to_have_text(["0.2", "0.3", "0.49996"])
        grid = listed.locator(".dvn-scroller")
        grid.click(position={"x": grid.bounding_box()["width"] - 70, "y": 15})
        expect(amounts).to_have_text(["9.28", "80", "7978.45"])
        assert contrast(listed.locator(".cutline-caption")) > 4.5
        with page.expect_download():
            listed.get_by_role("button", name="Download these rows").click()
        page.keyboard.press("Escape")
        expect(listed).to_have_count(0)


@pytest.mark.thorough
def test_the_list_stands_beside_the_slider_and_writes_out_a_long_text(page, server):
    texts = [f"<b>{name}</b> " + "and so on " * 30 + "to the end" for name in ("Far", "Near")]
    page.goto(server.url)
    upload(page, "label,score,text\n1,.1,{}\n1,.4,{}\n0,.2,a\n1,.9,b\n".format(*texts).encode())
    expect(answer(page)).to_contain_text("of 4 cases")
    page.locator("[data-cell=fn]").first.click()
    listed = case_list(page)
    expect(listed.get_by_text(f"text: {texts[0]}")).to_be_in_viewport(ratio=1)
    slider = page.get_by_role("slider").bounding_box()
    assert slider["x"] + slider["width"] < listed.bounding_box()["x"]
    listed.get_by_text("Nearest the threshold").click()
    expect(listed.get_by_text(f"text: {texts[1]}")).to_be_visible()
