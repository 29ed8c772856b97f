import pytest
from playwright.sync_api import expect

from tests.browser.acts import answer, choose, upload


@pytest.mark.thorough
def test_the_answer_may_be_a_column_that_was_not_suggested(page, server):
    page.goto(server.url)
    upload(page, b"y,label,left,score\n0,1,1,.9\n1,1,0,.2\n0,0,1,.3\n1,0,0,.6\n0,1,0,.1\n")
    expect(page.get_by_text("The true labels could be in")).to_be_visible()
    choose(page, "Truth", "left")
    expect(answer(page)).to_contain_text("Catches 50.0% of 2")


@pytest.mark.thorough
def test_a_detected_confidence_can_be_overruled(page, server):
    page.goto(server.url)
    upload(page, b"actual,predicted,confidence\n1,1,.9\n0,0,.8\n1,0,.6\n0,1,.7\n0,0,.95\n")
    expect(answer(page)).to_contain_text("Flags 2 of 5")
    page.get_by_text("Truth: actual").first.click()
    choose(page, "What the score means", "Higher means positive")
    expect(answer(page)).to_contain_text("Flags 5 of 5")


def test_a_question_shows_each_columns_values_and_one_press_answers_it(page, server):
    page.goto(server.url)
    upload(page, b"smoker,left,score\nno,1,.9\nyes,0,.2\nno,1,.3\nyes,0,.6\nyes,1,.1\nno,0,.1\n")
    expect(page.get_by_text("no, yes", exact=True)).to_be_visible()
    page.get_by_role("button", name="left", exact=True).click()
    expect(answer(page)).to_contain_text("Catches 33.3% of 3")
