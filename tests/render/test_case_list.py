import pytest

from cutline.core import Analysis
from cutline.reading import Source
from cutline.render.case_list import case_frame, difference_from_cell, rows_in
from cutline.session import Files
from cutline.settings import Settings

FILE = b"""label;score;amount;postcode;card;remark;n;w
1;0,9;9,28;01234;12345678901234567;5;3;2
1;0,8;7978,45;20095;12345678901234568;ask Kim;4;0,5
1;0,7;;80331;12345678901234569;7;1;1
0;0,2;15;10115;12345678901234570;8;6;1
"""


def caught(**options):
    settings = Settings(label="label", score=("score",), **options)
    analysis = Analysis(Files(Source("mine.csv", FILE)).read(settings.reading), settings)
    return analysis, rows_in(analysis, "tp")


def test_numbers_are_listed_as_numbers_and_codes_and_remarks_as_written():
    frame = case_frame(*caught())
    assert frame["amount"].dropna().sort_values().tolist() == [9.28, 7978.45]
    assert frame["score"].tolist() == [0.9, 0.8, 0.7]
    assert frame["postcode"].tolist() == ["01234", "20095", "80331"]
    assert frame["card"].iloc[0] == "12345678901234567"
    assert frame["remark"].tolist() == ["5", "ask Kim", "7"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"count": "n"}, "shows 8, because each row stands for the number of cases in “n”."),
        ({"count": "n", "weight": "w"}, "shows 9, because each row stands for"),
        ({"volume": 400}, "shows 300, because counts are restated"),
    ],
)
def test_a_cell_that_differs_from_its_number_of_rows_says_why(options, said):
    analysis, chosen = caught(**options)
    assert said in difference_from_cell(analysis, "tp", len(chosen))
    assert difference_from_cell(caught()[0], "tp", len(chosen)) == ""
