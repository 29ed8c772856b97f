"""Numbers, to sentences and tables of plain text."""
