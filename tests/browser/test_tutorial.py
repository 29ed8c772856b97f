import re

from manual import DOCS
from manual.pictures import follow_tutorial


def test_the_tutorial_leads_to_an_approved_brief_past_each_of_its_pictures(page, server, tmp_path):
    shown = re.findall(r"\(pictures/(\w+)\.png\)", (DOCS / "tutorial.md").read_text("utf-8"))
    assert [name for name, _ in follow_tutorial(page, server.url, tmp_path)] == shown
