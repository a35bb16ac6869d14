"""Derives other sequences from the given one, and turns a sketch of one of them into a sketch of it."""
