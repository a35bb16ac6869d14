"""Random mazes of 8 × 8 rooms, with junctions and no loops. The walker senses and moves as it does in `maze`.

Rooms, doors and walls are all cells of one grid. The state is the walker's cell and the goal's, then a row of bits
for each row's open cells, and then the same for the cells that the walker has been in.
"""

import random
from collections.abc import Iterator

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.world import Shape
from levinscope.engine.slim.worlds import maze

ROOMS = 8
WIDTH = 2 * ROOMS + 1
MOVES = np.array([-WIDTH, 1, WIDTH, -1])
WALKER, GOAL, OPEN, TRAIL = 0, 1, 2, 2 + WIDTH  # places in the state
ROOM_CELLS = [row * WIDTH + column for row in range(1, WIDTH, 2) for column in range(1, WIDTH, 2)]
BESIDE = {room: [room + 2 * way for way in MOVES.tolist() if room + 2 * way in ROOM_CELLS] for room in ROOM_CELLS}
LONGEST_WALK = 4 * (ROOMS**2 - 1)  # along one wall: through every door and back


def vary(state: Ints, seed: int) -> None:
    """Grows a tree of rooms, from the newest room or from any. Each maze has its own mix of the two.

    Always the newest gives long corridors, and always any gives many junctions. Start and goal are any two open cells.
    """
    chance = random.Random(seed).random  # the one method whose numbers Python promises never to change

    def any_of(cells: list[int]) -> int:
        return cells[int(chance() * len(cells))]

    winding, growing = chance(), [any_of(ROOM_CELLS)]
    opened = set(growing)
    while growing:
        room = growing[-1] if chance() < winding else any_of(growing)
        if closed := [other for other in BESIDE[room] if other not in opened]:
            growing.append(other := any_of(closed))
            opened |= {other, (room + other) // 2}
        else:
            growing.remove(room)
    for cell in opened:
        _mark(state, OPEN, cell)
    state[WALKER] = walker = any_of(sorted(opened))
    state[GOAL] = any_of(sorted(opened - {walker}))


@jitable
def step(state: Ints, actions: int, senses: Floats) -> bool:
    """The walker moves if exactly one direction fired, and that way is open."""
    for way in range(4):
        if actions == 1 << way and marked(state, OPEN, state[WALKER] + MOVES[way]):
            state[WALKER] += MOVES[way]
    _mark(state, TRAIL, state[WALKER])
    for way in range(4):
        senses[way] = marked(state, OPEN, state[WALKER] + MOVES[way])
    senses[4] = state[WALKER] == state[GOAL]
    return bool(state[WALKER] == state[GOAL])


@jitable
def marked(state: Ints, rows: int, cell: int) -> bool:
    return bool(state[rows + cell // WIDTH] >> cell % WIDTH & 1)


@jitable
def _mark(state: Ints, rows: int, cell: int) -> None:
    state[rows + cell // WIDTH] |= 1 << cell % WIDTH


def paint(state: Ints) -> Iterator[Shape]:
    cells, walker, goal = range(WIDTH**2), int(state[WALKER]), int(state[GOAL])
    for cell in cells:
        yield Shape("square", cell % WIDTH, cell // WIDTH, "paper" if marked(state, OPEN, cell) else "line")
    yield Shape("square", goal % WIDTH, goal // WIDTH, "next_fill")
    # Without loops, two cells of the trail that touch were walked between.
    trail = [cell for cell in cells if marked(state, TRAIL, cell)]
    for cell, other in ((cell, cell + way) for cell in trail for way in (1, WIDTH) if cell + way in trail):
        yield Shape("line", cell % WIDTH, cell // WIDTH, "written", (other % WIDTH, other // WIDTH), 0.2)
    yield Shape("dot", walker % WIDTH, walker // WIDTH, "next" if walker == goal else "written", width=1)
    yield Shape("G", goal % WIDTH, goal // WIDTH, "ink", width=1.1)


WORLD = maze.WORLD._replace(
    start=lambda: np.zeros(TRAIL + WIDTH, np.int64), step=step, paint=paint, vary=vary, steps=4 * LONGEST_WALK
)
