"""Labelling a sample and correcting labels, as the app's session does."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import cutline
from cutline.features.labelling.board import before_and_after, labels_needed
from cutline.features.labelling.labelling import Labelling, can_carry_on, carry_on, start
from cutline.features.labelling.review import Review, start_review
from cutline.reading import Source
from cutline.saved_work import open_work, to_zip
from cutline.session import Files
from cutline.session.links import session_from
from cutline.session.resuming import rebuilt, snapshot
from cutline.session.saving import open_saved, work_of

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(3000) < 0.05
SCORES = (1 / (1 + np.exp(6 - 3 * (RANDOM.normal(size=3000) + 3 * TRUTH)))).round(5)
NEW = pd.DataFrame({"id": np.arange(3000), "area": np.resize(["a", "b"], 3000), "score": SCORES})
NEW.insert(2, "text", [f"Message {each}" for each in NEW.id])
NOISY = NEW.assign(label=(TRUTH ^ (RANDOM.random(3000) < 0.02)) * 1)


def opened(rows):
    session = session_from({}, None)
    session.read(Files(Source("mine.csv", rows.to_csv(index=False).encode())))
    return session


def begun():
    session = opened(NEW)
    draft = session.scores_alone
    return session, start(session, draft.files.main, draft.cases, draft.settings)


def answer(session, task, count):
    ids = task.cells["id"].to_pylist()[:count]
    task.take("".join("ny"[int(TRUTH[int(each)])] for each in ids))
    task.show(session)


def reloaded(session):
    state, files = snapshot(session, None)
    return rebuilt(state, files, session_from({}, None), None)


def test_the_app_draws_what_the_library_does_and_hides_the_score():
    session, task = begun()
    assert [name for name, _ in task.near()[0]] == ["id", "area", "text"]
    answer(session, task, 5)
    assert session.scores_alone
    answer(session, task, 80)
    drawn = cutline.sample(NEW, 200)
    drawn["label"] = pd.Series(TRUTH * 1)[drawn.index[:80]]
    assert session.analysis.point.tp == pytest.approx(
        cutline.evaluate(drawn).to_dict()["counts"]["tp"]
    )
    assert session.data.dataset.about.sampled == (80, 3000)


def test_a_further_batch_keeps_the_labels_and_the_goal():
    session, task = begun()
    answer(session, task, 200)
    session.change(min_recall=0.5)
    before, work = pd.read_csv(io.BytesIO(task.file())), session.work_id
    assert (
        labels_needed(session.analysis, "recall", 0.05)
        > labels_needed(session.analysis, "recall", 0.1)
        > 0
    )
    task.grow(300)
    answer(session, task, 300)
    after = pd.read_csv(io.BytesIO(task.file()))
    pd.testing.assert_frame_equal(after[["id", "label"]][:200], before[["id", "label"]])
    assert (session.settings.min_recall, session.work_id) == (0.5, work)
    assert session.data.dataset.about.sampled == (300, 3000)


@pytest.mark.parametrize("count", [5, 60])
def test_labels_outlast_a_reload(count):
    session, task = begun()
    answer(session, task, count)
    again = Labelling.of(reloaded(session))
    assert (again.answers, again.room, again.file()) == (task.answers, task.room, task.file())


def test_saved_work_can_be_labelled_further():
    session, task = begun()
    answer(session, task, 60)
    other = session_from({}, None)
    open_saved(other, open_work(Source("work.cutline", to_zip(work_of(session)))))
    answer(other, Labelling.of(other), 90)
    assert other.data.dataset.about.sampled == (90, 3000)


def test_a_half_done_file_is_carried_on_in_its_own_words():
    drawn = cutline.sample(NEW, 100)
    words = pd.Series(np.where(TRUTH, "spam", "ham"))
    session = opened(drawn.assign(label=words[drawn.index[:50]]))
    assert can_carry_on(session)
    answer(session, task := carry_on(session), 50)
    assert list(pd.read_csv(io.BytesIO(task.file())).label) == list(words[drawn.index])
    assert session.data.dataset.about.sampled == (100, 3000)


def test_a_review_mixes_in_labels_that_agree_and_corrects_the_results():
    session = opened(NOISY)
    review = start_review(session)
    ids = np.array(review.cells["id"].to_pylist(), int)
    assert review.shown == ["id", "area", "text"]
    assert ((SCORES >= 0.5) == NOISY.label)[ids].sum() == 10
    answer(session, review, 50)
    fixed = NOISY.label.mask(NEW.id.isin(ids), TRUTH * 1)
    recalls = [row[1].value for row in before_and_after(review, session.analysis).rows]
    assert recalls == pytest.approx(
        [recall_score(each, SCORES >= 0.5) for each in (NOISY.label, fixed)]
    )
    changed = pd.read_csv(io.BytesIO(review.file()))
    assert sorted(changed.id) == list(NEW.id[fixed != NOISY.label])
    assert list(changed.line_in_file) == list(changed.id + 2)
    assert f"{len(changed)} labels were corrected" in session.data.dataset.about.caveat
    review.restart()
    review.show(session)
    assert session.analysis.value("recall") == pytest.approx(recalls[0])
    assert not session.data.dataset.about.caveat


def test_corrections_outlast_a_filter_a_reload_and_saving(tmp_path):
    session = opened(NOISY)
    answer(session, start_review(session), 50)
    recall, count = session.analysis.value("recall"), session.data.dataset.about.corrected
    session.narrow("area=a")
    assert Review.of(session) is None
    start_review(session).show(session)
    assert 0 < session.data.dataset.about.corrected < count
    session.change(where=())
    assert reloaded(session).analysis.value("recall") == recall
    (path := tmp_path / "work.cutline").write_bytes(to_zip(work_of(session)))
    result = cutline.evaluate(path)
    assert result.to_dict()["metrics"]["recall"] == recall
    result.save_brief(tmp_path / "brief.html")
    assert f"{count} labels were corrected" in (tmp_path / "brief.html").read_text()


@pytest.mark.parametrize(
    "score",
    [{"judge_score": 1 + np.round(4 * SCORES)}, {"margin": 9 * SCORES - 3}, {"toxicity": SCORES}],
    ids=["one to five", "margin", "unfamiliar name"],
)
def test_scores_in_any_unit_open_alone(score):
    draft = opened(NEW.drop(columns="score").assign(**score)).scores_alone
    assert [draft.cases.recipe.column] == list(score)


def test_a_confidence_in_a_predicted_label_is_asked_about_instead():
    said = np.where(SCORES >= 0.5, "LABEL_1", "LABEL_0")
    session = opened(NEW.assign(label=said, score=np.maximum(SCORES, 1 - SCORES)))
    assert session.draft
    assert not session.scores_alone
