"""Proposers suggest programs that may write a sequence, and plain runs confirm them."""
