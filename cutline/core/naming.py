"""What to call the cases, the positives and the score."""

import re

from cutline.core.slices import Slice
from cutline.data.words import Noun, Words
from cutline.settings import Settings

_SAYS_NOTHING = re.compile(r"[\d.+\-]+|true|false|yes|no|y|n|t|f|pos|positive", re.IGNORECASE)


def words_for(slice: Slice, settings: Settings) -> Words:
    about = slice.dataset.about
    case, name = Noun.of(settings.cases.strip() or "cases"), about.classes[slice.target]
    if settings.positive_name.strip() and about.positive is not None:
        positive = Noun.of(settings.positive_name)
    elif len(about.classes) > 2 or not _SAYS_NOTHING.fullmatch(name):
        positive = Noun(f"“{name}” {case.one}", f"“{name}” {case.many}")
    else:
        positive = Words.positive
    sign = "≤" if slice.lower_is_positive else "≥"
    return Words(
        case,
        positive,
        slice.model or "score",
        settings.unit.strip(),
        sign,
        settings.currency.strip() or about.currency,
        settings.covers.strip(),
        about.ratings,
        about.sampled is not None,
    )
