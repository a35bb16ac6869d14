"""From a sketch's syntax tree to a flow graph. Functions are inlined, and every condition becomes tests of a ≤ b."""

import ast
from dataclasses import dataclass, field
from itertools import count

from levinscope.engine.machine.compiler.blocks import COPY, PRINT, Block, InexpressibleError, Statement, Value
from levinscope.engine.machine.compiler.selection import Selector
from levinscope.engine.machine.compiler.substitutes import FUNCTIONS, SUBSTITUTES
from levinscope.engine.machine.compiler.syntax import OPERATORS, assigned_in, constant, in_order, refusal

WEIGHT_NUMBER = "#weight"  # the variable that counts the weights, in a set that writes them by number


@dataclass
class Scope:
    """The sketch's top level, or one call of a function."""

    names: dict[str, str] = field(default_factory=dict)  # the variables of its local names
    result: str = ""
    end: Block | None = None
    loops: list[tuple[Block, Block]] = field(default_factory=list)  # where `continue` and `break` go


def lowered(sketch: str, selector: Selector) -> Block:
    """The entry of the sketch's graph, to which nothing jumps."""
    lowering = Lowering(selector)
    entry = lowering.block
    if selector.instructions.numbers_weights:
        lowering.copy(WEIGHT_NUMBER, 0)
    lowering.run(ast.parse(sketch).body)
    return entry


