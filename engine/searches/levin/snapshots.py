"""The state of a run where its template was split, so that each part goes on from there and not from the start.

Whatever was true of every program of a template is true of each part. So a snapshot is right for every part, though it
may blame something that the part has since decided. If the run needs that, it is replayed.
"""

import numpy as np

from levinscope.engine.core.jit import Record, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers, Rules
from levinscope.engine.searches.levin.template import NEAR_CELLS, NO_SNAPSHOT, Template
from levinscope.engine.searches.outcome import Memory
from levinscope.engine.searches.tree import SHORTEST_LIMIT

# A run with more to save than this, or with more splits above it, is taken from the start again.
MOST_CELLS, MOST_WEIGHTS, MOST_SNAPSHOTS = 32, 16, 64

WORK_TAPE = (1 << NEAR_CELLS) - 1  # as a set of addresses

SNAPSHOT = np.dtype(
    [("blamed", np.int64)]
    + [(name, np.int64, MOST_CELLS) for name in ("work", "work_blame")]
    + [(name, np.int64, MOST_WEIGHTS) for name in ("indices", "weights", "weight_blame")]
)
# What a split keeps itself. It shares the SNAPSHOT of an earlier split if nothing has been written since.
FIELDS = ("snapshot", "ip", "steps", "used", "written", "met", "undisturbed", "unproved", "left_out", "numbered")


def new_snapshots() -> Records:
    return np.empty(MOST_SNAPSHOTS, SNAPSHOT)


@jitable
def note_numbered(template: Template, index: int) -> None:
    """Notes that a weight was written by number, so that it can be saved, and cleared for another run."""
    if not template.is_numbered[index]:
        template.is_numbered[index], template.numbered[template.notes["numbered"]] = True, index
        template.notes["numbered"] += 1


@jitable
def save(template: Template, memory: Memory, now: Registers, split: Record, snapshots: Records, depth: int) -> None:
    """Keeps the state of the run that has just stopped, for the split at that depth, if it can be kept."""
    notes, lap = template.notes, memory.lap
    weights = now.written + notes["numbered"]  # a set has only one of the two ways to write them
    has_room = now.used <= MOST_CELLS and weights <= MOST_WEIGHTS and depth < MOST_SNAPSHOTS
    # Skipped laps leave the memory behind the registers, and a child may have less time than its parent took.
    if not has_room or lap["skipped"] or lap["stored"] < now.written or now.steps >= SHORTEST_LIMIT:
        split["snapshot"] = NO_SNAPSHOT
        return
    if notes["snapshot"] == NO_SNAPSHOT:
        notes["snapshot"], snapshot = depth, snapshots[depth]
        snapshot["blamed"] = notes["blamed"]
        for cell in range(now.used):
            snapshot["work"][cell], snapshot["work_blame"][cell] = memory.tape[-1 - cell], template.blame[-1 - cell]
        for at in range(weights):
            index = snapshot["indices"][at] = template.numbered[at] if notes["numbered"] else at
            snapshot["weights"][at], snapshot["weight_blame"][at] = memory.weights[index], template.weight_blame[index]
    _, split["ip"], split["steps"], split["used"], split["written"] = now
    split["snapshot"], split["numbered"], split["left_out"] = notes["snapshot"], notes["numbered"], notes["left_out"]
    split["met"], split["undisturbed"], split["unproved"] = notes["met"], notes["undisturbed"], notes["unproved"]


@jitable
def restore(rules: Rules, template: Template, memory: Memory, split: Record, snapshots: Records) -> Registers:
    """Puts back the state that a split's parts go on from, and gives its registers."""
    notes = template.notes
    if split["snapshot"] == NO_SNAPSHOT:
        _clear_numbered(template, memory)
        notes["snapshot"], notes["met"], notes["undisturbed"], notes["unproved"] = NO_SNAPSHOT, 0, 0, 0
        notes["left_out"] = False
        return Registers(p.RUNNING, 0, 0, 0, 0)
    if notes["snapshot"] != split["snapshot"]:
        _clear_numbered(template, memory)
        notes["snapshot"], snapshot = split["snapshot"], snapshots[split["snapshot"]]
        for cell in range(split["used"]):
            memory.tape[-1 - cell], template.blame[-1 - cell] = snapshot["work"][cell], snapshot["work_blame"][cell]
        notes["blamed"] = notes["blamed"] & ~WORK_TAPE | snapshot["blamed"] & WORK_TAPE
        for at in range(split["written"] + split["numbered"]):
            index = snapshot["indices"][at]
            memory.weights[index], template.weight_blame[index] = snapshot["weights"][at], snapshot["weight_blame"][at]
            if rules.numbers_weights:
                note_numbered(template, index)
    notes["met"], notes["undisturbed"], notes["unproved"] = split["met"], split["undisturbed"], split["unproved"]
    notes["left_out"] = split["left_out"]
    return Registers(p.RUNNING, split["ip"], split["steps"], split["used"], split["written"])


@jitable
def _clear_numbered(template: Template, memory: Memory) -> None:
    for at in range(template.notes["numbered"]):
        index = template.numbered[at]
        memory.weights[index], template.weight_blame[index], template.is_numbered[index] = 0, 0, False
    template.notes["numbered"] = 0
