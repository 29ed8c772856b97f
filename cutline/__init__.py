"""Cutline: see what a classifier's threshold does, and choose one.

The public interface is `cutline.evaluate` and its `Evaluation`, `cutline.metrics.sweep` and the
`cutline` command. Every other module and name is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cutline.api import Evaluation, evaluate

__version__ = "0.1.0"
__all__ = ["Evaluation", "evaluate"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `import cutline` and `cutline --help` stay quick.
    if name in __all__:
        return getattr(import_module("cutline.api"), name)
    if name == "metrics":
        return import_module("cutline.metrics")
    raise AttributeError(f"module 'cutline' has no attribute {name!r}")
