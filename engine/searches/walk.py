"""The depth-first walk of one chunk of a phase. A child goes on from its parent's state."""

from typing import Any, NamedTuple

import numpy as np

from levinscope.engine.jit import Ints, Kernel, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers, Rules, blank_tape
from levinscope.engine.searches.judge import Exam, generalizes
from levinscope.engine.searches.outcome import Outcome, fits, outcome
from levinscope.engine.searches.tree import ORDER, SHORTEST_LIMIT, Stem, time_limit

MAX_LENGTH = 40

# Operands in range rule out every other way for a new instruction to end the run on its first turn.
_RISKY = np.array([bool({p.STOPPED, p.WEIGHT_INDEX} & set(primitive.faults)) for primitive in p.TABLE])

# A program that asked for more, and the child of it that the walk has reached.
FRAME = np.dtype(
    [(name, np.int64) for name in ("length", "steps", "used", "written", "wrong", "fits", "rank", "child")]
)
TALLY = np.dtype(
    [(name, np.int64) for name in ("runs", "steps", "fit", "generalize", "effort", "listed")]
    + [("endings", np.int64, len(p.STATUSES))]
)
FIT = np.dtype(
    [(name, np.int64) for name in ("length", "runs", "steps", "generalizes")]
    + [("odds", np.float64), ("cells", np.int64, MAX_LENGTH)]
)


class Order(NamedTuple):
    """What one slice of the walk is to do."""

    phase: int
    prune: bool
    stem: Ints
    fits_wanted: int  # how many more of each to list
    generalizing_wanted: int
    effort: int


class Stack(NamedTuple):
    frames: Records
    work: Ints  # each frame's work cells
    saved_weights: Ints  # and its weights, where they can be rewritten
    tape: Ints
    weights: Ints
    first: Ints  # the range of each operand on the tape
    last: Ints
    lap_work: Ints


def new_stack(rules: Rules, exam: Exam, phase: int) -> Stack:
    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    frames = np.zeros(phase + 1, FRAME)
    frames["rank"], frames["fits"] = -1, not exam.wanted.any()
    weight_count = len(exam.target)
    saved = zeros(phase + 1, weight_count), blank_tape(phase, rules.work_tape), zeros(weight_count)
    return Stack(frames, zeros(phase + 1, rules.work_tape), *saved, zeros(phase), zeros(phase), zeros(rules.work_tape))


def order_for(phase: int, prune: bool, stem: Stem, wanted: tuple[int, int], effort: int) -> Order:
    return Order(phase, prune, np.array(stem, np.int64), *wanted, effort)


