"""Over time: has the model changed?"""

from cutline.registry import Page

PAGE = Page("over-time", "Over time", needs_dates=True)
