"""Rewrites sketches, so that a sketch of one sequence becomes part of a sketch of another."""

import ast
from collections.abc import Sequence
from textwrap import indent


def wrapped(sketch: str, setup: str, instead_of_print: str) -> str:
    """Return `sketch` with `setup` before it, and with other statements in the place of each `print`.

    In `instead_of_print`, `value` holds what would have been printed. The sketch's own names are kept apart from
    those that the two pieces of text use.
    """
    tree = _PrintReplacer(instead_of_print).visit(_renamed(sketch, "_"))
    return f"{setup}\n{ast.unparse(tree)}".strip()


def interleaved(sketches: Sequence[str]) -> str:
    """Return a sketch that prints a term of each of `sketches` in turn."""
    setups, turns = zip(*(_one_turn(sketch, f"_{part}") for part, sketch in enumerate(sketches)), strict=True)
    return "\n".join([*filter(None, setups), "while True:", *(indent(turn, "    ") for turn in turns)])


def _one_turn(sketch: str, suffix: str) -> tuple[str, str]:
    """Split a sketch into what runs once, and statements that print one more term each time that they run."""
    tree = _renamed(sketch, suffix)
    *setup, loop = tree.body
    if isinstance(loop, ast.While) and ast.unparse(loop.test) == "True" and _prints(tree) == 1:
        if any(_printed(statement) for statement in loop.body) and not _leaves_early(loop.body):
            return _text(setup), _text(loop.body)
        last = loop.body[-1]
        if isinstance(last, ast.If) and any(map(_printed, last.body)) and not _leaves_early(loop.body):
            last.body.append(ast.Break())
            return _text(setup), ast.unparse(loop)
    # Any other sketch starts afresh for each term, and skips those that it has given already.
    functions = [statement for statement in tree.body if isinstance(statement, ast.FunctionDef)]
    tree.body = [statement for statement in tree.body if statement not in functions]
    body = ast.unparse(_PrintReplacer("if skip <= 0:\n    return value\nskip -= 1").visit(tree))
    term = f"def term{suffix}_of(skip):\n{indent(body, '    ')}\n    return 0"
    given = f"given{suffix}_of"
    return f"{_text(functions)}\n{term}\n{given} = 0".strip(), f"print(term{suffix}_of({given}))\n{given} += 1"


def _text(statements: Sequence[ast.stmt]) -> str:
    return "\n".join(ast.unparse(statement) for statement in statements)


def _printed(node: ast.AST) -> ast.expr | None:
    """Return what a statement prints, if it is a `print`."""
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            return value
    return None


def _prints(tree: ast.AST) -> int:
    return sum(_printed(node) is not None for node in ast.walk(tree))


def _leaves_early(body: Sequence[ast.AST]) -> bool:
    """Tell whether a loop's body has a `break` or `continue` that belongs to that loop."""
    return any(
        isinstance(node, ast.Break | ast.Continue)
        or (isinstance(node, ast.If) and _leaves_early([*node.body, *node.orelse]))
        for node in body
    )


def _renamed(sketch: str, suffix: str) -> ast.Module:
    """Parse a sketch, and add `suffix` to the names of its variables and functions."""
    tree = ast.parse(sketch)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in ("print", "range", "abs", "min", "max"):
            node.id += suffix
        elif isinstance(node, ast.FunctionDef):
            node.name += suffix
        elif isinstance(node, ast.arg):
            node.arg += suffix
    return tree


class _PrintReplacer(ast.NodeTransformer):
    """Puts statements that read `value` in the place of each `print`."""

    def __init__(self, statements: str) -> None:
        self.statements = statements

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        printed = _printed(node)
        if printed is None:
            return node
        value = ast.unparse(printed)
        # An expression that is read twice is worked out once.
        if isinstance(printed, ast.Name | ast.Constant) or self.statements.count("value") == 1:
            return ast.parse(self.statements.replace("value", f"({value})")).body
        return ast.parse(f"value = {value}\n{self.statements}").body
