"""Tools whose names for columns would mislead. Each recogniser says what its tool means by them."""

from collections.abc import Iterator, Mapping

from cutline.reading.detect.agreement import are_bands
from cutline.reading.detect.profile import Profile, looks_like_confidence

Columns = Mapping[str, Profile]
"""By their titles."""
Meanings = Iterator[tuple[Profile, str]]
"""A column, and a name that says what it holds."""


def _pycaret_2(columns: Columns) -> Meanings:
    """`Label` is the prediction, and `Score` its confidence or the probability it was cut from."""
    label, score = columns.get("Label"), columns.get("Score") or columns.get("Score_1")
    if not (label and score and score.is_share and score.numbers is not None):
        return
    rest = [c for c in columns.values() if c.is_categorical and c.sides == label.sides]
    is_own = looks_like_confidence(score.finite) or are_bands(label.codes, score.numbers)
    if len(rest) > 1 and (is_own or len(label.values) > 2):
        yield label, "predicted label"


def _openml(columns: Columns) -> Meanings:
    """`correct` is the right class. Elsewhere it says whether the model was right."""
    correct, said = columns.get("correct"), columns.get("prediction")
    if not (correct and said and said.sides <= correct.sides):
        return
    if not correct.is_yes_or_no or {"repeat", "fold"} <= columns.keys():
        yield correct, "label"


def _benchmark(columns: Columns) -> Meanings:
    """Beside a question's `answer`, a `response` is the language model's."""
    answer, response = columns.get("answer"), columns.get("response")
    if answer and response and response.is_categorical and answer.sides & response.sides:
        yield response, "predicted"


def _sas(columns: Columns) -> Meanings:
    """`Obs` numbers the rows of a listing, and a case goes into the class in `I_Target`."""
    for column in columns.values():
        if column.words == ("obs",) and column.distinct == column.rows > 3:
            yield column, "row"
        elif column.words[:1] == ("i",) and column.words[1:]:
            yield column, f"predicted {' '.join(column.words[1:])}"


def _weka(columns: Columns) -> Meanings:
    """Its margin is measured from the true class."""
    return ((c, "residual") for c in columns.values() if c.words == ("prediction", "margin"))


def _broom(columns: Columns) -> Meanings:
    """`.hat` is a row's leverage."""
    return ((c, "residual") for c in columns.values() if c.words == ("hat",))


_RECOGNISERS = (_pycaret_2, _openml, _benchmark, _sas, _weka, _broom)


def as_meant(columns: Mapping[str, Profile]) -> dict[str, Profile]:
    """The same columns, with plain words in place of a tool's own."""
    titled = {each.title: each for each in reversed(list(columns.values()))}
    found = (pair for recognise in _RECOGNISERS for pair in recognise(titled))
    return {**columns, **{column.name: column.called(meaning) for column, meaning in found}}
