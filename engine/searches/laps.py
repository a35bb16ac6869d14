"""Skips the laps of a loop, where that changes nothing about how the run ends.

A *lap* is the stretch of a run between two backward jumps that land on the same address with as many work cells.
Every later lap takes the same path and writes the same weights if either

- the lap left the work tape and the weights as it found them (`leaves_all_as_found`), or
- it wrote none of the cells that steered it or supplied its weights, except to count a cell further away from
  changing the outcome of a comparison (`only_counts`).

Whole laps are then skipped by arithmetic. A lap may span several turns of a loop, so the wait for one to repeat is
doubled again and again, as in Brent's method of finding cycles. If such a lap appends no weight, it also proves that
the run is *endless*: no step limit would let it end, or append another weight.
"""

from levinscope.engine.core.jit import Ints, Record, jitable, record_type
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Instruction, Registers, Rules
from levinscope.engine.searches.barren import may_outgrow_weights

EVERY_CELL = -1  # as a set of work cells; see `cell_bit`

LAP = record_type(
    "is_open",  # whether a lap is being noted; the next four are the registers as it began
    "ip",
    "steps",
    "used",
    "written",
    "patience",  # the first backward jump this many steps after that begins a new lap
    "must_not_rise",  # the work cells that could change the lap's path by rising
    "must_not_fall",
    "supplying",  # the work cells that it copied to weights
    "risen",  # the work cells that it may have raised
    "fallen",
    "read_weight",
    "wrote_weight",
    "altered_weight",  # whether any write to a weight differed from the one before it, which the next two hold
    "last_index",
    "last_value",
    "skipped",  # the steps of this run that were skipped
    "stored",  # the weights from this index on were skipped too
    "period",  # and they repeat this many weights before it
    "endless",  # whether the laps that were skipped append no weight, so that nothing can ever end the run
)


@jitable
def cell_bit(address: int) -> int:
    """A set of work cells is an integer, with one bit for each. Far cells share a bit, which only makes a shortcut
    rarer. A cell of the program gets none, since it cannot change."""
    return 1 << min(-address, 62) if address < 0 else 0


@jitable
def _cells_named(instruction: Instruction, operands: int) -> int:
    """The set of work cells that those operands name, which are given as bits."""
    _, _, a, b, c = instruction
    return cell_bit(a) * (operands & 1) | cell_bit(b) * (operands >> 1 & 1) | cell_bit(c) * (operands >> 2 & 1)


@jitable
def cells_written(instruction: Instruction, place: int, used_before: int, used: int) -> int:
    """The set of work cells that a step wrote, added or dropped."""
    row = instruction.row
    if row["writes"] == p.STATEMENTS:
        return _cells_named(instruction, row["stores"])
    if row["writes"] == p.TAPE_SIZE:
        return -cell_bit(-1 - min(used_before, used))  # every cell past those that stayed
    return cell_bit(place) if row["writes"] == p.CELL else 0


@jitable
def forget_laps(lap: Record, now: Registers, weight_count: int) -> None:
    """Prepares for a run that goes on from `now`. Its first backward jump will begin a lap."""
    lap["is_open"], lap["steps"], lap["patience"], lap["last_index"] = False, now.steps, 0, -1
    lap["skipped"], lap["stored"], lap["period"], lap["endless"] = 0, weight_count, 1, False


@jitable
def begin_lap(lap: Record, now: Registers, tape: Ints, lap_work: Ints) -> None:
    lap["is_open"], lap["patience"] = True, 2 * (now.steps - lap["steps"])
    lap["ip"], lap["steps"], lap["used"], lap["written"] = now.ip, now.steps, now.used, now.written
    lap["must_not_rise"] = lap["must_not_fall"] = lap["supplying"] = lap["risen"] = lap["fallen"] = 0
    lap["read_weight"] = lap["wrote_weight"] = lap["altered_weight"] = False
    save_work(tape, lap_work, now.used)


