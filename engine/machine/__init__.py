"""The universal machine of Schmidhuber (1997)."""
