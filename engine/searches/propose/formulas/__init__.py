"""Proposers that fit the bank's expressions to the terms: formulas of the index, recurrences and triangles."""
