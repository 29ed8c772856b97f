"""A dataset and settings, to numbers: slices of rows, rules chosen on them, and measurements."""

from cutline.core.analysis import Analysis
from cutline.core.many_classes import Classes
from cutline.core.several_labels import Labels
from cutline.core.targets import Targets
from cutline.data.dataset import Dataset
from cutline.settings import Settings

__all__ = ["Analysis", "Classes", "Labels", "Targets", "analyse"]


def analyse(dataset: Dataset, settings: Settings) -> Targets:
    kind = Labels if dataset.labels else Classes if dataset.has_many_classes else Targets
    return kind(dataset, settings)
