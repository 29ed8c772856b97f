"""The frame budget of a drag, measured in Chromium against the same page at rest."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.measure import Result

FRAMES = 180

# Runs in the page. The pointer moves once in each frame, as a mouse's events do.
_RECORD = """async ([frames, moves]) => {
  const slider = document.querySelector('[role=slider]');
  const board = slider.closest('.cl-board');
  const { left, width } = (slider.closest('.cl-slider') ?? slider).getBoundingClientRect();
  const stops = new Set();
  let changes = 0;
  const watcher = new MutationObserver(() => changes++);
  watcher.observe(board, { subtree: true, characterData: true });
  const times = [];
  let still = 0;
  for (let frame = 0; frame <= frames; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    if (!moves) continue;
    const before = [changes, slider.ariaValueNow];
    const along = Math.abs(((frame + 15) % 60) / 30 - 1);
    const clientX = left + width * (0.05 + 0.9 * along);
    const move = { clientX, isPrimary: true, bubbles: true };
    slider.dispatchEvent(new PointerEvent('pointermove', move));
    await null;
    stops.add(slider.ariaValueNow);
    if (frame && changes === before[0]) still++;
  }
  watcher.disconnect();
  return { times, still, stops: stops.size };
}"""


def _drag(page: Page, slowed: int = 1) -> tuple[float, float, dict[str, Any]]:
    """Drag the page's first slider to and fro, once its charts are drawn.

    Gives an idle frame and the work of a moving one, in milliseconds, and the record of the drag.
    """
    slider = page.get_by_role("slider").first
    # Forced, since one of two handles leaves the pointer to the track that it is on.
    slider.hover(timeout=120_000, force=True)
    page.wait_for_function("!document.querySelector('.cl-overlay[hidden]:not(details *)')")
    page.wait_for_timeout(1500)
    idle = float(np.median(np.diff(page.evaluate(_RECORD, [60, False])["times"])))
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowed})

    def busy() -> float:
        spent = {m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]}
        return 1000 * float(sum(spent[f"{x}Duration"] for x in ("Script", "RecalcStyle", "Layout")))

    page.mouse.down()
    before = busy()
    drag = page.evaluate(_RECORD, [FRAMES, True])
    work = (busy() - before) / FRAMES
    page.mouse.up()
    return idle, work, drag


def slowed_frame(page: Page, name: str) -> Result:
    idle, work, _ = _drag(page, 4)
    name = f"{name}, script, style and layout with the processor slowed four times"
    return Result(name, work / idle, "idle frames", at_most=1, detail=f"{work:.1f} ms")


def drag_budget(page: Page, name: str) -> Iterator[Result]:
    idle, work, drag = _drag(page)
    frames, unit = np.diff(drag["times"]), "idle frames"
    # A control with a few coarse stops cannot have a new one for every frame.
    is_fine = drag["stops"] > 30
    moving = 100 - 100 * drag["still"] / FRAMES
    yield Result(f"{name}, frames with new numbers", moving, "%", at_least=100 if is_fine else None)
    yield Result(f"{name}, median frame", float(np.median(frames)) / idle, unit, at_most=1.1)
    # Frame times are multiples of the display's, give or take the clock's grain of 0.1 ms.
    slow = round(float(np.percentile(frames, 95)) / idle, 1)
    yield Result(f"{name}, 95th percentile", slow, unit, at_most=2)
    detail = f"{work:.1f} ms"
    yield Result(f"{name}, script, style and layout", work / idle, unit, at_most=0.5, detail=detail)
