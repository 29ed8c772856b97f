from datetime import UTC, date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

from cutline.data.refusal import Refusal
from cutline.reading.date_columns import are_dates
from cutline.reading.dates import read_dates

MOMENTS = [datetime(2025, 12, 28, 23, 30, 5) + timedelta(hours=31 * n) for n in range(120)]
SECONDS = [each.replace(tzinfo=UTC).timestamp() for each in MOMENTS]
DAYS = [each.date() for each in MOMENTS]
WITH_TIMES = [
    *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.250Z", "%Y-%m-%dT%H:%M:%S-08:00"),
    *("%d.%m.%Y %H:%M:%S", "%-m/%-d/%Y %-I:%M:%S %p", "%a, %d %b %Y %H:%M:%S +0100"),
    *("%a %b %d %H:%M:%S UTC %Y", "%d%b%Y:%H:%M:%S"),
]
WITHOUT = ["%Y-%m-%d", " %Y/%-m/%-d", "%d/%m/%y", "%m-%d-%Y", "%B %-d, %Y", "%d-%b-%y", "%Y%m%d"]


@pytest.mark.parametrize("pattern", WITH_TIMES + WITHOUT)
def test_written_dates_give_their_days_and_times(pattern):
    cells = pa.chunked_array([[each.strftime(pattern) for each in MOMENTS], [None, "NA", "soon"]])
    found = read_dates("when", cells)
    assert found.values.tolist() == [*DAYS, None, None, None]
    assert np.flatnonzero(found.unreadable).tolist() == [len(DAYS) + 2]
    if pattern in WITH_TIMES:
        assert read_dates("when", cells, unit="s").values.tolist()[:-3] == MOMENTS


@pytest.mark.parametrize(
    "cells",
    [
        pa.array(SECONDS),
        pa.array([str(int(each * 1000)) for each in SECONDS]),
        pa.array([each / 86_400 + 25_569 for each in SECONDS]),
        pa.array(MOMENTS, pa.timestamp("ns")),
        pa.array([int(each) - 9 * 3600 for each in SECONDS], pa.timestamp("s", "Asia/Tokyo")),
    ],
)
def test_numbers_and_typed_columns_give_their_times(cells):
    assert read_dates("when", cells, unit="s").values.tolist() == MOMENTS
    assert read_dates("when", cells).values.tolist() == DAYS


def test_month_names_in_other_languages():
    cells = pa.array(["3. März 2026", "1er août 2026", "2 de enero de 2026", "31 Feb 2026"])
    days = [date(2026, 3, 3), date(2026, 8, 1), date(2026, 1, 2), None]
    assert read_dates("when", cells).values.tolist() == days


@pytest.mark.parametrize(
    "cells", [["03/04/2026", "01/02/2026"], ["03/04/26", "13/1/26", "1/13/26"]]
)
def test_an_order_that_nothing_settles_is_asked_for(cells):
    with pytest.raises(Refusal) as refused:
        read_dates("when", pa.array(cells))
    assert refused.value.setting == "date_order"
    first = [
        read_dates("when", pa.array(cells), order).values[0].item() for order in ("dmy", "mdy")
    ]
    assert first == [date(2026, 4, 3), date(2026, 3, 4)]


@pytest.mark.parametrize("cells", [["north", "south"] * 100, [0.2, 0.7], ["1", "2026"], [True]])
def test_other_columns_are_no_dates(cells):
    assert not read_dates("other", pa.array(cells)).are_dates


@pytest.mark.parametrize(
    "cell", ["2/19/2026 4:30\u202fPM", "2/19/2026\xa016:30", "20260219163000", "202602191630"]
)
def test_a_time_with_a_narrow_space_or_none_is_read(cell):
    assert str(read_dates("time", pa.array([cell]), unit="s").values[0]) == "2026-02-19T16:30:00"


def test_shuffled_row_numbers_are_no_dates():
    assert not are_dates("column 1", pa.array(["31207", "845", "40112", "9921", "27733"]))
