"""Searches over the machine's programs."""
