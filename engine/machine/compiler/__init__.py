"""From a sketch, which is a program in a small subset of Python, to an ordinary tape. Start at `tapes.py`."""
