"""The lessons, presenting and the calculator, as a reader meets them."""

import re
from statistics import harmonic_mean

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, fbeta_score, roc_auc_score

from cutline.lessons import luck, mistakes
from cutline.lessons.address import qr_code
from cutline.lessons.course import LESSONS
from cutline.lessons.people import CLINIC
from cutline.render.course import course_html
from tests.browser.acts import counts, settled, type_in
from tests.browser.touch import PHONE
from tests.rig.stage import drag, field, serve, watched_page


def cells(cast, threshold):
    matrix = confusion_matrix(cast.truth, cast.scores >= threshold).ravel()
    return dict(zip(("tn", "fp", "fn", "tp"), matrix, strict=True))


def best_f(beta):
    return max(fbeta_score(CLINIC.truth, CLINIC.scores >= cut, beta=beta) for cut in CLINIC.scores)


EXPECTED = {
    "accuracy-paradox": lambda ill: {"fn": ill, "accuracy": 1 - ill / 1000},
    "four-outcomes": lambda cut: cells(CLINIC, cut),
    "which-mistake": lambda cut: cells(mistakes.SCREENING, cut),
    "harmonic-mean": lambda recall: {"f1": harmonic_mean([1, recall]), "average": (1 + recall) / 2},
    "f-beta": lambda beta: {"fbeta": best_f(beta)},
    "roc-curve": lambda cut: {"fpr": cells(CLINIC, cut)["fp"] / 24},
    "worked-example": lambda cut: {0.3: {"tp": 45, "fp": 31, "f1": 90 / 129}}[cut],
    "sampling-luck": lambda at: {"recall": luck.IS_CAUGHT[int(at) - 1, :20].mean()},
    "overfitting": lambda cut: {"new_f1": 2 * (1 - cut**2) / (3 - 2 * cut)},
    "calibration": lambda rating: {"ill": round(100 / (1 + (1 / rating - 1) ** 0.5))},
}


def visit(page, server, address):
    page.goto(f"{server.url}/{address}")
    expect(page.locator(".cl-board")).to_be_visible()


def control(page):
    return float(page.get_by_role("slider").get_attribute("aria-valuenow"))


def go_next(page):
    board = page.wait_for_selector(".cl-lesson")
    page.get_by_role("button", name="Next").click()
    page.wait_for_function("board => !board.isConnected", arg=board)


@pytest.mark.thorough
def test_each_lesson_opens_on_a_cold_server_and_follows_a_hand_that_is_still_down(browser):
    assert [each.address for each in LESSONS] == list(EXPECTED)
    with serve() as cold, watched_page(browser) as page:
        for address, expected_at in EXPECTED.items():
            visit(page, cold, address)
            before = page.locator(".cl-stage").inner_text(), control(page)
            drag(page, 0.3 + 0.3 * (address == "calibration"))
            expected = expected_at(control(page))
            assert {name: field(page, name) for name in expected} == pytest.approx(expected)
            assert control(page) != before[1]
            assert page.locator(".cl-stage").inner_text() != before[0]
            page.mouse.up()


def test_a_finger_drags_on_a_phone_without_scrolling_the_page(browser, server):
    with watched_page(browser, **PHONE) as page:
        visit(page, server, "four-outcomes")
        page.locator(".cl-stage").evaluate("stage => stage.scrollIntoView()")
        slider, touch = page.get_by_role("slider"), page.context.new_cdp_session(page)
        box = slider.bounding_box()
        for step, along in enumerate(np.linspace(0.5, 0.2, 10)):
            # A real finger wanders down the screen as it goes.
            point = {"x": box["x"] + along * box["width"], "y": box["y"] + 15 + 6 * step}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        expect(slider).to_have_attribute("aria-valuenow", "0.2")
        assert counts(page) == cells(CLINIC, 0.2)
        assert slider.bounding_box() == box
        expect(page.locator(".cl-matrix")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
@pytest.mark.thorough
def test_next_passes_every_step_with_its_picture_in_view_and_ends_at_groups(
    browser, server, device
):
    with watched_page(browser, **device) as page:
        visit(page, server, LESSONS[0].address)
        for step in (step for lesson in LESSONS for step in lesson.steps):
            expect(page.get_by_role("heading", name=step.question)).to_be_in_viewport()
            stage = page.locator(".cl-stage")
            if device:
                page.get_by_role("button", name="Go to the picture").tap()
            expect(stage).to_be_in_viewport(ratio=0.99)
            assert stage.evaluate("stage => stage.scrollHeight - stage.clientHeight") <= 1, (
                step.name
            )
            go_next(page)
        expect(page).to_have_url(re.compile("/groups"))


def test_a_guess_moves_people_to_the_cells_that_answer_it(page, server):
    visit(page, server, "four-outcomes")
    page.get_by_role("button", name="Fewer").click()
    expect(page.locator(".cl-guess-answer")).to_contain_text("Answer: More. From 0.5 to 0.15")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.15")
    seated = """wanted => Object.entries(wanted).every(([name, count]) => {
      const cell = document.querySelector(`[data-cell=${name}]`).getBoundingClientRect();
      return count === [...document.querySelectorAll('.cl-seats > .cl-person')]
        .map(each => each.getBoundingClientRect())
        .filter(box => box.left >= cell.left && box.right <= cell.right
          && box.top >= cell.top && box.bottom <= cell.bottom).length;
    })"""
    page.wait_for_function(seated, arg={"tp": 16, "fn": 0, "fp": 18, "tn": 6})


def test_presenting_works_by_keyboard_and_lasts_into_the_next_lesson(page, server):
    visit(page, server, "f-beta")
    page.get_by_role("link", name="Lesson 5 of 10").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.get_by_text("works only on this computer")).to_be_in_viewport()
    settled(page)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    address = f"{server.url}/roc-curve"
    expect(page.get_by_alt_text(f"QR code for {address}")).to_have_attribute(
        "src", qr_code(address)
    )
    expect(page.locator(".cl-stage")).to_be_in_viewport(ratio=1)
    expect(page.locator(".cl-prose")).to_be_hidden()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_role("button", name="Next")).to_be_focused()
    page.keyboard.press("Enter")
    code = page.get_by_alt_text(f"QR code for {address}#better-model")
    expect(code).to_have_attribute("src", qr_code(f"{address}#better-model"))


