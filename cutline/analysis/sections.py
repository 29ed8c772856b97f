"""The parts of a result that go beyond one model of two classes at one threshold."""

from cutline.analysis.comparisons import comparisons
from cutline.analysis.groups import group_analyses
from cutline.analysis.many_classes import many_classes
from cutline.analysis.probabilities import probability_metrics

__all__ = ["comparisons", "group_analyses", "many_classes", "probability_metrics"]
