"""Probabilities: can they be believed?"""

from cutline.registry import Page

PAGE = Page("probabilities", "Probabilities")
