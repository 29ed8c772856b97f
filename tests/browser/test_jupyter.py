"""The board in a real JupyterLab, and in the page that nbconvert makes of the saved notebook."""

import json
import os
import subprocess
import sys
import time
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.rig.stage import HOST, field, free_port

CELLS = (
    "import cutline, numpy as np\nscores = np.arange(200) / 200\n"
    "result = cutline.evaluate(np.arange(200) % 4 < 4 * scores, scores)\nresult",
    "cutline.evaluate(np.arange(200) % 2, scores, threshold=0.25)",
    "print('now', result.threshold, result.counts['tp'])",
    "result.threshold = 0.3125",
)


@pytest.fixture
def lab(tmp_path):
    import nbformat

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(x) for x in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "work.ipynb")
    port, token = free_port(), os.urandom(16).hex()
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    flags = [
        *("--no-browser", "--allow-root", f"--ip={HOST}", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        # Otherwise the server would ask other hosts for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    env = os.environ | {name: str(tmp_path / name) for name in homes}
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(240):
                try:
                    urlopen(f"http://{HOST}:{port}/api", timeout=5).close()
                    break
                except OSError:
                    time.sleep(0.25)
            yield f"http://{HOST}:{port}/doc/tree/work.ipynb?token={token}"
        finally:
            server.terminate()


def board(page, place):
    frame = page.locator("iframe.cutline-frame").nth(place).content_frame
    frame.get_by_role("slider").first.wait_for(timeout=90_000)
    return frame


def test_a_drag_reaches_python_and_back_and_the_saved_notebook_needs_no_kernel(page, lab, tmp_path):
    def run(place):
        page.locator(".jp-Cell .jp-InputPrompt").nth(place).click()
        page.keyboard.press("Control+Enter")

    page.goto(lab)
    page.get_by_text("(ipykernel) | Idle").wait_for(timeout=90_000)
    run(0)
    board(page, 0)
    run(1)
    board(page, 1).locator(".js-plotly-plot .main-svg").first.wait_for(state="attached")

    def drag(share):
        slider = board(page, 0).get_by_role("slider").first
        slider.hover()
        box = slider.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=5)
        page.mouse.up()
        threshold = field(board(page, 0), "threshold")
        expect(page.get_by_text(f"At y_score ≥ {threshold:g}:")).to_be_attached()
        return threshold

    dragged = drag(0.8)
    assert dragged > 0.7
    run(2)
    expect(page.get_by_text(f"now {dragged} {field(board(page, 0), 'tp'):.0f}")).to_be_attached()
    run(3)
    shown = board(page, 0).locator("[data-field=threshold]").first
    expect(shown).to_have_attribute("data-value", "0.3125", timeout=30_000)

    # Running the first cell again clears the one copy of Plotly.
    run(0)
    expect(shown).to_have_attribute("data-value", "0.5", timeout=30_000)
    page.locator("#packed-plotly").wait_for(state="attached")
    last = drag(0.15)
    page.keyboard.press("Escape")
    page.locator(".jp-Cell .jp-InputPrompt").nth(2).click()
    with page.expect_response(lambda x: x.request.method == "PUT" and "/contents/" in x.url):
        page.keyboard.press("Control+s")
    saved = (tmp_path / "work.ipynb").read_text()
    assert saved.count("packed-plotly") == 1 and "widgets" not in json.loads(saved)["metadata"]

    from nbconvert import HTMLExporter

    exported, _ = HTMLExporter(template_name="basic").from_filename(tmp_path / "work.ipynb")
    (file := tmp_path / "work.html").write_text(f'<meta charset="utf-8">{exported}')
    page.goto(file.as_uri())
    assert [field(board(page, at), "threshold") for at in (0, 1)] == [last, 0.25]
    for at in (0, 1):
        board(page, at).locator(".js-plotly-plot .main-svg").first.wait_for(state="attached")
