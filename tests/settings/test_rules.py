"""No option is ignored without a word, alone or beside another. New options join by themselves."""

import warnings
from functools import cache
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import api
from cutline.cli import main
from cutline.core import measuring, tuning
from cutline.loading import load
from cutline.settings import OPTIONS, Settings, flag_of
from cutline.settings.options import EVERY_COLUMN
from cutline.settings.plan import every_requirement
from cutline.settings.requirements import CONFLICTS
from cutline.settings.saved import to_file
from cutline.settings.typed import Options
from cutline.settings.values import OneOf, switch

# A value that makes a difference on these tables: by the option's name, or else by its kind.
VALUES = {
    **{"label": "review", "score": "spare", "predicted": "other", "positive": "no", "id": "ref"},
    **{"weight": "size", "count": "size", "beta": 2, "volume": 1000, "max_flagged": "99%"},
    **{"amount": "size", "confidence": 0.6, "tune_on": "a", "review_threshold": 0.2},
    **{"model_threshold": "probability=0.35", "baseline": "probability"},
    **{"COLUMN": "site", "NUMBER": 0.3, "SHARE": 0.1, "COST": 5, "AMOUNT": 50, "METRIC": "mcc"},
    "score_means": "percent",
    "today_review": 0.1,
    "label_threshold": "spam=0.4",
    "pin": "bold=0.25",
    "MODEL": "probability",
    "WORDS": "no,yes,maybe",
    "CONDITION": "site!=b",
}
# These act on something that these tables or their summaries lack, and are tried on their own.
TRIED_APART = ("decimal", "group_as", "undefined_as_zero", "transpose", "unscored")


def value_of(name):
    option = OPTIONS[name]
    if isinstance(option.parse, OneOf):
        return VALUES.get(name, option.parse[-1])
    return option.parse is switch or VALUES.get(name, VALUES.get(option.metavar, "word"))


@pytest.fixture(
    scope="module", params=["scores", "predicted labels", "many classes", "labels", "apply"]
)
def outcome(request, tmp_path_factory):
    """Gives all that a user sees with some options: the JSON and the summary, or a refusal."""
    random = np.random.default_rng(0)
    names = ["no", "yes", "maybe"] if request.param == "many classes" else ["no", "yes"]
    truth = np.arange(36) % len(names)

    def noisy():
        return np.take(names, np.where(random.random(36) < 0.25, truth[::-1], truth))

    table = pd.DataFrame({"label": np.take(names, truth), "review": noisy()})
    table.loc[0, ["label", "review"]] = None
    table["predicted"], table["other"] = noisy(), noisy()
    if request.param in ("scores", "apply"):
        table["probability"] = (0.3 * truth + 0.7 * random.random(36)).round(2)
    if request.param == "many classes":
        table[[f"prob_{name}" for name in names]] = random.dirichlet([2, 2, 2], 36)
    table = table.assign(ref=[f"r{n}" for n in range(36)], site=[*"abcd"] * 9)
    table["size"] = random.integers(1, 4, 36)
    table.loc[0, "size"] = 1
    table["spare"] = (0.2 * truth + 0.5 * random.random(36)).round(2)
    if request.param == "labels":
        table = table.drop(columns=["label", "predicted"])
        for name, own in (("spam", truth), ("rude", np.arange(36) % 3 == 0)):
            table[name], table[f"{name}_score"] = own * 1, (0.3 * own + 0.7 * random.random(36))
        table.loc[3, "spam"] = None
        table.loc[2, "rude_score"] = -999
    if request.param not in ("scores", "apply"):
        table = table.drop(columns="spare")
    table.to_csv(path := tmp_path_factory.mktemp("rules") / "table.csv", index=False)

    # Reading is most of the work, and most pairs read the table alike.
    read = cache(lambda how: load(path, Settings(**vars(how))))

    @cache
    @patch.object(api, "load", lambda _, settings, *more, **named: read(settings.reading))
    @patch.object(measuring, "MATRIX_RESAMPLES", 40)
    @patch.object(tuning, "TUNING_RESAMPLES", 4)
    def seen(*options):
        try:
            result = cutline.evaluate(path, **{name: value_of(name) for name in options})
            if request.param == "apply":
                with warnings.catch_warnings(action="ignore"):
                    listed = result.apply(path)
                return listed.to_csv(), listed.attrs, str(result), result.to_dict()["input"]
        except ValueError as refusal:
            return refusal
        return result.to_dict(), str(result)

    assert not isinstance(seen(), ValueError), seen()
    return seen


def silently_ignored(outcome, *names):
    found = outcome(*names)
    if isinstance(found, ValueError):
        spellings = [each for name in names for each in (flag_of(name), f"{name}=")]
        is_named = any(each in str(found) for each in spellings)
        return [] if is_named or getattr(found, "setting", None) else [(names, str(found))]
    return [
        (name, "beside", names)
        for name in names
        if name not in TRIED_APART and found == outcome(*(each for each in names if each != name))
    ]


