"""The columns of dates in a viewer's data."""

from cutline.core.calendar import date_columns
from cutline.session.viewer import Session


def dated_columns(session: Session) -> tuple[str, ...]:
    """The columns that this viewer may follow the data by."""
    if session.waiting:
        return ()
    given = session.settings.date
    found = date_columns(session.analysis.whole.bare)
    if session.data.table is None:
        return (given,) if given else found * (len(found) == 1)
    return tuple(dict.fromkeys([*found, *filter(None, [given])]))
