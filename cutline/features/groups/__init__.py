"""Groups: who bears the mistakes?"""

from dataclasses import dataclass

from cutline.registry import Page
from cutline.settings.options import COMPARE, GOAL, FeatureOptions, Scope, option
from cutline.settings.requirements import LIMITS, Effect, Requirement, given
from cutline.settings.values import OneOf, switch, text

PAGE = Page("groups", "Groups")


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Options(FeatureOptions):
    group: str | None = option(
        None, COMPARE, "The group column", "results for each value of this column", text, "COLUMN",
        with_arrays="array", divides=True, reveals_values=True)
    group_as: str | None = option(
        None, COMPARE, "The kind of groups", "codes or ranges, for a group column of numbers",
        OneOf(("ranges", "codes")), "KIND", describes="group", reveals_values=True)
    cross: str | None = option(
        None, COMPARE, "The second group column", "split each group by this column too", text,
        "COLUMN", with_arrays="array", divides=True, reveals_values=True)
    each_group: bool = option(
        False, GOAL, "Checking each group", "check the limits in every group too", switch,
        scope=Scope.CLASS)
    # fmt: on

    @property
    def columns(self) -> list[str]:
        return [each for each in (self.group, self.cross) if each]


_NO_GROUP = "no group column was given"
REQUIREMENTS = (
    Requirement(("cross", "each_group"), given("group"), _NO_GROUP, remedy="group"),
    Requirement(("group_as",), given("group"), _NO_GROUP, Effect.NOTED),
    Requirement(("each_group",), given(*LIMITS), "there is no limit", Effect.NOTED),
)
