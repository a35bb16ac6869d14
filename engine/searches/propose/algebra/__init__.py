"""Proposers that solve for a rule's constants exactly, in milliseconds, and need no compiled kernel."""
