"""Compiles a sketch for any instruction set.

A sketch is text in a subset of Python, which is parsed and never run. It has whole-number variables, each assigned
before it is read; `=`, tuple assignment, `+=` and its kin; `+ - * // %`, `**` to a written power, `abs`, `min` and
`max`; comparisons, `and`, `or`, `not` and `x if c else y`; `if`, `while`, `for k in range(...)`, `break` and
`continue`; `print(x)`; and functions without recursion. The tape writes what the sketch prints, so long as no value
passes the set's `max_value`.

`lowering` makes a flow graph, `bounds` folds its constants, `allocation` gives the variables their cells, `ordering`
saves jumps, and `layout` writes the cells, with the primitives that `selection` finds.
"""

from levinscope.engine.machine.compiler.allocation import allocate
from levinscope.engine.machine.compiler.blocks import InexpressibleError, threaded
from levinscope.engine.machine.compiler.bounds import fold
from levinscope.engine.machine.compiler.layout import laid_out
from levinscope.engine.machine.compiler.lowering import lowered
from levinscope.engine.machine.compiler.ordering import ordered
from levinscope.engine.machine.compiler.selection import selector_of
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine


def tapes_of(sketch: str, machine: Machine) -> list[tuple[int, ...]]:
    """A few tapes that write what the sketch prints, or none if the machine cannot express it."""
    instructions = machine.instructions
    selector = selector_of(instructions)
    try:
        entry = lowered(sketch, selector)
        fold(threaded(entry), instructions.max_value)
        work_cells = allocate(threaded(entry))
        tape = laid_out(ordered(threaded(entry)), work_cells, selector)
    except InexpressibleError:
        return []
    fits = work_cells <= machine.work_tape and len(tape) <= MAX_PROGRAM
    return [tape] if fits and max(map(abs, tape)) <= instructions.max_cell else []
