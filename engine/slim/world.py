"""What an environment provides. Each one is a file in `worlds/` that defines `WORLD`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints

Step = Callable[[Ints, int, Floats], int]

# The bits of what a step returns. A world that never ends an episode may return just True or False.
SOLVED = 1  # ending the episode here would solve the task
OVER = 2  # the world ends it

MAX_SEED = 2**32 - 1


class Shape(NamedTuple):
    """Part of a world's picture, which fills one square of a grid, or reaches from that square to another."""

    kind: str  # "square", "dot", "line", or any text
    x: float
    y: float
    colour: str  # the name of one of the theme's
    to: tuple[float, float] | None = None
    width: float = 0.8  # of a dot or a line, in squares; text grows with it too


class World(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    # The state's first number says where the episode has got to, and a climb rewards each new value of it.
    start: Callable[[], Ints]
    # A jitable step(state, actions, senses). Bit i of `actions` is output i. It writes the next input vector into
    # `senses`, and returns SOLVED and OVER. An episode's first call has no actions, and only senses. In a world
    # without `vary` and `ending`, a call without actions never changes the state.
    step: Step
    paint: Callable[[Ints], Iterable[Shape]]
    vary: Callable[[Ints, int], None] | None = None  # makes the start into that of the episode with some seed
    ending: Callable[[Ints], str] | None = None  # the sentence for an episode that the world has ended
    steps: int = 1000  # the most that a climbed net may take, which its time limit allows for
    exclusive: bool = False  # whether only one output at a time has any effect

    def begun(self, seed: int) -> tuple[Ints, Floats, int]:
        """The state in which the episode with that seed begins, its first input vector, and what the step returned."""
        state, senses = self.start(), np.zeros(len(self.inputs))
        if self.vary:
            self.vary(state, seed)
        return state, senses, self.step(state, 0, senses)


class Survey(NamedTuple):
    """What holds for every way of solving a world."""

    steps: int  # at least this many
    outputs: int  # these must fire, as bits
    signed: bool  # whether an input may be negative


def survey(world: World) -> Survey:
    """By trying every action in every state. A world too large for that gets bounds that always hold."""
    senses, actions = np.zeros(len(world.inputs)), range(1 << len(world.outputs))
    states, signed = [tuple(world.start())], False
    moves: dict[tuple[int, ...], list[tuple[int, tuple[int, ...], bool]]] = {states[0]: []}
    for state in states:
        if len(states) * len(actions) > 20_000:
            return Survey(1, 0, True)
        for action in actions:
            solved = bool(world.step(after := np.array(state, np.int64), action, senses))
            signed |= bool((senses < 0).any())
            moves[state].append((action, tuple(after), solved))
            if tuple(after) not in moves:
                moves[tuple(after)] = []
                states.append(tuple(after))

    def fewest_steps(banned: int) -> int:
        reached = {states[0]}
        for steps in range(1, len(states) + 1):
            onward = [move for state in reached for move in moves[state] if not move[0] & banned]
            if any(solved for _, _, solved in onward):
                return steps
            reached = {after for _, after, _ in onward}
        return 0

    needed = sum(1 << output for output in range(len(world.outputs)) if not fewest_steps(1 << output))
    return Survey(fewest_steps(0), needed, signed)
