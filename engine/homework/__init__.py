"""Homework: assignments, their text, and the mark that a program or a net gets."""
