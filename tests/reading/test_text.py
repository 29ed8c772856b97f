import csv
import io
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.reading.support import (
    CLEAN,
    assert_the_seven,
    notes_of,
    read,
    refusal,
    scores_of,
    table,
    written,
)

SAVED = {
    "a title": "Churn model, March\n\n" + CLEAN,
    "facts above": "Model,XGB\nThreshold,0.5\nRows,7\n\n" + CLEAN,
    "a declared separator": "sep=;\n" + written("label;score", "{y};{comma}"),
    "no header": written("", "{yes}\t{p}"),
    "numbered columns": written("0,1", "{y},{p}"),
    "units": written("label,score\n(0/1),(share)", "{y},{p}"),
    "blank rows": CLEAN.replace("0,0.2\n", "0,0.2\n,\n\n  \n") + ",\n,\n",
    "totals": CLEAN + "Average,0.45\nTotal,3.15\n",
    "a footnote": CLEAN + "(7 rows affected)\n",
    "two files run together": CLEAN.replace("0,0.2\n", "0,0.2\nlabel,score\n"),
    "row names": written('"y" "p"', '"{i}" {y} {p}'),
    "aligned": written("  label    score", "      {y}     {p}"),
    "a comment as header": written("# label score", "{y:.18e} {p:.18e}"),
    "Markdown": "```\n" + written("| label | score |\n|---|---|", "| {y} | {p} |") + "```\n",
    "a separator after each row": written("label,score", "{y},{p},"),
    "last cells left out": written("label,score,remark", "{y},{p}"),
    "padded quotes": written('"label", "score"', '"{yes}", "{p}"'),
    "semicolons in a remark": written("label,score,remark", "{y},{p},a;b;c"),
    "lines in a cell": written("remark,label,score", '"a\nb, ""c""",{y},{p}'),
    "French percentages": written("Réel;Probabilité", "{y};{p:.0%}").replace("%", "\u202f%"),
    "a unit in each cell": written("label,score", "{y},{p} mg/L"),
    "an end-of-file mark": CLEAN + "\x1a",
    "whole lines in quotes": written('"label,score"', '"{y},{p}"'),
    "Polish": written("y;prawdopodobieństwo", "{y};{comma}").encode("cp1250"),
}


@pytest.mark.parametrize("way", SAVED)
def test_an_ordinary_file_reads_like_a_clean_one(way):
    assert_the_seven(read(SAVED[way]))


@pytest.mark.parametrize("rows", [4, 300])
@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        ("cp1252", "Réel;Probabilité", ("0", "1")),
        ("cp1252", "label;score", ("gutartig", "bösartig")),
        ("cp1252", "classe;probabilità", ("no", "sì")),
        ("cp1250", "skutečnost;pravděpodobnost", ("ne", "ano")),
        ("cp1251", "метка;score", ("нет", "да")),
        ("cp1254", "gerçek;olasılık", ("hayır", "evet")),
        ("cp932", "正解;確率", ("陰性", "陽性")),
        ("gb18030", "标签;概率", ("否", "是")),
        ("mac_roman", "Tatsächlich;p", ("0", "1")),
        ("utf-16", "正解;確率", ("陰性", "陽性")),
        ("utf-16-le", "label;score", ("0", "1")),
        ("utf-32", "label;score", ("0", "1")),
    ],
)
def test_a_few_words_among_many_digits_show_the_encoding(encoding, header, labels, rows):
    body = "".join(f"{labels[i % 2]};0,{i * 37}\n" for i in range(rows))
    found = table(f"{header}\n{body}".encode(encoding))
    assert found.names == tuple(header.split(";"))
    assert tuple(found.text(found.names[0])[:2].to_pylist()) == labels


@pytest.mark.parametrize(("encoding", "town"), [("cp1250", "Łódź"), ("cp932", "東京")])
def test_a_rare_word_among_plain_ones_shows_the_encoding(encoding, town):
    body = "".join(f"{i % 2},0.{i},{'Paris' if i % 50 else town}\n" for i in range(3000))
    assert table(f"label,score,town\n{body}".encode(encoding)).text("town")[0].as_py() == town


