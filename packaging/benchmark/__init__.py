"""The benchmark. Each part is a module whose `measure` prints its figures."""
