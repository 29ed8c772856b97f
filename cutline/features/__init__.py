"""One folder for each feature. `cutline/registry.py` lists them."""
