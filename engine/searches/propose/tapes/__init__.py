"""Works on finished tapes: confirms them by a plain run, shortens them, and writes the listing that they must beat."""
