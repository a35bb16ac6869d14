"""Looks ahead of a run that has stopped for a need, to see whether it could still append the weights of a fit at all.

It follows every way that the run might go, and takes no step: a cell that might be written just becomes *unknown*.
If all of the ways soon end, and the outputs that they pass are too few, or cannot be low or high enough, no program of
the template fits, and it need not be split. Whatever it cannot follow, it takes for a way that may fit.
"""

from typing import NamedTuple

from levinscope.engine.core.jit import Ints, Record, jitable, record_type
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers, Rules, is_taken
from levinscope.engine.searches.barren import NEW_WEIGHTS, has_room_for
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.open_judge import Demands
from levinscope.engine.searches.levin.template import BEYOND, NEAR_CELLS, Template, blame_bit
from levinscope.engine.searches.outcome import Memory

MOST_VISITS = 48

WAYS = record_type(
    "pending",  # the set of addresses that some way has come to, and has yet to go on from
    "visited",  # those that have been gone on from since an output last counted, and since a cell last became unknown
    "unknown",  # the set of work cells whose content is not known
    "first_used",  # the work cells past these are 0, once they exist
    "low",  # the least and the most of the weights, both those appended and those that the ways might append
    "high",
    "may_grow",  # whether the cells that may follow the template could append a weight
    "is_lost",  # whether some way could not be followed
)


class Lookahead(NamedTuple):
    phase: int
    demands: Demands
    ways: Record
    used_at: Ints  # for each pending address, how many work cells there are on coming to it


@jitable
def may_fit(rules: Rules, ahead: Lookahead, template: Template, memory: Memory, length: int, now: Registers) -> bool:
    """Whether some program of the template, or a descendant, might go on from `now` to meet the demands."""
    if memory.lap["skipped"]:  # the work tape is then behind the registers
        return True
    (phase, demands, ways, used_at), tape = ahead, memory.tape
    _begin(template, memory.weights, ways, now)
    ways["may_grow"] = has_room_for(rules, phase - length, NEW_WEIGHTS)
    _come_to(ways, used_at, now.ip, now.used, length)
    ip, lacking = now.ip, demands.fewest - now.written
    for _ in range(MOST_VISITS):
        if ways["is_lost"] or (lacking <= 0 and ways["low"] <= demands.low and ways["high"] >= demands.high):
            return True
        if not ways["pending"]:
            return False
        while not ways["pending"] >> blame_bit(ip) & 1:  # in order of address, so that ways which meet go on as one
            ip = ip + 1 if ip < length else -NEAR_CELLS
        ways["pending"] &= ~(1 << blame_bit(ip))
        ways["visited"] |= 1 << blame_bit(ip)
        (least, most), used, outputs = _held(template, tape, ways, ip), used_at[blame_bit(ip)], 0
        for opcode in range(max(least, 0), min(most + 1, len(rules.table))):
            row = rules.table[opcode]
            if ip + row["size"] <= length and _may_be_legal(rules, template, tape, ways, row, ip, used, length):
                if row["outputs"]:
                    outputs = max(outputs, row["outputs"])
                    ways["visited"] *= lacking <= 0  # a loop is followed again, to count its outputs
                    _note_output(template, tape, ways, row, ip, used, length)
                _follow(template, tape, ways, used_at, row, ip, used, length)
        lacking -= outputs
    return True


@jitable
def _begin(template: Template, weights: Ints, ways: Record, now: Registers) -> None:
    ways["pending"], ways["visited"], ways["is_lost"] = 0, 0, False
    ways["unknown"], ways["first_used"] = template.notes["blamed"] & ~_cells_past(now.used), now.used
    ways["low"], ways["high"] = BEYOND, -BEYOND
    for index in range(now.written):
        _note_weight(ways, (-BEYOND, BEYOND) if template.weight_blame[index] else (weights[index], weights[index]))


@jitable
def _note_weight(ways: Record, bounds: tuple[int, int]) -> None:
    ways["low"], ways["high"] = min(ways["low"], bounds[0]), max(ways["high"], bounds[1])


