"""Weak spots: where, among all the other columns, does the model fail?"""

from dataclasses import dataclass

from cutline.settings.options import COMPARE, FeatureOptions, option
from cutline.settings.values import switch


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Options(FeatureOptions):
    weak_spots: bool = option(
        False, COMPARE, "Weak spots", "search the other columns for where the model fails", switch,
        searches_columns=True, reveals_values=True)
    # fmt: on
