"""How a finding states what several seeds measured."""

from collections.abc import Sequence
from statistics import median


def spread(values: Sequence[float], digits: int) -> str:
    """The median and the range, with that many decimals."""
    middle, low, high = (round(of(values), digits) + 0.0 for of in (median, min, max))  # which turns −0 into 0
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})".replace("-", "−")
