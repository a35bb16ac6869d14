"""Small loops over the digits of a number, which serve both kernels and sketches as those of `arithmetic.py` do."""

from levinscope.engine.core.jit import jitable


@jitable
def digit_sum(n: int, base: int) -> int:
    total = 0
    while n > 0:
        total += n % base
        n //= base
    return total


@jitable
def digit_count(n: int, base: int) -> int:
    count = 0
    while n > 0:
        count += 1
        n //= base
    return count


@jitable
def digit_product(n: int, base: int) -> int:
    product = n % base
    while n >= base:
        n //= base
        product *= n % base
    return product


@jitable
def reversal(n: int, base: int) -> int:
    backwards = 0
    while n > 0:
        backwards = backwards * base + n % base
        n //= base
    return backwards


@jitable
def reread(n: int, written: int, read: int) -> int:
    """The digits of n as written in one base, read in another."""
    total = 0
    place = 1
    while n > 0:
        total += n % written * place
        place *= read
        n //= written
    return total


@jitable
def xor(a: int, b: int) -> int:
    total = 0
    place = 1
    while a + b > 0:
        total += (a + b) % 2 * place
        place += place
        a //= 2
        b //= 2
    return total


@jitable
def digit_occurrences(n: int, base: int, digit: int) -> int:
    count = 0
    while n > 0:
        if n % base == digit:
            count += 1
        n //= base
    return count


@jitable
def pair_occurrences(n: int, base: int, pair: int) -> int:
    """How often two neighbouring digits, read as a number, make the pair."""
    count = 0
    while n >= base:
        if n % (base * base) == pair:
            count += 1
        n //= base
    return count


@jitable
def digit_changes(n: int, base: int, sign: int) -> int:
    """How many digits are above the one before (sign 1), equal to it (0) or below it (-1)."""
    count = 0
    while n >= base:
        last = n % base
        n //= base
        if max(-1, min(1, last - n % base)) == sign:
            count += 1
    return count


@jitable
def run_count(n: int, base: int) -> int:
    """How many runs of equal digits."""
    count = 1
    while n >= base:
        last = n % base
        n //= base
        if last != n % base:
            count += 1
    return count


@jitable
def largest_digit(n: int, base: int) -> int:
    largest = 0
    while n > 0:
        largest = max(largest, n % base)
        n //= base
    return largest


@jitable
def leading_digit(n: int, base: int) -> int:
    while n >= base:
        n //= base
    return n


@jitable
def has_neighbours(n: int, base: int, pair: int) -> int:
    """Whether the pair's two digits, the larger of which it has first, stand side by side in either order."""
    while n >= base:
        last = n % base
        n //= base
        if max(last, n % base) * base + min(last, n % base) == pair:
            return 1
    return 0


@jitable
def digit_balance(n: int, base: int, pair: int) -> int:
    """How much more often the pair's first digit occurs than its second."""
    balance = 0
    while n > 0:
        digit = n % base
        if digit == pair // base:
            balance += 1
        if digit == pair % base:
            balance -= 1
        n //= base
    return balance