@jitable
def note_path(rules: Rules, lap: Record, instruction: Instruction, next_ip: int) -> None:
    """Notes the work cells that could have sent a step another way."""
    ip, row, a, b, _ = instruction
    steering = 0
    if ip < 0:  # code on the work tape steers itself
        for cell in range(ip, ip + row["size"]):
            steering |= cell_bit(cell)
    if row["writes"] == p.STATEMENTS:
        steering |= _cells_named(instruction, row["steers"] | row["supplies"] * may_outgrow_weights(rules, row))
    elif not row["compares"]:
        steering |= cell_bit(a) * (row["steers"] >> 0 & 1) | cell_bit(b) * (row["steers"] >> 1 & 1)
    elif a != b:
        # A jump to the very next instruction passes for one not taken, which is safe: either way leads there.
        lesser, greater = (b, a) if next_ip == ip + row["size"] else (a, b)
        lap["must_not_rise"] |= cell_bit(lesser)
        lap["must_not_fall"] |= cell_bit(greater)
    note_steering(lap, steering)


@jitable
def note_steering(lap: Record, cells: int) -> None:
    """Notes a set of work cells that could change the lap's path by any change."""
    lap["must_not_rise"] |= cells
    lap["must_not_fall"] |= cells


@jitable
def note_writes(lap: Record, instruction: Instruction, cells: int, place: int, weights: Ints) -> None:
    """Notes what a step wrote: that set of work cells, the weight at `place`, or a defined primitive's outputs."""
    row = instruction.row
    if row["writes"] == p.WEIGHT:
        lap["supplying"] |= cell_bit(instruction.a)
        lap["wrote_weight"] = True
        lap["altered_weight"] |= place != lap["last_index"] or weights[place] != lap["last_value"]
        lap["last_index"], lap["last_value"] = place, weights[place]
    elif row["outputs"]:
        lap["supplying"] |= _cells_named(instruction, row["supplies"])
        lap["wrote_weight"] = True
    if cells:
        lap["risen"] |= cells * (row["drift"] >= 0)
        lap["fallen"] |= cells * (row["drift"] <= 0)
        lap["read_weight"] |= row["reads_weight"]


@jitable
def completes_lap(lap: Record, now: Registers) -> bool:
    """Whether a backward jump has come back to where the lap began."""
    return bool(lap["is_open"] and now.ip == lap["ip"] and now.used == lap["used"])


@jitable
def is_overdue(lap: Record, now: Registers) -> bool:
    return bool(now.steps - lap["steps"] >= lap["patience"])


@jitable
def only_counts(lap: Record, wrong: bool) -> bool:
    """Whether the lap's writes cannot change the next lap."""
    return not disturbed_cells(lap, wrong)


@jitable
def disturbed_cells(lap: Record, wrong: bool) -> int:
    """The set of work cells whose writes may change the next lap. Once a run is `wrong`, its weights do not matter."""
    supplying = 0 if wrong else lap["supplying"]
    rose = lap["risen"] & (lap["must_not_rise"] | supplying)
    fell = lap["fallen"] & (lap["must_not_fall"] | supplying)
    return int(rose | fell)


@jitable
def leaves_all_as_found(lap: Record, tape: Ints, lap_work: Ints) -> bool:
    """Whether the next lap would begin with all that it can read as this one began."""
    return not (lap["altered_weight"] and lap["read_weight"]) and same_work(tape, lap_work, lap["used"])


@jitable
def skip_laps(lap: Record, now: Registers, limit: int, weight_count: int) -> Registers:
    """Gives the registers after as many more laps as time and the weights allow. Less than a lap is then left."""
    steps, written = limit, now.written  # without weights, it makes no difference where in a lap the time runs out
    if lap["wrote_weight"]:
        lap_steps, lap_weights = now.steps - lap["steps"], now.written - lap["written"]
        laps = (limit - now.steps) // lap_steps
        if lap_weights:
            laps = min(laps, (weight_count - now.written) // lap_weights)
            lap["stored"], lap["period"] = now.written, lap_weights
        steps, written = now.steps + laps * lap_steps, now.written + laps * lap_weights
    lap["endless"] = now.written == lap["written"]
    lap["skipped"], lap["is_open"], lap["patience"] = steps - now.steps, False, limit + 1
    return Registers(p.RUNNING, now.ip, steps, now.used, written)


@jitable
def save_work(tape: Ints, saved: Ints, used: int) -> None:
    for cell in range(used):
        saved[cell] = tape[-1 - cell]


@jitable
def same_work(tape: Ints, saved: Ints, used: int) -> bool:
    for cell in range(used):
        if tape[-1 - cell] != saved[cell]:
            return False
    return True
