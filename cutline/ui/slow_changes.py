"""Changes to the session that may read a file again."""

from collections.abc import Callable
from typing import Any

from cutline.ui import state
from cutline.ui.uploads import progress_bar


def with_progress(change: Callable[..., object], *arguments: Any, **changes: Any) -> None:
    """From a callback: call `change(*arguments, progress, **changes)` under a progress bar."""

    def work() -> None:
        with progress_bar() as progress:
            change(*arguments, progress, **changes)

    state.defer(work)
