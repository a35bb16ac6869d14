"""What the search has found out about one sequence: its explanations, and the odds of the next value."""

import math
from dataclasses import dataclass, field

from levinscope.engine.core.text import signed
from levinscope.engine.searches.predict.coverage import Coverage

NO_RULE = "no rule found: listing is shortest"
NO_BETTER = "no rule found: nothing does clearly better than listing"


@dataclass(frozen=True)
class NextValue:
    value: int
    probability: float
    program: list[int]  # the likeliest that gives this value


@dataclass(frozen=True)
class Explanation:
    """The programs that write the sequence and go on alike, by the shortest of them."""

    program: list[int]
    bits: float
    code: str
    continuation: list[int]
    ending: str = ""  # why the continuation has fewer terms than were asked for, if it has
    saved: float | None = None  # bits, against the listing; below 0 if it is longer
    is_listing: bool = False
    is_rule: bool = False  # False if it only stores the numbers, or saves no more than luck might
    programs: int = 1  # how many were found that go on alike
    share: float = 0.0  # theirs, of the mass of all programs found

    @property
    def goes_on(self) -> str:
        """The continuation as people read it."""
        terms = ", ".join(map(signed, self.continuation))
        if self.ending:
            return f"{terms}, then {self.ending}" if terms else self.ending
        return f"{terms}, …" if terms else ""

    @property
    def saving(self) -> str:
        """How it stands against the listing, in a few words."""
        if self.is_listing or self.saved is None:
            return "the listing" * self.is_listing
        words = f"saves {self.saved:,.1f}" if self.saved >= 0 else f"{-self.saved:,.1f} more than the listing"
        return words if self.is_rule or self.saved < 0 else f"{words}, but is no better than a list"


@dataclass(frozen=True)
class Explained:
    """One sequence, as the programs found so far explain it."""

    sequence: tuple[int, ...]
    explanations: list[Explanation] = field(default_factory=list)  # the shortest first, with the listing among them
    next: list[NextValue] = field(default_factory=list)  # the likeliest first
    other: float = 1.0  # the probability of all values that are not in `next`
    listing_bits: float | None = None  # None if the set has no way to list it
    mass_bits: float | None = None  # −log₂ of the mass; None while there is no program
    programs: int = 0  # how many have been found
    coverage: Coverage = field(default_factory=Coverage)

    def __post_init__(self) -> None:
        if not all(0 <= each <= 1 for each in (self.other, *(value.probability for value in self.next))):
            raise ValueError("a probability lies outside 0 to 1")

    @property
    def mass(self) -> float:
        """The sum of 2^−bits over the programs found. Where that is too small for a float, it is the least float."""
        return 0.0 if self.mass_bits is None else max(2**-self.mass_bits, math.ulp(0))

    @property
    def best(self) -> Explanation | None:
        return next(iter(self.explanations), None)

    @property
    def rule(self) -> Explanation | None:
        """The shortest explanation that is a rule."""
        return next((each for each in self.explanations if each.is_rule), None)

    @property
    def bits(self) -> float | None:
        """Those of the shortest explanation. A listing that is too long to load counts too."""
        return min(filter(None, [*(each.bits for each in self.explanations), self.listing_bits]), default=None)

    def verdict(self) -> str:
        """A clause on the shortest explanation, without a capital or a full stop."""
        if self.bits is None:
            return "no program found yet"
        if not (rule := self.rule):
            return NO_RULE if self.bits == self.listing_bits else NO_BETTER
        if rule.saved is None:
            return f"a rule of {rule.bits:,.1f} bits"
        return f"a rule of {rule.bits:,.1f} bits, which saves {rule.saved:,.1f} over listing the numbers"


def percent(probability: float) -> str:
    """It is never rounded to certainty, nor to impossibility."""
    return ">99.9%" if probability > 0.999 else "<0.1%" if probability < 0.001 else f"{probability:.1%}"
