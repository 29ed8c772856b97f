"""Packages that only some users need."""

import sys
from importlib import import_module
from typing import Any


def extra(module: str) -> Any:
    """Import it, or say what to install."""
    try:
        return import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        package = {"sklearn": "scikit-learn"}.get(name, name)
        install = f"{sys.executable} -m pip install {package}"
        raise ImportError(f"This needs {package}. Install it with: {install}") from error
