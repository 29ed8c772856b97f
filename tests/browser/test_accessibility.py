import subprocess
import sys
from pathlib import Path

import pytest

from cutline.session.samples import SAMPLES
from tests.browser.acts import settled
from tests.rig.stage import watched_page
from tests.rig.waiting import NEXT_FRAMES

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
GOAL = "best=cost&cost_fn=500&cost_fp=8&max_flagged=6000&today=0.5"
_MORE = [
    *("?sample=digits", "?sample=moderation", "?threshold=0.6&review_threshold=0.3", "share"),
    *(f"{name}?sample=loans" for name in ("models", "groups", "probabilities")),
    *("lessons", "calculator", "glossary"),
    *("accuracy-paradox", "four-outcomes", "which-mistake", "harmonic-mean"),
    *("f-beta", "worked-example"),
]
ADDRESSES = [
    *("?sample=screening", f"choose?sample=fraud&{GOAL}", "roc-curve"),
    *(pytest.param(each, marks=pytest.mark.thorough) for each in _MORE),
]
# The rest of an app's page is Streamlit's markup.
OURS = '.cl-host, [data-testid="stHtml"]'

COLOURS_AT_REST = "!document.getAnimations().some((each) => each instanceof CSSTransition)"
RUN_AXE = """async (include) => {
  for (const each of document.querySelectorAll('.cl-board details')) each.open = true;
  const { violations, passes } = await axe.run({ include: [include] });
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
  return [passes.length, serious.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 160)} ${node.any[0]?.message}`))];
}"""


def violations(page, include):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        is_dark = "getComputedStyle(document.querySelector('.stApp, body:not(:has(.stApp))')).color"
        page.wait_for_function(f"({is_dark}.match(/\\d+/)[0] > 128) == {int(scheme == 'dark')}")
        page.evaluate(NEXT_FRAMES)
        page.wait_for_function(COLOURS_AT_REST)
        passed, faults = page.evaluate(RUN_AXE, include)
        assert passed
        found += [f"{scheme}, {each}" for each in faults]
    return found


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_page_has_a_serious_violation_in_either_theme(page, server, address):
    page.goto(f"{server.url}/{address}")
    page.locator(".cl-board, h1, h2, h3").first.wait_for()
    settled(page)
    page.wait_for_function("!document.querySelector('.cl-host:empty')")
    assert violations(page, OURS) == []


def test_the_brief_has_no_serious_violation_in_either_theme(browser, tmp_path):
    brief = tmp_path / "brief.html"
    flags = [f"--{each.replace('_', '-')}" for each in GOAL.split("&")]
    command = ["report", SAMPLES["fraud"].path, "-o", brief, *flags]
    subprocess.run([sys.executable, "-m", "cutline", *command], check=True)
    with watched_page(browser) as page:
        page.goto(brief.as_uri())
        page.get_by_role("slider").wait_for()
        assert violations(page, "html") == []
