"""Small loops, such as a test for primes, that an expression may call as if each were one operation."""
