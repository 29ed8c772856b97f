"""Work that outlasts a reload, a lost connection and a restart, and what it leaves behind."""

import json
import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from tests.browser.acts import answer, counts, predictions, settled, upload
from tests.rig.relay import Relay
from tests.rig.stage import CHROMIUM_FLAGS, drag, field, free_port, serve, watched_page
from tests.rig.waiting import until, watch_traffic
from tests.rig.webkit import webkit

TRUTH, SCORES = predictions(700)
SECRET = "Quillfeather"
ROWS = (
    f"{SECRET}{n},{int(y)},{s!r}\n"
    for n, (y, s) in enumerate(zip(TRUTH, SCORES.tolist(), strict=True))
)
MINE = f"customer,label,score\n{''.join(ROWS)}".encode()
OTHER = b"is_fraud,risk\n1,9\n0,2\n0,5\n1,4\n0,1\n"
GOAL = "choose?v=1&data=upload&best=specificity&min_recall=0.8"
FIXTURES = Path(__file__).parents[1] / "fixtures"
IS_KEPT = "Object.values(sessionStorage).some(each => each.includes('\"isWhole\":true'))"
EVERYTHING_STORED = """async () => {
  const done = (asked) => new Promise((then) => (asked.onsuccess = () => then(asked.result)));
  const found = { own: [{ ...localStorage }, { ...sessionStorage }], caches: await caches.keys() };
  for (const { name } of await indexedDB.databases()) {
    const base = await done(indexedDB.open(name));
    for (const table of base.objectStoreNames) {
      const store = () => base.transaction(table).objectStore(table);
      found[table] = [await done(store().getAllKeys()), await done(store().getAll())];
    }
  }
  const text = (each) => new TextDecoder("latin1").decode(each);
  return JSON.stringify(found, (_, each) => (each instanceof ArrayBuffer ? text(each) : each));
}"""


def expected(threshold):
    flagged = threshold <= SCORES
    return {"tp": (flagged & TRUTH).sum(), "fp": (flagged & ~TRUTH).sum()}


def work(page, url, data=MINE, name="mine.csv", to=0.3):
    """Upload with a goal, and drag. Returns what must come back."""
    page.goto(f"{url}/{GOAL}")
    upload(page, data, name)
    drag(page, to)
    page.mouse.up()
    page.wait_for_url("**threshold=**")
    settled(page)
    page.wait_for_function(IS_KEPT)
    return seen(page)


def seen(page):
    page.get_by_role("slider").first.wait_for(timeout=90_000)
    settled(page)
    return page.url, field(page, "threshold"), answer(page).inner_text()


def panel(page):
    page.get_by_role("button", name="Your work").click()
    return page.get_by_test_id("stPopoverBody")


def keep(page):
    panel(page).get_by_label("Keep on this device").check()
    expect(page.get_by_text("anyone who uses it can open it")).to_be_visible()
    page.keyboard.press("Escape")


