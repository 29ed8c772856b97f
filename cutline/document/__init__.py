"""What a result is made of, before it is rendered: sections, and tables of typed values."""
