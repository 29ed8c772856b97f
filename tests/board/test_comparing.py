"""The comparing boards can be built from any data that reaches them."""

import gzip
import json
import re

import numpy as np
import pytest
from scipy.special import expit

from cutline.board.screens.class_matrix import classes_board
from cutline.core import analyse
from cutline.features.groups.board import groups_board
from cutline.features.models.board import models_board
from cutline.features.models.measure import OWN_BEST, RECALL, WORKLOAD
from cutline.features.probabilities.board import probabilities_board
from cutline.settings import Settings
from tests.built_data import several_classes, two_classes
from tests.random_data import random_rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
AWKWARD = [
    {},
    {"prevalence": 0.001, "volume": 5},
    {"min_recall": 1, "min_precision": 1, "undefined_as_zero": True},
    {"max_flagged": 0, "threshold": 7, "transpose": True},
    {"best": "lr_plus"},
]


def words_of(board):
    text = json.dumps(json.loads(gzip.decompress(board.packed().data)), ensure_ascii=False)
    assert not re.search(r"\b(nan|inf|None)\b", text)
    return text


@pytest.mark.parametrize("settings", AWKWARD)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sweep
def test_small_tied_and_weighted_data_is_put_in_words(seed, settings):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    models = {"a": expit(scores), "b": scores[::-1], "c": scores * 0}
    column = np.random.default_rng(seed).integers(0, 1 + 8 * seed, len(truth)).astype(str)
    analysis = two_classes(truth, models, weight, None, {"g": column}, group="g", **settings)
    for by in (RECALL, WORKLOAD, OWN_BEST):
        assert "AUC" in words_of(models_board(analysis, by))
    assert "gap" in words_of(groups_board(analysis))
    assert "The probabilities" in words_of(probabilities_board(analysis))


@pytest.mark.parametrize("scores", [[0, 0, 0], [1, 1, 1], [0.2, 0.5, 1]])
@pytest.mark.parametrize("truth", [[0, 0, 0], [1, 1, 1]])
def test_one_class_is_put_in_words(truth, scores):
    analysis = two_classes(truth, scores, columns={"g": "aab"}, group="g")
    assert "groups.b.recall" in words_of(groups_board(analysis))
    assert "only one class" in words_of(probabilities_board(analysis))


def test_a_class_with_no_cases_keeps_its_row():
    dataset = several_classes([0, 1, 1], [0, 0, 2], "abcd")
    text = words_of(classes_board(analyse(dataset, Settings())))
    assert "Open “d” against the rest" in text
    assert "Recall is averaged as 0 for “c”" in text
