"""A table, to the role of each column."""
