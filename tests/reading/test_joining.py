import pytest

from tests.reading.support import CLEAN, assert_the_seven, notes_of, read, refusal, written


def backwards(text):
    header, *rows = text.splitlines()
    return "\n".join([header, *rows[::-1]])


@pytest.mark.parametrize(
    ("scores", "labels"),
    [
        (("id,target", "{i},{p}"), ("id,target", "{i},{y}")),
        (("Id,Predicted", "a{i},{p}"), ("ID,Expected,Usage", "a{i},{y},U{odd}")),
        (("image,cat,dog", "{i}.png,{q},{p}"), ("image,label", "{i}.png,{pet}")),
        (("case_id,score", "00{i},{p}"), ("patient_id,label", "{i}.0,{y}")),
        ((",score", "{age},{p}"), (",label", "{age},{y}")),
    ],
)
def test_truth_in_another_order_is_joined_by_id(scores, labels):
    assert_the_seven(read(written(*scores), backwards(written(*labels))))


def test_files_without_an_id_are_matched_by_position_with_a_note():
    found = read(written("score", "{comma}"), written("label", "{y}"))
    assert_the_seven(found)
    assert "position" in notes_of(found)


def test_unequal_files_without_an_id_are_refused():
    message = refusal(written("score", "{p}"), "label\n1\n0\n").message
    assert "7 rows" in message
    assert "2 rows" in message


def test_unmatched_ids_are_reported_from_both_sides():
    found = read("id,score\n1,0.9\n2,0.1\n33,0.5\n", "id,label,site\n2,0,b\n44,1,c\n1,1,a\n")
    assert (found.about.rows, found.about.row_counts.unmatched) == (2, 2)
    assert "“33”" in notes_of(found)
    assert "“44”" in notes_of(found)
    assert found.columns.text("site").take(found.kept).to_pylist() == ["a", "b"]


def test_a_repeated_id_is_refused_with_its_lines():
    message = refusal("id,score\n7,0.9\n8,0.1\n", "id,label\n7,1\n8,0\n8,1\n").message
    assert "“8”" in message
    assert "lines 3 and 4" in message


def test_models_are_read_on_the_rows_that_all_of_them_scored():
    first = written("id,label,score", "{i},{y},{p}")
    found = read(first, None, ["id,score\n3,0.33\n1,0.11\n2,\n4,0.44\n"])
    assert {name: each.tolist() for name, each in found.scores.items()} == {
        "score": [0.9, 0.4, 0.55],
        "score (from other.csv)": [0.11, 0.33, 0.44],
    }
    assert "all of them scored" in notes_of(found)


def test_files_in_different_orders_are_not_matched_by_position():
    other = backwards(CLEAN)
    assert "different order" in refusal(CLEAN.replace("1,0.9", "1,0.8"), None, [other]).message


def test_each_files_confidence_goes_with_its_own_predictions():
    header = "id,actual,prediction_label,prediction_score"
    other = written(header, "{i},{y},{odd},0.75")
    found = read(written(header, "{i},{y},{d},{top}"), None, [other])
    assert_the_seven(found)
    assert list(found.scores.values())[1].tolist() == [0.75, 0.25] * 3 + [0.75]
