"""A whole lesson as PDF slides or as an HTML handout."""
