"""Each sample is what its story says, and shows what it is there to show."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import roc_auc_score

from cutline.reading import Source, open_table, read_predictions
from cutline.session.samples import SAMPLES, SITE, UNLABELLED
from cutline.settings import ReadingSettings

every_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def truth_and_scores(name):
    sample = SAMPLES[name]
    table = pd.read_csv(sample.path)
    truth = table[sample.settings.label].astype(str) == sample.settings.positive
    return truth.to_numpy(), *(table[column].to_numpy() for column in sample.settings.score)


@pytest.mark.slow
def test_the_script_makes_the_committed_files(tmp_path):
    subprocess.run([sys.executable, SITE / "sample_data" / "make.py", tmp_path], check=True)
    files = {
        name: s for s in (*SAMPLES.values(), UNLABELLED) for name in (s.file, s.next_file) if name
    }
    assert {each.name for each in tmp_path.iterdir()} == files.keys()
    for name, sample in files.items():
        # A fitted model's last digits depend on the machine's linear algebra.
        pd.testing.assert_frame_equal(
            pd.read_csv(tmp_path / name),
            pd.read_csv(sample.path.with_name(name)),
            atol=1e-9 if sample.simulated else 0.01,
        )


@every_sample
def test_the_story_gives_the_size_and_says_whether_it_is_simulated(sample):
    assert f"{len(pd.read_csv(sample.path)):,}" in sample.story
    assert ("simulated" in sample.story) == sample.simulated


@every_sample
def test_an_upload_with_no_settings_is_read_as_the_sample_is(sample):
    detected, named = (
        read_predictions(open_table(Source.from_path(sample.path), how), how)
        for how in (ReadingSettings(), sample.settings.reading)
    )
    for about in (detected.about, named.about):
        assert (about.label, about.positive) == (sample.settings.label, sample.settings.positive)
        waiting = pd.read_csv(sample.path)[about.label].isna().sum() if about.positive else 0
        assert about.rows_skipped == waiting
    if named.each:
        assert detected.about.labels == named.about.labels
    elif sample.settings.positive is None:
        columns = pd.read_csv(sample.path)[list(sample.settings.score)]
        assert detected.class_scores == pytest.approx(columns.to_numpy())
        assert np.array_equal(detected.class_scores, named.class_scores)
    else:
        assert named.about.scores == sample.settings.score
        assert detected.about.scores[0] == sample.settings.score[0]


def test_the_real_samples_keep_their_sources_labels():
    malignant, *_ = truth_and_scores("breast-cancer")
    assert np.array_equal(malignant, load_breast_cancer().target == 0)
    assert np.array_equal(pd.read_csv(SAMPLES["digits"].path).true_label, load_digits().target)


@pytest.mark.parametrize(("name", "share"), [("spam", 0.3), ("fraud", 0.01), ("screening", 0.002)])
def test_positives_are_as_common_as_the_story_says(name, share):
    assert truth_and_scores(name)[0].mean() == pytest.approx(share)


def test_accuracy_flatters_the_fraud_model():
    truth, score = truth_and_scores("fraud")
    assert roc_auc_score(truth, score) == pytest.approx(0.93, abs=0.01)
    assert score.sum() == pytest.approx(truth.sum(), rel=0.05)
    assert ((score >= 0.5) == truth).mean() > 0.99
    assert 1 / 4 < (score[truth] >= 0.5).mean() < 1 / 3


def test_the_cheapest_fraud_threshold_raises_more_than_6000_alerts():
    truth, score = truth_and_scores("fraud")
    ranked = truth[np.argsort(-score)]
    cost = 500 * (truth.sum() - ranked.cumsum()) + 8 * (~ranked).cumsum()
    assert cost.argmin() > 6000


def test_the_new_loans_model_is_better_and_on_another_scale():
    truth, new, old = truth_and_scores("loans")
    assert roc_auc_score(truth, new) > roc_auc_score(truth, old) + 0.03
    assert new.max() < 1 < old.min()


def test_loan_regions_differ_and_include_a_small_and_a_missing_one():
    loans = pd.read_csv(SAMPLES["loans"].path)
    regions = loans.groupby(SAMPLES["loans"].settings.group).is_default
    assert regions.mean().max() > 2 * regions.mean().min()
    assert regions.sum().min() < 20
    assert loans.region.isna().any()


def test_digit_probabilities_sum_to_one_and_leave_confusions():
    digits = pd.read_csv(SAMPLES["digits"].path)
    probabilities = digits[list(SAMPLES["digits"].settings.score)].to_numpy()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert 0.8 < (probabilities.argmax(axis=1) == digits.true_label).mean() < 0.9
