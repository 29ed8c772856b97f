"""Follow-up: a list that has come back with outcomes, beside what was expected of it."""
