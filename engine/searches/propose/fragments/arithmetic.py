"""Small loops of number theory, each written once, in the subset of Python that sketches use.

Kernels call these functions, and the compiler inlines their source, so a proposer and a tape cannot disagree.
`table.py` says for which arguments each one is meant.
"""

from levinscope.engine.core.jit import jitable


@jitable
def power(base: int, exponent: int) -> int:
    product = 1
    while exponent > 0:
        product *= base
        exponent -= 1
    return product


@jitable
def factorial(n: int) -> int:
    product = 1
    while n > 0:
        product *= n
        n -= 1
    return product


@jitable
def binomial(n: int, k: int) -> int:
    ways = 1
    taken = 0
    while taken < k:
        ways *= n - taken
        taken += 1
        ways //= taken
    return ways


@jitable
def fibonacci(n: int) -> int:
    a = 0
    b = 1
    while n > 0:
        b += a
        a = b - a
        n -= 1
    return a


@jitable
def gcd(a: int, b: int) -> int:
    while b > 0:
        a, b = b, a % b
    return a


@jitable
def square_root(n: int) -> int:
    """Rounded down, by Newton's method."""
    root = n
    while root * root > n:
        root = (root + n // root) // 2
    return root


@jitable
def smallest_factor(n: int) -> int:
    """The smallest prime factor, and 1 for 1."""
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return divisor
        divisor += 1
    return n


@jitable
def largest_factor(n: int) -> int:
    """The largest prime factor, and 1 for 1."""
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            n //= divisor
        else:
            divisor += 1
    return n


@jitable
def is_prime(n: int) -> int:
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return 0
        divisor += 1
    return 1 if n > 1 else 0


@jitable
def next_prime(n: int) -> int:
    n += 1
    while not is_prime(n):
        n += 1
    return n


@jitable
def previous_prime(n: int) -> int:
    n -= 1
    while not is_prime(n):
        n -= 1
    return n


@jitable
def nth_prime(n: int) -> int:
    """Counting 2 as the first, and 1 before it."""
    prime = 1
    while n > 0:
        prime += 1
        n -= is_prime(prime)
    return prime


@jitable
def prime_count(n: int) -> int:
    """How many primes are at most n."""
    count = 0
    while n > 0:
        count += is_prime(n)
        n -= 1
    return count


@jitable
def factor_count(n: int) -> int:
    """How many prime factors, counting repeats."""
    count = 0
    while n > 1:
        n //= smallest_factor(n)
        count += 1
    return count


@jitable
def distinct_factor_count(n: int) -> int:
    count = 0
    while n > 1:
        prime = smallest_factor(n)
        n //= prime
        if n % prime > 0:
            count += 1
    return count


@jitable
def factor_sum(n: int) -> int:
    """The sum of the prime factors, counting repeats."""
    total = 0
    while n > 1:
        prime = smallest_factor(n)
        n //= prime
        total += prime
    return total


@jitable
def radical(n: int) -> int:
    """The product of the distinct prime factors."""
    product = 1
    while n > 1:
        prime = smallest_factor(n)
        n //= prime
        if n % prime > 0:
            product *= prime
    return product


@jitable
def totient(n: int) -> int:
    """How many of 1 to n share no factor with n."""
    count = n
    while n > 1:
        prime = smallest_factor(n)
        n //= prime
        if n % prime > 0:
            count -= count // prime
    return count


@jitable
def moebius(n: int) -> int:
    """0 if a square divides n, and otherwise -1 to the number of its prime factors."""
    sign = 1
    while n > 1:
        prime = smallest_factor(n)
        n //= prime
        sign = -sign if n % prime > 0 else 0
    return sign


@jitable
def divisor_count(n: int) -> int:
    count = 0
    divisor = 1
    while divisor * divisor <= n:
        if n % divisor == 0:
            count += 2 if divisor * divisor < n else 1
        divisor += 1
    return count


@jitable
def divisor_sum(n: int) -> int:
    total = 0
    divisor = 1
    while divisor * divisor <= n:
        if n % divisor == 0:
            total += divisor
            if divisor * divisor < n:
                total += n // divisor
        divisor += 1
    return total


@jitable
def valuation(n: int, base: int) -> int:
    """How many times the base divides n."""
    count = 0
    while n % base == 0:
        n //= base
        count += 1
    return count


@jitable
def power_modulo(base: int, exponent: int, modulus: int) -> int:
    product = 1
    while exponent > 0:
        if exponent % 2 > 0:
            product = product * base % modulus
        base = base * base % modulus
        exponent //= 2
    return product


@jitable
def order(base: int, modulus: int) -> int:
    """The least power of the base that leaves the remainder 1, and the modulus if there is none."""
    exponent = 1
    rest = base % modulus
    while rest != 1 and exponent < modulus:
        rest = rest * base % modulus
        exponent += 1
    return exponent


@jitable
def is_form(n: int, a: int, c: int) -> int:
    """Whether n is a x² + c y² for some whole x and y."""
    x = n
    y = 0
    while n >= 0:
        while a * x * x > n:
            x = (x + n // a // x) // 2
        if a * x * x == n:
            return 1
        n -= c * (y + y + 1)
        y += 1
    return 0
