"""A pole on a cart (Barto, Sutton and Anderson, 1983), with the constants and rules of Gymnasium's CartPole-v1.

The state is the number of steps taken, and then the bits of four floats: position, velocity, angle and spin.
"""

import math
from collections.abc import Iterator

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.core.text import counted
from levinscope.engine.slim.world import OVER, SOLVED, Shape, World

GRAVITY, POLE_MASS, MASS, HALF_POLE, PUSH, SECONDS = 9.8, 0.1, 1.1, 0.5, 10.0, 0.02
TRACK, TILT, STEPS = 2.4, 12 * 2 * math.pi / 360, 500  # the episode ends beyond any of these
SCALE = 5  # squares of the picture to a metre


def start() -> Ints:
    """The count begins below 0, since the first call of `step` only senses."""
    return np.array([-1, 0, 0, 0, 0], np.int64)


def vary(state: Ints, seed: int) -> None:
    """The start that Gymnasium has for the same seed."""
    state.view(np.float64)[1:] = np.random.default_rng(seed).uniform(-0.05, 0.05, 4)


@jitable
def move(state: Ints, actions: int) -> int:
    """One step of Euler's method. The cart is always pushed: to the right if the output fired, and else to the left."""
    body = state.view(np.float64)
    state[0] += 1
    if state[0] > 0:
        sine, cosine = math.sin(body[3]), math.cos(body[3])
        drive = ((PUSH if actions else -PUSH) + POLE_MASS * HALF_POLE * (body[4] * body[4]) * sine) / MASS
        swing = (GRAVITY * sine - cosine * drive) / (HALF_POLE * (4 / 3 - POLE_MASS * (cosine * cosine) / MASS))
        body[1] += SECONDS * body[2]
        body[2] += SECONDS * (drive - POLE_MASS * HALF_POLE * swing * cosine / MASS)
        body[3] += SECONDS * body[4]
        body[4] += SECONDS * swing
    if abs(body[1]) > TRACK or abs(body[3]) > TILT:
        return OVER
    return OVER | SOLVED if state[0] >= STEPS else 0


@jitable
def observed(state: Ints, place: int) -> float:
    """Gymnasium rounds its observations to single precision."""
    return float(np.float32(state.view(np.float64)[1 + place]))


@jitable
def step(state: Ints, actions: int, senses: Floats) -> int:
    outcome = move(state, actions)
    for place in range(4):
        senses[place] = observed(state, place)
    return outcome


def ending(state: Ints) -> str:
    (position, _, angle, _), steps = state.view(np.float64)[1:], counted(int(state[0]), "step")
    if abs(angle) > TILT:
        return f"The pole has fallen past 12° after {steps}."
    if abs(position) > TRACK:
        return f"The cart has left the track after {steps}."
    return f"The pole has stayed up for all {steps}."


def paint(state: Ints) -> Iterator[Shape]:
    position, _, angle, _ = state.view(np.float64)[1:].tolist()
    middle, pole, hinge, rail = (TRACK + 0.4) * SCALE, 2 * HALF_POLE * SCALE, 6.0, 7.5
    x, failed = middle + position * SCALE, abs(angle) > TILT or abs(position) > TRACK
    yield Shape("square", 0, 0, "paper", (2 * middle, rail + 3))
    yield Shape("line", middle - TRACK * SCALE, rail, "faint", (middle + TRACK * SCALE, rail), 0.15)
    for side in (-1, 1):
        end = middle + side * TRACK * SCALE
        yield Shape("line", end, rail - 0.5, "faint", (end, rail + 0.5), 0.15)
        yield Shape("line", x, hinge, "line", (x + side * pole * math.sin(TILT), hinge - pole * math.cos(TILT)), 0.08)
    yield Shape("square", x - 0.9, hinge + 0.4, "read", (x + 0.9, hinge + 0.4))
    for side in (-1, 1):
        yield Shape("dot", x + side * 0.85, rail - 0.45, "ink")
    tip = x + pole * math.sin(angle), hinge - pole * math.cos(angle)
    yield Shape("line", x, hinge, "alarm" if failed else "written", tip, 0.4)
    yield Shape("dot", x, hinge, "ink", width=0.45)
    caption = f"{state[0]} of {STEPS} steps · {position:+.2f} m · {math.degrees(angle):+.1f}°".replace("-", "−")
    yield Shape(caption, 0, rail + 1.5, "faint", (2 * middle, rail + 2.5), 1.6)


WORLD = World(
    inputs=("position", "velocity", "angle", "spin"),
    outputs=("right",),
    start=start,
    step=step,
    paint=paint,
    vary=vary,
    ending=ending,
    steps=STEPS,
)
