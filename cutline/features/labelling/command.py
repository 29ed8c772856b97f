"""`cutline sample`."""

from collections.abc import Sequence
from pathlib import Path

from cutline.cli.flags import Parser, settings_of
from cutline.cli.output import refuse_overwriting, refuse_replacing, say
from cutline.data.messages import printable
from cutline.data.refusal import Refusal
from cutline.settings import OPTIONS


def sample(argv: Sequence[str]) -> int:
    """Write the unlabelled cases that are most worth labelling."""
    parser = Parser(
        "cutline sample",
        "NEW -o FILE [-n 200] [options]",
        "Write the cases that are most worth labelling, with an empty column `label`.",
    )
    parser.add_output("FILE", "a .csv, .xlsx or .parquet file")
    parser.add_argument("-n", default="200", help="how many cases (default: %(default)s)")
    parser.add_argument("--seed", default="0", help="another seed draws another sample")
    arguments = parser.read(argv)
    if len(arguments.files) != 1 or arguments.labels_file or arguments.confirm_file:
        raise Refusal("Name one file, with a score for each case. It needs no labels.")
    if not (output := arguments.output):
        raise Refusal("Say where to write the sample, as in -o sample.xlsx.")

    from cutline.features.labelling.sample import LABEL, refuse_unused, sample_of
    from cutline.loading import new_table
    from cutline.render.saving import save
    from cutline.render.table_files import writer_for

    named, settings = arguments.files[0], settings_of(arguments)
    refuse_unused([name for name in OPTIONS if getattr(arguments, name) is not None])
    write, source = writer_for(output, "sample"), arguments.files[0]
    refuse_overwriting(output, [named, source, arguments.settings])
    refuse_replacing(output, arguments.force)
    drawn = sample_of(new_table(source, settings), settings, arguments.n, arguments.seed)
    data, notes = write(drawn.table())
    save(Path(output), data)
    lines = [
        f"Wrote {output}, with {len(drawn.rows):,} of {len(drawn.cases.rows):,} cases.",
        f"Fill in “{LABEL}” with yes or no, from the top down. You may stop early, if you keep "
        "the other rows. Then open the file in Cutline.",
    ]
    for note in (*drawn.notes, *notes):
        lines.append(f"{'Warning' if note.level == 'warning' else 'Note'}: {note.text}")
    say("\n".join(map(printable, lines)))
    return 0


COMMANDS = {"sample": sample}
