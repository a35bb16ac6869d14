"""Finds divide-and-conquer recurrences, which give a(b·m + r) from a(m), m and the last digit r in base b."""

from levinscope.engine.searches.propose.algebra.estimates import cheapest, endless
from levinscope.engine.searches.propose.algebra.modular import solve
from levinscope.engine.searches.propose.algebra.polynomials import weighted_sum
from levinscope.engine.searches.propose.proposal import Terms


def digit_recurrences(terms: Terms) -> list[str]:
    """Propose a(b·m + r) = (p + q·r) · a(m) + a polynomial in m and r, unrolled into a loop over the digits."""
    sketches = []
    for base in range(2, min(10, len(terms) // 2 - 2) + 1):
        # Terms may be counted from 0, or from 1 with a(0) unseen. In base 2 the recurrence may also end at a(1).
        for first, values in ((0, terms), (1, (0, *terms)), (1, (1, *terms))):
            last = int(base == 2 and first == 1 and values[0] == 1)
            places = [divmod(n, base) for n in range(last + 1, len(values))]
            rows = [(1, r, values[m], m, values[m] * r, m * r, r * r) for m, r in places]
            fit = solve(list(zip(*rows, strict=True)), values[last + 1 :])
            if fit and fit[1] == 1 and (fit[0][2] or fit[0][4]):
                sketches.append(_sketch(base, first, last, values[last], fit[0]))
    return cheapest(sketches)


def _sketch(base: int, first: int, last: int, last_value: int, weights: list[int]) -> str:
    constant, of_r, of_a, of_m, of_ar, of_mr, of_rr = weights
    added = weighted_sum([(of_r, "r"), (of_m, "m"), (of_mr, "m * r"), (of_rr, "r * r"), (constant, "")])
    factor = weighted_sum([(of_ar, "r"), (of_a, "")])
    steps = [*[f"r = m % {base}"] * ("r" in added + factor), f"m //= {base}"]
    if factor == "1":
        start, result = [f"total = {last_value}"], "total"
        steps.append(f"total += {added}")
    elif added == "0":
        start, result = [f"weight = {last_value}"], "weight"
        steps.append(f"weight *= {factor}")
    else:
        start, result = ["total = 0", "weight = 1"], weighted_sum([(1, "total"), (last_value, "weight")])
        steps += [f"total += weight * ({added})", f"weight *= {factor}"]
    body = ["m = n", *start, f"while m > {last}:", *(f"    {step}" for step in steps), f"print({result})"]
    return endless({"n": 0}, ["n += 1", *body] if first else [*body, "n += 1"])
