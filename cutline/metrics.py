"""Stands in for the top-level `metrics` package in a checkout. A wheel holds the real one here."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metrics import *
else:
    # By its path, since `import metrics` would find a metrics.py beside the user's script first.
    _spec = spec_from_file_location(__name__, Path(__file__).parents[1] / "metrics" / "__init__.py")
    sys.modules[__name__] = module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
