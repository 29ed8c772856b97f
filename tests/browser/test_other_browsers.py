"""What differs in Safari."""

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from cutline.cli import main
from tests.browser.acts import predictions
from tests.rig.waiting import until
from tests.rig.webkit import webkit

TRUTH, SCORES = predictions(500)


def test_a_slanting_drag_in_webkit_moves_the_briefs_slider_and_selects_nothing(tmp_path):
    rows = "".join(f"{int(y)},{s!r}\n" for y, s in zip(TRUTH, SCORES.tolist(), strict=True))
    (data := tmp_path / "mine.csv").write_text(f"label,score\n{rows}")
    assert main(["report", str(data), "--threshold", "0.4", "-o", str(tmp_path / "b.html")]) == 0
    with webkit() as browser:

        def live(name):
            found = browser.find_element(By.CSS_SELECTOR, f'#board [data-field="{name}"]')
            return float(found.get_attribute("data-value"))

        browser.get((tmp_path / "b.html").as_uri())
        until(lambda: browser.find_elements(By.CSS_SELECTOR, '[role="slider"]'))
        slider = browser.find_element(By.CSS_SELECTOR, '[role="slider"]')
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)
        hand = ActionChains(browser, duration=20).click_and_hold(slider)
        for _ in range(5):
            hand.move_by_offset(50, 35)
        hand.release().perform()
        until(lambda: live("threshold") > 0.6)
        flagged = live("threshold") <= SCORES
        assert (live("tp"), live("fp")) == ((flagged & TRUTH).sum(), (flagged & ~TRUTH).sum())
        assert browser.execute_script("return String(getSelection())") == ""
