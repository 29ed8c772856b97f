"""What a file shows about its classes and scores, beyond the names of its columns."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import cutline
from tests.reading.simulated_files import (
    BEST,
    IDS,
    KIND,
    NOISE,
    NOISE_P,
    OTHER,
    ROWS,
    SHARES,
    TOP,
    D,
    P,
    Q,
    Y,
    columns,
    named,
    warnings_of,
)
from tests.reading.support import notes_of, read, refusal, scores_of

MAIL = named(Y, "ham", "spam")
GRADES = ("A+", "A", "A-", "B")


def evaluated(text, **options):
    return cutline.evaluate(pd.read_csv(io.StringIO(text)), **options).to_dict()


def assert_the_model(found):
    assert found.is_positive.tolist() == Y.tolist()
    assert scores_of(found) == pytest.approx(P)


@pytest.mark.parametrize("classes", [("moved", "stayed"), ("stayed", "moved"), (1, 2), (2, 1)])
@pytest.mark.parametrize("names", [("Scored Labels", "Scored Probabilities"), ("PGR_1", "PRE_1")])
def test_predicted_labels_show_whose_score_it_is(classes, names):
    cells = {"Label": named(Y, *classes), names[0]: named(P > 0.4, *classes), names[1]: P}
    assert_the_model(read(columns(cells)))


@pytest.mark.parametrize(
    ("truth", "codes"),
    [
        (MAIL, ("LABEL_0", "LABEL_1")),
        (MAIL, ("LABEL_1", "LABEL_0")),
        (MAIL, (0, 1)),
        (MAIL, (False, True)),
        (Y, (1, 2)),
        (Y, (1, -1)),
        (Y, (-1, 1)),
        (Y, ("ham", "spam")),
        (named(Y, "normal", "anomaly"), (1, -1)),
    ],
)
def test_coded_predictions_are_matched_to_the_classes(truth, codes):
    cells = {"actual": truth, "predicted": named(D, *codes)}
    found = read(columns(cells))
    assert (
        found.predicted == found.about.classes.index(found.about.positive)
    ).tolist() == D.tolist()
    assert "--predicted-codes" in notes_of(found)
    assert_the_model(read(columns(cells, score=TOP)))


def test_codes_that_the_rows_cannot_match_are_asked_about_and_the_answer_is_obeyed():
    text = columns(actual=MAIL, predicted=named(NOISE, "LABEL_0", "LABEL_1"))
    asked = refusal(text)
    assert (asked.setting, asked.choices) == ("predicted_codes", ("spam=LABEL_1", "ham=LABEL_1"))
    assert read(text, predicted_codes=asked.choices[0]).predicted.tolist() == NOISE.tolist()
    assert read(text, predicted_codes=asked.choices[1]).predicted.tolist() == (1 - NOISE).tolist()
    for wrong in ("spam", "eggs=LABEL_1", "spam=7"):
        assert refusal(text, predicted_codes=wrong).setting == "predicted_codes"


def test_a_bad_model_counted_from_1_is_not_flipped():
    assert refusal(columns(actual=Y, predicted=2 - D)).setting == "predicted_codes"


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [(KIND + 1, BEST), (KIND, BEST + 1), (named(KIND, *"wxyz"), [f"LABEL_{k}" for k in BEST])],
)
def test_many_coded_predictions_are_matched(truth, predicted):
    assert read(columns(actual=truth, predicted=predicted)).predicted.tolist() == BEST.tolist()


@pytest.mark.parametrize(
    ("classes", "pattern"),
    [
        (GRADES, "prob_{name}"),
        (GRADES, "{name}_score"),
        (GRADES, "P({name})"),
        (("C", "C++", "C#", "Go"), "p_{name}"),
        (("C", "C++", "C#", "Go"), "{name}"),
        ((1, 2, 3, 4), "prob_{place}"),
    ],
)
def test_each_class_gets_its_own_column(classes, pattern):
    shares = {pattern.format(name=n, place=k): SHARES[:, k] for k, n in enumerate(classes)}
    found = read(columns(shares, label=named(KIND, *classes)))
    order = [found.about.classes.index(str(each)) for each in classes]
    assert len(found.about.classes) == 4
    assert found.class_scores[:, order].tolist() == SHARES.tolist()


def test_predicted_labels_match_scores_that_are_named_otherwise():
    shares = {f"score_{name}": SHARES[:, k] for k, name in enumerate(["low", "mid", "odd", "big"])}
    found = read(columns(shares, label=3 - KIND, prediction=3 - BEST))
    assert found.class_scores[:, ::-1].tolist() == SHARES.tolist()


@pytest.mark.parametrize("classes", [("HPV-", "HPV+"), ("ER−", "ER+"), ("test (-)", "test (+)")])
def test_a_plus_sign_marks_the_positive_class_however_common(classes):
    assert read(columns(label=named(P > 0.1, *classes), score=OTHER)).about.positive == classes[1]


@pytest.mark.parametrize("keys", [("displayNames", "confidences"), ("categories", "probs")])
def test_each_row_lists_its_classes(keys):
    steps = np.where(D, -1, 1).tolist()
    lists = {
        keys[0]: [["ham", "spam"][::step] for step in steps],
        keys[1]: [[q, p][::step] for q, p, step in zip(Q.tolist(), P.tolist(), steps, strict=True)],
    }
    assert_the_model(read(json.dumps({"truth": MAIL.tolist(), **lists})))
    assert_the_model(read(columns(lists, truth=MAIL)))


def ranked(pattern, most):
    order = np.argsort(-SHARES)[:, :most]
    scores = np.take_along_axis(SHARES, order, 1)
    cells = {pattern.format(k + 1, "class"): order[:, k] for k in range(most)}
    return columns(
        cells | {pattern.format(k + 1, "score"): scores[:, k] for k in range(most)}, label=KIND
    )


@pytest.mark.parametrize("pattern", ["#{0} {1}", "top{0}_{1}", "{1}_{0}"])
def test_ranked_classes_give_each_class_its_score(pattern):
    assert read(ranked(pattern, 4)).class_scores.tolist() == SHARES.tolist()
    assert scores_of(read(ranked(pattern, 4), positive="2")) == SHARES[:, 2].tolist()
    few = read(ranked(pattern, 2))
    assert (few.class_scores, few.predicted.tolist()) == (None, BEST.tolist())
    assert pattern.format(1, "score") in notes_of(few)


@pytest.mark.parametrize(
    "rows", ["no yes,no yes\nclass,meta", "d,d\nclass,", "discrete,discrete\n,"]
)
def test_oranges_header_rows_are_no_cases(rows):
    text = columns(y=named(Y, "no", "yes"), prediction=named(D, "no", "yes"))
    found = read(text.replace("\r\n", f"\n{rows}\n", 1))
    assert (found.about.classes, found.about.rows, found.about.rows_skipped) == (
        ("no", "yes"),
        ROWS,
        0,
    )


def test_a_column_like_a_score_or_a_prediction_is_used_or_named():
    notes = notes_of(read(columns(label=Y, prob=P, logit=P * 9, old_prediction=NOISE)))
    assert "“logit”" in notes
    assert "“old_prediction”" in notes


def test_a_feature_that_the_predicted_labels_do_not_follow_is_no_score():
    found = read(columns(label=Y, ip_ratio=NOISE_P, phone_score=NOISE_P**2, predicted_label=D))
    assert (found.about.scores, found.about.predicted) == ((), "predicted_label")
    assert "phone_score" in notes_of(found)


def test_a_reviews_stars_do_not_displace_the_predicted_labels():
    found = read(columns(rating=1 + 3 * Y + NOISE, sentiment=Y, predicted_sentiment=D))
    assert (found.about.label, found.predicted.tolist()) == ("sentiment", D.tolist())


def test_one_true_class_can_have_many_predicted():
    found = read(columns(true_class="w", predicted_class=named(KIND, *"wxyz")))
    assert (found.predicted == found.truth).sum() == (KIND == 0).sum()


def test_minus_100_is_ignored_even_when_missing_labels_count_as_negative():
    text = columns(label=np.where(KIND, Y, -100), pred=np.where(KIND, D, -100))
    for found in (read(text), read(text, missing_as_negative=True)):
        assert (found.about.classes, found.truth.tolist()) == (("0", "1"), Y[KIND > 0].tolist())
        assert "−100" in notes_of(found)


def test_a_minus_one_that_is_never_predicted_names_the_filter():
    label = np.where(KIND, Y, -1)
    assert "label!=-1" in refusal(columns(label=label, pred=D)).message
    assert "--where" in refusal(columns(label=label, score=P)).message
    assert "--where" not in notes_of(read(columns(label=label, pred=np.where(BEST, D, -1))))


@pytest.mark.parametrize(
    "reply", ["I cannot say", "unknown", [f"Sorry, no {i}" for i in range(ROWS)]]
)
@pytest.mark.parametrize("classes", [("ham", "spam"), ("cat", "dog")])
def test_a_reply_that_is_no_class_is_wrong(reply, classes):
    text = columns(label=named(Y, *classes), prediction=np.where(KIND, named(D, *classes), reply))
    result = evaluated(text)
    assert result["metrics"]["accuracy"] == pytest.approx(((Y == D) & (KIND > 0)).mean())
    assert np.ravel(reply)[0][:6] in " ".join(result["input"]["notes"])


def test_rounding_past_0_or_1_leaves_a_probability():
    score = np.concatenate([[1.0004, 1.00001, -0.0002, -1e-9], P[4:]])
    result = evaluated(columns(label=Y, score=score))
    assert (result["threshold"], "1.0004" in " ".join(result["input"]["notes"])) == (0.5, True)
    assert result["metrics"]["brier"] == pytest.approx(brier_score_loss(Y, score.clip(0, 1)))
    assert result["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(Y, score))
    assert evaluated(columns(label=Y, score=[1.002, *P[1:]]))["metrics"].get("brier") is None


@pytest.mark.parametrize("meaning", [None, "confidence"])
def test_a_confidence_survives_rounding(meaning):
    text = columns(label=Y, predicted=D, probability=[1.00001, *TOP[1:]])
    assert scores_of(read(text, score_means=meaning))[1:] == pytest.approx(P[1:])


def test_a_probability_of_0_to_100_is_offered_as_percent():
    text = columns(label=Y, probability=(100 * P).round(2))
    assert [each.offer for each in read(text).about.notes if each.offer] == ["score_means"]
    assert scores_of(read(text, score_means="percent")) == P.tolist()
    assert refusal(columns(label=Y, score=P * 900), score_means="percent").setting == "score_means"


@pytest.mark.parametrize(("score", "lower"), [(P, False), (np.log(P), False), (Q, True)])
def test_the_files_own_threshold_is_offered(score, lower):
    text = columns(label=Y, predicted=(P >= 0.21) * 1, score=score)
    [note] = [
        n for n in evaluated(text, lower_is_positive=lower)["input"]["notes"] if "--today" in n
    ]
    own = float(note.rpartition(" ")[2].rstrip("."))
    assert (score <= own if lower else score >= own).tolist() == (P >= 0.21).tolist()
    assert "--today" not in str(evaluated(text, lower_is_positive=lower, today=own))


def test_labels_cut_at_the_default_threshold_get_no_offer():
    assert "--today" not in str(evaluated(columns(label=Y, predicted=D, score=P)))


def test_too_few_ids_for_a_cluster_are_still_named():
    text = columns(case_id=np.arange(ROWS) % 12, label=Y, score=P)
    assert '--cluster "case_id"' in warnings_of(read(text))
    assert warnings_of(read(text, cluster="case_id")) == ""
    assert warnings_of(read(columns(id=IDS, site_id=KIND, label=Y, score=P))) == ""


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("scores", [P, P.astype(">f4"), P[:, None], np.asfortranarray(np.c_[Q, P])])
@pytest.mark.parametrize("labels", [Y, Y.astype(bool), Y.astype(float), MAIL, np.eye(2)[Y]])
def test_numpy_files_hold_scores_and_labels(scores, labels):
    assert_the_model(read(saved(scores), saved(labels)))


def test_one_numpy_file_can_hold_both():
    assert_the_model(read(saved(np.c_[Y, P])))
    assert_the_model(read(saved(np.rec.fromarrays([P, Y], names="prob,label"))))


class Trap:
    def __reduce__(self):
        return print, ("unpickled",)


@pytest.mark.parametrize(
    "data",
    [
        saved(np.array([Trap()])),
        saved(P)[:-9],
        saved(P)[:20],
        saved(P).replace(b"(200,), }          ", b"(9999999999999,), }"),
        saved(np.zeros((2, 2, 2))),
        saved(np.zeros(0)),
    ],
    ids=range(6),
)
def test_a_numpy_file_that_is_no_table_is_refused_and_never_unpickled(data, capsys):
    assert "Save" in refusal(data).message
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("options", [{}, {"label": "y_true"}])
def test_naming_the_truth_keeps_the_direction_that_the_decisions_show(options):
    rows = pd.DataFrame({"y_true": Y, "scores": 0.5 - P, "anomaly": np.where(P > 0.5, -1, 1)})
    assert cutline.evaluate(rows, **options).metrics["roc_auc"] == pytest.approx(
        roc_auc_score(Y, P)
    )


@pytest.mark.parametrize("name", ["pvalue", "p_value", "padj"])
def test_small_p_values_are_the_findings(name):
    result = cutline.evaluate(pd.DataFrame({"label": Y, name: 1 - P}), score=name)
    assert result.metrics["roc_auc"] == pytest.approx(roc_auc_score(Y, P))


def test_a_second_column_of_the_truths_words_is_the_prediction():
    said, sure = named(P > 0.5, "ham", "spam"), np.maximum(P, 1 - P)
    rows = pd.DataFrame({"column 1": MAIL, "column 2": said, "column 3": sure})
    assert cutline.evaluate(rows, label="column 1").counts["tp"] == np.sum(Y & (P > 0.5))
