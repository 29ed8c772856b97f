"""Every choice that a user can make, in one frozen object."""

from cutline.settings.fields import Option, amount_of, options_of
from cutline.settings.model import Settings
from cutline.settings.reading import ReadingSettings

__all__ = ["Option", "ReadingSettings", "Settings", "amount_of", "options_of"]
