"""From scores alone to a brief, a list out and back, and doubtful labels."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline
from cutline.session.samples import UNLABELLED
from tests.browser.acts import answer, open_data, settled, type_in, upload
from tests.rig.stage import field

RANDOM = np.random.default_rng(0)
TRUTH = pd.Series(RANDOM.random(3000) < 0.08)
SCORES = (1 / (1 + np.exp(5 - 2.5 * (RANDOM.normal(size=3000) + 2.5 * TRUTH)))).round(5)
TEXTS = [f"<b>Message</b> {n} is {'bad' if each else 'fine'}." for n, each in enumerate(TRUTH)]
NEW = pd.DataFrame({"text": TEXTS, "risk_score": SCORES})


def tab_to(page, role, name):
    """Press Tab until it has the focus, and then Enter."""
    wanted = page.get_by_role(role, name=name).first
    settled(page)
    node = wanted.element_handle()
    for _ in range(80):
        if node.evaluate("node => node === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard never reached {name}.")


def label(page, first, last):
    for number in range(first, last + 1):
        expect(page.get_by_text(f"Case {number} of")).to_be_visible()
        text = page.locator(".cutline-case dd").first.inner_text()
        page.keyboard.press("y" if "bad" in text else "n")


def downloaded(page, name):
    with page.expect_download() as download:
        tab_to(page, "button", name)
    return download.value.path().read_bytes()


def open_on(page, server, rows):
    page.goto(server.url)
    expect(answer(page)).to_be_visible()
    upload(page, rows.to_csv(index=False).encode())
    expect(answer(page)).to_contain_text("of 3,000 cases")


def test_from_scores_alone_to_a_brief_by_keyboard(page, server, tmp_path):
    drawn, long = cutline.sample(NEW, 200), "Long ago. " * 300
    open_on(page, server, NEW.assign(history=pd.Series({drawn.index[0]: long})))
    assert field(page, "applied.flagged") == (SCORES >= 0.5).sum()
    tab_to(page, "button", "Label 200 cases")
    expect(page.get_by_role("heading", name="Should it be flagged?")).to_be_visible()
    expect(page.locator(".cutline-more")).to_be_visible()
    expect(page.get_by_role("group", name="The case")).to_have_text(
        f"text{drawn.text.iloc[0]}history{long}"
    )
    for key in "syuu":
        page.keyboard.press(key)
    label(page, 1, 20)
    expect(page.get_by_text("estimated from 20 of 3,000 cases")).to_be_visible()
    settled(page)
    # These answers never reach the server, as when it is down.
    page.evaluate("() => { window.dispatchEvent = () => true; }")
    label(page, 21, 25)
    page.reload()
    label(page, 26, 30)
    with page.expect_download() as download:
        page.get_by_role("button", name="Labels as CSV").dispatch_event("click")
    labels = pd.read_csv(download.value.path())
    assert labels.label.count() == 30
    expect(page.get_by_text("estimated from 30 of 3,000 cases")).to_be_visible()
    expect(page.get_by_text("That takes")).to_be_visible()
    assert list(labels.label[:30] == "yes") == list(TRUTH[drawn.index[:30]])
    assert field(page, "tp") == pytest.approx(cutline.evaluate(labels).to_dict()["counts"]["tp"])
    tab_to(page, "button", "See the results")
    tab_to(page, "link", "Share")
    (brief := tmp_path / "brief.html").write_bytes(downloaded(page, "Download the brief"))
    page.goto(brief.as_uri())
    expect(page.locator(".decision")).to_contain_text("estimated from 30 of 3,000 cases")
    assert field(page, "fp") % 1
    expect(page.locator(".cl-options [data-field=fp]")).to_have_text(f"{field(page, 'fp'):.0f}")


def test_a_list_goes_out_with_an_audit_and_comes_back(page, server):
    open_on(page, server, NEW.assign(label=TRUTH * 1))
    upload(page, NEW.to_csv(index=False).encode(), "next.csv")
    type_in(page, "Cases to audit, among those not flagged", "60")
    expect(page.get_by_text("Flagged and audit rows only")).to_be_visible()
    listed = pd.read_csv(io.BytesIO(downloaded(page, "Download as CSV")))
    assert listed.audit.sum() == 60
    is_flagged = listed.decision == "Flagged"
    listed["outcome"] = (listed.text.str.contains("bad") * 1).where(is_flagged | listed.audit)
    page.get_by_role("button", name="Apply the threshold to these cases").click()
    expect(page.get_by_text("New cases: next.csv")).to_be_visible()
    back = {
        "name": "back.csv",
        "mimeType": "text/csv",
        "buffer": listed.to_csv(index=False).encode(),
    }
    page.locator('[data-upload="new-cases"]').set_input_files(back)
    found, right = page.locator(".st-key-follow-up"), int(listed.outcome[is_flagged].sum())
    expect(found).to_contain_text(f"{right} of {is_flagged.sum()} flags were right, against about")
    expect(found).to_contain_text("Share caught")
    expect(found).not_to_contain_text("Without an audit")
    upload(page, listed[is_flagged].to_csv(index=False).encode(), "flags.csv")
    expect(found).to_contain_text("Without an audit")
    expect(found).to_contain_text("expected from mine.csv")


def test_doubtful_labels_are_corrected_and_undone(page, server):
    wrong = TRUTH | (SCORES.rank(method="first") <= 30)
    open_on(page, server, NEW.assign(label=wrong * 1))
    missed = field(page, "fn")
    page.get_by_role("button", name="Check doubtful labels").click()
    label(page, 1, 10)
    expect(page.get_by_text("Download the corrections")).to_be_visible()
    page.mouse.move(5, 5)
    settled(page)
    changed = len(pd.read_csv(io.BytesIO(downloaded(page, "Download the corrections"))))
    page.get_by_role("button", name="See the results").click()
    expect(page.get_by_text(f"{changed} labels were corrected")).to_be_visible()
    assert field(page, "fn") == missed - changed
    page.get_by_role("button", name="Check doubtful labels").click()
    page.get_by_role("button", name="Undo all").click()
    expect(page.get_by_text("Case 1 of")).to_be_visible()
    expect(page.get_by_text("Each label that you change")).to_be_visible()


@pytest.mark.thorough
def test_the_sample_with_no_labels_asks_its_own_question_and_keeps_its_buttons_still(page, server):
    page.goto(server.url)
    open_data(page, "Sample: Messages with no labels")
    page.get_by_role("button", name="Label 200 cases").click()
    expect(page.get_by_role("heading", name="Cancellation request?")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 844})
    settled(page)
    before = page.locator(".cutline-answers").bounding_box()["y"]
    for score in cutline.sample(UNLABELLED.path, 200).judge_score[:20]:
        page.keyboard.press("y" if score < 0.5 else "n")
    expect(page.get_by_text("worse than chance").last).to_be_visible()
    assert page.locator(".cutline-answers").bounding_box()["y"] == pytest.approx(before, abs=8)
