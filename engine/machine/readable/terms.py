"""The expressions of readable code. A term is a number, a variable's name, or an operator applied to terms.

All names are the decompiler's own, so nothing that a user has typed can get into the code.
"""

import math
import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias


class Applied(NamedTuple):
    operator: str
    parts: tuple["Term", ...]


Term: TypeAlias = int | str | Applied

CAP, FLOOR = "cap", "floor"  # saturation from above and from below: a value and its limit
ITEM = "item"  # a list's name and an index
CHOICE = "choice"  # a condition, the value if it holds, and the value if not
NEGATE = "negate"
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
MEANINGS: dict[str, Callable[..., int]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne},
    **{"and": operator.and_, "or": operator.or_, "gcd": math.gcd, "min": min, "max": max, CAP: min, FLOOR: max},
    NEGATE: operator.neg,
    "abs": abs,
}


def applied(sign: str, *parts: Term) -> Term:
    """The operator on those parts, in its simplest form."""
    x, y = parts[0], parts[-1]
    if sign in ("//", "%") and y == 0:
        return 0  # a guard has ended the run by then
    if sign == CHOICE and isinstance(x, int):
        return parts[1] if x else y
    if all(isinstance(part, int) for part in parts):
        return int(MEANINGS[sign](*parts))
    if isinstance(x, int) and sign in ("+", "*", "and", "or", *MIRRORED):
        sign, x, y, parts = MIRRORED.get(sign, sign), y, x, (y, x)
    if x == y and (sign == "-" or sign in OPPOSITES):
        return applied(sign, 0, 0)
    if x == y and sign == "+":
        return applied("*", x, 2)
    if sign == "-" and x == 0:
        return applied(NEGATE, y)
    if isinstance(y, int):
        if sign in ("+", "-"):
            base, offset = split_offset(x)
            offset += y if sign == "+" else -y
            return Applied("+", (base, offset)) if offset else base
        if (sign, y) in (("*", 1), ("//", 1), ("and", 1), ("or", 0)):
            return x
        if (sign, y) in (("*", 0), ("and", 0), ("or", 1)):
            return y
        if (sign, y) == ("*", -1):
            return applied(NEGATE, x)
    return Applied(sign, parts)


def split_offset(term: Term) -> tuple[Term, int]:
    """`a + 3` is `a` and 3. Any other term is itself and 0."""
    if isinstance(term, Applied) and term.operator == "+" and isinstance(term.parts[1], int):
        return term.parts[0], term.parts[1]
    return term, 0


def saturated(term: Term, limit: int) -> Term:
    return applied(FLOOR, applied(CAP, term, limit), -limit)


def negated(condition: Term) -> Term:
    if not isinstance(condition, Applied):
        return applied("==", condition, 0)
    if condition.operator in OPPOSITES:
        return Applied(OPPOSITES[condition.operator], condition.parts)
    return Applied("or" if condition.operator == "and" else "and", tuple(map(negated, condition.parts)))


def either(first: Term, second: Term) -> Term:
    """The machine has only ≤, so it takes two jumps to ask whether two values differ."""
    if isinstance(first, Applied) and isinstance(second, Applied) and first.operator in ("<", ">"):
        x, y = first.parts
        if second in (Applied(MIRRORED[first.operator], (x, y)), Applied(first.operator, (y, x))):
            return Applied("!=", (x, y))
    if (differs := _excluding(first, second)) or (differs := _excluding(second, first)):
        return differs
    return applied("or", first, second)


def _excluding(low: Term, high: Term) -> Term | None:
    """`a < 3 or a >= 4` is `a != 3`, and so are its other spellings."""
    match low, high:
        case Applied("<" | "<=" as under, (x, int(most))), Applied(">" | ">=" as over, (y, int(least))) if x == y:
            missing = most + (under == "<=")
            return Applied("!=", (x, missing)) if missing == least - (over == ">=") else None
    return None


def subterms(term: Term) -> list[Term]:
    found = [term]
    for each in found:
        if isinstance(each, Applied):
            found += each.parts
    return found


def names_in(term: Term) -> set[str]:
    return {each for each in subterms(term) if isinstance(each, str)}


def substituted(term: Term, values: Mapping[str, Term]) -> Term:
    if isinstance(term, Applied):
        return applied(term.operator, *(substituted(part, values) for part in term.parts))
    return values.get(term, term) if isinstance(term, str) else term
