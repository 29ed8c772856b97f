"""Data too large to load: the engine that holds it counts it, and only the counts come back."""
