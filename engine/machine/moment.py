"""One moment of a run, told for people: what just ran, what it touched, and what runs next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from levinscope.engine.core.replay import Fork, Lane, Replay, told_forks
from levinscope.engine.core.text import counted, signed
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.outlook import outlook
from levinscope.engine.machine.primitives import Status
from levinscope.engine.machine.run import CELL_WRITTEN, MARK_KINDS, RAN, WEIGHT_WRITTEN, MachineState, Run
from levinscope.engine.machine.sets import primitive_set
from levinscope.engine.machine.statements import told
from levinscope.engine.machine.step import Registers

MOST_LANES = 14


@dataclass(frozen=True)
class Decoded:
    """The instruction that really runs from an address, wherever that lies."""

    address: int
    primitive: p.Primitive
    operands: tuple[int, ...]

    @property
    def cells(self) -> range:
        return range(self.address, self.address + 1 + len(self.operands))

    def __str__(self) -> str:
        return " ".join([self.primitive.name, *map(signed, self.operands)])


@dataclass(frozen=True)
class Access:
    """An arrow from an operand's cell to the cell that it names."""

    kind: str  # "read", "write" or "jump"
    operand: int
    cell: int


@dataclass(frozen=True)
class Moment:
    run: Run
    state: MachineState
    sentence: str = ""
    ran: Decoded | None = None
    next: Decoded | None = None
    accesses: tuple[Access, ...] = ()
    cells_written: tuple[int, ...] = ()
    weights_written: range = range(0)
    fault_cell: int | None = None  # None while the run goes on, or if it ended normally

    @property
    def status(self) -> Status:
        return p.STATUSES[self.state.now.status]

    @property
    def weight_written(self) -> int | None:
        """The last of them."""
        return self.weights_written[-1] if self.weights_written else None


class ToldStep(NamedTuple):
    """One row of a trace."""

    step: int
    address: int
    instruction: str
    weight: int | str | None  # the one that it wrote, counted from 1, or several, as in "3 to 5"
    sentence: str


def moment_at(replay: Replay[MachineState], run: Run, tick: int) -> Moment:
    state = replay.at(max(0, tick - 1))
    if tick:
        return _next_moment(run, state, replay.forks)
    upcoming = _upcoming(run, state)
    sentence = told_forks(f"Ready. {upcoming} runs first." if upcoming else "", replay.forks, 0)
    return _with_ending(Moment(run, state, sentence, next=upcoming))


def told_steps(run: Run, first: int, last: int, replay: Replay[MachineState] | None = None) -> Iterator[ToldStep]:
    """Steps `first` to `last`, counted from 1, or as many as the run has. A replay shortens the way to the first.

    One state is stepped in place, so the cost does not depend on the number of weights or work cells.
    """
    state = replay.at(max(0, first - 1)) if replay else run.start()
    run.advance(state, first - 1)
    while not run.ended(state) and (step := run.tick(state) + 1) <= last:
        moment = _next_moment(run, state, replay.forks if replay else ())
        assert moment.ran
        written = moment.weights_written
        weight = f"{written.start + 1} to {written.stop}" if len(written) > 1 else written.stop or None
        yield ToldStep(step, moment.ran.address, str(moment.ran), weight, moment.sentence)


def _next_moment(run: Run, state: MachineState, forks: Sequence[Fork[MachineState]]) -> Moment:
    """Runs one instruction in place, and then makes the changes of any forks at that step."""
    moment = _take_step(run, state)
    if forks:
        after = state.now
        for fork in forks:
            if fork.tick == after.steps:
                fork.change(state)
        sentence = told_forks(moment.sentence, forks, after.steps)
        fault_cell = moment.fault_cell if state.now == after else None
        moment = replace(moment, sentence=sentence, next=_upcoming(run, state), fault_cell=fault_cell)
    return _with_ending(moment)


def _with_ending(moment: Moment) -> Moment:
    """Adds why the run ends, if it does so before its next instruction."""
    if moment.status in (Status.RUNNING, Status.STOP, Status.WEIGHT_INDEX) or moment.fault_cell is not None:
        return moment
    ending = _fetch_ending(moment.run, moment.state)
    cell = None if moment.status is Status.CONTINUE else moment.state.now.ip
    return replace(moment, sentence=f"{moment.sentence} {ending}".strip(), fault_cell=cell)


