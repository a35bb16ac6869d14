"""Confirms by a plain run that a tape writes a sequence, and sees how far it goes on truly.

A cell is *clipped* if saturation changed its value, or if it was worked out from a clipped cell. The continuation ends
where a clipped cell first reaches an output or decides a jump, since from there on the machine and the rule may differ.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Kernel, Record, jitable
from levinscope.engine.machine import expressions as e
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers, Rules, blank_tape, execute, fetch, with_status

PYTHON_STEPS = 3000  # that are run in Python, in all, before it is worth waiting for the compiled kernel
STRIDE = 250  # steps at a time, until then
OPERANDS = 3


class Ending(Enum):
    """Why a continuation goes no further."""

    GOES_ON = auto()
    STOPS = auto()
    OUT_OF_STEPS = auto()
    OUT_OF_RANGE = auto()


@dataclass(frozen=True)
class Confirmed:
    """A tape that writes the sequence."""

    cells: tuple[int, ...]
    bits: float
    continuation: tuple[int, ...]
    ending: Ending


class _State(NamedTuple):
    registers: Ints
    tape: Ints
    weights: Ints
    clipped: Ints  # 1 for each cell of the tape that is
    stack: Ints  # a defined primitive's operands, and then its values


class Confirmer:
    """Runs tapes against one sequence, and on for `further` terms."""

    def __init__(self, sequence: Sequence[int], machine: Machine, further: int) -> None:
        self._wanted, self._machine, self._rules = np.array(sequence, np.int64), machine, machine.rules
        self._count = len(sequence) + further
        self._python_steps = 0

    def compile(self) -> None:
        _follow(self._rules, 0, 0, self._wanted, self._start(()), 0, 0)

    def confirmed(self, cells: Sequence[int]) -> Confirmed | None:
        """None unless the tape writes the whole sequence within the machine's steps."""
        state, limit, known = self._start(cells), self._machine.max_steps, len(self._wanted)
        now, true = Registers(p.RUNNING, 0, 0, 0, 0), self._count
        while not _is_over(now, known, true):
            if self._python_steps >= PYTHON_STEPS and not _follow.ready:
                self.compile()
            before, until = now.steps, limit + 1 if _follow.ready else now.steps + STRIDE
            if (true := int(_follow.now(self._rules, len(cells), limit, self._wanted, state, true, until))) < 0:
                return None
            now = Registers(*state.registers.tolist())
            self._python_steps += now.steps - before
        if now.written < known:
            return None
        continuation = tuple(state.weights[known : min(now.written, true)].tolist())
        bits = tape_bits(cells, self._machine.instructions)
        return Confirmed(tuple(cells), bits, continuation, self._ending(now, true))

    def _start(self, cells: Sequence[int]) -> _State:
        tape = blank_tape(len(cells), self._machine.work_tape)
        tape[: len(cells)] = cells
        registers = np.array([p.RUNNING, 0, 0, 0, 0], np.int64)
        weights, stack = np.zeros(self._count, np.int64), np.zeros(OPERANDS + e.STACK + 1, np.int64)
        return _State(registers, tape, weights, np.zeros_like(tape), stack)

    def _ending(self, now: Registers, true: int) -> Ending:
        if true < self._count or now.status == p.WEIGHT_SIZE:
            return Ending.OUT_OF_RANGE
        if now.written == self._count:
            return Ending.GOES_ON
        return Ending.OUT_OF_STEPS if now.status == p.TIME_LIMIT else Ending.STOPS


@jitable
def _is_over(now: Registers, known: int, true: int) -> bool:
    return now.status != p.RUNNING or now.written >= max(known, true)


