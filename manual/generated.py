"""The pages that are made from the declarations."""

from cutline.lessons import glossary
from manual import combinations, json_keys, library, options

NOTICE = "<!-- Made by `python3 tasks.py docs`. Edit the declarations, and not this page. -->"


def pages() -> dict[str, str]:
    makers = {
        "options.md": options.page,
        "combinations.md": combinations.page,
        "json.md": json_keys.page,
        "library.md": library.page,
        "glossary.md": glossary.markdown,
    }
    return {name: f"{make().rstrip()}\n\n{NOTICE}\n" for name, make in makers.items()}
