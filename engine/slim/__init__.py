"""Self-delimiting neural nets (Schmidhuber, 2012)."""
