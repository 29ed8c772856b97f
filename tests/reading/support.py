"""Seven cases that every test writes in its own way, and must read back."""

import numpy as np
import pytest

from cutline.data.refusal import Refusal
from cutline.reading import Source, open_table, read_predictions
from cutline.settings import ReadingSettings

TRUTH = [1, 0, 1, 0, 0, 1, 0]
SCORES = [0.9, 0.2, 0.4, 0.55, 0.1, 0.7, 0.3]


def written(header, row):
    """`row` is a format string over the fields below."""
    lines = [header] if header else []
    for i, (y, p) in enumerate(zip(TRUTH, SCORES, strict=True), 1):
        d, q = int(p >= 0.5), round(1 - p, 2)
        fields = {"i": i, "y": y, "p": p, "q": q, "d": d, "top": max(p, q), "age": 20 + i * i}
        fields |= {"yes": ("no", "yes")[y], "said": ("no", "yes")[d], "true": bool(y)}
        fields |= {"y1": y + 1, "d1": d + 1, "wrong": "+" * (y != d), "odd": i % 2}
        fields |= {"not_y": 1 - y, "y2": 2 - y, "d2": 2 - d}
        fields |= {"comma": str(p).replace(".", ","), "logit": 1.5 + np.log(p / q)}
        lines.append(row.format(pet=("cat", "dog")[y], **fields))
    return "\n".join(lines) + "\n"


CLEAN = written("label,score", "{y},{p}")


def table(content, name="scores.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return open_table(Source(name, data), ReadingSettings(**options))


def read(content, labels=None, others=(), **options):
    return read_predictions(
        table(content, **options),
        ReadingSettings(**options),
        labels and table(labels, "labels.csv"),
        [table(each, "other.csv") for each in others],
    )


def refusal(content, *files, **options):
    with pytest.raises(Refusal) as caught:
        read(content, *files, **options)
    return caught.value


def scores_of(predictions):
    return next(iter(predictions.scores.values())).tolist()


def notes_of(predictions):
    return " ".join(note.text for note in predictions.about.notes)


def assert_the_seven(predictions):
    assert predictions.is_positive.tolist() == [bool(each) for each in TRUTH]
    assert scores_of(predictions) == pytest.approx(SCORES, abs=1e-12)
    assert predictions.about.rows_skipped == 0
