"""The course as one file, opened from disk."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from cutline.cli import main
from cutline.lessons.calculator import FROM_COUNTS
from cutline.lessons.course import ROUTE
from cutline.lessons.exercises import EXERCISES
from cutline.metrics import CELLS, METRICS, Counts, Params
from cutline.render.course import course_html
from tests.browser.touch import PHONE, swipe
from tests.rig.stage import drag, watched_page
from tests.rig.waiting import NEXT_FRAMES


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    file = tmp_path_factory.mktemp("course") / "course.html"
    assert main(["lessons", "-o", str(file)]) == 0
    assert file.stat().st_size <= 5_000_000
    return file


def steps(page):
    """Stops at every step, with its charts drawn, and goes on by Next."""
    for _, step in ROUTE:
        expect(page.get_by_role("heading", name=step.question, level=1)).to_be_in_viewport()
        page.wait_for_function("!document.querySelector('.cl-overlay[hidden]')")
        yield step
        page.get_by_role("link", name="Next", exact=True).click()


@pytest.mark.parametrize(
    "device", [{}, pytest.param(PHONE, marks=pytest.mark.thorough)], ids=["mouse", "touch"]
)
def test_every_step_works_and_makes_no_request(browser, course, device):
    with watched_page(browser, reduced_motion="reduce", **device) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(course.as_uri())
        page.get_by_role("link", name="1. The 99.8%").click()
        for step in steps(page):
            expect(page.locator(".cl-remember")).to_be_hidden()
            choice = page.locator(".cl-guess button").first
            choice.tap() if device else choice.click()
            expect(page.locator(".cl-guess-answer")).to_contain_text(re.compile("Right|Answer"))
            expect(page.locator(".cl-remember")).to_be_visible()
            slider, stage = page.get_by_role("slider"), page.locator(".cl-stage")
            stood, said = slider.get_attribute("aria-valuenow"), stage.inner_text()
            if device:
                swipe(page, slider, (0.1, 0.5), (0.61, 0.5))
            else:
                drag(page, 0.61, steps=2)
                page.mouse.up()
            expect(slider).not_to_have_attribute("aria-valuenow", stood)
            assert stage.inner_text() != said, step.name
        page.get_by_role("link", name="Glossary").click()
        expect(page.locator('[data-term="recall"]')).to_contain_text("sensitivity")
        assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [course.as_uri()]


@pytest.mark.parametrize("picture", [".cl-queue", ".cl-plot"])
@pytest.mark.thorough
def test_a_scroll_that_starts_on_a_picture_moves_no_slider(browser, course, picture):
    with watched_page(browser, **PHONE) as page:
        page.goto(f"{course.as_uri()}#roc-curve")
        expect(page.locator(".cl-overlay")).to_be_visible()
        swipe(page, page.locator(picture), (0.4, 0.8), (0.42, 0.1))
        page.evaluate(NEXT_FRAMES)
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.85")
        expect(page.locator(".cl-remember")).to_be_hidden()
        swipe(page, page.locator(picture), (0.4, 0.5), (0.7, 0.5))
        expect(page.get_by_role("slider")).not_to_have_attribute("aria-valuenow", "0.85")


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


def test_the_calculator_agrees_with_python_and_names_a_bad_box(page, tmp_path):
    (file := tmp_path / "course.html").write_text(course_html(), encoding="utf-8")
    page.goto(file.as_uri())
    page.get_by_role("link", name="Calculator").click()
    read = "all => all.map(each => [each.dataset.field, each.dataset.value])"
    random, params = np.random.default_rng(0), Params(beta=2, cost_fn=10, cost_fp=1)
    for sizes in random.choice([0, 3, 40, 977], (12, 4)).tolist():
        for cell, size in zip(CELLS, sizes, strict=True):
            page.locator(f"input[name={cell}]").fill(str(size))
        shown = dict(page.locator(".calculator [data-field]").evaluate_all(read))
        wanted = {id: METRICS[id].value(Counts.of(*sizes), params) for id in FROM_COUNTS}
        assert {id: float(v) if v else None for id, v in shown.items()} == pytest.approx(wanted)
    for name, typed in {"recall": 90, "specificity": 91, "prevalence": 1, "total": 10000}.items():
        page.locator(f"input[name={name}]").fill(str(typed))
    expect(page.get_by_label("False alarms (false positives)")).to_have_value("891")
    expect(page.locator(".calculator [data-field=precision]")).to_have_text("9.2%")
    page.get_by_label("Specificity").fill("191")
    expect(page.locator(".calculator [role=status]")).to_contain_text("Specificity")
    expect(page.locator(".calculator [data-field=precision]")).to_have_text("—")
