"""`python -m manual` rewrites the pages that are made from the declarations."""

from manual import DOCS
from manual.generated import pages

for name, text in pages().items():
    (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
