"""Truth tables of Boolean functions, drawn through random nets and through random programs."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.core.chance import draw
from levinscope.engine.core.jit import Floats, Ints, Kernel
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.code_weights import opcode_weights
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers, Rules, blank_tape, execute, fetch, with_status
from levinscope.engine.searches.guess.runs import guess_instruction

Tables = NDArray[np.uint8]  # a row of 0s and 1s for each function

NETS_AT_ONCE, GUESSES_AT_ONCE = 2000, 20_000
WORK_CELLS, LONGEST, STEPS_AN_ENTRY = 2, 48, 12


def net_tables(inputs: int, width: int, count: int, rng: np.random.Generator) -> Iterator[Tables]:
    """Nets with one layer of ReLUs and standard normal weights. An output above 0 is a 1."""
    rows = np.array([[*bits, 1] for bits in product((0, 1), repeat=inputs)], np.float32)  # the 1 is for a bias
    for done in range(0, count, NETS_AT_ONCE):
        nets = min(NETS_AT_ONCE, count - done)
        hidden = np.maximum(rows @ rng.standard_normal((nets, inputs + 1, width), np.float32), 0)
        yield ((hidden @ rng.standard_normal((nets, width, 1), np.float32))[:, :, 0] > 0).astype(np.uint8)


def machine_for(inputs: int) -> Machine:
    return Machine("extended", WORK_CELLS, 2**inputs, STEPS_AN_ENTRY * 2**inputs)


@Kernel
def _guess_tables(
    rules: Rules, chances: Floats, seed: int, first: int, stop: int, limit: int, tape: Ints, weights: Ints, kept: Ints
) -> int:
    """Gives how many guesses wrote every weight. Each has a row of `weights`, and its length and cells in `kept`."""
    found = 0
    for guess in range(first, stop):
        stream, length, now = draw(seed, guess), 2, Registers(p.RUNNING, 0, 0, 0, 0)
        while now.status == p.RUNNING and now.written < weights.shape[1]:
            status = fetch(rules, tape, length, limit, now)
            if status == p.RUNNING:
                now, _ = execute(rules, tape, length, weights[found], now)
            elif status == p.CONTINUE and length + p.LONGEST_INSTRUCTION <= LONGEST:
                length, chance = guess_instruction(rules, chances, tape, length, now.used, stream)
                if chance == 0:
                    break
            else:
                now = with_status(now, status)
        if now.written == weights.shape[1]:
            kept[found, 0] = length
            for cell in range(length):
                kept[found, 1 + cell] = tape[cell]
            found += 1
    return found


def program_tables(inputs: int, guesses: int, seed: int) -> Iterator[tuple[Tables, Ints]]:
    """The tables of the guessed programs that write a weight for every entry. An odd weight is a 1.

    Each program begins by allocating its work cells, and opcodes are drawn with the prefix code's first weights.
    With the tables comes a row for each program: its length, and then its cells.
    """
    machine = machine_for(inputs)
    rules, chances = machine.rules, np.array(opcode_weights(machine.instructions)[:-1])
    chances /= chances.sum()
    tape = blank_tape(LONGEST, WORK_CELLS)
    tape[:2] = machine.instructions.opcodes["ALLOCATE"], WORK_CELLS
    weights = np.zeros((GUESSES_AT_ONCE, machine.weight_count), np.int64)
    kept = np.zeros((GUESSES_AT_ONCE, 1 + LONGEST), np.int64)
    for first in range(0, guesses, GUESSES_AT_ONCE):
        stop = min(guesses, first + GUESSES_AT_ONCE)
        found = _guess_tables(rules, chances, seed, first, stop, machine.max_steps, tape, weights, kept)
        yield (weights[:found] % 2).astype(np.uint8), kept[:found].copy()
