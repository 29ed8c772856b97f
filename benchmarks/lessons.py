"""The frame budget of a drag, on every step of every lesson."""

from collections.abc import Iterator

from benchmarks.frames import drag_budget
from benchmarks.measure import Result
from cutline.lessons.course import LESSONS
from tests.rig.stage import chromium, serve, watched_page


def run() -> Iterator[Result]:
    with serve() as server, chromium() as browser, watched_page(browser) as page:
        for lesson in LESSONS:
            page.goto(f"{server.url}/{lesson.address}")
            for at, step in enumerate(lesson.steps):
                if at:
                    before = page.wait_for_selector(".cl-lesson")
                    page.get_by_role("button", name="Next").click()
                    page.wait_for_function("board => !board.isConnected", arg=before)
                yield from drag_budget(page, f"{lesson.address}, {step.name.lower()}")
