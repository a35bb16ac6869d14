"""What an environment provides. Each one is a file in `worlds/` that defines `WORLD`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from levinscope.engine.jit import Floats, Ints

Step = Callable[[Ints, int, Floats], bool]


class Shape(NamedTuple):
    """Part of a world's picture, which fills one square of a grid."""

    kind: str  # "square", "dot", or any text
    x: float
    y: float
    colour: str  # the name of one of the theme's


class World(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    start: Callable[[], Ints]
    # A jitable step(state, actions, senses). Bit i of `actions` is output i, and with none the state must not
    # change. It writes the next input vector into `senses`, and says whether halting now would solve the task.
    step: Step
    paint: Callable[[Ints], Iterable[Shape]]
