"""`Predictions` and `Settings`, to results and the sentences that state them."""

from cutline.analysis.core import Analysis

__all__ = ["Analysis"]
