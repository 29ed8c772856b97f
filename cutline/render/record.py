"""What a brief carries so that Cutline can reopen it, and whether some data is that brief's."""

from dataclasses import replace

from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.reading.strata import has_sample_weight
from cutline.render.exports import pinned
from cutline.render.privacy import joined_tables
from cutline.settings import Settings
from cutline.settings.briefs import FORMAT, RECORD_META, VERSION_META, NamedFile, Record


def brief_meta(dataset: Dataset, settings: Settings) -> dict[str, str]:
    """Give the dataset as it was read, before any pooling."""
    # Arrays have made-up column names, which no file would match.
    is_file = dataset.about.sha256 is not None
    values = (pinned(dataset, settings) if is_file else settings).chosen()
    main = (dataset.tuning or dataset).about
    is_labelled_here = has_sample_weight(main) and main.name.endswith("-labels.csv")
    record = Record("", values, files_of(dataset), main.corrected, is_labelled_here)
    return {VERSION_META: str(FORMAT), RECORD_META: record.to_json()}


def files_of(dataset: Dataset) -> tuple[NamedFile, ...]:
    main = dataset.tuning or dataset
    files = [NamedFile("main", main.about.name, main.about.sha256)]
    if dataset.tuning:
        files.append(NamedFile("confirming", dataset.about.name, dataset.about.sha256))
    for each in joined_tables(main):
        source = each.origin.source
        files.append(NamedFile("joined", each.name, source.sha256 if source else None))
    return tuple(files)


def comparison(dataset: Dataset, record: Record) -> tuple[str, bool]:
    files = [(each.name, each.sha256) for each in files_of(dataset)]
    return record.comparison(files, (dataset.tuning or dataset).about.corrected)


def compared(dataset: Dataset, record: Record | None) -> Dataset:
    """With a note on whether it is the data that a brief was made from."""
    if record:
        text, is_same = comparison(dataset, record)
        note = Note("{text}", "info" if is_same else "warning", text=text)
        for each in (dataset, *dataset.labels.values()):
            each.about = replace(each.about, notes=(*each.about.notes, note))
    return dataset
