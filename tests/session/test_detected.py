"""What a file shows by itself can be switched off in the app, and is saved with the settings."""

import numpy as np
import pytest

from cutline.render.exports import pinned
from cutline.session import Files, compared_models
from cutline.session.links import session_from
from tests.session.files import source

TRUTH = np.arange(90) % 3 == 0
SCORE = 0.7 * np.random.default_rng(2).random(90) + 0.3 * ~TRUTH
FILE = source("a.csv", {"user_id": np.arange(90) // 2, "is_spam": TRUTH, "p_not_spam": SCORE})


@pytest.fixture
def session():
    opened = session_from({}, None)
    assert opened.read(Files(FILE))
    return opened


def test_a_detected_direction_is_switched_off_and_on_again(session):
    auc = session.analysis.value("roc_auc")
    assert compared_models.reads_lower(session, "p_not_spam")
    assert compared_models.set_direction(session, "p_not_spam", False)
    assert session.analysis.value("roc_auc") == pytest.approx(1 - auc)
    assert compared_models.set_direction(session, "p_not_spam", True)
    assert session.analysis.value("roc_auc") == pytest.approx(auc)


def test_saved_settings_keep_a_detected_direction(session):
    assert pinned(session.data.dataset, session.settings).is_lower("p_not_spam")


def test_a_detected_cluster_is_switched_off(session):
    assert session.analysis.about.roles == {"cluster": "user_id"}
    assert session.change(cluster="none")
    assert session.analysis.about.roles == {}
