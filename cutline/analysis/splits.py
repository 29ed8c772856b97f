"""Choosing a threshold on some rows, so that the others can confirm it."""

from dataclasses import dataclass, replace

from cutline.analysis.dividing import by_role, others
from cutline.analysis.slices import Slice
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.detect.class_names import key_of

_MOST_PARTS = 100


@dataclass(frozen=True, eq=False)
class Split:
    """`parts` has every part by name, and `tuned_on` names the one that is `tuning`."""

    tuned_on: str
    confirming: Slice
    parts: dict[str, Slice]

    @property
    def tuning(self) -> Slice:
        return self.parts[self.tuned_on]


def split_of(whole: Slice, tune_on: str | None) -> Split | None:
    dataset, column = whole.dataset, whole.dataset.about.roles.get("split")
    if (other := dataset.tuning) is not None:
        tuning = replace(whole, dataset=other, rows=other.all, target=other.target)
        return Split("tuning", whole, {"tuning": tuning, "confirming": whole})
    if column is None:
        return None
    values = by_role(whole.bare, "split", _MOST_PARTS)
    alike = [name for name in values if tune_on is not None and key_of(name) == key_of(tune_on)]
    if (name := tune_on if tune_on in values else alike[0] if len(alike) == 1 else None) is None:
        lacks = "" if tune_on is None else f" and no {quoted(tune_on)}"
        raise Refusal(
            f"{quoted(column)} has {listed(list(values))}{lacks}. "
            "Say which of them to choose the threshold on.",
            "tune_on",
            list(values),
        )
    parts = {each: replace(whole, rows=rows) for each, rows in values.items()}
    rest = [rows for each, rows in values.items() if each != name]
    confirming = others(whole.bare, values[name]) if rest[1:] else rest[0]
    return Split(name, replace(whole, rows=confirming), parts)
