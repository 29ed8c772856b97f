"""What the tests and the benchmarks share: a running app, a browser, and simulated data."""
