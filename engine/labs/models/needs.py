"""Putting into words how many samples each seed needed, when some may never have got there."""

from collections.abc import Sequence

# The samples that each seed needed, or None where the most that were tried did not do.
Needs = Sequence[int | None]


def usual_need(needs: Needs) -> int | None:
    """The median, or the higher of two. A seed that never got there counts as needing more than any other."""
    reached = sorted(need for need in needs if need is not None)
    middle = len(needs) // 2
    return reached[middle] if middle < len(reached) else None


def needs_text(needs: Needs) -> str:
    reached = [need for need in needs if need is not None]
    if not reached:
        return "not reached by any seed"
    spread = f"{min(reached):,} to {max(reached):,}" if len(set(reached)) > 1 else f"{reached[0]:,}"
    missing = f"not reached by {len(needs) - len(reached)} of {len(needs)} seeds"
    if (usual := usual_need(needs)) is None:
        return f"{missing} (otherwise {spread})"
    if len(reached) < len(needs):
        return f"{usual:,} ({spread}, but {missing})"
    return f"{usual:,} ({spread})" if len(set(reached)) > 1 else f"{usual:,} with every seed"
