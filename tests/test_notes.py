from cutline.data.notes import Note, Private
from cutline.data.phrases import quoted


def test_redaction_hides_cells_and_keeps_names_and_numbers():
    reason = Note("{cell} is in {column}", cell=Private("a” {x}", "b"), column=quoted("{id}"))
    note = Note("Line {line:,}: {reason}.", "warning", "switch", line=1200, reason=reason)
    assert note.text == "Line 1,200: “a” {x}” and “b” is in “{id}”."
    assert note.redacted() == Note("Line 1,200: “…” is in “{id}”.", "warning", "switch")
