"""A depth-first walk through the tree of programs, with its stack in arrays, so that it can pause at any child.

A parent stopped when it first asked for a new cell, and until then each of its children runs the same. So the stack
keeps each parent's state, and a child goes on from there.
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Record, Records, jitable, new_record, record_type
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers, Rules
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.outcome import Footprint, Memory, Outcome, RunPlan, new_memory, run_program
from levinscope.engine.searches.tree import Parent, Subtree, instruction_odds, next_family

# A parent, and the child of it that the walk has reached.
FRAME = record_type(
    "serial",  # tells this parent from all others of the walk; never 0
    "length",  # this and the next three are its registers, as it asked for more
    "steps",
    "used",
    "written",
    "wrong",  # whether an example had failed for good
    "verdict",  # on its weights; only the census fills this in
    "next_rank",  # the place in `Rules.by_rank` of the next opcode to try
    "child_length",
)
NOTES = record_type(
    "last_serial",
    "weights_of",  # the depth of the frame whose weights are in the memory, or NOBODY
    "endless",  # how many of the runs that the walk has given to `count_time_out` were proved endless
    "undecided",  # and how many were not
)
NOBODY = -1


class Stack(NamedTuple):
    frames: Records
    saved_work: Ints  # each frame's work cells
    saved_weights: Ints  # and its weights, where they can be rewritten
    first: Ints  # the range of each cell on the tape
    last: Ints
    notes: Record
    memory: Memory


def new_stack(rules: Rules, weight_count: int, longest: int) -> Stack:
    """Makes a stack that holds the empty program, at depth 0."""
    frames, notes = np.zeros(longest + 1, FRAME), new_record(NOTES)
    frames[0]["serial"] = notes["last_serial"] = 1
    return Stack(
        frames=frames,
        saved_work=np.zeros((longest + 1, rules.work_tape), np.int64),
        saved_weights=np.zeros((longest + 1, weight_count), np.int64),
        first=np.zeros(longest, np.int64),
        last=np.zeros(longest, np.int64),
        notes=notes,
        memory=new_memory(rules, weight_count, longest),
    )


def start_again(stack: Stack) -> None:
    """Readies a stack whose walk is done for another. Its serials go on counting, so every memo is stale."""
    root, notes = stack.frames[0], stack.notes
    root["serial"] = notes["last_serial"] = notes["last_serial"] + 1
    root["next_rank"], notes["weights_of"] = 0, NOBODY


@jitable
def next_child(rules: Rules, subtree: Subtree, stack: Stack, frame: Record, aim: int) -> bool:
    """Puts the frame's next child on the tape, if it has another. The operands count up like an odometer's wheels."""
    tape, start = stack.memory.tape, frame["length"]
    for cell in range(frame["child_length"] - 1, start, -1):
        if tape[cell] < stack.last[cell]:
            tape[cell] += 1
            return True
        tape[cell] = stack.first[cell]
    parent = Parent(start, frame["used"], aim)
    rank, length = next_family(rules, subtree, parent, frame["next_rank"], stack.first, stack.last)
    for cell in range(start, length):
        tape[cell] = stack.first[cell]
    frame["next_rank"], frame["child_length"] = rank + 1, length
    return length > 0


@jitable
def run_child(
    rules: Rules, examples: Examples, stack: Stack, depth: int, limit: int, give_up_until: int
) -> tuple[Outcome, Footprint]:
    """Runs the child on the tape, from the state of its nearest ancestor that stayed within the limit."""
    base = depth
    while stack.frames[base]["steps"] > limit:  # a child may have less time than its parent had
        base -= 1
    ancestor, memory = stack.frames[base], stack.memory
    for cell in range(ancestor["used"]):
        memory.tape[-1 - cell] = stack.saved_work[base, cell]
    if rules.numbers_weights and stack.notes["weights_of"] != base:
        copy(stack.saved_weights[base], memory.weights)
    start = Registers(p.RUNNING, ancestor["length"], ancestor["steps"], ancestor["used"], ancestor["written"])
    plan = RunPlan(stack.frames[depth]["child_length"], start, ancestor["wrong"] != 0, limit, give_up_until)
    result, footprint = run_program(rules, examples, memory, plan)
    stack.notes["weights_of"] = NOBODY if result.rewrote else base
    return result, footprint


@jitable
def count_time_out(stack: Stack) -> None:
    """Counts the child that has just reached its step limit."""
    stack.notes["endless"] += stack.memory.lap["endless"]
    stack.notes["undecided"] += 1 - stack.memory.lap["endless"]


@jitable
def push(rules: Rules, stack: Stack, depth: int, result: Outcome) -> None:
    """Makes the child that has just asked for more the frame at that depth."""
    frame, end = stack.frames[depth], result.end
    stack.notes["last_serial"] += 1
    frame["serial"], frame["wrong"] = stack.notes["last_serial"], result.wrong
    frame["length"], frame["steps"], frame["used"], frame["written"] = end.ip, end.steps, end.used, end.written
    frame["next_rank"] = frame["child_length"] = 0
    for cell in range(end.used):
        stack.saved_work[depth, cell] = stack.memory.tape[-1 - cell]
    if rules.numbers_weights:
        copy(stack.memory.weights, stack.saved_weights[depth])
    stack.notes["weights_of"] = depth


@jitable
def odds_of_child(rules: Rules, stack: Stack, depth: int) -> float:
    """One over the chance that the guesser writes the child on the tape."""
    odds = 1.0
    for level in range(depth + 1):
        frame = stack.frames[level]
        odds *= instruction_odds(rules, stack.memory.tape[frame["length"]], frame["length"], frame["used"])
    return odds


@jitable
def copy(source: Ints, destination: Ints) -> None:
    """Copies as much as fits. Assigning to a slice would allocate, which a kernel cannot."""
    for index in range(min(len(source), len(destination))):
        destination[index] = source[index]