@pytest.mark.thorough
def test_the_address_names_the_step_and_opens_it(page, server):
    title = page.get_by_role("heading", level=1)
    visit(page, server, "which-mistake?v=1&threshold=0.77#court")
    expect(title).to_contain_text("jail")
    go_next(page)
    expect(page).to_have_url(re.compile(r"threshold=0.77#spam$"))
    page.get_by_role("button", name="Display").click()
    page.get_by_text("Transpose the matrix").click()
    expect(page).to_have_url(re.compile(r"transpose=true#spam$"))
    page.reload()
    expect(title).to_contain_text("spam")
    page.evaluate("location.hash = 'fraud'")
    expect(title).to_contain_text("fraud")
    visit(page, server, "roc-curve#no-such-step")
    expect(title).to_contain_text("every threshold")
    expect(page).to_have_url(f"{server.url}/roc-curve")


def test_a_guess_on_a_phone_brings_its_answer_and_the_picture_into_view(browser, server):
    with watched_page(browser, **PHONE) as page:
        visit(page, server, "four-outcomes")
        page.get_by_role("button", name="Fewer").tap()
        expect(page.locator(".cl-guess-answer")).to_be_in_viewport(ratio=0.95)
        expect(page.get_by_role("slider")).to_be_in_viewport(ratio=1)
        expect(page.locator(".cl-matrix")).to_be_in_viewport(ratio=0.85)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
@pytest.mark.thorough
def test_the_labels_beside_the_cut_are_whole_or_absent(browser, server, device):
    whole = """labels => labels.filter(each => getComputedStyle(each).opacity !== "0").map(each => {
      const [box, room] = [each, each.closest(".cl-queue")].map(it => it.getBoundingClientRect());
      return box.left >= room.left && box.right <= room.right;
    })"""
    with watched_page(browser, **device) as page:
        visit(page, server, "four-outcomes")
        for fraction, labels in ((0.05, 1), (0.3, 2), (0.75, 2), (0.95, 1)):
            drag(page, fraction, steps=2)
            assert page.locator(".cl-queue-cut > span").evaluate_all(whole) == [True] * labels
            page.mouse.up()


def test_a_lesson_keeps_the_settings_it_was_opened_with_and_never_sets_the_threshold(page, server):
    visit(page, server, "four-outcomes?v=1&threshold=0.77&transpose=true")
    expect(page.locator(".cl-matrix thead")).to_contain_text("Really")
    drag(page, 0.2)
    page.mouse.up()
    page.get_by_role("button", name="Display").click()
    page.get_by_text("Transpose the matrix").click()
    expect(page.locator(".cl-matrix thead")).to_contain_text("The model")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="See your own four outcomes").click()
    expect(page.locator(".cl-rule")).to_contain_text("0.77")
    expect(page.locator(".cl-matrix thead").first).to_contain_text("The model")
    page.get_by_role("link", name="Glossary").click()
    expect(page).to_have_url(re.compile(r"/glossary\?.*threshold=0.77"))


