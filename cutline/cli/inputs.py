"""Loading the files that a command names."""

from argparse import Namespace
from typing import TYPE_CHECKING

from cutline.cli.output import refuse_overwriting
from cutline.data.refusal import Refusal
from cutline.settings import Settings

if TYPE_CHECKING:
    from cutline.data.dataset import Dataset


def load_named(arguments: Namespace, settings: Settings, output: str | None = None) -> "Dataset":
    if not arguments.files:
        raise Refusal("Name a file of predictions, or write - to read standard input.")
    given = [*arguments.files, arguments.labels_file, arguments.confirm_file]
    if given.count("-") > 1:
        raise Refusal("Standard input can be read only once. Save the other data to a file.")

    from cutline.loading import load, standard_input

    data, *others, labels, confirm = (standard_input() if each == "-" else each for each in given)
    if output:
        refuse_overwriting(output, [data, *others, labels, confirm, arguments.settings])
    return load(data, settings, labels=labels, others=others, progress=True, confirm=confirm)
