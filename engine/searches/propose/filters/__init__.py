"""Proposes increasing sequences as the numbers that pass a test."""
