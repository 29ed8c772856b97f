"""What the layers hand each other: rows, notes, datasets and refusals."""
