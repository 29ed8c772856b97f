import pytest
from playwright.sync_api import expect

from tests.browser.acts import answer, settled, upload
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import drag, field, serve


@pytest.mark.thorough
def test_an_upload_without_room_is_explained_and_the_earlier_data_stays(page):
    with serve("--upload-memory", "5MB") as server:
        page.goto(server.url)
        upload(page, as_csv(*simulated(3000)))
        expect(answer(page)).to_contain_text("3,000")
        upload(page, as_csv(*simulated(300_000)))
        expect(page.get_by_text("keeps 5 MB of memory for uploads")).to_be_visible()
        expect(answer(page)).to_contain_text("3,000")
        upload(page, as_csv(*simulated(4000)))
        expect(answer(page)).to_contain_text("4,000")
        expect(page.get_by_text("no room")).to_have_count(0)


@pytest.mark.thorough
def test_the_board_comes_once_and_a_release_outlasts_pages_without_data(page, server):
    sizes = []
    page.on("websocket", lambda each: each.on("framereceived", lambda x: sizes.append(len(x))))
    page.goto(server.url)
    drag(page, 0.3)
    first, dragged = max(sizes), field(page, "threshold")
    sizes.clear()
    page.mouse.up()
    page.wait_for_url("**threshold=**")
    settled(page)
    assert 0 < sum(sizes) < first / 4
    # More runs than Streamlit's own `global.maxCachedMessageAge` would keep the board for.
    for name in ("Glossary", "Calculator", "Glossary", "Calculator", "Results"):
        sizes.clear()
        page.get_by_role("link", name=name).first.click()
        settled(page)
    assert 0 < max(sizes) < first / 4
    assert field(page, "threshold") == dragged
    page.reload()
    assert field(page, "threshold") == dragged
