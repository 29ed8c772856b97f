"""The brief, the slide and the exports tell of one decision in the same words."""

import io
import re
from itertools import combinations_with_replacement
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core import Analysis
from cutline.loading import load
from cutline.render.brief import brief_html
from cutline.render.exports import label_thresholds_csv
from cutline.render.paper import roc_svg
from cutline.render.rows import rows_csv
from cutline.render.slide import slide_svg
from cutline.settings import Settings
from cutline.settings.saved import from_query, read_saved, to_file, to_query, with_saved
from cutline.wording.bands import cell_rule

_RANDOM = np.random.default_rng(5)
SCORE = _RANDOM.integers(0, 21, 620) / 20
TRUTH = _RANDOM.random(620) < SCORE
DAY = np.datetime64("2026-03-01") + np.arange(620) % 31
TABLE = pd.DataFrame({"truth": TRUTH * 1, "score": SCORE, "day": DAY, "shop": ["a", "b"] * 310})
BAND = {"threshold": 0.8, "review_threshold": 0.3}


def analysis_of(**options):
    settings = Settings(**options)
    return Analysis(load(TABLE, settings), settings)


def words_in(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def test_the_slide_gives_the_period_and_a_band_over_the_daily_capacity():
    over, under = (analysis_of(**BAND, date="day", max_per_day=each) for each in (3, 20))
    said = words_in(slide_svg(over))
    assert "at most 3 a day" in said and "a month" in said and "to 31 March 2026" in said
    assert "limit is broken" not in words_in(slide_svg(under))


def test_limits_that_conflict_on_a_band_say_how_near_each_can_come():
    with pytest.raises(ValueError, match="No pair") as refusal:
        cutline.evaluate(TABLE, best="review", min_recall=0.95, min_precision=0.9, max_reviewed=99)
    cuts = [np.inf, *np.unique(SCORE)[::-1]]
    pairs = [(a <= SCORE, b <= SCORE) for a, b in combinations_with_replacement(cuts, 2)]
    recall, precision, reviewed = np.transpose(
        [(b[TRUTH].mean(), TRUTH[a].mean(), b.sum() - a.sum()) for a, b in pairs if a.any()]
    )
    for wanted in (
        f"most caught is {recall[(precision >= 0.9) & (reviewed <= 99)].max():.1%}",
        f"right flags is {precision[(recall >= 0.95) & (reviewed <= 99)].max():.1%}",
        f"fewest reviewed is {reviewed[(recall >= 0.95) & (precision >= 0.9)].min():.0f} ",
    ):
        assert wanted in str(refusal.value)


def test_a_bands_brief_has_one_count_of_the_caught_and_the_users_names():
    analysis = analysis_of(**BAND, today=0.5, band_names="allow,check,block")
    page = brief_html(analysis.dataset, analysis.settings).partition("</main>")[0]
    text = " ".join(re.sub("<[^>]+>", " ", page.partition("<main")[2]).split())
    caught = re.findall(r"Caught (?:\(recall\) )?([\d ]+)", text)
    assert [int(each.split()[-1]) for each in caught] == [TRUTH[SCORE >= 0.3].sum()]
    rule = "“block” when score ≥ 0.8, “check” from 0.3, otherwise “allow”"
    assert f"Decide {rule}" in text and f"Approval of the rule: {rule}" in text
    assert rule in words_in(slide_svg(analysis))
    wanted = np.select([SCORE >= 0.8, SCORE >= 0.3], ["block", "check"], "allow")
    assert list(pd.read_csv(io.BytesIO(rows_csv(analysis))).decision) == list(wanted)


def test_the_figure_and_the_labels_thresholds_name_the_filter():
    assert "shop is “a”" in words_in(roc_svg(analysis_of(where="shop=a")))
    table = pd.DataFrame({"x": TRUTH * 1, "x_score": SCORE, "y": ~TRUTH * 1, "y_score": 1 - SCORE})
    settings = Settings(each_label=("x", "y"), where="shop=a")
    saved = label_thresholds_csv(load(table.assign(shop=TABLE.shop), settings), settings)
    assert list(pd.read_csv(io.BytesIO(saved))["filter"]) == ["shop is “a”"] * 2


@pytest.mark.parametrize(
    ("options", "cell", "said"),
    [
        ({"threshold": 0.3}, "fp", "score ≥ 0.3"),
        ({"threshold": 0.3}, "fn", "score < 0.3"),
        ({"threshold": 0.3, "lower_is_positive": True}, "tn", "score > 0.3"),
        (BAND, "fn", "score < 0.3"),
        (BAND, "review_tp", "score ≥ 0.3 and score < 0.8"),
    ],
)
def test_a_list_of_cases_is_captioned_with_its_own_scores(options, cell, said):
    assert cell_rule(analysis_of(**options), cell) == said


def test_a_word_for_one_class_or_score_is_not_used_for_another(tmp_path):
    base = Settings(positive="ill", positive_name="infection", score="crp", unit="mg/L")
    other = from_query({"positive": ["well"], "score": ["age"]}, base)[0]
    assert (other.positive_name, other.unit) == ("", "")
    assert from_query({"positive": ["Ill"]}, base)[0].positive_name == "infection"
    kept = base.changed(positive="well", score="age")
    assert from_query(to_query(kept, base), base)[0] == kept
    (saved := tmp_path / "saved.json").write_text(to_file(base))
    assert with_saved(read_saved(saved)[0], {"positive": "well"}).positive_name == ""