def _upcoming(run: Run, state: MachineState) -> Decoded | None:
    if run.ended(state):
        return None
    ip = state.now.ip
    primitive = run.machine.instructions.primitives[state.tape[ip]]
    return Decoded(ip, primitive, tuple(int(state.tape[ip + 1 + i]) for i in range(len(primitive.operands))))


def _take_step(run: Run, state: MachineState) -> Moment:
    """Runs one instruction in place, and tells what it did."""
    ran, before = _upcoming(run, state), state.now
    assert ran, "a tick past the end"
    primitive, operands = ran.primitive, ran.operands
    exists = range(-before.used, len(run.cells))
    reads = [
        Access("read", ran.address + 1 + i, a) for i, a in enumerate(operands) if i in primitive.reads and a in exists
    ]
    contents = [int(state.tape[read.cell]) for read in reads]
    after, place = run.step(state)
    if primitive.writes == p.STATEMENTS and after.status not in (p.ILLEGAL_READ, p.ILLEGAL_WRITE):
        read = {access.cell: content for access, content in zip(reads, contents, strict=True)}
        weights = range(before.written, after.written) or range(0)
        moment = Moment(run, state, "", ran, _upcoming(run, state), tuple(reads), weights_written=weights)
        return _with_statements(moment, read, before, after)
    if after.status != p.RUNNING:
        sentence, cell = _execute_ending(run, before, ran, p.STATUSES[after.status], place)
        return Moment(run, state, sentence, ran, accesses=tuple(reads), fault_cell=cell)

    values = dict(zip("ab", map(signed, operands), strict=False))
    values |= dict(zip("xy", map(signed, contents), strict=False))
    values |= {"place": signed(place), "used": counted(after.used, "cell")}
    moment = Moment(run, state, ran=ran, next=_upcoming(run, state), accesses=tuple(reads))
    note = ""
    if primitive.writes == p.CELL:
        naming = ran.address + 1 + max(0, primitive.operands.find("w"))
        others = [read for read in reads if (read.operand, read.cell) != (naming, place)]
        moment = replace(moment, accesses=(*others, Access("write", naming, place)), cells_written=(place,))
        values["value"] = signed(state.tape[place])
        note = ", the limit of a work cell" if abs(state.tape[place]) == run.rules.max_value else ""
    elif primitive.writes == p.WEIGHT:
        moment = replace(moment, weights_written=range(place, place + 1))
        values["place"] = str(place + 1)
    elif primitive.writes == p.TAPE_SIZE:
        moment = replace(moment, cells_written=tuple(range(-after.used, -before.used)))
    elif place == operands[-1]:
        moment = replace(moment, accesses=(*reads, Access("jump", ran.cells[-1], place)))
        values["jump"] = f"jumped to {signed(place)}"
    else:
        values["jump"] = "went on, as the first is larger"
    return replace(moment, sentence=f"{primitive.name} {primitive.sentence.format(**values)}{note}.")


def _with_statements(moment: Moment, contents: dict[int, int], before: Registers, after: Registers) -> Moment:
    """Adds what a defined primitive did, which counts even if one of its statements ended the run."""
    ran, weights = moment.ran, range(before.written, after.written)
    assert ran
    sentence, stored = told(ran.primitive, ran.operands, contents, moment.run.rules.max_value, weights)
    writes = [Access("write", ran.address + 1 + operand, ran.operands[operand]) for operand in stored]
    reads = [read for read in moment.accesses if all(read.operand != write.operand for write in writes)]
    return replace(
        moment,
        sentence="Done: " * (after.status == p.WEIGHT_INDEX) + sentence,
        accesses=(*reads, *writes),
        cells_written=tuple(dict.fromkeys(write.cell for write in writes)),
        fault_cell=None if after.status in (p.RUNNING, p.WEIGHT_INDEX) else ran.address,
    )


