"""A dataset and settings, to numbers: slices of rows, rules chosen on them, and measurements."""

from cutline.analysis.many_classes import ManyClassAnalysis
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Dataset
from cutline.settings import Settings

__all__ = ["Analysis", "ManyClassAnalysis", "analyse"]


def analyse(dataset: Dataset, settings: Settings) -> Analysis | ManyClassAnalysis:
    return (ManyClassAnalysis if dataset.has_many_classes else Analysis)(dataset, settings)
