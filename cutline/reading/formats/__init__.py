"""Bytes or a data frame, to a table."""