def _execute_ending(run: Run, before: Registers, ran: Decoded, status: Status, place: int) -> tuple[str, int | None]:
    """Why the instruction ended the run, and the cell to blame, if any."""
    name, used, count = ran.primitive.name, before.used, run.machine.weight_count
    if status is Status.STOP:
        return "STOP ended the run.", None
    if status is Status.WEIGHT_INDEX and ran.primitive is p.TABLE[p.OUTPUT]:
        return f"Done: OUTPUT has written every weight, {count:,} in all, so the run ends here.", None
    if status is Status.WEIGHT_INDEX:
        return f"Done: {name} asked for weight {signed(place)} of {count:,}, so the run ends here.", None
    work = f"the work tape has {counted(used, 'cell')}"
    span = f"addresses run from {signed(-used)} to {len(run.cells) - 1}"
    in_range = 1 <= place <= p.MAX_RESIZE
    cause = {
        Status.ILLEGAL_READ: f"cannot read cell {signed(place)}: {span}",
        Status.ILLEGAL_JUMP: f"cannot jump to {signed(place)}: {span}",
        Status.ILLEGAL_WRITE: f"cannot write cell {signed(place)}: {work if place < 0 else 'only work cells change'}",
        Status.WEIGHT_SIZE: f"cannot make a weight of cell {place}: weights lie within ±{run.rules.max_value:,}",
        Status.INPUT_INDEX: f"cannot read input field {place}: the fields are 0 to {p.INPUT_FIELDS - 1}",
        Status.ALLOCATE: f"cannot add {signed(place)}: "
        + (f"{work}, and may have {run.machine.work_tape:,}" if in_range else "it takes 1 to 5 cells"),
        Status.FREE: f"cannot drop {signed(place)}: " + (work if in_range else "it takes 1 to 5 cells"),
    }[status]
    named = [operand for operand, address in enumerate(ran.operands) if address == place]
    written = [operand for operand in named if ran.primitive.operands[operand] == "w"]
    operand = [*written * (status is Status.ILLEGAL_WRITE), *named, 0][0]
    return f"{name} {cause}. The run ends.", ran.address + 1 + operand


def _fetch_ending(run: Run, state: MachineState) -> str:
    ip, status = state.now.ip, p.STATUSES[state.now.status]
    if status is Status.TIME_LIMIT:
        return f"The limit of {counted(run.machine.max_steps, 'step')} is used up. {outlook(run, state)}"
    return {
        Status.CONTINUE: "The pointer is at the program's end: it asks for one more instruction.",
        Status.ILLEGAL_READ: f"The pointer is on cell {signed(ip)}, which no longer exists, so the run ends.",
        Status.UNKNOWN_OPCODE: f"Cell {signed(ip)} holds {signed(state.tape[ip])}, which is no opcode. The run ends.",
        Status.CUT_OFF: f"The instruction in cell {signed(ip)} reaches past the program's end, so the run ends.",
    }[status]


def work_cells_seen(replay: Replay[MachineState], run: Run) -> int:
    """The most work cells that the run holds at once, as far as it is recorded."""
    return int(replay.seen[CELL_WRITTEN : run.mark(0, 0) : MARK_KINDS].sum())


def lanes(replay: Replay[MachineState], run: Run) -> list[Lane]:
    """Rows for the timeline: what is written, then each address that runs."""
    table = primitive_set(run.machine.primitives)
    work = range(-1, -work_cells_seen(replay, run) - 1, -1)
    weights = range(run.mark(WEIGHT_WRITTEN, 0), run.mark(WEIGHT_WRITTEN, run.machine.weight_count), MARK_KINDS)
    rows = [Lane("weights", weights, "writes")]
    if len(work) > 3:
        rows.append(Lane("work tape", [run.mark(CELL_WRITTEN, cell) for cell in work], "writes"))
    else:
        rows += [Lane(f"cell {signed(cell)}", [run.mark(CELL_WRITTEN, cell)], "writes") for cell in work]
    if in_work := [run.mark(RAN, cell) for cell in work if replay.seen[run.mark(RAN, cell)]]:
        rows.append(Lane("work tape runs", in_work, "runs"))
    ran = replay.seen[run.mark(RAN, 0) : run.mark(RAN, len(run.cells)) : MARK_KINDS].nonzero()[0].tolist()
    share = max(1, -(-len(ran) // (MOST_LANES - len(rows))))
    for start in range(0, len(ran), share):
        group = ran[start : start + share]
        label = f"{table[run.cells[group[0]]].name} {group[0]}" if len(group) == 1 else f"{group[0]}–{group[-1]}"
        rows.append(Lane(label.replace(" ", " @"), [run.mark(RAN, address) for address in group], "runs"))
    return rows
