"""Models: is the new one better?"""

from dataclasses import dataclass

from cutline.registry import Page
from cutline.settings.options import COMPARE, FeatureOptions, option
from cutline.settings.requirements import Effect, Requirement
from cutline.settings.values import OneOf

PAGE = Page("models", "Models")


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Options(FeatureOptions):
    compare_at: str | None = option(
        None, COMPARE, "The way to compare", "recall, workload, best or own: where models meet",
        OneOf(("recall", "workload", "best", "own")), "WAY")
    # fmt: on


REQUIREMENTS = (
    Requirement(
        ("compare_at",),
        lambda _, about: len(about.scores) > 1,
        "there is only one model",
        Effect.NOTED,
    ),
)
