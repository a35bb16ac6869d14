"""A winding corridor. Its stretches look alike from inside, so only a net that remembers gets through."""

from collections.abc import Iterator

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.world import Shape, World

PLAN = (
    "#######",
    "#S....#",
    "#####.#",
    "#.....#",
    "#.#####",
    "#....G#",
    "#######",
)
WIDTH = len(PLAN[0])
CELLS = "".join(PLAN)
OPEN = np.array([cell != "#" for cell in CELLS])
GOAL = CELLS.index("G")
MOVES = np.array([-WIDTH, 1, WIDTH, -1])


@jitable
def step(state: Ints, actions: int, senses: Floats) -> bool:
    """The walker moves if exactly one direction fired, and that way is open."""
    for way in range(4):
        if actions == 1 << way and OPEN[state[0] + MOVES[way]]:
            state[0] += MOVES[way]
    for way in range(4):
        senses[way] = OPEN[state[0] + MOVES[way]]
    senses[4] = state[0] == GOAL
    return bool(state[0] == GOAL)


def paint(state: Ints) -> Iterator[Shape]:
    for cell, is_open in enumerate(OPEN):
        yield Shape("square", cell % WIDTH, cell // WIDTH, "paper" if is_open else "line")
    yield Shape("dot", state[0] % WIDTH, state[0] // WIDTH, "next" if state[0] == GOAL else "written")
    yield Shape("G", GOAL % WIDTH, GOAL // WIDTH, "ink")


WORLD = World(
    inputs=("open N", "open E", "open S", "open W", "goal"),
    outputs=("north", "east", "south", "west"),
    start=lambda: np.array([CELLS.index("S")], np.int64),
    step=step,
    paint=paint,
    exclusive=True,
)
