"""No text of a brief or a slide lies over other text, or runs off the page."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cutline.core import Analysis
from cutline.loading import load
from cutline.render.brief import brief_html
from cutline.render.paper import roc_svg
from cutline.render.slide import slide_svg
from cutline.settings import Settings

CROWDING = (Path(__file__).parent / "crowding.js").read_text(encoding="utf-8")
SCORE = "probability_of_default_within_twelve_months"
LONG = Settings(
    label="truth",
    score=(SCORE,),
    date="day",
    where=("region!=Mecklenburg-Western Pomerania",),
    cases="commercial mortgage applications",
    positive_name="seriously delinquent borrower",
    currency="CHF",
    title="A new threshold for commercial mortgage applications in the northern cantons " * 2,
)
COSTS = {"cost_fn": 400_000, "cost_fp": 60_000}
NAMES = ("approve automatically", "refer to a senior underwriter", "decline with a letter")
GOALS = {
    "none": COSTS,
    "cost": {"best": "cost", **COSTS},
    "profit": {"best": "profit", "value_tp": 90_000, "cost_flag": 20_000, "today": 0.3},
    "money": {"best": "amount_recall", "amount": "amount", "max_flagged": "20%", "volume": 9e6},
    "metric": {"best": "mcc", "today": 0.5},
    "sure": {"best": "specificity", "min_recall": 0.8, "confidence": 0.95, "today": 0.1},
    "broken": {"threshold": 0.9, "min_recall": 0.9, "min_npv": 0.99, "max_per_day": 0, **COSTS},
    "band": {"best": "review", "min_recall": 0.9, "min_precision": 0.7, "band_names": NAMES},
    "priced band": {"best": "cost", "cost_review": 9000, "amount": "amount", "today": 0.5, **COSTS},
}
A4, LAPTOP, PHONE = 672, 1366, 375


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(2)
    score = random.beta(1, 2.5, 900).round(2)
    columns = {
        "truth": (random.random(900) < score) * 1,
        SCORE: score,
        "amount": random.lognormal(13, 1, 900).round(),
        "day": np.datetime64("2026-03-01") + np.arange(900) % 31,
        "region": "Bern",
    }
    return pd.DataFrame(columns)


def faults(page):
    # The script looks only inside the app's own classes.
    page.evaluate("document.body.classList.add('cutline-say')")
    return page.evaluate(CROWDING)


@pytest.mark.parametrize("goal", GOALS)
def test_no_text_overlaps_with_long_names_and_a_currency(page, loans, goal, monkeypatch):
    # The live board is not printed, and has tests of its own.
    monkeypatch.setattr("cutline.render.brief.embedded", lambda *_: "")
    settings = LONG.changed(**GOALS[goal])
    dataset, found = load(loans, settings), {}
    page.set_content(brief_html(dataset, settings))
    for media, width in (("print", A4), ("screen", PHONE), ("screen", LAPTOP)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 900})
        found[media, width] = faults(page)
    analysis = Analysis(dataset, settings)
    page.set_content(slide_svg(analysis) + roc_svg(analysis))
    found["pictures"] = faults(page)
    assert found == {where: [] for where in found}
