"""Finds periods, recurrences modulo m, the digits of fractions, and operations that take turns."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import gcd

import numpy as np

from levinscope.engine.searches.propose.algebra.estimates import LARGEST, cheapest, digits, endless
from levinscope.engine.searches.propose.algebra.modular import solve
from levinscope.engine.searches.propose.algebra.polynomials import divided, weighted_sum
from levinscope.engine.searches.propose.proposal import Terms


def periods(terms: Terms) -> list[str]:
    """Propose that the terms repeat, perhaps after an irregular head. Of all ways, this lists the fewest terms."""
    for listed in range(1, len(terms)):
        repeated = terms[listed:]
        for skipped in (
            range(min(listed, len(terms) // 3 + 1)) if 2 * len(repeated) >= listed or len(set(repeated)) >= 4 else ()
        ):
            if repeated == terms[skipped : skipped + len(repeated)]:
                head, period = terms[:skipped], terms[skipped:listed]
                return [endless({}, [f"print({term})" for term in period], head), *_packed(period, head)]
    return []


def _packed(period: Terms, head: Terms) -> list[str]:
    """Hold a period of small terms as the digits of one number."""
    base = max(period) + 1
    if len(period) < 5 or min(period) < 0 or not period[-1] or not 1 < base ** len(period) <= LARGEST:
        return []
    number = sum(term * base**place for place, term in enumerate(period))
    return [endless({}, [f"rest = {number}", f"while rest > 0:\n    print(rest % {base})\n    rest //= {base}"], head)]


def fraction_digits(terms: Terms) -> list[str]:
    """Propose long division, if the terms are the digits of a fraction that is much shorter than they are."""
    if min(terms) < 0 or not 0 < max(terms) < 16 or len(terms) < 6:
        return []
    sketches = []
    for base in sorted({max(terms) + 1, max(10, max(terms) + 1)}):
        scale = base ** len(terms)
        number = sum(term * base**place for place, term in enumerate(reversed(terms)))
        fraction = Fraction(2 * number + 1, 2 * scale).limit_denominator(min(int(scale ** (1 / 3)), 10**12))
        top, bottom = fraction.as_integer_ratio()
        if top * scale // bottom == number:
            body = [f"rest *= {base}", f"print(rest // {bottom})", f"rest %= {bottom}"]
            sketches.append(endless({"rest": top}, body))
    return cheapest(sketches, 1)


def modular_recurrences(terms: Terms) -> list[str]:
    """Propose a(n) = (p · a(n − 1) + q) mod m, or a short recurrence or a power of n modulo a small m."""
    if min(terms) < 0 or len(terms) < 7 or not 1 < max(terms) < 10**9:
        return []
    return cheapest([*_congruential(terms), *_small_moduli(terms)])


def _congruential(terms: Terms) -> Iterator[str]:
    """The modulus divides every determinant x(n) · x(n + 2) − x(n + 1)², of the terms or else of their steps."""
    for values in (terms, [after - before for before, after in pairwise(terms)]):
        modulus = gcd(*(x * z - y * y for x, y, z in zip(values, values[1:], values[2:], strict=False)))
        at = next((n for n, x in enumerate(values[:-1]) if gcd(x, modulus) == 1), None)
        if max(terms) < modulus < 10**9 and at is not None:
            factor = values[at + 1] * pow(values[at], -1, modulus) % modulus
            update = weighted_sum([(factor, "a"), ((terms[1] - factor * terms[0]) % modulus, "")])
            if len({(y - factor * x) % modulus for x, y in pairwise(terms)}) == 1:
                yield endless({"a": terms[0]}, ["print(a)", f"a = ({update}) % {modulus}"])


def _small_moduli(terms: Terms) -> Iterator[str]:
    values = np.array(terms)
    earlier = np.array([values[2:-1], values[1:-2], values[:-3], np.ones_like(values[3:])])
    weights = np.array(list(product((0, 1, -1, 2, 3), repeat=4)))
    errors = weights @ earlier - values[3:]
    moduli = np.gcd.reduce(errors, axis=1)
    for index in np.flatnonzero(moduli > max(terms))[:4]:
        *factors, constant = weights[index].tolist()
        order = 3 if factors[2] else 2
        update = weighted_sum([*((factor, f"a{lag}") for lag, factor in enumerate(factors, 1)), (constant, "")])
        moves = [f"a{lag} = a{lag - 1}" for lag in range(order, 0, -1)]
        start = {f"a{order - n}": terms[n] for n in range(order)}
        if order == 3 or (factors[0] * terms[1] + factors[1] * terms[0] + constant) % moduli[index] == terms[2]:
            yield endless(start, [f"print(a{order})", f"a0 = ({update}) % {moduli[index]}", *moves])
    for first, power in product((0, 1), range(1, 10)):
        if (modulus := gcd(*(n**power - term for n, term in enumerate(terms, first)))) > max(terms):
            yield endless({"n": first}, [f"print({' * '.join('n' * power)} % {modulus})", "n += 1"])


def cycling_operations(terms: Terms) -> list[str]:
    """Propose operations that take turns, such as +2, ×2, +2, ×2, or +1, ×2, +3, ×4."""
    sketches = []
    for period in range(1, min(6, len(terms) // 2 + 1)):
        for offset in (1, 0) if period > 1 else (1,):
            pairs = list(pairwise(terms))
            updates = [_operation(pairs[turn::period], offset) for turn in range(period)]
            if all(updates):
                body = [line for update in updates for line in ("print(a)", f"a = {update}")]
                counted = any("n" in update for update in updates)
                start = {"a": terms[0], "n": offset} if counted else {"a": terms[0]}
                sketches.append(endless(start, [*body, *["n += 1"] * counted]))
    return cheapest(sketches)


def _operation(pairs: Sequence[tuple[int, int]], first: int) -> str:
    """Write the simplest expression in a and n that takes each first of a pair to its second, or nothing."""
    before, after = [x for x, _ in pairs], [y for _, y in pairs]
    counts = range(first, first + len(pairs))
    columns = {
        "": [1] * len(pairs),
        "a": before,
        "n": list(counts),
        "a * n": [x * n for x, n in zip(before, counts, strict=True)],
        "a * a": [x * x for x in before],
    }
    found = []
    for kept, names in (
        (1, [""]),
        (0, ["a"]),
        (0, ["a * a"]),
        (1, ["", "n"]),
        (0, ["a", ""]),
        (0, ["a", "a * n"]),
        (0, ["a", "", "n"]),
        (0, ["a", "a * n", ""]),
    ):
        if len(names) > len(pairs):
            break
        fit = solve([columns[name] for name in names], [y - kept * x for x, y in zip(before, after, strict=True)])
        if fit and (len(names) < len(pairs) or digits(fit[0]) + digits([fit[1] - 1]) <= 3 + 3 * len(names)):
            text = weighted_sum([(kept * fit[1], "a"), *zip(fit[0], names, strict=True)])
            found.append(divided(text, fit[1]))
            if len(names) < len(pairs):
                break
    return cheapest(found, 1)[0] if found else ""
