"""What can be told from a sketch's syntax tree alone."""

import ast
from collections.abc import Iterator
from functools import lru_cache

OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}


def refusal(node: ast.AST) -> ValueError:
    return ValueError(f"a sketch cannot hold {ast.unparse(node) or type(node).__name__}")


def constant(node: ast.expr) -> int | None:
    """The number that is written there, with its sign."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return int(node.value)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return None if (number := constant(node.operand)) is None else -number
    return None


@lru_cache(64)
def assigned_in(node: ast.stmt) -> tuple[str, ...]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return tuple(each.id for each in names if isinstance(each.ctx, ast.Store))


def in_order(targets: list[ast.expr], values: list[ast.expr]) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """The parts of a tuple assignment, each with whether its value must wait in a temporary until the end.

    A part goes first if no other still reads its target. Where they read each other in a circle, one that has to be
    computed waits, since that costs a single copy.
    """
    pending = dict(enumerate(zip(targets, values, strict=True)))
    names = [target.id if isinstance(target, ast.Name) else "" for target in targets]
    nodes = [list(ast.walk(value)) for value in values]
    if len(set(names)) < len(names) or any(isinstance(node, ast.Call) for each in nodes for node in each):
        yield from ((target, value, True) for target, value in pending.values())  # a function may read anything
        return
    reads = [{node.id for node in each if isinstance(node, ast.Name)} for each in nodes]
    while pending:
        free = [i for i in pending if not any(names[i] in reads[other] for other in pending if other != i)]
        place = free[0] if free else max(pending, key=lambda i: len(reads[i]))
        yield *pending.pop(place), not free
