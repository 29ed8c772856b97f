"""Cutline: see what a classifier's threshold does, and choose one.

The public interface is the names in `__all__`, `cutline.metrics.sweep` and the `cutline` command.
Every other module and name is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cutline.api import evaluate, sample
    from cutline.cross_validation import cross_validate
    from cutline.evaluation import Evaluation

__version__ = "0.1.0"
__all__ = ["Evaluation", "cross_validate", "evaluate", "sample"]
_HOMES = {
    "Evaluation": "evaluation",
    "cross_validate": "cross_validation",
    "evaluate": "api",
    "sample": "api",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `import cutline` and `cutline --help` stay quick.
    if name in _HOMES:
        return getattr(import_module(f"cutline.{_HOMES[name]}"), name)
    if name == "metrics":
        return import_module("cutline.metrics")
    raise AttributeError(f"module 'cutline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "metrics", "__version__"]