def test_the_calculator_takes_billions_and_refuses_a_negative_count(page, server):
    visit(page, server, "calculator")
    type_in(page, "Cleared (true negatives)", "7,000,000,000")
    expect(page.locator('[data-field="tn"]')).to_have_text("7,000,000,000")
    lines = "count => count.offsetHeight / parseFloat(getComputedStyle(count).lineHeight)"
    assert page.locator(".cl-cell-count").last.evaluate(lines) < 1.5
    assert field(page, "fpr") == 90 / 7_000_000_090
    expect(page.get_by_text("Caught: under 1")).to_be_visible()
    type_in(page, "Missed (false negatives)", "-2")
    expect(page.get_by_role("alert")).to_contain_text("never negative")
    expect(page.locator(".cl-board")).to_have_count(0)


@pytest.mark.thorough
def test_a_teachers_cases_flip_and_reach_a_second_browser_by_the_link(page, server, browser):
    truth, scores = [1, 1, 0, 1, 0, 0, 1, 0, 0, 0], [n / 100 for n in range(95, 0, -10)]
    visit(page, server, "calculator")
    page.get_by_text("Your own cases").click()
    box = page.get_by_role("textbox", name="Your cases")
    box.fill("truth\tscore\n" + "\n".join(f"{t}\t{s}" for t, s in zip(truth, scores, strict=True)))
    box.press("Control+Enter")
    page.get_by_role("button", name="Flip case 10:").click()
    truth[9] = 1
    auc = f"{roc_auc_score(truth, scores):.3f}"
    expect(page.locator('[data-field="roc_auc"]')).to_have_text(auc)
    with watched_page(browser) as other:
        other.goto(page.locator("code").inner_text())
        expect(other.locator('[data-field="roc_auc"]')).to_have_text(auc)
        expect(other.get_by_role("button", name="Flip case")).to_have_count(10)


@pytest.mark.thorough
def test_a_teacher_moves_adds_and_removes_people_and_the_threshold_stays(page, server):
    visit(page, server, "calculator?my.v=1&my.way=cases&my.cases=1+0.9;+0+0.6;+1+0.4;+0+0.1")
    box = page.get_by_role("textbox", name="Your cases")
    drag(page, 0.25)
    page.mouse.up()

    def pull(number, across, down):
        person = page.get_by_role("button", name=f"Flip case {number}:")
        person.hover()
        at, line = person.bounding_box(), page.locator(".cl-queue-people").bounding_box()
        page.mouse.down()
        x, y = at["x"] + at["width"] / 2, at["y"] + at["height"] / 2
        page.mouse.move(x + across * line["width"], y + down, steps=3)
        page.mouse.up()

    pull(3, 0.3, 0)
    expect(box).to_have_value("1 0.9; 0 0.6; 1 0.7; 0 0.1")
    expect(page.locator(".cl-says")).to_contain_text(
        "1.000. Before the last change, dotted, it was 0.75"
    )
    pull(2, 0, 150)
    expect(page.get_by_role("button", name="Flip case")).to_have_count(3)
    page.get_by_role("button", name="Add an ill person").click()
    page.get_by_role("button", name="Flip case 4: ill, 0.4").press("ArrowLeft")
    page.get_by_role("button", name="Flip case 4: ill, 0.39").wait_for()
    page.get_by_role("button", name="Flip case 1:").press("Delete")
    expect(box).to_have_value("1 0.7; 0 0.1; 1 0.39")
    expect(page.get_by_role("button", name="Flip case")).to_have_count(3)
    assert control(page) == 0.25
    page.reload()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "0.25")


def test_back_returns_step_by_step(page, server):
    visit(page, server, LESSONS[0].address)
    steps = [*LESSONS[0].steps, *LESSONS[1].steps[:2]]
    for _ in steps[1:]:
        go_next(page)
        settled(page)
    for step in steps[-2::-1]:
        page.go_back()
        expect(page.get_by_role("heading", name=step.question)).to_be_visible()
        settled(page)


def test_the_way_to_ones_own_data_sets_the_lessons_idea_up(page, server):
    visit(page, server, "f-beta")
    page.get_by_role("button", name="Choose by F-beta on your own data").click()
    expect(page.locator(".cl-verdict")).to_contain_text("best F2")


def test_the_course_downloads_from_the_list_of_lessons(page, server):
    page.goto(f"{server.url}/lessons")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the course").click()
    assert download.value.path().read_text(encoding="utf-8") == course_html()


def test_the_calculators_numbers_outlast_a_reload(page, server):
    visit(page, server, "calculator")
    type_in(page, "Missed (false negatives)", "37")
    expect(page.locator('[data-field="fn"]')).to_have_text("37")
    page.reload()
    expect(page.locator('[data-field="fn"]')).to_have_text("37")
