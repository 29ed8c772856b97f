"""What the user should know about a guess, a repair or a doubt."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Note:
    """A guess, repair or warning that the user should see, as plain text.

    A warning stands beside the headline. `offer` names a switch in `Settings` that acts on it.
    """

    text: str
    level: Literal["info", "warning"] = "info"
    offer: str | None = None
