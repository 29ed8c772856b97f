"""A served file whose rows are secret, and a viewer who looks for them."""

from playwright.sync_api import expect

from tests.browser.acts import case_list, settled

ROWS = "".join(f"secret{n},{int(n % 3 == 0)},0.{n + 10}\n" for n in range(60))


def write_team_file(folder):
    (file := folder / "team.csv").write_text(f"id,label,score\n{ROWS}last,1,secret\n")
    return file


def sees_rows(page):
    """Try each way to the rows, and say whether anything that the server sent held one."""
    sent = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: sent.append(frame)))
    page.reload()
    page.get_by_text("60 rows. Truth").click()
    settled(page)
    page.locator('.cl-cell[data-cell="tp"]').first.click()
    expect(case_list(page)).to_be_visible()
    settled(page)
    address = page.url.partition("?")[0].rstrip("/")
    page.goto(f"{address}/groups?group=id")
    expect(page.get_by_text("60 rows. Truth")).to_be_visible()
    settled(page)
    page.goto(f"{address}/share")
    expect(page.get_by_role("button", name="Every result")).to_be_visible()
    leaked = any(b"secret" in each for each in sent)
    assert page.get_by_role("button", name="Rows with their outcomes").count() == leaked
    return leaked
