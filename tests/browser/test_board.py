"""The board by itself, with no app around it."""

import base64
import gzip
import json
import re

from playwright.sync_api import expect

import cutline
from cutline.board import assets
from cutline.render.embedding import embedded
from tests.board.two_controls import two_controls
from tests.browser.acts import predictions
from tests.rig.stage import drag, field

MOUNT_AGAIN = """async () => {
  const { mount, unpack } = await import('cutline/board.js');
  const text = atob(document.getElementById('packed-board').textContent);
  const spec = await unpack(Uint8Array.from(text, (each) => each.charCodeAt(0)));
  window.heard = [];
  window.mounted = mount(document.getElementById('board'), spec, (...said) => heard.push(said),
    { plotly: async () => window.Plotly });
}"""


def test_each_of_two_controls_moves_its_own_views_and_marks_and_sends_its_own_name(page, tmp_path):
    file = tmp_path / "board.html"
    file.write_text(f'<!doctype html><main id="board"></main>{embedded(two_controls(), True)}')
    page.goto(file.as_uri())
    expect(page.locator("[data-mark=high]")).to_be_visible()
    page.evaluate(MOUNT_AGAIN)
    expect(page.locator("[data-mark=high]")).to_be_visible()

    def seen():
        marks = [page.locator(f"[data-mark={each}]").bounding_box() for each in ("low", "high")]
        return [field(page, "low"), field(page, "high")], marks

    values, before = seen()
    assert values == [2, 115]
    drag(page, 0.25, "High")
    values, after = seen()
    assert values == [2, 105] and after[0] == before[0] and after[1]["x"] < before[1]["x"]
    page.mouse.up()
    drag(page, 0.8, "Low")
    page.mouse.up()
    assert seen()[0] == [8, 105] and seen()[1][1] == after[1]
    page.evaluate("mounted.moveTo([1, 120])")
    assert seen()[0] == [1, 120]
    assert page.evaluate("heard") == [["high", 105], ["low", 8]]


def test_a_notebooks_or_briefs_board_holds_nothing_of_the_lessons():
    page = cutline.evaluate(*predictions())._repr_html_().replace("&quot;", '"')
    modules = json.loads(re.search(r'\{"imports".*?\}\}', page)[0])["imports"]
    names = {each.removeprefix("cutline/").removesuffix(".js") for each in modules}
    assert {"slider", "chart"} <= names
    assert not names & {"crowd", "guess", "person", "seats", "skip", "surface"}
    style = gzip.decompress(base64.b64decode(re.search(r'packed-style"&gt;([^&]*)', page)[1]))
    assert b".cl-slider" in style
    for each in (".cl-lesson", ".cl-person", ".cl-guess", ".cl-term"):
        assert each in assets.stylesheet() and each.encode() not in style
