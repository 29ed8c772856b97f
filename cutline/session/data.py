"""The data that a viewer has open: a sample, the served file, or their own upload."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from cutline.data.budget import claim
from cutline.data.cache import Cache
from cutline.data.dataset import MOST_REMEMBERED_BYTES, Dataset
from cutline.data.refusal import Refusal
from cutline.reading import Source, Table, open_table, read_predictions
from cutline.reading.confirming import confirming
from cutline.reading.corrections import Corrections
from cutline.reading.joined import joined_in
from cutline.session.samples import Sample
from cutline.settings import ReadingSettings, Settings

Progress = Callable[[float, str], None]

_samples = Cache(160 * 2**20)


@dataclass(frozen=True)
class Files:
    """`labels` holds the truth when `main` does not, and `others` hold more models' scores."""

    main: Source
    labels: Source | None = None
    others: tuple[Source, ...] = ()
    confirming: Source | None = None
    """Other cases, on which a threshold that was chosen on `main` is confirmed."""
    corrections: Corrections | None = None

    @staticmethod
    def behind(dataset: Dataset, has_labels_file: bool) -> "Files | None":
        """The files that a dataset was read from, when they are all still in memory."""
        if dataset.tuning:
            first, second = Files.behind(dataset.tuning, has_labels_file), _source_of(dataset)
            return replace(first, confirming=second) if first and second else None
        table = dataset.predictions.columns if dataset.predictions else None
        if not isinstance(table, Table) or table.origin.source is None:
            return None
        links = joined.links if (joined := joined_in(table)) else ()
        others = [source for each in links if (source := each.table.origin.source)]
        if len(others) < len(links):
            return None
        labels = others.pop() if has_labels_file else None
        return Files(table.origin.source, labels, tuple(others), None, dataset.about.corrections)

    def read(self, how: ReadingSettings, progress: Progress | None = None) -> Dataset:
        if second := self.confirming:
            tuning = replace(self, confirming=None).read(how, progress)
            both = confirming(tuning, how, lambda alike: Files(second).read(alike, progress))
            claim(_parsed_bytes, _bytes_of(both))
            return both
        labels = open_table(self.labels, how) if self.labels else None
        others = [open_table(each, how) for each in self.others]
        table = open_table(self.main, how)
        rows = sum(each.rows_roughly() for each in (table, labels, *others) if each is not None)
        claim(_parsed_bytes, _parsed_bytes(rows, len(how.score)))
        found = read_predictions(table, how, labels, others, progress)
        dataset = Dataset.of(self.corrections.over(found) if self.corrections else found)
        claim(_parsed_bytes, _bytes_of(dataset))
        return dataset

    def more_columns(self, how: ReadingSettings) -> list[str]:
        """The names in the files beside the main one. A file that cannot be opened has none."""
        names: list[str] = []
        for source in filter(None, (self.labels, *self.others)):
            with suppress(Refusal):
                names += open_table(source, how).names
        return names

    @property
    def nbytes(self) -> int:
        sources = (self.main, self.labels, self.confirming, *self.others)
        return sum(len(each.data) for each in sources if each)


@dataclass(frozen=True, eq=False)
class Data:
    """`settings` are those that it opens with. Without `files` it cannot be read another way."""

    kind: Literal["sample", "served", "upload"]
    dataset: Dataset
    settings: Settings
    files: Files | None = None
    sample: Sample | None = None
    shows_rows: bool = True
    for_class: Callable[[str | None], Dataset] | None = None
    """Where rows are hidden: the same columns with another positive class, which reveals none."""
    is_own: bool = False
    """Whether it was read for one viewer alone, and so counts against the memory for uploads."""

    @property
    def table(self) -> Table | None:
        """The file's own rows and columns, when this viewer may see them."""
        rows = self.dataset.predictions
        columns = rows.columns if rows and self.shows_rows else None
        return columns if isinstance(columns, Table) else None

    @property
    def joined_columns(self) -> dict[str, tuple[int, str]]:
        """For each column of a further file of scores: that file's place, and its name there."""
        table, files = joined_in(self.table), self.files
        parts = table.renamed[: len(files.others)] if files and table else []
        return {new: (place, old) for place, own in enumerate(parts) for old, new in own.items()}

    @property
    def key(self) -> str:
        """The same however it is read. A viewer has one upload at a time."""
        return self.sample.id if self.sample else self.kind

    def lacks(self, settings: Settings) -> dict[str, str]:
        """Each option that would divide the rows by a column that is not here, with the reason."""
        missing = {n: each for n, each in settings.dividing.items() if not self.has_column(each)}
        return {n: f"It has no column “{each}” to group by." for n, each in missing.items()}

    def has_column(self, name: str) -> bool:
        rows = self.dataset.predictions
        return bool(rows and rows.columns is not None and name in rows.columns.names)

    @property
    def nbytes(self) -> int:
        """Roughly: the bytes, the columns parsed from them, the tallies and the results."""
        table = self.table
        kept = max(self.files.nbytes if self.files else 0, 0 if table is None else table.nbytes)
        # A sample is weighed only as it enters its cache, so it is charged all that it may grow to.
        results = MOST_REMEMBERED_BYTES if self.sample else self.dataset.remembered_bytes
        return kept + results + _bytes_of(self.dataset)


def _source_of(dataset: Dataset) -> Source | None:
    table = dataset.predictions.columns if dataset.predictions else None
    return table.origin.source if isinstance(table, Table) else None


def _bytes_of(dataset: Dataset) -> int:
    own = _parsed_bytes(dataset.about.rows, len(dataset.about.scores or dataset.labels))
    return own + (_bytes_of(dataset.tuning) if dataset.tuning else 0)


def _parsed_bytes(rows: int, models: int) -> int:
    return rows * (24 + 40 * max(1, models))


def sample_data(sample: Sample, how: ReadingSettings | None = None) -> Data:
    """A sample, read once for all viewers."""
    reading = how or sample.settings.reading

    def read() -> Data:
        files = Files(Source.from_path(sample.path))
        return Data("sample", files.read(reading), sample.settings, files, sample)

    data: Data = _samples.get((sample.id, reading), read)
    return data
