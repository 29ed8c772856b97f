"""`Predictions` and `Settings`, to results and the sentences that state them."""

from cutline.analysis.two_classes import Analysis

__all__ = ["Analysis"]