@Kernel
def walk(rules: Rules, exam: Exam, order: Order, stack: Stack, depth: int, tallies: Records, found: Records) -> int:
    """Walks on from `depth` until the effort is spent or `found` is full. Gives the depth, or -1 when done."""
    tally, tape, weights = tallies[0], stack.tape, stack.weights
    give_up_until = SHORTEST_LIMIT if order.prune else -1  # no descendant's time ends before the mistake
    weights_of = -1  # the frame whose weights are in place
    effort = 0
    while depth >= 0 and effort < order.effort and tally["listed"] < len(found):
        frame = stack.frames[depth]
        if not _next_operands(stack, frame) and not _next_primitive(rules, order, stack, frame):
            depth -= 1
            continue
        length = frame["child"]
        limit = time_limit(order.phase, length)

        base = depth
        while stack.frames[base]["steps"] > limit:  # a child has less time than its parent had
            base -= 1
        start = stack.frames[base]
        for cell in range(start["used"]):
            tape[-1 - cell] = stack.work[base, cell]
        if p.BY_NUMBER[rules.primitives] and weights_of != base:
            _copy(stack.saved_weights[base], weights)
        now = Registers(p.RUNNING, start["length"], start["steps"], start["used"], start["written"])
        wrong = start["wrong"] != 0
        result = outcome(rules, exam, tape, length, weights, stack.lap_work, now, wrong, limit, give_up_until)
        weights_of = -1 if result.rewrote else base
        effort += 4 + result.effort + now.used

        end = result.end
        if end.status == p.CONTINUE and length < order.phase:
            depth += 1
            _push(rules, exam, stack, depth, length, result)
            weights_of = depth
        elif end.status == p.CONTINUE:
            if end.steps == frame["steps"] + 1 and _target_is_moot(rules, tape, frame):
                tape[length - 1] = stack.last[length - 1]
        elif end.status != p.RUNNING and (length == order.phase or _steps_needed(end) > limit // 2):
            tally["runs"] += 1
            tally["steps"] += end.steps
            tally["endings"][end.status] += 1
            if fits(exam, weights, result):
                effort += len(weights)
                _record(rules, order, stack, depth, end, generalizes(exam, weights, result.output), tally, found)
    tally["effort"] += effort
    return depth


@jitable
def _next_operands(stack: Stack, frame: Any) -> bool:
    for cell in range(frame["child"] - 1, frame["length"], -1):
        if stack.tape[cell] < stack.last[cell]:
            stack.tape[cell] += 1
            return True
        stack.tape[cell] = stack.first[cell]
    return False


@jitable
def _next_primitive(rules: Rules, order: Order, stack: Stack, frame: Any) -> bool:
    start, stem = frame["length"], order.stem
    for rank in range(frame["rank"] + 1, p.OPCODES):
        opcode = ORDER[rules.primitives, rank]
        row = p.ROW[rules.primitives, opcode]
        length = start + p.SIZE[row]
        if length > order.phase:
            break
        if (start < len(stem) and opcode != stem[start]) or _is_barren(order, frame, row, length):
            continue
        possible = True
        for cell in range(start + 1, length):
            first, last = p.operand_range(row, cell - start - 1, length, frame["used"], rules.work_tape)
            if cell < len(stem):
                first = last = stem[cell]
            possible &= first <= last
            stack.tape[cell], stack.first[cell], stack.last[cell] = first, first, last
        if possible:
            stack.tape[start] = opcode
            frame["rank"], frame["child"] = rank, length
            return True
    return False


@jitable
def _is_barren(order: Order, frame: Any, row: int, length: int) -> bool:
    """Whether no child with this primitive can be counted or, when pruning, can fit.

    An instruction that cannot jump runs once. Then it has either ended the run, with its parent's weights,
    or asks for more where there is room for nothing, or for STOP alone.
    """
    if p.WRITES[row] == p.POINTER or frame["steps"] >= SHORTEST_LIMIT:
        return False
    if order.prune and not frame["fits"]:
        room = order.phase - length
        return row == p.STOP or room == 0 or (room == 1 and p.WRITES[row] != p.WEIGHT)
    return length == order.phase and not _RISKY[row]


@jitable
def _target_is_moot(rules: Rules, tape: Ints, frame: Any) -> bool:
    """After a last instruction that ran once and asked for more: whether it was a jump not taken, whatever
    its target."""
    start, target = frame["length"], frame["child"] - 1
    row = p.ROW[rules.primitives, tape[start]]
    return bool(p.WRITES[row] == p.POINTER and tape[start + 1] != target and tape[start + 2] != target)


@jitable
def _steps_needed(end: Registers) -> int:
    """The least limit under which a run ends this way. `fetch` looks at the clock before the opcode."""
    return end.steps + (end.status == p.UNKNOWN_OPCODE or end.status == p.CUT_OFF)


@jitable
def _push(rules: Rules, exam: Exam, stack: Stack, depth: int, length: int, result: Outcome) -> None:
    frame, end = stack.frames[depth], result.end
    frame["length"], frame["steps"], frame["used"], frame["written"] = (
        length,
        end.steps,
        end.used,
        end.written,
    )
    frame["wrong"], frame["fits"] = result.wrong, fits(exam, stack.weights, result)
    frame["rank"], frame["child"] = -1, length
    for cell in range(end.used):
        stack.work[depth, cell] = stack.tape[-1 - cell]
    if p.BY_NUMBER[rules.primitives]:
        _copy(stack.weights, stack.saved_weights[depth])


@jitable
def _copy(source: Ints, destination: Ints) -> None:
    for index in range(len(source)):
        destination[index] = source[index]


@jitable
def _record(
    rules: Rules,
    order: Order,
    stack: Stack,
    depth: int,
    end: Registers,
    exact: bool,
    tally: Any,
    found: Records,
) -> None:
    tally["fit"] += 1
    tally["generalize"] += exact
    if tally["fit"] > order.fits_wanted and not (exact and tally["generalize"] <= order.generalizing_wanted):
        return
    fit = found[tally["listed"]]
    tally["listed"] += 1
    fit["length"], fit["runs"] = stack.frames[depth]["child"], tally["runs"]
    fit["steps"], fit["generalizes"], fit["odds"] = end.steps, exact, 1.0
    for cell in range(fit["length"]):
        fit["cells"][cell] = stack.tape[cell]
    for level in range(depth + 1):
        frame = stack.frames[level]
        row = p.ROW[rules.primitives, stack.tape[frame["length"]]]
        fit["odds"] *= p.OPCODES * p.choices(row, frame["child"], frame["used"], rules.work_tape)
