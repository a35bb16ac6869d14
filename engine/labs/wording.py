"""How a finding states what several seeds measured."""

from collections.abc import Sequence
from statistics import median


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    """The median in that format, and the range unless its ends read the same."""
    middle, low, high = (format(of(values), f"z{form}").replace("-", "−") for of in (median, min, max))
    return middle if low == high else f"{middle} ({low} to {high})"
