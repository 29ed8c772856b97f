"""`Predictions` and `Settings`, to results and the sentences that state them."""

from cutline.analysis.core import Analysis
from cutline.analysis.dataset import Dataset

__all__ = ["Analysis", "Dataset"]
