"""Loading the files that a command names."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from cutline.cli.output import refuse_overwriting
from cutline.data.refusal import Refusal
from cutline.settings import Settings

if TYPE_CHECKING:
    from cutline.data.dataset import Dataset
    from cutline.saved_work import Work


def unpack_work(arguments: Namespace) -> "Work | None":
    """Saved work, if that is the labelled data. Its files join those that the arguments name."""
    # `apply` names the labelled data with --from, and its own files are the new cases.
    named = "labelled" if "labelled" in arguments else "files"
    files, arguments.work, arguments.work_file = getattr(arguments, named), None, None
    if not files:
        return None
    given = [*arguments.files, arguments.labels_file, arguments.confirm_file]
    if [*given, *(files if named == "labelled" else ())].count("-") > 1:
        raise Refusal("Standard input can be read only once. Save the other data to a file.")

    from cutline.saved_work import is_work, open_work

    files[0] = _piped(files[0])
    if is_work(files[0]):
        work = arguments.work = open_work(files[0])
        arguments.work_file, files[:1] = files[0], [work.main, *work.others]
        arguments.labels_file = arguments.labels_file or work.labels
        arguments.confirm_file = arguments.confirm_file or work.confirming
        return work
    return None


def load_named(arguments: Namespace, settings: Settings, output: str | None = None) -> "Dataset":
    if not arguments.files and (brief := arguments.brief):
        names = " and ".join(each.name for each in brief.files)
        raise Refusal(f"{brief.brief} holds no rows. Name the data too: it was made from {names}.")
    if not arguments.files:
        raise Refusal("Name a file of predictions, or write - to read standard input.")

    from cutline.loading import load
    from cutline.render.record import compared
    from cutline.saved_work import refuse_beside

    given = [*arguments.files, arguments.labels_file, arguments.confirm_file]
    data, *others, labels, confirm = files = [_piped(each) for each in given]
    refuse_beside(*files[1:])
    if output:
        refuse_overwriting(output, [*files, arguments.settings, arguments.work_file])
    corrections = arguments.work and arguments.work.corrections
    dataset = load(data, settings, labels, others, True, confirm, corrections)
    return compared(dataset, arguments.brief)


def _piped(file: Any) -> Any:
    from cutline.loading import standard_input

    return standard_input() if file == "-" else file
