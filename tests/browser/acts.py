"""What a user does in the app, and what they then read."""

import numpy as np
from playwright.sync_api import expect

from tests.rig.stage import field
from tests.rig.waiting import settled as settled

expect.set_options(timeout=30_000)


def predictions(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.2
    return truth, 1 / (1 + np.exp(1 - random.normal(size=rows) - 1.6 * truth))


def upload(page, data, name="mine.csv", button="predictions"):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.locator(f'[data-upload="{button}"]').set_input_files(file)


def counts(page):
    return {cell: field(page, cell) for cell in ("tp", "fp", "fn", "tn")}


def answer(page):
    return page.locator(".cl-answer").first


def case_list(page):
    return page.locator(".st-key-cases")


def add_limit(page, label):
    page.get_by_role("button", name="Add a limit").click()
    page.get_by_role("menuitem", name=label).click()


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def data_menu(page):
    return page.locator(".st-key-source button:visible")


def open_data(page, name):
    data_menu(page).click()
    page.get_by_role("menuitem", name=name).click()


def open_upload(page):
    page.get_by_role("button", name="Upload your predictions").click()
