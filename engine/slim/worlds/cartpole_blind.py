"""The cart and pole without their velocities, so that a net has to remember how they move."""

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.worlds import cartpole
from levinscope.engine.slim.worlds.cartpole import move, observed


@jitable
def step(state: Ints, actions: int, senses: Floats) -> int:
    outcome = move(state, actions)
    senses[0], senses[1] = observed(state, 0), observed(state, 2)
    return outcome


WORLD = cartpole.WORLD._replace(inputs=("position", "angle"), step=step)
