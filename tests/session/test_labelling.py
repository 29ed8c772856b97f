"""Labelling a sample and correcting labels, as the app's session does."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import cutline
from cutline.features.labelling.board import before_and_after, labels_needed, question
from cutline.features.labelling.labelling import (
    Labelling,
    can_carry_on,
    carry_on,
    given_to,
    resume,
    start,
)
from cutline.features.labelling.review import Review, start_review
from cutline.features.new_cases.new_file import is_returned_list
from cutline.reading import Source
from cutline.saved_work import open_work, to_zip
from cutline.session import Files
from cutline.session.links import session_from
from cutline.session.reopening import open_any, request
from cutline.session.resuming import rebuilt, snapshot, take_over
from cutline.session.saving import open_saved, work_of
from cutline.wording import sentences
from cutline.wording.certainty import too_few
from cutline.wording.decision import difference

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(3000) < 0.05
SCORES = (1 / (1 + np.exp(6 - 3 * (RANDOM.normal(size=3000) + 3 * TRUTH)))).round(5)
NEW = pd.DataFrame({"id": np.arange(3000), "area": np.resize(["a", "b"], 3000), "score": SCORES})
NEW.insert(2, "text", [f"Message {each}" for each in NEW.id])
NOISY = NEW.assign(label=(TRUTH ^ (RANDOM.random(3000) < 0.02)) * 1)


def as_file(rows, name="mine.csv"):
    return Source(name, rows.to_csv(index=False).encode())


def opened(rows):
    session = session_from({}, None)
    session.read(Files(as_file(rows)))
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
    return rebuilt(json.loads(json.dumps(state)), files, session_from({}, None), None)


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


def label_again(session, rows, name="mine.csv"):
    session.read(Files(as_file(rows, name)))
    assert Labelling.of(session) is None
    return resume(session, session.scores_alone)


@pytest.mark.parametrize("count", [5, 230])
def test_labels_come_back_to_their_cases_after_another_file_and_a_reload(count):
    session = opened(NEW)
    draft = session.scores_alone
    task = start(session, draft.files.main, draft.cases, draft.settings.changed(threshold=0.2))
    task.grow(300)
    answer(session, task, count)
    answer(session, other := label_again(session, NEW[:2000]), 30)
    session = reloaded(session)
    assert label_again(session, NEW, "renamed.csv").file() == task.file()
    assert given_to(session, session.scores_alone) == count
    assert label_again(session, NEW[:2000]).file() == other.file()


def test_labels_that_were_added_to_the_sheet_come_back_with_the_whole_file():
    session, task = begun()
    answer(session, task, 40)
    sample = session_from({}, None).data
    for _ in range(2):
        session.open(sample)
        session.open(session.own)
        answer(session, task := carry_on(session), 10)
    again = label_again(session, NEW)
    assert again.labelled == 60
    pd.testing.assert_frame_equal(*(pd.read_csv(io.BytesIO(each.file())) for each in (again, task)))


def test_opening_recent_work_keeps_the_labels_of_the_file_that_it_replaces():
    session, task = begun()
    answer(session, task, 40)
    take_over(session, opened(NOISY), "recent")
    assert label_again(session, NEW).answers == task.answers


def test_a_review_outlasts_a_restart_in_its_order_and_comes_back_after_another_file():
    session = opened(NOISY)
    review = start_review(session)
    review.take("ynsnnyn")
    review.show(session)
    count, session = session.data.dataset.about.corrected, reloaded(session)
    again = Review.of(session)
    assert (again.answers, again.cells) == (review.answers, review.cells)
    for rows in (NOISY[:2000], NOISY):
        session.read(Files(as_file(rows)))
    start_review(session).show(session)
    assert session.data.dataset.about.corrected == count > 0


def brief_of(session, folder):
    (path := folder / "work.cutline").write_bytes(to_zip(work_of(session)))
    cutline.evaluate(path).save_brief(folder / "brief.html")
    return Source.from_path(folder / "brief.html")


def test_a_reopened_brief_says_that_it_lacks_its_corrections(tmp_path):
    session = opened(NOISY)
    answer(session, start_review(session), 50)
    brief, count = brief_of(session, tmp_path), session.data.dataset.about.corrected
    open_any(session, brief)
    assert session.notice.level == "info"
    for other, files in ((opened(NOISY), []), (session_from({}, None), [as_file(NOISY)])):
        for each in (brief, *files):
            open_any(other, each)
        assert f"used {count} corrected labels" in other.notice.text
        assert other.notice.level == "warning"


def test_a_brief_from_a_few_labels_gives_a_range_and_says_where_the_labels_are(tmp_path):
    session, task = begun()
    answer(session, task, 60)
    brief, other = brief_of(session, tmp_path), session_from({}, None)
    opening = brief.data.decode().partition('class="decision"')[2].partition("</section>")[0]
    assert "catches about" in opening
    assert re.search(r"estimated from 60 of 3,000 cases.*to catch [\d.]+% to", opening)
    open_any(other, brief)
    assert "“Labels as CSV”" in request(other.awaited)
    open_any(other, as_file(NEW))
    assert "does not hold the labels" in other.message
    open_any(other, Source("mine-labels.csv", task.file()))
    assert "is the same file" in other.notice.text


def test_estimates_are_worded_in_whole_cases_with_a_next_step():
    session, task = begun()
    answer(session, task, 60)
    analysis = session.analysis
    assert analysis.point.fp % 1
    said = sentences.as_text(sentences.headline(analysis.point.counts, analysis.words))
    assert f"; {round(analysis.point.fp)} flags" in said
    assert sentences.understood(session.targets).endswith("140 rows not labelled.")
    session.change(threshold=0.9)
    higher = session.analysis.point
    change = difference(analysis.point.counts, higher, analysis)
    assert re.fullmatch(
        r"\d+ more positives caught, \d+ more false alarms", sentences.as_text(change)
    )
    assert "Label more" in too_few(analysis)[0]


@pytest.mark.parametrize(
    ("column", "positive", "asked"),
    [
        ("churned", "1", "Churned?"),
        ("churned", "0", "Should it be flagged?"),
        ("y_true", "1", "Should it be flagged?"),
    ],
)
def test_a_review_asks_by_the_name_of_the_column(column, positive, asked):
    session = opened(NOISY.rename(columns={"label": column}))
    session.change(positive=positive)
    assert question(session.analysis.words.positive, session.analysis.about) == asked


def test_one_correction_is_singular_and_none_is_not_counted():
    session = opened(NOISY)
    review = start_review(session)
    assert "0 of 0" not in before_and_after(review, session.analysis).sentence
    review.take("yn"[int(review.was_positive[0])])
    review.show(session)
    assert session.data.dataset.about.notes[0].text.startswith("1 of the labels was corrected")


def test_a_list_has_returned_only_when_it_has_outcomes():
    session, decision = opened(NOISY), np.where(SCORES >= 0.5, "Flagged", "Not flagged")
    listed = NEW.assign(decision=decision, rank=NEW.score.rank(ascending=False).astype(int))
    listed["audit"] = (SCORES < 0.5) & (NEW.id % 30 == 0)
    assert is_returned_list(session, as_file(listed.assign(outcome=TRUTH * 1)))
    assert not is_returned_list(session, as_file(listed))
    assert not is_returned_list(session, as_file(NOISY))
