"""Every choice that a user can make, in one frozen object."""

from cutline.settings.model import OPTIONS, Settings
from cutline.settings.options import Scope, flag_of
from cutline.settings.reading import ReadingSettings
from cutline.settings.values import amount_of

__all__ = ["OPTIONS", "ReadingSettings", "Scope", "Settings", "amount_of", "flag_of"]
