from playwright.sync_api import expect

from cutline.reading.limits import UPLOAD_BYTES
from tests.browser.acts import answer, choose, counts, upload


def test_a_question_is_asked_and_its_answer_reads_the_file(page, server):
    page.goto(server.url)
    upload(page, b"label,score\ncat,.9\ndog,.2\ncat,.3\ndog,.1\n")
    expect(page.get_by_text("equally common")).to_be_visible()
    expect(answer(page)).to_contain_text("5,000 emails")
    choose(page, "Positive class", "cat")
    expect(answer(page)).to_contain_text("Catches 1 of 2 “cat” cases")


def test_another_score_column_and_a_count_can_be_chosen(page, server):
    page.goto(server.url)
    upload(page, b"label,score,other,n\n1,.9,.25,3\n0,.2,.75,5\n0,.1,.35,7\n1,,.65,1\n")
    page.get_by_text("1 row skipped").first.click()
    expect(page.get_by_text("Skipped rows")).to_be_visible()
    choose(page, "Score", "other")
    expect(page.locator(".cl-rule")).to_contain_text("other")
    choose(page, "Cases in each row", "n")
    expect(answer(page)).to_contain_text("of 16 cases")
    assert counts(page) == {"tp": 1, "fp": 5, "fn": 3, "tn": 7}


def test_a_file_past_the_limit_is_turned_away_in_words(page, server, tmp_path):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(UPLOAD_BYTES + 2**24)
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(large)
    page.get_by_test_id("stFileChip").wait_for(state="attached")
    said = page.get_by_test_id("stFileUploader").first.evaluate(
        "uploader => getComputedStyle(uploader, '::after').content"
    )
    assert "over 250 MB" in said
    expect(answer(page)).to_contain_text("5,000 emails")
