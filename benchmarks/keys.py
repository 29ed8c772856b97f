"""The time from a key to the next case on screen, while labelling the sample with no labels."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Result
from tests.rig.stage import chromium, serve, watched_page

KEYS, _FRAME = 80, 1000 / 60
# From the key's own time, which includes any wait for the page, until the frame has been painted.
_RECORD = """() => {
  window.delays = [];
  const count = () => document.querySelector('.cutline-labeller p').textContent;
  addEventListener('keydown', ({ timeStamp }) => {
    const before = count();
    const look = () => count() === before
      ? requestAnimationFrame(look)
      : setTimeout(() => delays.push(performance.now() - timeStamp));
    requestAnimationFrame(look);
  }, true);
}"""


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    with serve() as server, chromium() as browser, watched_page(browser) as page:
        page.goto(server.url)
        page.locator(".st-key-source button:visible").click()
        page.get_by_role("menuitem", name="Messages with no labels").click()
        page.get_by_role("button", name="Label 200 cases").click()
        page.get_by_text("Case 1 of").wait_for()
        page.evaluate(_RECORD)
        for _ in range(KEYS):
            page.keyboard.press(random.choice(["y", "n"], p=[0.3, 0.7]))
            page.wait_for_timeout(random.uniform(200, 800))
        frames = np.array(page.evaluate("delays")) / _FRAME
    assert len(frames) == KEYS
    for name, share in (("median", 50), ("95th percentile", 95)):
        work = f"A key to the next case, {name}"
        yield Result(work, float(np.percentile(frames, share)), "frames", at_most=2)
