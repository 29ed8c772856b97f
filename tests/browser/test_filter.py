from playwright.sync_api import expect

from tests.browser.acts import answer, choose, type_in, upload

ROWS = b"label,risk,site\n1,high,a\n0,low,a\n1,medium,a\n0,medium,b\n1,low,b\n0,high,b\n"


def test_a_filter_is_a_chip_that_one_press_removes(page, server):
    page.goto(server.url)
    upload(page, ROWS)
    expect(answer(page)).to_contain_text("of 6")
    type_in(page, "Type a threshold", "medium")
    expect(page.locator(".cl-rule")).to_contain_text("Flag medium or higher")
    page.get_by_role("button", name="Details").click()
    page.get_by_role("button", name="Filter").click()
    choose(page, "Keep the rows where", "site")
    choose(page, "Value", "a")
    page.get_by_role("button", name="Apply").click()
    expect(answer(page)).to_contain_text("Flags 2 of 3")
    page.locator(".st-key-chips").get_by_role("button", name="site is “a”").first.click()
    expect(answer(page)).to_contain_text("Flags 4 of 6")
