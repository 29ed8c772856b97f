"""A dataset and settings, to numbers: slices of rows, rules chosen on them, and measurements."""

from cutline.analysis.many_classes import ManyClassAnalysis
from cutline.analysis.several_labels import LabelsAnalysis
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Dataset
from cutline.settings import Settings

__all__ = ["Analysis", "LabelsAnalysis", "ManyClassAnalysis", "analyse"]


def analyse(dataset: Dataset, settings: Settings) -> Analysis | ManyClassAnalysis:
    if dataset.labels:
        return LabelsAnalysis(dataset, settings)
    return (ManyClassAnalysis if dataset.has_many_classes else Analysis)(dataset, settings)
