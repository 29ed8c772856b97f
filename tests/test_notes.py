import ast
from pathlib import Path

import pytest

import cutline
from cutline.data.notes import Note, Private
from cutline.data.phrases import quoted
from cutline.loading import load
from cutline.settings import Settings


def test_redaction_hides_cells_and_keeps_names_and_numbers():
    reason = Note("{cell} is in {column}", cell=Private("a” {x}", "b"), column=quoted("{id}"))
    note = Note("Line {line:,}: {reason}.", "warning", "switch", line=1200, reason=reason)
    assert note.text == "Line 1,200: “a” {x}” and “b” is in “{id}”."
    assert note.redacted() == Note("Line 1,200: “…” is in “{id}”.", "warning", "switch")


def built_templates(source):
    """The lines where a `Note` is made from anything but fixed text."""
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}

    def is_fixed(node):
        if isinstance(node, ast.IfExp):
            return is_fixed(node.body) and is_fixed(node.orelse)
        if not isinstance(node, ast.Name):
            return isinstance(node, ast.Constant)
        scope = node
        while not isinstance(scope, ast.FunctionDef | ast.Module):
            scope = parents[scope]
        stores = [
            each
            for each in ast.walk(scope)
            if isinstance(each, ast.Name) and each.id == node.id and isinstance(each.ctx, ast.Store)
        ]
        return bool(stores) and all(is_fixed(assigned_to(each)) for each in stores)

    def assigned_to(target):
        parent = parents[target]
        if isinstance(parent, ast.Tuple) and isinstance(whole := assigned_to(parent), ast.Tuple):
            return whole.elts[parent.elts.index(target)]
        return parent.value if isinstance(parent, ast.Assign) else None

    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        called, first = ast.unparse(call.func), call.args[0] if call.args else None
        if called == "Note" and not is_fixed(first):
            yield call.lineno
        if called == "map" and ast.unparse(first) == "Note":
            yield call.lineno


@pytest.mark.parametrize(
    "source",
    [
        'Note(f"{cell} is wrong.")',
        'Note(cell + " is wrong.")',
        'Note("{} is wrong.".format(cell))',
        'text, level = f"{cell}.", "info"\nNote(text, level)',
        'text = "Wrong: "\ntext += cell\nNote(text)',
        "def note(text):\n    return Note(text)",
        "map(Note, texts)",
    ],
)
def test_a_built_template_is_found(source):
    assert list(built_templates(source))


@pytest.mark.sweep
def test_every_template_in_the_source_is_fixed_text():
    """Redaction sees only a note's arguments, so a cell inside a template would be disclosed."""
    files = [each for each in Path(cutline.__file__).parent.rglob("*.py") if each.stem != "notes"]
    found = {each: list(built_templates(each.read_text("utf-8"))) for each in files}
    assert {file: lines for file, lines in found.items() if lines} == {}


def test_no_cell_of_an_untidy_pair_of_files_outlasts_redaction(tmp_path):
    rows = "".join(f"case{at},{at / 40}\n" for at in range(30))
    scores, labels = tmp_path / "scores.csv", tmp_path / "labels.csv"
    scores.write_text(
        f"Run by SECRET-1\n\nid,score\nlate,SECRET-2\n{rows}SECRET-3,0.5\nChecked by SECRET-4\n"
    )
    labels.write_text("id,label\nlate,1\n" + "".join(f"case{at},{at % 2}\n" for at in range(30)))
    notes = load(scores, Settings(), labels).about.notes
    assert all(any(f"SECRET-{at}" in each.text for each in notes) for at in (1, 2, 3, 4))
    assert not any("SECRET" in each.redacted().text for each in notes)
