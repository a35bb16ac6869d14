"""Compiles a sketch for any instruction set.

A sketch is text in a subset of Python, which is parsed and never run. It has whole-number variables, each assigned
before it is read; `=`, tuple assignment, `+=` and its kin; `+ - * // %`, `**` to a written power, `abs`, `min` and
`max`; comparisons, `and`, `or`, `not` and `x if c else y`; `if`, `while`, `for k in range(...)`, `break` and
`continue`; `print(x)`; and functions without recursion. The tape writes what the sketch prints, so long as no value
passes the set's `max_value`.

`lowering` makes a flow graph, `bounds` folds its constants, `repeats` spares work that is done twice, `starting` saves
on the first values, `allocation` gives the variables their cells, `ordering` saves jumps, `emitting` lists the
instructions that `selection` finds in the set, and `linking` gives them their addresses.
"""

from levinscope.engine.machine.compiler.allocation import allocate, without_dead_code
from levinscope.engine.machine.compiler.blocks import InexpressibleError, threaded
from levinscope.engine.machine.compiler.bounds import fold
from levinscope.engine.machine.compiler.emitting import emitted
from levinscope.engine.machine.compiler.linking import linked
from levinscope.engine.machine.compiler.lowering import lowered
from levinscope.engine.machine.compiler.ordering import ordered
from levinscope.engine.machine.compiler.repeats import reuse_values, share_endings
from levinscope.engine.machine.compiler.selection import selector_of
from levinscope.engine.machine.compiler.starting import rotate_loop, start_from_zeros
from levinscope.engine.machine.settings import Machine


def tapes_of(sketch: str, machine: Machine) -> list[tuple[int, ...]]:
    """The tape that writes what the sketch prints, or none if the machine cannot express it."""
    selector, limit = selector_of(machine.instructions), machine.instructions.max_value
    try:
        entry = lowered(sketch, selector)
        if fold(threaded(entry), limit):
            without_dead_code(threaded(entry))
            fold(threaded(entry), limit)
        without_dead_code(blocks := threaded(entry))
        rotate_loop(blocks, limit)
        for block in blocks:
            reuse_values(block, selector)
        allocate(blocks)
        share_endings(threaded(entry))
        start_from_zeros(entry, selector)
        tape = linked(emitted(ordered(threaded(entry)), selector), machine)
    except (InexpressibleError, RecursionError):  # a sketch that is nested so deeply explains nothing
        return []
    return [tape] if tape else []
