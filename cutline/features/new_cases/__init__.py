"""New cases: the threshold applied to next month's scores, as a ranked list."""
