"""The one error that bad input raises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    When one setting would settle the matter, `setting` is its field in `Settings` and `choices`
    are its likely values. The app then asks with that control and the command line adds the flag,
    so the message itself names neither. `guessed` is a setting whose detected value may be the
    real cause.
    """

    def __init__(
        self, message: str, setting: str | None = None, choices: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.message = message
        self.setting = setting
        self.choices = tuple(choices)
        self.guessed: str | None = None

    def reworded(self, message: str, guessed: str | None = None) -> Self:
        """The same kind of refusal, with the same remedy."""
        other = type(self)(message, self.setting, self.choices)
        other.guessed = guessed or self.guessed
        return other


class NoTruth(Refusal):
    """The data has no true labels, or none yet. A threshold can still be applied to its scores."""


class TooManyClasses(Refusal):
    """No other way of reading the file would find fewer."""


@contextmanager
def refusing_unreadable_files() -> Iterator[None]:
    """Even asking whether a file exists can fail, as when its name is too long."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        raise Refusal(
            f"{error.filename!s:.200} cannot be read: {error.strerror}. "
            "Check its name and permissions."
        ) from None
