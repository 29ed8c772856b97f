"""A what-if in the brief of the fraud sample: the time to answer, and the bytes that it adds."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

import cutline
from benchmarks.measure import Result
from cutline import registry
from cutline.session.samples import SAMPLES
from tests.rig.stage import chromium, watched_page

# From the key to the end of layout, and the length of an idle frame.
_TYPE = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const box = document.querySelector("[data-input=cost_fn]"), work = [], idle = [];
  for (let at = 0; at < 60; at++) idle.push(-(await frame()) + (await frame()));
  for (let at = 0; at < 60; at++) {
    await frame();
    const start = performance.now();
    box.value = 100 + 17 * at;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    work.push(performance.now() - start);
  }
  return [work, idle];
}"""


def run() -> Iterator[Result]:
    result = cutline.evaluate(SAMPLES["fraud"].path, best="cost", cost_fn=500, cost_fp=8, today=0.5)
    with tempfile.TemporaryDirectory() as folder:
        own, plain = Path(folder, "brief.html"), Path(folder, "plain.html")
        result.save_brief(own)
        others = tuple(each for each in registry.FEATURES if each != "what_if")
        with patch.multiple(registry, FEATURES=others, _found=registry._found.__wrapped__):
            result.save_brief(plain)
        size = own.stat().st_size / plain.stat().st_size
        yield Result("The brief's size", size, "times one without it", at_most=1.05)
        with chromium() as browser, watched_page(browser) as page:
            page.goto(own.as_uri())
            page.locator("[data-input=cost_fn]").wait_for()
            work, idle = page.evaluate(_TYPE)
    slow = sorted(work)[-3]
    detail = f"median {median(work):.1f} ms, 95th percentile {slow:.1f} ms"
    yield Result("An answer", slow / median(idle), "frames", at_most=2, detail=detail)
