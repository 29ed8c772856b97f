"""The one error that bad input raises."""

from collections.abc import Sequence


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    When one setting would settle the matter, `setting` is its field in `Settings` and `choices`
    are its likely values. The app then asks with that control and the command line adds the flag,
    so the message itself names neither.
    """

    def __init__(
        self, message: str, setting: str | None = None, choices: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.message = message
        self.setting = setting
        self.choices = tuple(choices)
