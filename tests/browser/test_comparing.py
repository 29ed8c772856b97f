"""Models, Groups, Probabilities and many classes, against counts made straight from the files."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import choose, settled, type_in, upload
from tests.built_data import long_named_classes
from tests.random_data import direct_count
from tests.rig.stage import drag, field, watched_page

LOANS, DIGITS = (pd.read_csv(SAMPLES[each].path) for each in ("loans", "digits"))
TRUE_DIGIT = DIGITS[SAMPLES["digits"].settings.label]
NEW, OLD = SAMPLES["loans"].settings.score


def visit(page, server, address, text):
    page.goto(server.url + address)
    expect(page.get_by_text(text).first).to_be_visible()


def go_to(page, name, text):
    page.get_by_role("link", name=name).click()
    expect(page.get_by_text(text).first).to_be_visible()


def shown_counts(page, prefix=""):
    return {cell: field(page, prefix + cell) for cell in ("tp", "fp", "fn", "tn")}


def checked_models(page):
    found = {}
    for name in (NEW, OLD):
        found[name] = shown_counts(page, f"models.{name}.")
        threshold = field(page, f"models.{name}.threshold")
        assert found[name] == direct_count(LOANS.is_default, LOANS[name], threshold)
    return found


def test_models_follow_their_own_slider_and_leave_the_threshold_alone(page, server):
    visit(page, server, "/models?sample=loans&threshold=0.3", "To catch 90% of defaults")
    drag(page, 0.5, "Share caught")
    share, counts = field(page, "share"), checked_models(page)
    assert 0.45 < share < 0.55
    assert all(share <= c["tp"] / (c["tp"] + c["fn"]) < share + 0.01 for c in counts.values())
    fewer = counts[OLD]["fp"] - counts[NEW]["fp"]
    expect(page.locator(".cl-outcome")).to_contain_text(f"“{NEW}” raises {fewer:,.0f} fewer")
    page.mouse.up()
    go_to(page, "Groups", "largest gap")
    assert field(page, "threshold") == 0.3


@pytest.mark.thorough
def test_models_compare_at_equal_workload_and_at_their_best(page, server):
    visit(page, server, "/models?sample=loans", "paired DeLong test, p < 0.001")
    page.get_by_text("Equal workload").click()
    expect(page.locator(".cl-outcome")).to_contain_text("Flagging at most")
    drag(page, 0.5, "Share flagged")
    page.mouse.up()
    budget = field(page, "share") * len(LOANS)
    assert all(0.9 * budget < c["tp"] + c["fp"] <= budget for c in checked_models(page).values())
    page.get_by_text("Each at its best").click()
    expect(page.locator(".cl-outcome")).to_contain_text(f"for F1, “{NEW}” leads")
    checked_models(page)
    expect(page.get_by_role("slider")).to_have_count(0)


@pytest.mark.thorough
def test_the_chosen_models_outlast_a_rerun_behind_their_closed_panel(page, server):
    visit(page, server, "/models?sample=loans", "To catch 90%")
    page.get_by_text("Equal workload").click()
    expect(page.locator(".cl-outcome")).to_contain_text("Flagging at most")
    page.get_by_role("button", name="Choose the models").click()
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text(OLD)
    page.keyboard.press("Escape")
    page.get_by_text("Equal catches").click()
    expect(page.locator(".cl-outcome")).to_contain_text("To catch 90%")
    assert "score=" not in page.url


def test_long_class_names_can_be_told_apart(page, server):
    visit(page, server, "/?sample=digits", "across 10 classes")
    upload(page, long_named_classes(), "topics.csv")
    expect(page.get_by_text("across 20 classes")).to_be_visible()
    headings = page.locator('.cl-class-matrix th[scope="col"]').all_inner_texts()
    assert headings == [f"#{n}" for n in range(1, 21)]
    cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.locator(".cl-opens").evaluate_all(cut) == 0
    page.get_by_role("button", name="#20 A complaint").click()
    expect(page.get_by_role("button", name="All 20 classes")).to_be_visible()


@pytest.mark.thorough
def test_one_model_asks_for_a_second_column(page, server):
    visit(page, server, f"/models?sample=loans&score={NEW}", "needs a second column of scores")
    choose(page, "Columns of scores", OLD)
    expect(page.locator(".cl-answer")).to_contain_text(f"than “{OLD}”")


def test_a_second_file_is_joined_by_id_and_the_rest_are_noted(page, server):
    visit(page, server, "/models", "needs a second column of scores")
    first = LOANS[["loan_id", "is_default", NEW]].rename(columns={NEW: "score"})
    second = LOANS[["loan_id", OLD]].rename(columns={OLD: "score"}).iloc[:99:-1]
    upload(page, first.to_csv(index=False).encode(), "new.csv")
    expect(page.get_by_text("12,000 rows")).to_be_visible()
    upload(page, second.to_csv(index=False).encode(), "old.csv", "scores")
    expect(page.get_by_text(re.compile("11,900 rows.*100 more were"))).to_be_visible()
    expect(page.locator(".cl-card")).to_have_count(2)


def test_groups_move_with_the_one_threshold(page, server):
    visit(page, server, "/groups?sample=loans", "largest gap")
    before = page.locator(".cl-answer").inner_text()
    drag(page, 0.3)
    threshold = field(page, "threshold")
    for name, rows in LOANS.groupby(LOANS.region.fillna("(missing)")):
        wanted = direct_count(rows.is_default, rows[NEW], threshold)
        assert shown_counts(page, f"groups.{name}.") == wanted
        assert field(page, f"groups.{name}.recall") == wanted["tp"] / rows.is_default.sum()
    assert page.locator(".cl-answer").inner_text() != before
    expect(page.get_by_role("rowheader", name="Islands small")).to_be_visible()
    page.mouse.up()
    expect(page).to_have_url(re.compile("threshold="))
    go_to(page, "Probabilities", "Decision curve")
    assert field(page, "threshold") == threshold


@pytest.mark.thorough
def test_groups_offer_a_sample_only_when_there_is_no_column_to_choose(page, server):
    visit(page, server, "/groups?v=1&sample=breast-cancer", "Where does it fail?")
    expect(page.get_by_role("button", name="Try the sample")).to_have_count(0)
    choose(page, "Group by", "mean_radius")
    expect(page.get_by_role("rowheader", name="and over")).to_be_visible()
    upload(page, b"label,score\n1,.9\n0,.2\n0,.7\n")
    expect(page.get_by_text("needs a column")).to_be_visible()
    expect(page.get_by_role("button", name="Try the sample")).to_be_visible()


def test_a_groups_name_stays_text(page, server):
    visit(page, server, "/groups", "mailbox")
    name = "<b>R&D</b> *north*"
    upload(page, f"label,score,site\n1,.9,{name}\n0,.2,{name}\n0,.7,x\n".encode())
    expect(page.get_by_text("3 rows")).to_be_visible()
    choose(page, "Group by", "site")
    expect(page.get_by_role("rowheader").first).to_contain_text(name)


@pytest.mark.thorough
def test_net_benefit_follows_the_slider(page, server):
    visit(page, server, "/probabilities?sample=loans", "The probabilities match what happened")
    expect(page.locator(".cl-plotly .errorbar")).to_have_count(10)
    drag(page, 0.3)
    t = field(page, "threshold")
    counts = direct_count(LOANS.is_default, LOANS[NEW], t)
    wanted = (counts["tp"] - counts["fp"] * t / (1 - t)) / len(LOANS)
    assert field(page, "net_benefit") == pytest.approx(wanted)


@pytest.mark.thorough
def test_scores_that_are_not_probabilities_say_why(page, server):
    visit(page, server, f"/probabilities?sample=loans&score={OLD}", "they are not probabilities")
    choose(page, "Scores", NEW)
    expect(page.get_by_text("Reliability diagram")).to_be_visible()


def test_a_class_opens_against_the_rest_with_a_way_back(page, server):
    predicted = DIGITS.filter(like="prob_").to_numpy().argmax(axis=1)
    right = f"Gets {(predicted == TRUE_DIGIT).sum():,} of 1,797 images right"
    visit(page, server, "/?sample=digits", right)
    eights = page.locator(".cl-class-matrix tbody tr").nth(8)
    wanted = [(predicted[TRUE_DIGIT == 8] == each).sum() for each in range(10)]
    assert [int(each or 0) for each in eights.locator("td").all_inner_texts()] == wanted
    eights.get_by_role("button").click()
    expect(page.get_by_role("slider")).to_be_visible()
    assert shown_counts(page) == direct_count(TRUE_DIGIT == 8, DIGITS.prob_8, 0.5)
    page.get_by_role("button", name="All 10 classes").click()
    expect(page.get_by_text(right)).to_be_visible()


@pytest.mark.parametrize(
    "address", ["/models?sample=loans", "/groups?sample=loans", "/probabilities", "/?sample=digits"]
)
@pytest.mark.thorough
def test_no_view_is_wider_than_a_phone(browser, server, address):
    with watched_page(browser, viewport={"width": 390, "height": 800}) as page:
        page.goto(server.url + address)
        expect(page.locator(".cl-answer")).to_be_visible()
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_a_weak_spot_follows_the_slider_and_filters_the_app(page, server):
    random = np.random.default_rng(0)
    table = pd.DataFrame({n: random.choice(list("abcd"), 8000) for n in ("channel", "country")})
    table["label"] = random.random(8000) < 0.3
    is_weak = (table["channel"] == "a") & (table["country"] == "b")
    table["score"] = (0.6 * random.random(8000) + 0.4 * (table["label"] & ~is_weak)).round(3)
    page.goto(f"{server.url}/groups")
    upload(page, table.to_csv(index=False).encode())
    spot = page.locator(".cl-spot").first
    expect(spot).to_contain_text("where channel is a and country is b")
    drag(page, 0.3)
    missed = (table["score"] < field(page, "threshold"))[is_weak & table["label"]].mean()
    expect(spot).to_contain_text(f"Misses {missed:.1%}")
    page.mouse.up()
    spot.get_by_role("button", name="Show only these").click()
    expect(page.locator(".st-key-data-bar")).to_contain_text(f"{is_weak.sum():,} rows")


@pytest.mark.thorough
def test_each_model_at_its_own_threshold_lists_what_it_fixes_and_a_link_keeps_that(page, server):
    page.goto(f"{server.url}/models?sample=loans")
    page.get_by_text("Each at its own threshold").click()
    type_in(page, "Threshold of model 2", "600")
    truth = LOANS["is_default"] == 1
    fixed = (((LOANS[NEW] >= 0.5) == truth) & ((LOANS[OLD] >= 600) != truth)).sum()
    expect(page.get_by_text(f"fixes {fixed:,} loans")).to_be_visible()
    page.reload()
    page.get_by_text(f"List the {fixed:,} fixed").click()
    expect(page.get_by_text(f"{fixed:,} rows of the file")).to_be_visible()
    page.get_by_text(re.compile(r"List the [\d,]+ broken")).click()
    settled(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download these rows").click()
    assert set(pd.read_csv(saved.value.path()).outcome) <= {"Missed", "False alarms"}
