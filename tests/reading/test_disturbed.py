"""Unrelated columns, another order and another spelling give the same result, or a question."""

import re

import numpy as np
import pytest

from cutline.data.refusal import Refusal
from tests.reading.simulated_files import BEST, KIND, ROWS, SHARES, TOP, D, P, Q, Y, columns, named
from tests.reading.support import read

MAIL, SAID = (named(each, "ham", "spam") for each in (Y, D))
PET = named(Y, "cat", "dog")
GRADES = ("oak", "elm", "ash", "fir")
TRIES = 20
LAYOUTS = [
    {"label": Y, "score": P},
    {"y_true": Y, "y_pred": D, "y_prob": P},
    {"left": Y, "probability": P},
    {"churn": Y, "risk_score": np.log(P / Q)},
    {"target_dropout": Y, "dropout_proba": P},
    {"final_label": Y, "gpt_label": D},
    {"actual": MAIL, "predicted": SAID},
    {"outcome": MAIL, "prediction": SAID, "confidence": TOP},
    {"true_label": MAIL, "predicted_label": named(D, "LABEL_0", "LABEL_1"), "score": TOP},
    {"label": PET, "scored_labels": named(D, "cat", "dog"), "scored_probabilities": P},
    {"correct": MAIL, "prediction": SAID, "confidence_ham": Q, "confidence_spam": P},
    {"kind": named(KIND, *GRADES)} | {f"prob_{n}": SHARES[:, k] for k, n in enumerate(GRADES)},
    {"label": KIND + 1} | {f"prob_{k}": SHARES[:, k] for k in range(4)},
    {"species": named(KIND, *GRADES), "predicted": named(BEST, *GRADES)},
    {"actual": Y, "prob_tree": P, "prob_net": P**2},
    {"actual": Y * (1 + KIND), "predicted": D == 1},
    {"actual": Y, "prob_calm": Q, "prob_storm": P, "predicted": D},
    {"churn": Y, "kept": P > 0.3, "score": P},
    {f"true_{k}": (k == KIND) * 1 for k in range(4)}
    | {f"pred_{k}": SHARES[:, k] for k in range(4)},
]
UNRELATED = {
    "status default class response is_member has_partner result smoker": lambda r: r.integers(
        0, 2, ROWS
    ),
    "purchase mobile event": lambda r: r.choice(["yes", "no"], ROWS),
    "category region channel model": lambda r: r.choice(["north", "south", "east"], ROWS),
    "z_score t_score": lambda r: r.normal(size=ROWS).round(2),
    "rating stars pclass": lambda r: r.integers(1, 6, ROWS),
    "ratio discount humidity ip_share": lambda r: r.random(ROWS).round(3),
    "age credit_score amount": lambda r: r.integers(18, 900, ROWS),
    "customer_id email": lambda r: [f"u{each}" for each in r.permutation(ROWS)],
    "version source comment": lambda r: r.choice(["", "1", "v2"]),
}
SPELLINGS = [str, str.upper, str.title, lambda name: name.replace("_", " "), " {} ".format,
             lambda name: re.sub("_([a-z])", lambda found: found[1].upper(), name)]  # fmt: skip


def outcome(found, order):
    """Each of the original rows' truth and prediction, whatever the classes' spelling."""
    back, names = np.argsort(order), np.array([each.casefold() for each in found.about.classes])
    scores = [found.scores[each] for each in sorted(found.scores, key=str.casefold)]
    given = np.column_stack(scores) if scores else found.class_scores
    said = given if given is not None else names[found.predicted]
    return (
        str(found.about.positive).casefold(),
        names[found.truth][back].tolist(),
        said[back].tolist(),
    )


@pytest.mark.parametrize("place", range(len(LAYOUTS)))
@pytest.mark.sweep
def test_a_disturbed_file_gives_the_same_result_or_a_question(place):
    layout, random = LAYOUTS[place], np.random.default_rng(place)
    wanted, answered = outcome(read(columns(layout)), np.arange(ROWS)), 0
    makers = {name: make for names, make in UNRELATED.items() for name in names.split()}
    for _ in range(TRIES):
        spell, order = SPELLINGS[random.integers(len(SPELLINGS))], random.permutation(ROWS)
        recase = np.char.upper if random.random() < 0.3 else np.asarray
        cells = {n: (recase(c) if c.dtype.kind == "U" else c)[order] for n, c in layout.items()}
        cells = {str(n): makers[n](random) for n in random.choice(list(makers), 4)} | cells
        text = columns({spell(str(name)): cells[name] for name in random.permutation(list(cells))})
        try:
            found = read(text)
        except Refusal as asked:
            is_question = asked.setting and asked.choices
        else:
            is_question, answered = True, answered + 1
            assert outcome(found, order) == wanted, text[:200]
        assert is_question, text[:200]
    # Always asking would also pass. Only a truth with an unfamiliar name deserves it often.
    assert answered >= (1 if "left" in layout else TRIES / 3)
