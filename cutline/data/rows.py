"""Some of a dataset's rows, and what each of them stands for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases import NO_STRATUM
from cutline.data.predictions import Predictions
from cutline.metrics import COUNT, Floats, Sums, Tally, mass_of, ratio, reweighted

Places = NDArray[np.intp]
BYTES_A_ROW = 40


class Rows:
    """Some of a dataset's rows, or all with no `places`, and the tallies made of them so far.

    `incomplete` places the cases among them that lack a label or a score, where those are known.
    """

    def __init__(self, places: Places | None = None, incomplete: Places | None = None) -> None:
        self.places, self.incomplete = places, incomplete
        self.tallies: dict[tuple[str | None, int], Tally] = {}
        self.identity = object()
        """Stands for these rows in a cache, without keeping them in memory."""

    @property
    def nbytes(self) -> int:
        """Roughly, once they have a tally."""
        return 0 if self.places is None else BYTES_A_ROW * len(self.places)

    def of(self, column: Any) -> Any:
        return column if self.places is None else column[self.places]

    def incomplete_in(self, every: Predictions) -> Places:
        if self.places is None and every.incomplete:
            return np.arange(len(every.incomplete.truth))
        return np.zeros(0, np.intp) if self.incomplete is None else self.incomplete

    def where(self, every: Predictions, chosen: NDArray[np.bool_]) -> "Rows":
        """Some of these rows. `chosen` covers the usable ones, and then the incomplete ones."""
        places = self.of(np.arange(len(every.truth)))
        usable, incomplete = np.split(chosen, [len(places)])
        return Rows(places[usable], self.incomplete_in(every)[incomplete])

    def sums(self, every: Predictions) -> Sums:
        """In a stratum, the labelled cases are scaled up to stand for all of its cases here."""
        sums = {name: self.of(each) for name, each in every.sums.items()}
        if every.strata is None:
            return sums
        counted = Rows() if self.incomplete is None else self
        labelled, unlabelled = counted._stratum_sizes(every)
        by = np.append(ratio(labelled + unlabelled, labelled), 1.0)[self.of(every.strata)]
        return reweighted(sums, np.nan_to_num(by, posinf=1), sums.get(COUNT, np.ones(len(by))))

    def pending(self, every: Predictions) -> Places:
        """The incomplete cases that have every score, and that no labelled case here stands for."""
        if (others := every.incomplete) is None:
            return np.zeros(0, np.intp)
        own = others.some(places := self.incomplete_in(every))
        waits = own.truth < 0
        for model in own.scores or [None]:
            waits &= own.has_output(model)
        if own.strata is not None:
            waits &= np.append(self._stratum_sizes(every)[0] == 0, True)[own.strata]
        return np.compress(waits, places)

    def hidden(self, every: Predictions) -> Places:
        """The pending cases that lack a label because of their score, and not by chance."""
        if every.incomplete is None or every.incomplete.strata is None:
            return np.zeros(0, np.intp)
        pending = self.pending(every)
        return np.compress(every.incomplete.strata[pending] != NO_STRATUM, pending)

    def _stratum_sizes(self, every: Predictions) -> tuple[Floats, Floats]:
        """The mass of each stratum's labelled cases, and of its unlabelled ones."""
        others = every.incomplete
        assert others and every.strata is not None and others.strata is not None
        count = 1 + int(max(every.strata.max(), others.strata.max(initial=0)))
        places = self.incomplete_in(every)
        sides = (
            (every, slice(None) if self.places is None else self.places),
            (others, places[others.truth[places] < 0]),
        )
        sizes = []
        for cases, chosen in sides:
            assert cases.strata is not None
            mass = None if (own := mass_of(cases.sums)) is None else own[chosen]
            sizes.append(np.bincount(cases.strata[chosen] + 1, mass, count + 1)[1:].astype(float))
        return sizes[0], sizes[1]
