"""One module for each board that the app or the brief shows."""