@Kernel
def _follow(rules: Rules, length: int, limit: int, wanted: Ints, state: _State, true: int, until: int) -> int:
    """Runs on up to step `until`. Gives how many weights owe nothing to saturation, or -1 after a wrong one."""
    saved, tape, weights, clipped, _ = state
    now = Registers(saved[0], saved[1], saved[2], saved[3], saved[4])
    while not _is_over(now, len(wanted), true) and now.steps < until:
        now = with_status(now, fetch(rules, tape, length, limit, now))
        if now.status != p.RUNNING:
            break
        before, row = now, rules.table[tape[now.ip]]
        addresses = tape[now.ip + 1], tape[now.ip + 2], tape[now.ip + 3]
        unsure = _is_clipped(rules, row, length, state, now)
        now, place = execute(rules, tape, length, weights, now)
        for index in range(before.written, min(now.written, len(wanted))):
            if weights[index] != wanted[index]:
                return -1
        if unsure and (now.written > before.written or row["writes"] == p.POINTER or now.status != p.RUNNING):
            true = min(true, before.written)
        if now.status == p.RUNNING and row["writes"] == p.CELL:
            clipped[place] = unsure
        elif now.status == p.RUNNING and row["writes"] == p.STATEMENTS:
            for operand in range(OPERANDS):
                if row["stores"] >> operand & 1:
                    clipped[addresses[operand]] = unsure
        for cell in range(before.used, now.used):
            clipped[-cell - 1] = 0
    saved[0], saved[1], saved[2], saved[3], saved[4] = now
    return true


@jitable
def _is_clipped(rules: Rules, row: Record, length: int, state: _State, now: Registers) -> bool:
    """Whether the instruction under the pointer is about to read a clipped cell, or to saturate."""
    tape, clipped, stack = state.tape, state.clipped, state.stack
    if now.ip < 0:
        for cell in range(now.ip, now.ip + row["size"]):
            if clipped[cell]:
                return True
    for operand in range(OPERANDS):
        if row["reads"] >> operand & 1:
            address = tape[now.ip + 1 + operand]
            if not -now.used <= address < length:
                return False
            if clipped[address]:
                return True
            stack[operand] = tape[address]
    does, x, y, most = row["behaviour"], stack[0], stack[1], rules.max_value
    if does == p.DEFINED:
        return _statements_saturate(rules, row, state, now.ip)
    if does == p.ADD or does == p.SUBTRACT or does == p.MULTIPLY:
        return _passes(e.PLUS if does == p.ADD else e.MINUS if does == p.SUBTRACT else e.TIMES, x, y, most)
    if does == p.INCREMENT or does == p.DECREMENT or does == p.MOVE:
        return _passes(e.PLUS, x, 1 if does == p.INCREMENT else -1 if does == p.DECREMENT else 0, most)
    return False


@jitable
def _statements_saturate(rules: Rules, row: Record, state: _State, ip: int) -> bool:
    """Works a defined primitive out on the stack alone, whose first cells stand for its operands."""
    stack, top = state.stack, OPERANDS - 1
    for place in range(row["first_operation"], row["stop_operation"]):
        code, argument = rules.operations[place, 0], rules.operations[place, 1]
        if code == e.NUMBER or code == e.LOAD:
            top += 1
            stack[top] = argument if code == e.NUMBER else stack[argument]
        elif code == e.NEGATE or code == e.ABS:
            stack[top] = -stack[top] if code == e.NEGATE else abs(stack[top])
        elif code == e.STORE or code == e.OUTPUT:
            if abs(stack[top]) > rules.max_value:
                return True
            for operand in range(OPERANDS):
                if code == e.STORE and state.tape[ip + 1 + operand] == state.tape[ip + 1 + argument]:
                    stack[operand] = stack[top]
            top -= 1
        elif stack[top] == 0 and (code == e.QUOTIENT or code == e.REMAINDER):
            return False
        else:
            top -= 1
            if _passes(code, stack[top], stack[top + 1], e.WIDEST):
                return True
            stack[top] = e.combined(code, stack[top], stack[top + 1])
    return False


@jitable
def _passes(code: int, x: int, y: int, most: int) -> bool:
    """Whether the exact result of an operation lies beyond ±`most`."""
    if code == e.TIMES:
        return y != 0 and abs(x) > most // abs(y)
    return (code == e.PLUS and abs(x + y) > most) or (code == e.MINUS and abs(x - y) > most)