class Lowering:
    def __init__(self, selector: Selector) -> None:
        self.selector = selector
        self.block = Block()  # the one that is being written
        self.scope = Scope()
        self.functions = dict(FUNCTIONS)
        self.calls: list[str] = []
        self.numbers = count()

    def temporary(self) -> str:
        return f"#{next(self.numbers)}"

    def variable(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name):
            raise refusal(node)
        return self.scope.names.get(node.id, node.id)

    def copy(self, target: str, value: Value) -> str:
        if target != value:
            self.block.statements.append(Statement(COPY, target, (value,)))
        return target

    def leave(self, to: Block | None, resume: Block) -> None:
        """Ends the present block with a jump, and goes on writing in another."""
        self.block.go_to(to)
        self.block = resume

    def run(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                self.assign_together(targets, values)
            case ast.Assign([first, *others], value):
                assigned = self.assign(self.variable(first), value)
                for other in others:
                    self.copy(self.variable(other), assigned)
            case ast.AugAssign(target, operator, value):
                self.assign(self.variable(target), ast.BinOp(target, operator, value))
            case ast.Expr(ast.Call(ast.Name("print"), [value])):
                self.output(self.value(value))
            case ast.If(test, body, otherwise):
                no, end = self.provided(test), Block()
                self.run(body)
                self.leave(end, no)
                self.run(otherwise)
                self.leave(end, end)
            case ast.While(test, body, otherwise):
                self.leave(head := Block(), head)
                self.loop(body, otherwise, head, self.provided(test))
            case ast.For(target, ast.Call(ast.Name("range"), limits), body, otherwise):
                self.count_through(self.variable(target), limits, body, otherwise)
            case ast.Continue() | ast.Break():
                self.leave(self.scope.loops[-1][isinstance(node, ast.Break)], Block())
            case ast.Return(value):
                if value:
                    self.assign(self.scope.result, value)
                self.leave(self.scope.end, Block())
            case ast.FunctionDef(name):
                self.functions[name] = node
            case ast.AnnAssign(target, _, value) if value:
                self.assign(self.variable(target), value)
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case _:
                raise refusal(node)

    def output(self, value: Value) -> None:
        number = [WEIGHT_NUMBER] * self.selector.instructions.numbers_weights
        if number:
            self.operate("+", WEIGHT_NUMBER, 1, WEIGHT_NUMBER)
        self.block.statements.append(Statement(PRINT, "", (value, *number)))

    def assign(self, target: str, node: ast.expr) -> str:
        return self.copy(target, self.value(node, target))

    def assign_together(self, targets: list[ast.expr], values: list[ast.expr]) -> None:
        held = []
        for target, value, must_wait in in_order(targets, values):
            if must_wait:
                held.append((self.variable(target), self.assign(self.temporary(), value)))
            else:
                self.assign(self.variable(target), value)
        for variable, temporary in held:
            self.copy(variable, temporary)

    def loop(self, body: list[ast.stmt], otherwise: list[ast.stmt], again: Block, done: Block) -> None:
        end = Block()
        self.scope.loops.append((again, end))
        self.run(body)
        self.scope.loops.pop()
        self.leave(again, done)
        self.run(otherwise)
        self.leave(end, end)

    def count_through(self, name: str, limits: list[ast.expr], body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        start, stop, *rest = limits if len(limits) > 1 else [ast.Constant(0), *limits]
        if not (stride := constant(rest[0]) if rest else 1):
            raise refusal(rest[0])
        counter = self.assign(self.temporary(), start)
        comparison: ast.cmpop = ast.Lt() if stride > 0 else ast.Gt()
        if stride > 0 and isinstance(stop, ast.BinOp) and isinstance(stop.op, ast.Add) and constant(stop.right) == 1:
            comparison, stop = ast.LtE(), stop.left
        limit = self.assign(self.temporary(), stop)
        head, inside, again, done = Block(), Block(), Block(), Block()
        self.leave(head, again)
        self.operate("+", counter, stride, counter)
        self.leave(head, head)
        self.compare(counter, comparison, limit, inside, done)
        self.block = inside
        self.copy(name, counter)
        self.loop(body, otherwise, again, done)

    def value(self, node: ast.expr, target: str = "") -> Value:
        """Where the expression's value is. It may use `target` for that, once everything has been read."""
        if isinstance(node, ast.Name):
            return self.variable(node)
        if (number := constant(node)) is not None:
            return number
        match node:
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return self.operate(OPERATORS[type(operator)], self.value(left), self.value(right), target)
            case ast.BinOp(base, ast.Pow(), ast.Constant(int(exponent))):
                return self.power(self.value(base), exponent)
            case ast.UnaryOp(ast.USub(), operand):
                return self.operate("-", 0, self.value(operand), target)
            case ast.Call(ast.Name(name), arguments, []) if name in self.functions:
                return self.call(name, [self.value(each) for each in arguments])
            case ast.IfExp(test, first, second):
                result, no, end = target or self.temporary(), self.provided(test), Block()
                self.assign(result, first)
                self.leave(end, no)
                self.assign(result, second)
                self.leave(end, end)
                return result
            case ast.BoolOp(operator, [first, *rest]):
                second = ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
                result, more, end = self.assign(self.temporary(), first), Block(), Block()
                self.compare(result, ast.Eq() if isinstance(operator, ast.Or) else ast.NotEq(), 0, more, end)
                self.block = more
                self.assign(result, second)
                self.leave(end, end)
                return result
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return self.value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)), target)
        raise refusal(node)

    def operate(self, operator: str, left: Value, right: Value, target: str = "") -> Value:
        statement = Statement(operator, target or self.temporary(), (left, right))
        if self.selector.can_do(operator, left, right) or (target == left and self.selector.selected(statement)):
            self.block.statements.append(statement)
            return statement.target
        return self.copy(statement.target, self.call(SUBSTITUTES[operator], [left, right]))

    def power(self, base: Value, exponent: int) -> Value:
        if exponent < 2:
            return base if exponent else 1
        root = self.power(base, exponent // 2)
        square = self.operate("*", root, root)
        return self.operate("*", square, base) if exponent % 2 else square

    def call(self, name: str, arguments: list[Value]) -> Value:
        if name in self.calls:  # two substitutes need each other
            raise InexpressibleError
        function, caller, end = self.functions[name], self.scope, Block()
        if name in ("min", "max") and len(arguments) > 2:
            arguments = [self.call(name, arguments[:-1]), arguments[-1]]
        self.scope = scope = Scope({each: self.temporary() for each in assigned_in(function)}, self.temporary(), end)
        for parameter, argument in zip(function.args.args, arguments, strict=True):
            if parameter.arg in scope.names or isinstance(argument, int):
                self.copy(scope.names.setdefault(parameter.arg, self.temporary()), argument)
            else:  # a function cannot change its caller's variables, so it needs no copy
                scope.names[parameter.arg] = argument
        self.calls.append(name)
        self.run(function.body)
        self.calls.pop()
        self.leave(end, end)
        self.scope = caller
        return scope.result

    def provided(self, test: ast.expr) -> Block:
        """Goes on writing where the condition holds, and gives the block for where it does not."""
        yes, no = Block(), Block()
        self.branch(test, yes, no)
        self.block = yes
        return no

    def branch(self, node: ast.expr, yes: Block, no: Block) -> None:
        match node:
            case ast.Constant(value):
                self.block.go_to(yes if value else no)
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes)
            case ast.BoolOp(operator, [*parts, last]):
                for part in parts:
                    more = Block()
                    self.branch(part, *((yes, more) if isinstance(operator, ast.Or) else (more, no)))
                    self.block = more
                self.branch(last, yes, no)
            case ast.Compare(first, comparisons, others):
                left = self.value(first)
                for comparison, other in zip(comparisons, others, strict=True):
                    self.compare(left, comparison, right := self.value(other), more := Block(), no)
                    left, self.block = right, more
                self.block.go_to(yes)
            case _:
                self.compare(self.value(node), ast.NotEq(), 0, yes, no)

    def compare(self, left: Value, comparison: ast.cmpop, right: Value, yes: Block, no: Block) -> None:
        if isinstance(comparison, ast.Gt | ast.Lt | ast.NotEq):
            yes, no = no, yes
        if isinstance(comparison, ast.GtE | ast.Lt):
            left, right = right, left
        elif isinstance(comparison, ast.Eq | ast.NotEq):
            yes = Block(test=(right, left), taken=yes, following=no)
        elif not isinstance(comparison, ast.LtE | ast.Gt):
            raise refusal(comparison)
        self.block.test, self.block.taken, self.block.following = (left, right), yes, no
