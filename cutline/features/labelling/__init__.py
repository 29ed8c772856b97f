"""Labelling: the cases most worth a label, labelled in the app or a file, and doubtful labels."""
