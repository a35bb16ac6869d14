"""Writes the loop that counts n up around an expression, in the way that makes the shortest tape."""

import ast
import re
from collections import Counter
from collections.abc import Sequence

from levinscope.engine.searches.propose.fragments.table import CODES, FRAGMENTS

# How a fragment's value `v` at `n` gives its value at n + 1, which saves the fragment's own loop.
_STEPS = {"nth_prime": "{v} = next_prime({v})", "power": "{v} *= {base}", "factorial": "{v} *= n + {next}"}


def uses(expression: str, variable: str) -> bool:
    return bool(re.search(rf"\b{variable}\b", expression))


def counted_from(variable: str, expression: str) -> tuple[int, str]:
    """Where a variable starts, and the expression for that. It starts at 1 if it is only used with 1 added."""
    if uses(expression.replace(f"({variable} + 1)", ""), variable):
        return 0, expression
    return 1, expression.replace(f"({variable} + 1)", f"({variable})")


def counting_loop(setup: Sequence[str], body: Sequence[str], expression: str, first: int = 0) -> str:
    """An endless loop in which n counts from `first`. The expression takes the place of `{}` in the body."""
    shift, expression = counted_from("n", expression)
    running = _Running()
    tree = running.visit(ast.parse(expression, mode="eval"))
    starts, steps = running.statements(first + shift)
    shared, expression = _shared_calls(ast.unparse(tree))
    lines = [*shared, *(line.format(expression) for line in body), *steps]
    if uses("\n".join(lines), "n"):
        starts.append(f"n = {first + shift}")
        lines.append("n += 1")
    return "\n".join([*setup, *starts, "while True:", *(f"    {line}" for line in lines)]) + "\n"


class _Running(ast.NodeTransformer):
    """Replaces calls such as `power(2, n + 1)` by variables that are kept up to date as n grows."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, tuple[int, ...], int], str] = {}  # by fragment, fixed arguments and shift of n

    def visit_Call(self, node: ast.Call) -> ast.AST:
        fragment, (*fixed, last) = ast.unparse(node.func), map(ast.unparse, node.args)
        parts = re.sub(r"[()]", "", last).split(" + ")
        added = [part for part in parts if part != "n"]
        if fragment in _STEPS and len(parts) - len(added) == 1 and all(map(str.isdecimal, [*fixed, *added])):
            key = fragment, tuple(map(int, fixed)), sum(map(int, added))
            return ast.Name(self._names.setdefault(key, f"running{len(self._names)}"))
        return self.generic_visit(node)

    def statements(self, first: int) -> tuple[list[str], list[str]]:
        """Those that give the variables their values at the first n, and those that take them from n to n + 1."""
        starts, steps = [], []
        for (fragment, fixed, shift), name in sorted(self._names.items()):
            starts.append(f"{name} = {FRAGMENTS[CODES[fragment]].function(*fixed, first + shift)}")
            if ahead := self._names.get((fragment, fixed, shift + 1)):
                steps.append(f"{name} = {ahead}")
            else:
                steps.append(_STEPS[fragment].format(v=name, base=sum(fixed), next=shift + 1))
        return starts, steps


def _shared_calls(expression: str) -> tuple[list[str], str]:
    """Each call is compiled in place, so one that stands twice is worked out once, beforehand."""
    calls = Counter(ast.unparse(node) for node in ast.walk(ast.parse(expression)) if isinstance(node, ast.Call))
    statements: list[str] = []
    for call in calls:  # the outermost come first
        pattern, name = rf"\b{re.escape(call)}", f"shared{len(statements)}"
        if len(re.findall(pattern, expression)) > 1:
            statements.append(f"{name} = {call}")
            expression = re.sub(pattern, name, expression)
    return statements, expression
