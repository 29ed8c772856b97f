"""Bytes, to a table, to column roles, to `Predictions`."""
