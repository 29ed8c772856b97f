"""Follows the tutorial in Chromium. `python -m manual.pictures` retakes its pictures."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect

from manual import DOCS
from tests.rig.stage import chromium, drag, field, serve, watched_page
from tests.rig.waiting import settled

_PATIENCE_MS = 60_000


def follow_tutorial(page: Page, address: str, folder: Path) -> Iterator[tuple[str, Page]]:
    """Pauses at each picture, with its name and the page to take. The brief goes in `folder`."""

    def type_in(label: str, text: str) -> None:
        box = page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Tab")
        settled(page)

    def wait_for(words: str, where: Page = page) -> None:
        expect(where.get_by_text(words).locator("visible=true").first).to_be_visible(
            timeout=_PATIENCE_MS
        )
        if where is page:
            settled(page)

    page.goto(address)
    page.locator(".st-key-source button:visible").click()
    page.get_by_role("menuitem", name="Sample: Card fraud").click()
    wait_for("of 100,000 payments")
    yield "results", page

    drag(page, 0.4)
    page.mouse.up()
    settled(page)
    dragged = field(page, "threshold")
    page.get_by_role("link", name="Choose a threshold").click()
    wait_for("Against today's")
    assert field(page, "threshold") == dragged
    page.get_by_role("button", name="Add a limit").click()
    page.get_by_role("menuitem", name="Flag at most").click()
    expect(page.get_by_role("textbox", name="Flag at most")).to_be_focused(timeout=_PATIENCE_MS)
    type_in("Flag at most", "6,000")
    wait_for("5,807")
    yield "choose", page

    page.get_by_text("How sure is this?").click()
    wait_for("was tuned on this file, so")
    page.get_by_role("button", name="Next: share it").click()
    wait_for("A brief to sign off")
    type_in("Title", "A lower threshold for card fraud")
    type_in("Currency", "€")
    type_in("The data covers one", "month")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the brief").click()
    download.value.save_as(brief := folder / "brief.html")

    reader = page.context.new_page()
    reader.goto(brief.as_uri())
    reader.get_by_role("slider", name="Threshold").wait_for()
    wait_for("€170,624", reader)
    yield "brief", reader

    reader.get_by_text("Reply", exact=True).click()
    reader.get_by_label("I approve the proposal").check()
    reply = reader.locator(".cl-reply pre")
    reply.scroll_into_view_if_needed()
    yield "reply", reader

    page.get_by_text("Open a reply to the brief").click()
    page.get_by_label("Paste the reply").fill(reply.inner_text())
    page.get_by_role("button", name="Open the reply").click()
    wait_for("The reply is open")
    reader.emulate_media(media="print")
    wait_for("Approved by", reader)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve() as app,
        chromium() as browser,
        watched_page(browser) as page,
    ):
        for name, shown in follow_tutorial(page, app.url, Path(folder)):
            shown.mouse.move(0, 0)
            shown.screenshot(path=DOCS / "pictures" / f"{name}.png", animations="disabled")


if __name__ == "__main__":
    main()
