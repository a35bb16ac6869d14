"""Seeded random sketches, and what they print when Python runs them."""

import ast
from contextlib import suppress

NAMES = "abcd"


class EnoughError(Exception):
    pass


def expression(rng, depth, calls=True):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(NAMES) if rng.random() < 0.65 else str(rng.choice([0, 1, 1, 2, 2, 3, 7, -1, -4, 23]))
    x, y = expression(rng, depth - 1, calls), expression(rng, depth - 1, calls)
    if rng.random() < 0.75:
        return f"({x} {rng.choice(['+', '+', '-', '-', '*', '//', '%'])} {y})"
    test = condition(rng, depth - 1, calls)
    rare = [f"abs({x})", f"min({x}, {y})", f"max({x}, {y})", f"(-{x})", f"({x} if {test} else {y})", f"({test})"]
    return rng.choice([*rare, f"({x}) ** 2", f"({x} or {y})", *[f"f({x}, {y})"] * 2 * calls])


def condition(rng, depth, calls=True):
    x, y = expression(rng, depth, calls), expression(rng, depth, calls)
    plain = f"{x} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {y}"
    if rng.random() < 0.7:
        return plain
    other = condition(rng, 0, calls)
    return rng.choice([x, f"not {plain}", f"{plain} and {other}", f"{plain} or {other}", f"{plain} < 5"])


def statements(rng, depth):
    lines = []
    for _ in range(rng.randint(1, 3)):
        name, kind = rng.choice(NAMES), rng.randrange(10 if depth else 6)
        if kind < 2:
            lines.append(f"{name} = {expression(rng, 2)}")
        elif kind < 4:
            lines.append(f"{name} {rng.choice('+-')}= {rng.choice(['1', expression(rng, 1)])}")
        elif kind == 4:
            names = rng.sample(NAMES, rng.randint(2, 4))
            lines.append(f"{', '.join(names)} = {', '.join(expression(rng, 1) for _ in names)}")
        elif kind == 5:
            lines.append(f"print({expression(rng, 1)})")
        elif kind < 8:
            lines += [f"if {condition(rng, 1)}:", *statements(rng, depth - 1)]
            lines += ["else:", *statements(rng, depth - 1)] * rng.randrange(2)
        else:
            limits = rng.choice(["3", "1, b + 1", "a, c", "d, 0, -1", "0, 7, 2"])
            lines += [rng.choice([f"for {name} in range({limits}):", f"while {condition(rng, 0)}:"])]
            lines += [f"    if {condition(rng, 0)}: {rng.choice(['break', 'continue'])}"] * rng.randrange(2)
            lines += statements(rng, depth - 1)
    return [f"    {line}" for line in lines]


def random_sketch(rng):
    lines = ["def f(a, b):", f"    if {condition(rng, 0, False)}: return b", f"    a += {expression(rng, 1, False)}"]
    lines += ["    return a", *(f"{name} = {rng.choice([0, 0, 1, 1, 2, -1, 5])}" for name in NAMES)]
    lines += [rng.choice(["while True:"] * 5 + ["for a in range(4):"]), *statements(rng, rng.randrange(3))]
    lines += [f"    print({expression(rng, 1)})", *[f"    {rng.choice(NAMES)} += 1"] * rng.randrange(2)]
    return "\n".join(lines)


class Watched(ast.NodeTransformer):
    """Passes the result of each operation, and each loop's condition, through `seen`."""

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("seen", ast.Load()), [self.generic_visit(node)], [])

    def visit_AugAssign(self, node):
        value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return ast.Assign([node.target], self.visit(value))

    def visit_While(self, node):
        node.test = ast.BinOp(node.test, ast.Add(), ast.Constant(0))
        return self.generic_visit(node)


def printed(sketch, count, largest=1000, patience=2000):
    """Up to `count` values, as far as the sketch gets without a large value, a division by 0 or a long wait."""
    values, operations = [], []

    def seen(value):
        operations.append(value)
        if abs(value) > largest or len(operations) > patience:
            raise EnoughError
        return value

    def record(value):
        values.append(int(value))
        if len(values) == count:
            raise EnoughError

    tree = ast.fix_missing_locations(Watched().visit(ast.parse(sketch)))
    with suppress(EnoughError, ZeroDivisionError):
        exec(compile(tree, "sketch", "exec"), {"print": record, "seen": seen})
    return values