@jitable
def _note_output(template: Template, tape: Ints, ways: Record, row: Record, ip: int, used: int, length: int) -> None:
    """OUTPUT appends what some cell that it may name holds. A defined primitive might append anything."""
    if row["writes"] == p.STATEMENTS:
        _note_weight(ways, (-BEYOND, BEYOND))
        return
    first, last = _held(template, tape, ways, ip + 1)
    for address in range(max(first, -used), min(last + 1, length)):
        _note_weight(ways, _held(template, tape, ways, address))


@jitable
def _cells_past(used: int) -> int:
    return (1 << max(NEAR_CELLS - used, 0)) - 1


@jitable
def _held(template: Template, tape: Ints, ways: Record, address: int) -> tuple[int, int]:
    """The least and the most that a cell can hold."""
    if address >= 0:
        return t.bounds_of(template, tape, address)
    if ways["unknown"] >> blame_bit(address) & 1:
        return -BEYOND, BEYOND
    content = tape[address] if address >= -ways["first_used"] else 0
    return content, content


@jitable
def _come_to(ways: Record, used_at: Ints, ip: int, used: int, length: int) -> None:
    """Adds a way, unless it has ended. One that runs off the end asks for more, and cannot be followed."""
    if used > NEAR_CELLS or (ip == length and ways["may_grow"]):
        ways["is_lost"] = True
    elif -used <= ip < length:
        bit, is_as_before = 1 << blame_bit(ip), used_at[blame_bit(ip)] == used
        if not (ways["visited"] & bit and is_as_before):
            ways["is_lost"] |= ways["pending"] & bit != 0 and not is_as_before
            ways["pending"], used_at[blame_bit(ip)] = ways["pending"] | bit, used


@jitable
def _may_be_legal(
    rules: Rules, template: Template, tape: Ints, ways: Record, row: Record, ip: int, used: int, length: int
) -> bool:
    """Only what an instruction writes, or adds or drops, is looked at. Any other fault is just a way less."""
    for operand in range(row["size"] - 1):
        if row["kinds"][operand] == p.WRITE or row["writes"] == p.TAPE_SIZE:
            least, most = _held(template, tape, ways, ip + 1 + operand)
            first, last = p.operand_range(row, operand, length, used, rules.work_tape)
            if max(least, first) > min(most, last):
                return False
    return not row["faults"] >> p.STOPPED & 1


@jitable
def _follow(
    template: Template, tape: Ints, ways: Record, used_at: Ints, row: Record, ip: int, used: int, length: int
) -> None:
    """Adds the ways on from one instruction."""
    goes_on, may_jump = row["writes"] != p.POINTER, row["writes"] == p.POINTER
    if row["compares"]:
        goes_on, may_jump = _outcomes(template, tape, ways, ip, used, length)
    if may_jump:
        least, most = _held(template, tape, ways, ip + row["size"] - 1)
        ways["is_lost"] |= least < most
        _come_to(ways, used_at, least, used, length)
    elif row["writes"] == p.TAPE_SIZE:
        least, most = _held(template, tape, ways, ip + 1)
        ways["is_lost"] |= least < most or row["kinds"][0] == p.SHRINKING
        used += least
    for operand in range(row["size"] - 1):
        if row["stores"] >> operand & 1:
            least, most = _held(template, tape, ways, ip + 1 + operand)
            cells = _cells_past(-1 - min(most, -1)) & ~_cells_past(-max(least, -used))
            ways["visited"] *= not cells & ~ways["unknown"]
            ways["unknown"] |= cells
    if goes_on:
        _come_to(ways, used_at, ip + row["size"], used, length)


@jitable
def _outcomes(template: Template, tape: Ints, ways: Record, ip: int, used: int, length: int) -> tuple[bool, bool]:
    """Whether a comparison may fall through, and whether it may jump."""
    (a, last_a), (b, last_b) = _held(template, tape, ways, ip + 1), _held(template, tape, ways, ip + 2)
    if max(a, b) >= length or min(last_a, last_b) < -used:
        return False, False
    if a < last_a or b < last_b:
        return True, True
    (least_a, most_a), (least_b, most_b) = _held(template, tape, ways, a), _held(template, tape, ways, b)
    return a != b and not is_taken(most_a, least_b), is_taken(least_a, most_b)
