"""Environments. Every file here is found by its name."""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.world import Step, World

WORLDS: dict[str, World] = {
    module.name: import_module(f"{__name__}.{module.name}").WORLD for module in pkgutil.iter_modules(__path__)
}


def _chain(steps: list[Step]) -> Callable[[int, Ints, int, Floats], int]:
    """One function for all worlds: numba caches no kernel that takes a function as an argument."""
    first, rest = steps[0], _chain(steps[1:]) if steps[1:] else _nowhere

    def step(world: int, state: Ints, actions: int, senses: Floats) -> int:
        return first(state, actions, senses) if world == 0 else rest(world - 1, state, actions, senses)

    step.__qualname__ += str(len(steps))
    return jitable(step)


@jitable
def _nowhere(world: int, state: Ints, actions: int, senses: Floats) -> int:
    return 0


step_world = _chain([world.step for world in WORLDS.values()])
