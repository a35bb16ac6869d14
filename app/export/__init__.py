"""Pictures, listings and tables for slides and handouts."""
