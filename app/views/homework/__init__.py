"""Homework: the sheet beside a student's work, and the marks of a class."""
