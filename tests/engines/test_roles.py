"""A new kind of column needs only its setting and its entry in the table of roles."""

import numpy as np
import pyarrow as pa
import pytest

from cutline.data.roles import ROLES, Check, Role
from cutline.loading import load
from cutline.settings import ReadingSettings, Settings

ROWS = 900
random = np.random.default_rng(0)
TRUTH, SCORE = random.random(ROWS) < 0.3, random.random(ROWS).round(1)
PAID, WARD = random.exponential(100, ROWS), random.choice(["east", "west"], ROWS)
NO_PAID, NO_WARD = np.arange(ROWS) % 50 == 1, np.arange(ROWS) % 50 == 2
COLUMNS = {
    "label": TRUTH,
    "score": SCORE,
    "paid": pa.array(PAID, mask=NO_PAID),
    "ward": pa.array(WARD, mask=NO_WARD),
}
NEW = {
    "paid": Role(
        id="price",
        checks=(Check("huge", lambda values: values > 1e6, "be under a million", 2e6),),
        sums=lambda row: {"price": row["price"]},
        methods="",
        effect="",
    ),
    "ward": Role(id="site", holds="labels", methods="", effect=""),
}


@pytest.fixture(params=["in memory", "counted", "summed in the engine"])
def loaded(request, held, monkeypatch):
    for column, role in NEW.items():
        monkeypatch.setitem(ROLES, role.id, role)
        monkeypatch.setattr(ReadingSettings, role.id, column, raising=False)
    if request.param == "summed in the engine":
        request.getfixturevalue("as_if_large")
    return lambda columns: load(held(pa.table(columns))[request.param == "in memory"], Settings())


@pytest.mark.parametrize("held", ["duckdb", "polars"], indirect=True)
def test_new_roles_are_parsed_checked_and_summed(loaded):
    dataset, used = loaded(COLUMNS), ~NO_PAID & ~NO_WARD
    assert dataset.about.roles == {"price": "paid", "site": "ward"}
    assert "18 with no number in “paid”, 18 with nothing in “ward”" in dataset.about.notes[-1].text
    caught = dataset.tally("score").positive
    wanted = [PAID[used & TRUTH & np.equal(SCORE, each)].sum() for each in caught.scores]
    assert caught.sums["price"] == pytest.approx(wanted)
    rows = dataset.predictions
    sizes = np.bincount(rows.labels["site"].astype(int), rows.sums.get("count"))
    assert sorted(sizes[sizes > 0]) == sorted(np.unique(WARD[used], return_counts=True)[1])
    with pytest.raises(ValueError, match=r"has a huge price.*must be under a million"):
        loaded(COLUMNS | {"paid": np.append(PAID[1:], 5e6)})
