"""Whether low scores mean positive. It takes a name or the file's decisions, never AUC alone."""

from dataclasses import replace

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import Link
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.confidence import rise_with, scored_high
from cutline.reading.detect.model import Model
from cutline.reading.detect.profile import Profile

_NOT = words.NEGATION - {"without", "un"}
BY_NAME = Note("its name speaks of the other class")


def with_direction(
    model: Model,
    column: Profile,
    label: Profile,
    classes: Classes,
    positive: str,
    decisions: Profile | None,
) -> Model:
    """For two classes. `column` holds the model's score."""
    is_plain = not (model.vector or model.logits or model.ranked or model.confidence)
    if not is_plain or column.numbers is None or positive in model.classes:
        return model
    place, link = classes.names.index(positive), rise_with(column, label, classes)
    link = link if place else link.reversed
    high = scored_high(column, decisions, classes) if decisions else None
    if high == place or link.is_clear:
        return model
    if model.classes or _names_the_opposite(column, label, positive, link):
        return turned(model, column.name, positive, BY_NAME)
    if decisions and high is not None and link.size < 0:
        why = Note("{name} flags its low scores", name=quoted(decisions.name))
        return turned(model, column.name, positive, why)
    is_outlier = positive == "-1" and (column.says(words.OUTLIER) or label.says(words.OUTLIER))
    is_p_value = column.says(words.P_VALUE) or "".join(column.words[-2:]) in words.P_VALUE
    if link.reversed.is_clear and (is_outlier or is_p_value or column.says(words.DISTANCE)):
        why = Note("that is usual for such a score, and the labels agree")
        return turned(model, column.name, positive, why)
    return model


def turned(model: Model, name: str, positive: str, why: Note) -> Model:
    note = Note(
        "Low scores in {name} were taken to mean {positive}, because {why}. {undo}",
        undo="To undo that, use --score-means positive.",
        name=quoted(name),
        positive=quoted(positive),
        why=why,
    )
    return replace(model, lower_is_positive=True, notes=(*model.notes, note))


def negated(name: tuple[str, ...]) -> frozenset[str]:
    """What a name denies: fraud in p_not_fraud."""
    at = next((at for at, word in enumerate(name) if word in _NOT), len(name))
    return frozenset(name[at + 1 :]) - words.GENERIC


def _names_the_opposite(column: Profile, label: Profile, positive: str, link: Link) -> bool:
    sought = words.words_of(positive)
    if words.polarity(positive):
        sought = label.words
    denied = negated(column.words)
    if not _NOT.isdisjoint(sought):
        # Beside a truth called no_show, p_no_show is the score and p_show its opposite.
        return bool(negated(sought)) and negated(sought) == column.subject
    if denied and denied == frozenset(sought) - words.GENERIC:
        return True
    # Where the truth is only called label, the rows must show that 1 is what the name denies.
    if denied and denied <= words.SOUGHT:
        return link.size < 0
    hints = any(len(word) > 2 for word in denied) or column.says(words.ORDINARY - {"none", "norm"})
    return hints and link.reversed.is_clear
