"""Enumerates expressions in order of cost and computes their values, for formulas, filters and folds alike."""
