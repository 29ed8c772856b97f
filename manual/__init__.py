"""What makes the generated pages and the pictures in docs/."""

from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
