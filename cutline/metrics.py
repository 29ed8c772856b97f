"""Stands in for the top-level `metrics` package in a checkout. A wheel holds the real one here."""

from metrics import *