def test_a_reload_a_lost_connection_and_a_restart_show_the_same_numbers(page, tmp_path):
    """The server's home, temporary and working folders are all ours, and must stay empty."""
    home = {name: str(tmp_path) for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME")}
    root = os.pathsep.join([str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")])
    how = {"env": home | {"PYTHONPATH": root}, "cwd": tmp_path, "port": free_port()}
    with serve(**how) as server, closing(Relay(server)) as relay:
        before = work(page, relay.url)
        assert field(page, "tp") == expected(before[1])["tp"]
        page.reload()
        assert seen(page) == before
        relay.drop()
        expect(page.get_by_text("Disconnected from the server")).to_be_visible()
        relay.is_up = True
        expect(page.get_by_text("Disconnected from the server")).to_be_hidden(timeout=90_000)
        assert seen(page) == before
        psutil.Process(server.pid).kill()
        expect(page.get_by_text("Disconnected from the server")).to_be_visible()
        drag(page, 0.6)
        page.mouse.up()
        offline = field(page, "threshold"), answer(page).inner_text()
        assert offline != before[1:]
        with page.expect_event("load", timeout=120_000):
            again = serve(**how)
            restarted = again.__enter__()
        try:
            assert seen(page)[1:] == offline and "min_recall=0.8" in page.url
            expect(page.get_by_text("Your settings are ready")).to_have_count(0)
            held = psutil.Process(restarted.pid).open_files()
            assert not [each for each in held if each.fd > 2 and each.mode != "r"]
        finally:
            again.__exit__(None, None, None)
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]


def test_webkit_shows_the_same_numbers_after_a_reload_a_lost_connection_and_a_restart(tmp_path):
    (file := tmp_path / "mine.csv").write_bytes(MINE)
    port = free_port()
    with webkit() as browser:

        def has(selector):
            return browser.find_elements(By.CSS_SELECTOR, selector)

        def shown():
            until(lambda: has('[data-test-connection-state="CONNECTED"] [role="slider"]'), 120)
            read = "return +document.querySelector(`[data-field=${arguments[0]}]`).dataset.value"
            return {name: browser.execute_script(read, name) for name in ("threshold", "tp", "fp")}

        with serve(port=port) as server:
            relay = Relay(server)
            browser.get(f"{relay.url}/{GOAL}")
            until(lambda: has(".cutline-looked [data-upload=predictions]"))
            has("[data-upload=predictions]")[0].send_keys(str(file))
            shown()
            hand = ActionChains(browser, duration=20).click_and_hold(has('[role="slider"]')[0])
            hand.move_by_offset(90, 0).release().perform()
            until(lambda: "threshold=" in browser.current_url)
            until(lambda: browser.execute_script(f"return {IS_KEPT}"))
            before = shown()
            assert before == {"threshold": before["threshold"], **expected(before["threshold"])}
            browser.refresh()
            assert shown() == before
            relay.drop()
            until(lambda: not has('[data-test-connection-state="CONNECTED"]'))
            relay.is_up = True
            assert shown() == before
            browser.execute_script("window.isOld = true")
        with serve(port=port), closing(relay):
            until(lambda: not browser.execute_script("return window.isOld"), 120)
            assert shown() == before
            assert "min_recall=0.8" in browser.current_url


@contextmanager
def profile(browser, folder):
    """A browser whose storage is in a folder, and outlasts it."""
    chromium = {"executable_path": shutil.which("chromium"), "args": CHROMIUM_FLAGS}
    with browser.browser_type.launch_persistent_context(folder, **chromium) as context:
        context.on("page", watch_traffic)
        yield context


def test_a_closed_tab_leaves_nothing_readable_and_kept_work_outlasts_the_browser(
    browser, server, tmp_path
):
    with profile(browser, tmp_path) as context:
        work(tab := context.new_page(), server.url)
        expect(panel(tab)).to_contain_text("until you close the tab")
        tab.close()
        (tab := context.new_page()).goto(f"{server.url}/{GOAL}")
        expect(tab.get_by_text("Your settings are ready")).to_be_visible()
        expect(tab.get_by_role("button", name="Your work")).to_be_hidden()
        stored = tab.evaluate(EVERYTHING_STORED)
        assert len(stored) > len(MINE) and json.loads(stored)["keys"] == [[], []]
        assert not any(each in stored for each in (SECRET, "mine.csv", "min_recall"))
        before = work(tab, server.url, name="kept.csv")
        keep(tab)
    for file in (each for each in tmp_path.rglob("*") if each.is_file()):
        assert SECRET.encode() not in file.read_bytes(), file
    with profile(browser, tmp_path) as context:
        (tab := context.new_page()).goto(f"{server.url}/choose")
        panel(tab).get_by_role("button", name="kept.csv").first.click()
        tab.wait_for_url("**data=upload**")
        assert seen(tab) == before
        panel(tab).get_by_role("button", name="Forget kept.csv").click()
        expect(tab.get_by_label("Keep on this device")).not_to_be_checked()
        assert json.loads(tab.evaluate(EVERYTHING_STORED))["keys"] == [[], []]


@pytest.mark.thorough
def test_two_tabs_keep_their_own_work_and_another_viewer_sees_none(page, browser, server):
    first = work(page, server.url)
    keep(page)
    # A window that a page opens starts with a copy of its `sessionStorage`, as a duplicate does.
    with page.context.expect_page() as opened:
        page.evaluate("void open(location.href)")
    twin = opened.value
    expect(answer(twin)).to_have_text(first[2], use_inner_text=True)
    drag(twin, 0.7)
    twin.mouse.up()
    twin.wait_for_url(lambda url: url != first[0])
    second = seen(twin)
    for tab, own in ((page, first), (twin, second)):
        tab.reload()
        assert seen(tab) == own
    upload(twin, OTHER, "other.csv")
    twin.wait_for_url(lambda url: url != second[0])
    panel(twin).get_by_role("button", name="mine.csv").first.click()
    twin.wait_for_url(first[0])
    with watched_page(browser) as stranger:
        stranger.goto(first[0])
        expect(stranger.get_by_text("Your settings are ready")).to_be_visible()
        assert "mine.csv" not in stranger.content()


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "plain HTTP"),
        ("Object.defineProperty(window, 'indexedDB', { value: undefined })", "allows no storage"),
        (
            "IDBObjectStore.prototype.put = () => { throw { name: 'QuotaExceededError' } }",
            "has no room",
        ),
    ],
)
@pytest.mark.thorough
def test_a_browser_that_cannot_keep_the_file_says_so_and_works(page, server, script, said):
    page.add_init_script(script)
    page.goto(f"{server.url}/?v=1&data=upload&threshold=0.4")
    expect(page.get_by_text("Your settings are ready")).to_be_visible()
    upload(page, MINE)
    expect(page.get_by_text(said)).to_be_visible()
    assert counts(page).items() >= expected(0.4).items()


def test_saved_work_and_a_brief_open_when_dropped_on_the_page(page, server):
    def drop(name, data):
        files = page.evaluate_handle(
            """([name, bytes]) => {
              const dropped = new DataTransfer();
              dropped.items.add(new File([new Uint8Array(bytes)], name));
              return dropped;
            }""",
            [name, list(data)],
        )
        page.locator(".stApp").dispatch_event("drop", {"dataTransfer": files})

    before = work(page, server.url)
    with page.expect_download() as saved:
        panel(page).get_by_role("button", name="Save the work").click()
    assert saved.value.suggested_filename == "mine-work.cutline"
    page.keyboard.press("Escape")
    drop("brief.html", (FIXTURES / "brief-record-1.html").read_bytes())
    expect(page.get_by_text("so upload “march.csv”")).to_be_visible()
    drop("mine.cutline", Path(saved.value.path()).read_bytes())
    assert seen(page)[1:] == before[1:]
