"""Beside scikit-learn: a model's out-of-fold scores in, and a model with its threshold out."""
