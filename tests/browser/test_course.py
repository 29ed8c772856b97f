"""The course as one file, opened from disk."""

import pytest
from playwright.sync_api import expect

from cutline.cli import main
from cutline.lessons.course import ROUTE
from cutline.lessons.exercises import EXERCISES


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    file = tmp_path_factory.mktemp("course") / "course.html"
    assert main(["lessons", "-o", str(file)]) == 0
    assert file.stat().st_size <= 5_000_000
    return file


def test_addresses_back_display_and_a_reload_keep_the_readers_place(page, course):
    title = page.get_by_role("heading", level=1)
    page.goto(f"{course.as_uri()}#roc-curve")
    expect(title).to_contain_text("every threshold")
    page.goto(f"{course.as_uri()}#which-mistake/court")
    expect(title).to_contain_text("jail")
    page.get_by_role("link", name="Next", exact=True).click()
    expect(title).to_contain_text("spam")
    page.go_back()
    page.get_by_role("button", name="50.0%").click()
    page.get_by_text("Display", exact=True).click()
    page.get_by_label("Transpose").check()
    expect(page.locator(".cl-matrix thead")).to_contain_text("Really")
    expect(page.locator(".cl-guess-answer")).to_contain_text("Not so")
    page.get_by_label("Present").check()
    page.reload()
    expect(title).to_contain_text("jail")
    expect(page.locator(".cl-prose")).to_be_hidden()


def test_it_prints_as_a_handout_with_the_answers_on_their_own_page(page, course):
    page.goto(f"{course.as_uri()}#f-beta")
    expect(page.get_by_role("slider")).to_be_visible()
    page.emulate_media(media="print")
    asked, answers = page.inner_text("body").split("\nAnswers\n")
    assert all(step.question in asked for _, step in ROUTE)
    for question, answer in EXERCISES.items():
        assert question in asked and answer in answers and answer not in asked
    expect(page.locator(".answers")).to_have_css("break-before", "page")
