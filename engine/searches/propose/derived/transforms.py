"""Sequences derived from the user's, such as its differences, and the way back from their sketches to a sketch of it.

A rule that is hard to see in a sequence is often plain in one derived from it. Proposers work on all the derived
targets, and `rebuilt` wraps what they find in the few statements that undo the derivation.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise, product
from math import gcd, isqrt

from levinscope.engine.searches.propose.derived.rewriting import interleaved, wrapped

LARGEST = 10**18
MOST_TARGETS = 14
MOST_TERMS = 1000

Terms = tuple[int, ...]


@dataclass(frozen=True)
class Derived:
    """A derived target, and how a sketch that prints it becomes one that prints the user's sequence.

    `setup` goes before the sketch, and `instead_of_print` takes the place of each `print(value)`. A target that holds
    every second or third term has `parts` instead: the targets that take turns, itself among them, in their order.
    """

    name: str
    target: Terms
    setup: str = ""
    instead_of_print: str = "print(value)"
    parts: tuple[Terms, ...] = ()


def derived(sequence: Sequence[int]) -> list[Derived]:
    """Return the sequence itself, and then the targets that can be derived from it, the most promising first."""
    terms = tuple(sequence[:MOST_TERMS])
    found = {tuple(sequence): Derived("the sequence", tuple(sequence))}
    if len(set(terms)) > 1:
        for derive in (
            _signs,
            _common_factor,
            _padding,
            _runs,
            _positions,
            _ratios,
            _roots,
            _exponents,
            _numerals,
            _always,
        ):
            for one in derive(terms):
                if len(one.target) >= 2 and max(map(abs, one.target)) <= LARGEST:
                    found.setdefault(one.target, one)
    return list(found.values())[:MOST_TARGETS]


def rebuilt(targets: Sequence[Derived], index: int, sketch: str, best: Mapping[int, str]) -> list[str]:
    """Turn a sketch of `targets[index]` into sketches of the whole sequence.

    `best` holds the best sketch so far of other targets, by their index. Interleaved parts need it, and give nothing
    until every part has a sketch.
    """
    if index == 0:
        return [sketch]
    one = targets[index]
    if not one.parts:
        return [wrapped(sketch, one.setup, one.instead_of_print)]
    sketches = {targets[other].target: text for other, text in {**best, index: sketch}.items()}
    if any(part not in sketches for part in one.parts):
        return []
    return [interleaved([sketches[part] for part in one.parts])]


def differences(terms: Sequence[int]) -> Terms:
    """Return how much each term exceeds the one before it."""
    return tuple(after - before for before, after in pairwise(terms))


def _always(terms: Terms) -> Iterator[Derived]:
    """Give the derivations that ask nothing of the terms but that there are enough of them."""
    steps = differences(terms)
    yield Derived("differences", steps, f"total = {terms[0]}", "print(total)\ntotal += value")
    if len(terms) >= 5:
        yield _tail(terms, 1)
    if len(terms) >= 4:
        yield from _parts(terms, 2)
    if len(terms) >= 5:
        setup = f"total = {terms[0]}\nstep = {steps[0]}"
        yield Derived("second differences", differences(steps), setup, "print(total)\ntotal += step\nstep += value")
        yield Derived("partial sums", tuple(accumulate(terms)), "last = 0", "print(value - last)\nlast = value")
    if len(terms) >= 7:
        yield _tail(terms, 2)
        yield from _parts(terms, 3)


def _tail(terms: Terms, skipped: int) -> Derived:
    return Derived(f"from term {skipped + 1}", terms[skipped:], "\n".join(f"print({x})" for x in terms[:skipped]))


def _parts(terms: Terms, count: int) -> Iterator[Derived]:
    parts = tuple(terms[start::count] for start in range(count))
    for start, part in enumerate(parts):
        yield Derived(f"part {start + 1} of {count}", part, parts=parts)


def _signs(terms: Terms) -> Iterator[Derived]:
    sizes = tuple(map(abs, terms))
    if max(terms) <= 0:
        yield Derived("negated", sizes, "", "print(-value)")
    elif min(terms) < 0:
        for sign in (1, -1):
            if all(term * sign * (-1) ** n >= 0 for n, term in enumerate(terms)):
                yield Derived("without signs", sizes, f"sign = {sign}", "print(value * sign)\nsign = -sign")


def _common_factor(terms: Terms) -> Iterator[Derived]:
    """Divide by the largest number that leaves all terms the same remainder."""
    factor = gcd(*differences(terms))
    rest = terms[0] % factor
    # Odd numbers are too common for their halves to be worth a search.
    if factor > 1 and (rest == 0 or (factor > 2 and len(terms) >= 6)):
        undo = f"print(value * {factor} + {rest})" if rest else f"print(value * {factor})"
        yield Derived(f"divided by {factor}", tuple(term // factor for term in terms), "", undo)


def _padding(terms: Terms) -> Iterator[Derived]:
    """Drop a constant that stands between all the other terms, as zeros often do."""
    for period in (2, 3, 4):
        for start in range(period):
            padding = {term for n, term in enumerate(terms) if n % period != start}
            if len(padding) == 1 and len(terms) >= 3 * period:
                lines = [f"print({padding.pop()})"] * period
                lines[start] = "print(value)"
                yield Derived("without padding", terms[start::period], "", "\n".join(lines))
                return


def _runs(terms: Terms) -> Iterator[Derived]:
    """Describe runs of equal terms by their values or by their lengths, where the other is regular."""
    values, lengths = zip(*((value, len(list(run))) for value, run in groupby(terms)), strict=True)
    if len(values) < 3 or max(lengths) == 1:
        return
    whole = lengths[:-1]  # the last run may go on
    repeat = "for _ in range(0, {}):\n    print({})"
    if len(set(whole)) == 1:
        undo = "print(value)\nprint(value)" if whole[0] == 2 else repeat.format(whole[0], "value")
        yield Derived("values of runs", values, "", undo)
    elif set(differences(whole)) == {1}:
        yield Derived("values of runs", values, f"run = {whole[0]}", repeat.format("run", "value") + "\nrun += 1")
    if len(set(differences(values))) == 1:
        undo = repeat.format("value", "level") + f"\nlevel += {values[1] - values[0]}"
        yield Derived("lengths of runs", whole, f"level = {values[0]}", undo)


def _positions(terms: Terms) -> Iterator[Derived]:
    """Give the places of the rarer value, in a sequence that has only two."""
    if len(set(terms)) == 2 and len(terms) >= 8:
        rare, usual = sorted(set(terms), key=lambda value: (terms.count(value), -value))
        places = tuple(n for n, term in enumerate(terms, 1) if term == rare)
        undo = f"place += 1\nwhile place < value:\n    print({usual})\n    place += 1\nprint({rare})"
        yield Derived(f"places of {rare}", places, "place = 0", undo)


def _ratios(terms: Terms) -> Iterator[Derived]:
    if all(before and after % before == 0 for before, after in pairwise(terms)):
        ratios = tuple(after // before for before, after in pairwise(terms))
        yield Derived("ratios", ratios, f"product = {terms[0]}", "print(product)\nproduct *= value")
    elif len(terms) >= 6:
        for first in (1, 0, 2):
            if all(term % n == 0 if n else term == 0 for n, term in enumerate(terms, first)):
                if first:
                    quotients = tuple(term // n for n, term in enumerate(terms, first))
                    yield Derived("divided by n", quotients, f"n = {first}", "print(value * n)\nn += 1")
                else:
                    quotients = tuple(term // n for n, term in enumerate(terms[1:], 1))
                    yield Derived("divided by n", quotients, "n = 0\nprint(n)", "n += 1\nprint(value * n)")
                return


def _roots(terms: Terms) -> Iterator[Derived]:
    """Undo a power of the terms, or of what their common factor leaves, or else the triangular numbers."""
    for factor in dict.fromkeys((1, gcd(*terms))):
        scaled = f" * {factor}" if factor > 1 else ""
        rest = [term // factor for term in terms]
        for power in range(8, 1, -1) if min(rest) >= 0 and max(rest) > 1 else ():
            if all(round(term ** (1 / power)) ** power == term for term in rest):
                roots = tuple(round(term ** (1 / power)) for term in rest)
                yield Derived(f"roots of degree {power}", roots, "", f"print({' * '.join(['value'] * power)}{scaled})")
                return
        if len(set(rest)) >= 5 and all(term >= 0 and isqrt(8 * term + 1) ** 2 == 8 * term + 1 for term in rest):
            sides = tuple(isqrt(2 * term) for term in rest)
            halved = "" if factor == 2 else f" // 2{scaled}"
            yield Derived("triangular roots", sides, "", f"print((value * value + value){halved})")
            return


def _exponents(terms: Terms) -> Iterator[Derived]:
    """Give the exponents, if every term is a power of one base, or is one more or one less than such a power."""
    for base, added in product((2, 3, 5, 10), (0, -1, 1)) if len(set(terms)) >= 5 else ():
        exponent_of = {base**exponent + added: exponent for exponent in range(60)}
        if all(term in exponent_of for term in terms):
            result = f"power + {added}" if added else "power"
            undo = f"power = 1\nfor _ in range(0, value):\n    power *= {base}\nprint({result})"
            yield Derived(f"exponents of {base}", tuple(exponent_of[term] for term in terms), "", undo)


def _numerals(terms: Terms) -> Iterator[Derived]:
    """Read terms that have only low digits as numerals in a lower base."""
    numerals = "".join(map(str, set(terms)))
    if min(terms) >= 0 and len(numerals) >= 20 and (base := int(max(numerals)) + 1) <= 8:
        digit = f"numeral += rest % {base} * place\n    rest //= {base}\n    place *= 10"
        undo = f"rest = value\nnumeral = 0\nplace = 1\nwhile rest > 0:\n    {digit}\nprint(numeral)"
        yield Derived(f"read in base {base}", tuple(int(str(term), base) for term in terms), "", undo)
