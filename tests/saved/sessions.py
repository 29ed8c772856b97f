"""Sessions of each shape that saved work, a brief and a reload must bring back."""

import io
import json

import pandas as pd

from cutline.render.exports import applicable, result_json
from cutline.session import Files
from cutline.session.links import session_from
from cutline.settings import Settings
from tests.session.files import ANIMALS, APRIL, MARCH, RIVAL, source

_ROWS = pd.read_csv(io.BytesIO(MARCH.data))
SCORES = source("scores.csv", _ROWS[["id", "probability"]])
TRUTH = source("truth.csv", _ROWS[["id", "label"]])
_WEIGHTED = source("weighted.csv", _ROWS.assign(w=[1, 2, 3, 4] * 15))
_TAGS = {"urgent": _ROWS.index % 3 == 0, "urgent_score": _ROWS.probability}
_TAGS |= {"angry": _ROWS.margin < 0, "angry_score": _ROWS.probability[::-1].to_numpy()}
_COSTS = {"best": "cost", "cost_fn": 5, "cost_fp": 2}
KINDS = {
    "plain": (Files(MARCH), {"score": ["probability"], "threshold": 0.45, "title": "<March>"}),
    "filtered": (
        Files(_WEIGHTED),
        {"score": ["margin"], "lower_is_positive": True, "where": ["site=a"], "weight": "w"}
        | _COSTS,
    ),
    "models": (Files(MARCH, others=(RIVAL,)), {"score": ["probability", "new_score"], **_COSTS}),
    "truth apart": (Files(SCORES, labels=TRUTH, others=(RIVAL,)), _COSTS),
    "confirmed": (Files(MARCH, confirming=APRIL), {"score": ["probability"], **_COSTS}),
    "classes": (Files(ANIMALS), {}),
    "labels": (Files(source("tags.csv", _TAGS)), {"threshold": 0.4}),
}


def worked_on(kind):
    (files, chosen), session = KINDS[kind], session_from({}, None)
    assert session.read(files, Settings(**chosen)), session.draft.refusal
    return session


def numbers(result):
    """Of a session or a result's JSON. The notes differ, as they tell what was detected."""
    if not isinstance(result, dict):
        dataset = result.data.dataset
        result = json.loads(result_json(dataset, applicable(dataset, result.settings)))
    found = {name: result.get(name) for name in ("threshold", "counts", "metrics", "models")}
    found |= {name: numbers(each) for name, each in result.get("labels", {}).items()}
    assert any(found.values())
    return found
