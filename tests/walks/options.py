"""Random sets of three to six options, each through the summary, the JSON and the brief.

A set is refused with a message, or all three are made and agree.

    python -m tests.walks.options SETS [SEED]
"""

import json
import random
import re
import sys
import traceback
import warnings
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cutline
from cutline.core import measuring, tuning
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.settings import OPTIONS
from cutline.settings.values import OneOf, switch
from tests.walks.files import ANIMALS, GUESSES, LABELS, PAYMENTS, RATINGS

# By the option's name, or else by its kind.
VALUES = {
    **{"score": ["probability", "margin", ["probability", "margin"]], "positive": ["ok", "cat"]},
    **{"weight": ["size"], "count": ["size"], "amount": ["amount"], "cluster": ["customer"]},
    **{"split": ["cohort"], "folds": ["region"], "date": ["date"], "volume": [1, 1000]},
    **{"best": ["f1", "mcc", "recall", "specificity"], "beta": [0.5, 3], "max_per_day": [0, 1, 5]},
    **{"confidence": [0.6, 0.95], "prevalence": [0.002, 0.5], "band_names": ["no,maybe,yes"]},
    **{"where": ["region=north", "label=ok", "label=fraud", "amount>850", "probability>0.9"]},
    **{"model_threshold": ["probability=0.35"], "COLUMN": ["region", "amount", "date", "id"]},
    **{"NUMBER": [0, 0.3, 0.6, 2], "SHARE": [0, 0.2, 0.7, 1], "COST": [0, 5, 400]},
    **{"AMOUNT": [0, 30, "40%"], "MODEL": ["probability", "margin"], "WORD": ["<b>é"]},
}
# Without its companions an option is only refused, or noted as unused.
TOGETHER = (
    {"best": "cost", "cost_fn": 50, "cost_fp": 4},
    {"best": "cost", "cost_fn": 50, "cost_fp": 9, "cost_review": 2},
    {"best": "profit", "value_tp": 60, "cost_flag": 12},
    {"best": "review", "min_npv": 0.9, "min_precision": 0.7},
    {"threshold": 0.6, "review_threshold": 0.3},
    {"score": ["probability", "margin"], "baseline": "margin"},
    {"date": "date", "max_per_day": 1},
    {"amount": "amount", "cost_fn_share": 1, "cost_fp": 5},
    {"split": "cohort", "tune_on": "early"},
    {"group": "region", "each_group": True, "min_recall": 0.6},
)


@contextmanager
def few_resamples():
    with (
        patch.object(measuring, "MATRIX_RESAMPLES", 40),
        patch.object(tuning, "TUNING_RESAMPLES", 4),
    ):
        yield


def _values(name):
    option = OPTIONS[name]
    if isinstance(option.parse, OneOf):
        return option.parse
    return [True] if option.parse is switch else VALUES.get(name, VALUES.get(option.metavar))


def random_options(random):
    size = random.randint(3, 6)
    options = dict(random.choice(TOGETHER)) if random.random() < 0.6 else {}
    rare = ("label", "each_label", "predicted", "model_column", "id", "score_means")
    names = [name for name in OPTIONS if _values(name) and name not in rare]
    while len(options) < size:
        name = random.choice([*names * 3, *rare, *["where", "group"] * 6])
        options.setdefault(name, random.choice(_values(name)))
    return options


def outcome(path, options):
    """Returns "refused" or "made". A fault raises."""
    try:
        result = cutline.evaluate(path, **options)
    except Refusal:
        return "refused"
    summary, found = str(result), json.loads(json.dumps(result.to_dict(), allow_nan=False))
    try:
        result.save_brief(brief := path.with_suffix(".html"))
    except Refusal as refusal:
        # With several labels the group is noted as unused, and only the brief looks it up.
        assert found["labels"] and refusal.setting in ("group", "group_as"), refusal
        return "refused"
    text = re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", brief.read_text(encoding="utf-8"))
    for name, shown in (("summary", summary), ("brief", text)):
        raw = re.search(r".{0,60}(\bnan\b|\binf\b|[a-z,:] None\b[^ ]).{0,30}", shown)
        assert not raw, f"The {name} has a raw value: {raw[0]}"
        if "tp" in (found.get("counts") or {}) and found["input"]["positive"]:
            assert numerals.count(found["counts"]["tp"]) in shown, f"The {name} lacks the catches"
    return "made"


def try_sets(folder, sets, seed, on_fault):
    pick, counts = random.Random(seed), Counter()
    for number in range(1, sets + 1):
        file = pick.choice([*[PAYMENTS] * 12, RATINGS, ANIMALS, LABELS, GUESSES])
        (path := folder / file.name).write_bytes(file.data)
        options = random_options(pick)
        try:
            with few_resamples(), warnings.catch_warnings(action="error", category=RuntimeWarning):
                counts[outcome(path, options)] += 1
        except Exception:
            on_fault(f"{file.name} with {options}\n{traceback.format_exc(-3)}")
        if number % 50 == 0:
            print(f"{number} sets: {dict(counts)}", flush=True)
    return counts


if __name__ == "__main__":
    sets, seed = map(int, [*sys.argv[1:], 0][:2])
    with TemporaryDirectory() as folder:
        try_sets(Path(folder), sets, seed, lambda said: print(said, flush=True))
