"""A note that offers a setting applies it in one press."""

from playwright.sync_api import expect

from tests.browser.acts import settled, upload
from tests.reading.simulated_files import P, Y, columns


def test_percent_and_then_the_files_own_threshold_are_one_press_each(page, server):
    page.goto(server.url)
    settled(page)
    text = columns(label=Y, predicted=(P >= 0.2) * 1, probability=(100 * P).round(2))
    upload(page, text.encode())
    expect(page.locator(".cl-rule")).to_contain_text("probability ≥")
    page.get_by_text("Truth: label").first.click()
    page.get_by_role("button", name="Read it as percent").click()
    expect(page.locator(".cl-rule")).to_contain_text("≥ 0.5")
    offer = page.get_by_role("button", name="Use it as today's threshold")
    offer.click()
    expect(offer).to_be_hidden()
    page.wait_for_url("**today=0.2*")