@pytest.mark.sweep
def test_each_option_has_an_effect_a_note_or_a_refusal(outcome):
    ignored = [each for name in OPTIONS for each in silently_ignored(outcome, name)]
    assert not ignored, str(ignored)


@pytest.mark.thorough
@pytest.mark.parametrize("first", list(OPTIONS)[:-1])
def test_each_pair_of_options_works_together_or_says_why_not(outcome, first):
    pairs = [each for each in combinations(OPTIONS, 2) if each[0] == first]
    ignored = [each for pair in pairs for each in silently_ignored(outcome, *pair)]
    assert not ignored, str(ignored)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "sure.csv"
    path.write_text(
        "id,label,guess,sure,prob\na,1,1,0.9,0.9\nb,1,0,0.6,0.4\nc,0,0,0.8,0.2\nd,0,0,0.95,0.05\n"
    )
    return path


def notes(*data, **options):
    return " ".join(cutline.evaluate(*data, **options).to_dict()["input"]["notes"])


def test_the_decimal_mark_settles_a_doubt(tmp_path):
    (path := tmp_path / "marks.csv").write_text("label;score\n1;1,234\n0;987\n")
    results = (cutline.evaluate(path, decimal=mark).to_dict() for mark in ("point", "comma"))
    assert [each["metrics"]["roc_auc"] for each in results] == [1, 0]


def test_zero_stands_for_an_undefined_value_on_request(file):
    options = {"score": "prob", "threshold": 2}
    shown = {str(cutline.evaluate(file, undefined_as_zero=on, **options)) for on in (True, False)}
    assert len(shown) == 2


@pytest.mark.parametrize("truth", ["abab", "abca"])
def test_the_matrix_is_transposed_on_request(truth):
    options = {"predicted": list("aaab"), "positive": None if "c" in truth else "a"}
    results = (cutline.evaluate(list(truth), transpose=on, **options) for on in (0, 0, 1))
    usual, again, turned = (each._repr_html_() for each in results)
    assert usual == again != turned


def test_a_sheet_and_an_id_get_a_note_only_where_they_have_no_use(file):
    said = notes(file, score="prob", sheet="March", id="id")
    assert "(--sheet) was not used" in said
    assert "(--id) was not used" in said
    table, book = pd.read_csv(file), file.with_suffix(".xlsx")
    table[["id", "label"]].to_excel(book, sheet_name="March", index=False)
    scores = table[["id", "prob"]]
    assert "not used" not in notes(scores, labels_file=book, sheet="March", id="id")


def test_a_saved_meaning_stays_with_its_own_score(file, tmp_path):
    saved = Settings(label="label", score="sure", predicted="guess", score_means="confidence")
    (path := tmp_path / "saved.json").write_text(to_file(saved))
    for score in ("sure", "prob"):
        found = cutline.evaluate(file, settings=path, score=score).to_dict()
        assert found["metrics"]["roc_auc"] == 1


def test_a_saved_goal_beside_a_saved_threshold_gets_a_note(file, tmp_path):
    (path := tmp_path / "saved.json").write_text(to_file(Settings(threshold=0.3, best="mcc")))
    assert "(--best) was not used" in notes(file, settings=path, score="prob")


def test_an_edit_clears_more_than_a_flag_over_a_file():
    old = Settings(label="a", positive="x", group="g", threshold=0.3)
    new = {"label": "b", "min_recall": 0.9}
    assert old.edited(**new) == Settings(group="g", **new)
    assert old.overridden(new) == old.changed(**new)
    assert old.edited(sheet="April") == Settings(sheet="April", threshold=0.3)
    assert old.edited(label="a") == old


@pytest.mark.parametrize(
    ("twice", "status"),
    [
        ("--threshold 0.2 --threshold=0.6", 2),
        ("--threshold -1 --threshold -2", 2),
        ("-o - --output other.html", 2),
        ("--threshold 0.2 --threshold 0.20 --min-recall 10% --min-recall 0.1", 0),
        ("--transpose --transpose --where prob>0 --where prob<2", 0),
    ],
)
def test_a_flag_given_twice_is_refused_if_its_values_differ(file, twice, status, capsys):
    command = "report" if twice.startswith("-o") else "evaluate"
    assert main([command, str(file), "--score", "prob", *twice.split()]) == status
    assert ("was given twice" in capsys.readouterr().err) == bool(status)


def test_rules_name_only_options_that_exist():
    named = {name for pair in CONFLICTS for name in pair}
    named |= {name for each in every_requirement() for name in (*each.options, each.remedy)}
    for each in OPTIONS.values():
        named |= {*each.clears, *each.overrides, each.describes}
    assert named - {None, EVERY_COLUMN} <= OPTIONS.keys()


def test_the_typed_options_are_the_declared_ones():
    assert Options.__annotations__.keys() == {
        *OPTIONS,
        "settings",
        "labels_file",
        "confirm_file",
        "sample_weight",
    }
    assert isinstance(cutline.evaluate([0, 1], [0.2, 0.7]), cutline.Evaluation)
