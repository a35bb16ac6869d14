"""Proposes terms that each take a loop: sums, counts, products, records and stopping times."""