@pytest.mark.parametrize("seed", range(150))
def test_random_predictions_in_a_random_dialect_read_back_exactly(seed):
    pick = random.Random(seed)
    size = pick.choice([3, 12, 200])
    truth = [0, 1, 0] + [pick.randrange(2) for _ in range(size)]
    scores = [0.25, *(pick.random() * pick.choice([1, 1e-7]) for _ in truth[1:])]
    classes = pick.choice(
        [("0", "1"), ("no", "yes"), ("FALSE", "TRUE"), ("-1", "+1"), ("não", "sim")]
    )
    separator, mark = pick.choice(",;\t|"), pick.choice(".,")
    columns = {
        pick.choice(["label", " Y_True ", "Tatsächlich"]): [classes[y] for y in truth],
        pick.choice(["score", "Probability", "p"]): [repr(s).replace(".", mark) for s in scores],
        "remark": [pick.choice(["", "a, b", 'é "c"', "d;e", "f\ng", "h|i"]) for _ in truth],
        "id": [str(100 + i) for i in range(len(truth))],
    }
    names = list(columns)[: pick.randint(2, 4)]
    pick.shuffle(names)
    end, sink = pick.choice(["\n", "\r\n", "\r"]), io.StringIO(newline="")
    sink.write(pick.choice(["", f"Model report{end}{end}"]))
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    for row in [names, *zip(*(columns[name] for name in names), strict=True)]:
        line = io.StringIO(newline="")
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        sink.write(line.getvalue()[:-2] + end * pick.choice([1] * 9 + [2]))
    encoding = pick.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    found = read(sink.getvalue().encode(encoding))
    assert found.is_positive.tolist() == [bool(y) for y in truth]
    assert scores_of(found) == scores


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["57%", "0.5 %", "7e-3"], [0.57, 0.005, 0.007]),
        (["1.234,5", "1.234", "−2"], [1234.5, 1234, -2]),
        (["1,234.5", "1,234", "(2)"], [1234.5, 1234, -2]),
        (["1 234,5", "1’234", ",5"], [1234.5, 1234, 0.5]),
        (["0,5", "0.25", "1"], [0.5, 0.25, 1]),
        (["0.1000000000000000055", "9007199254740993"], [0.1, 9007199254740992]),
        (["<0.5", "0.3", "<1", "200", ">200"], [0.299, 0.3, 0.299, 200, 201]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    assert scores_of(read("label\tscore\n" + "".join(f"1\t{c}\n" for c in cells))) == values


def test_a_number_that_reads_both_ways_is_asked_about():
    text = "label;score\n1;1,234\n0;850\n"
    assert refusal(text).setting == refusal(text.replace(",", ".")).setting == "decimal"
    assert scores_of(read(text, decimal="comma")) == [1.234, 850]
    assert scores_of(read(text, decimal="point")) == [1234, 850]
    assert scores_of(read("label;score;age\n1;1,234;0,5\n0;850;2\n")) == [1.234, 850]


def test_unquoted_decimal_commas_are_not_taken_for_row_names():
    assert "decimal commas" in refusal(written("id,label,score", "{i},{y},{comma}")).message


def test_skipped_rows_have_their_lines_and_reasons():
    rows = ["Title", "label,score,note", '1,0.9,"a\nb"', "", "0,oops,", "0,0.1", "?,0.5,"]
    about = read("\n".join([*rows, "1,,", ",,", "0,0.2,", "1,0.3,"])).about
    assert (about.rows, about.rows_skipped) == (3, 4)
    assert [each.line for each in about.skipped] == [6, 7, 8, 9]
    for each, word in zip(about.skipped, ["oops", "2 cells", "“?”", "no score"], strict=True):
        assert word in each.reason


def test_a_stray_quote_never_swallows_rows():
    text = written("label,score,note", "{y},{p},x").replace("0.4,x", '0.4,"x')
    assert "line 4" in refusal(text).message
    assert "line 4" in refusal(text.replace("0.55,x", '0.55,"')).message


@pytest.mark.parametrize(
    ("late", "score"), [("YES,0.5", 0.5), ('yes,"0,5"', 0.5), ("yes,50%", 0.5), ("1,>1", 1.01)]
)
def test_a_late_value_counts_like_an_early_one(late, score):
    rows = "no,0.125\nyes,0.625\n" * 10_100
    found = read(f"label,score\n{rows}{late}\n{rows * 2}")
    assert found.about.rows_skipped == 0
    assert (found.is_positive[20_200], scores_of(found)[20_200]) == (True, score)


@pytest.mark.parametrize(
    ("labels", "classes", "skipped"),
    [
        ("Fraud None None", ("Fraud", "None"), 0),
        ("EU NA NA", ("EU", "NA"), 0),
        ("1 0 NA None #N/A", ("0", "1"), 3),
        ("yes no None", ("no", "yes"), 1),
        ("1 1.0 0 0.0", ("0", "1"), 0),
        ("caf\xe9 caf\xe9 cafe\u0301 tea", ("caf\xe9", "tea"), 0),
        ("Y yes yes no", ("no", "yes"), 0),
    ],
)
def test_what_is_a_class_and_what_is_a_gap(labels, classes, skipped):
    about = read("label,score\n" + "".join(f"{c},0.3\n" for c in labels.split())).about
    assert (about.classes, about.rows_skipped) == (classes, skipped)


@pytest.mark.parametrize("label", ["0", "1", "no", "cat"])
def test_one_class_loads_with_a_note(label):
    found = read(f"label,score\n{label},0.2\n{label},0.7\n")
    assert found.is_positive.all() == (label in ("1", "cat"))
    assert "only one class" in notes_of(found)


def test_missing_labels_can_count_as_negative():
    rows = "".join(f"{label},{i / 100}\n" for i, label in enumerate([""] * 40 + ["0", "1"] * 10))
    found = read("label,score\n" + rows, missing_as_negative=True)
    assert (found.about.rows, found.is_positive.sum()) == (60, 10)


@pytest.mark.parametrize(
    ("role", "cell", "word"),
    [("weight", "-1", "negative"), ("count", "-1", "negative"), ("count", "1.5", "fractional")],
)
def test_impossible_amounts_are_refused(role, cell, word):
    message = refusal(f"label,score,w\n1,0.9,1\n0,0.2,{cell}\n", **{role: "w"}).message
    assert word in message
    assert "line 3" in message


def test_a_likely_weight_is_mentioned_and_not_used():
    found = read(written("label,score,weight", "{y},{p},{i}"))
    assert not found.sums
    assert "“weight” was not used" in notes_of(found)


def test_other_columns_line_up_with_the_rows_from_any_thread():
    source = table("label,score,site,age\n1,0.9,a,30\n0,0.1\n0,,b,\n\n1,0.3,,7\n")
    with ThreadPoolExecutor(4) as pool:
        sites = list(pool.map(lambda _: source.text("site").to_pylist(), range(8)))
    assert sites == [["a", "b", None]] * 8
    np.testing.assert_array_equal(source.numbers("age"), [30, np.nan, 7])
    assert source.numbers("site") is None
    assert source.lines(np.arange(3)).tolist() == [2, 4, 6]
    assert source.preview(1).to_numpy().tolist() == [["1", "0.9", "a", "30"]]


def test_a_clean_file_is_read_without_pandas():
    script = (
        "import sys; from cutline.reading import *; from cutline.settings import Settings as S\n"
        f"read_predictions(open_table(Source('a', {CLEAN.encode()!r}), S()), S())\n"
        "print('pandas' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.strip() == "False"


@pytest.mark.parametrize("lines", [3, 40, 300])
@pytest.mark.parametrize("step", ["Step {} of it", "one; two; {}", "| a | {} |", "x,{}"])
def test_replies_over_many_lines_do_not_decide_the_separator(lines, step):
    reply = "\n".join(step.format(each) for each in range(lines))
    assert_the_seven(read(written("reply,label,score", f'"{reply}",{{y}},{{p}}')))
