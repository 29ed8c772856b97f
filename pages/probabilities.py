"""Probabilities."""
