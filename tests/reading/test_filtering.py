import pandas as pd
import pytest

import cutline
from cutline.board.screens.images import images_board
from cutline.core import Analysis
from cutline.loading import load
from cutline.render.brief import brief_html
from cutline.render.exports import thresholds_csv
from cutline.render.paper import paper_html
from cutline.render.result import Result
from cutline.render.rows import rows_csv
from cutline.settings import Settings

TEXT = """id,label,P(y=1),income,day
a,maybe,0.9,>50K,03/04/2026
b,yes,0.8,<=50K,03/04/2026
c,no,oops,>50K,04/04/2026
d,no,0.1,>50K,05/04/2026
e,yes,0.3,>50K,05/04/2026
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "rows.csv").write_text(TEXT)
    return path


def seen(data, **options):
    return cutline.evaluate(data, **options).to_dict()["input"]


def test_roles_are_detected_in_the_rows_that_are_left_and_lines_are_the_files(file):
    dataset = load(file, Settings(where="label!=maybe"))
    assert (dataset.about.classes, dataset.about.positive) == (("no", "yes"), "yes")
    assert [each.line for each in dataset.about.skipped] == [4]
    rows = dataset.predictions
    assert rows.columns.lines(rows.kept).tolist() == [3, 5, 6]


def test_every_export_states_the_filter(file):
    settings = Settings(where="label!=maybe")
    analysis = Analysis(load(file, settings), settings)
    tables = [each(analysis).decode() for each in (rows_csv, thresholds_csv)]
    pages = [
        paper_html(analysis),
        brief_html(analysis.dataset, settings),
        str(Result(analysis.dataset, settings)),
    ]
    for each in (*tables, *pages, images_board(analysis).control.caption):
        assert "where label is not “maybe”" in each or ",label is not “maybe”" in each.replace(
            '"', ""
        )
    assert "0.9" not in tables[0]


def test_names_and_values_may_hold_operators(file):
    found = seen(file, where=["income=>50K", "P(y=1)<0.5"])
    assert (found["rows"], found["rows_filtered"]) == (2, 3)
    assert "no number in “P(y=1)” in 1 row" in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("incme=1", "Did you mean “income”"),
        ("label=perhaps", "“maybe”, “yes” and “no”"),
        (["label=maybe", "id=b"], "no row .* where label is “maybe”, and id is “b”"),
        ("label>yes", "neither numbers nor dates"),
        ("P(y=1)>much", "not a number"),
        ("day>2026-04-03", "date_order="),
        ("label", "such as region=north"),
    ],
)
def test_refusals_name_the_cause(file, where, said):
    with pytest.raises(ValueError, match=said):
        cutline.evaluate(file, where=where)


def test_the_order_of_dates_can_be_given_and_is_not_needed_to_pick_a_cell(file):
    assert seen(file, where="day>2026-04-04", date_order="dmy")["rows"] == 2
    assert seen(file, where="day=05/04/2026")["rows"] == 2


def test_a_value_that_no_row_has_gets_a_warning(file):
    assert "“mabye”, but no row" in " ".join(seen(file, where=["label!=mabye", "id!=a"])["notes"])


@pytest.mark.parametrize("ids", [None, "abcdef", "abcabc"])
def test_either_of_two_joined_files_can_be_filtered(ids):
    scores = pd.DataFrame({"p": [0.9, 0.2, 0.7, 0.6, 0.4, 0.1], "part": [*"xxxyyy"]})
    labels = pd.DataFrame({"label": [1, 0, 0, 1, 1, 0], "site": [*"nnsnsn"], "part": [*"xxxyyy"]})
    if ids:
        scores["id"] = labels["id"] = [*ids]
        labels = labels[::-1]
    found = cutline.evaluate(scores, labels_file=labels, where=["part=y", "site=n"]).to_dict()
    assert found["counts"] == {"tp": 1, "fp": 0, "fn": 0, "tn": 1}
    assert found["input"]["rows_filtered"] == 4
    assert "Unmatched" not in " ".join(found["input"]["notes"])
