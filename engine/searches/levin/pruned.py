"""The pruned search of one chunk: a depth-first walk over templates, which splits one only where a run needs it.

It finds the fits that a census finds, but not in the same order, so it lists each with a key to sort them by.
`docs/shortcuts.md` has a worked example.
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Kernel, Record, Records, jitable, new_record
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.barren import ANYTHING, LOOPS, NEW_FITS
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.levin import splits as s
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.lookahead import WAYS, Lookahead, may_fit
from levinscope.engine.searches.levin.open_judge import NO_DEMANDS, demands_of, judge_examples, judge_weights
from levinscope.engine.searches.levin.open_laps import repeats_weights
from levinscope.engine.searches.levin.open_run import run_template
from levinscope.engine.searches.levin.snapshots import new_snapshots, restore, save
from levinscope.engine.searches.levin.tally import is_new
from levinscope.engine.searches.levin.template import NO_NEED, Need, Template, replay_for
from levinscope.engine.searches.levin.witness import choose_witness
from levinscope.engine.searches.outcome import Memory, Outcome, first_unjudged, new_memory
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Subtree, instruction_odds, rank_of, time_limit

MOST_COUNTED = 1 << 61  # a slice ends at this many fits, and a template with more is split, so that no count overflows


class PrunedSlice(NamedTuple):
    """What one call of the kernel is to do."""

    subtree: Subtree  # its longest programs are as long as the phase
    fit_cutoff: Ints  # a fit is listed if its key comes before this
    generalizing_cutoff: Ints  # or before this, if it generalizes
    effort: int


class PrunedWalk(NamedTuple):
    """The state of the walk, from one call to the next."""

    splits: Records
    template: Template
    memory: Memory
    keys: Ints  # see `splits.split_by_need`
    snapshots: Records
    ahead: Lookahead
    most_outputs: int  # of any one primitive


def new_walk(rules: Rules, examples: Examples, phase: int) -> PrunedWalk:
    count = len(examples.target)
    template, memory = t.new_template(rules, count, phase), new_memory(rules, count, phase)
    splits, keys = s.new_splits(rules, examples, phase), np.empty_like(template.values)
    choose_witness(rules, examples, template)
    demands = NO_DEMANDS if rules.numbers_weights else demands_of(examples)
    ahead = Lookahead(phase, demands, new_record(WAYS), np.zeros(64, np.int64))
    return PrunedWalk(splits, template, memory, keys, new_snapshots(), ahead, int(rules.table["outputs"].max()))


@Kernel
def walk_pruned(
    rules: Rules, examples: Examples, job: PrunedSlice, walk: PrunedWalk, depth: int, tally: Record, found: Records
) -> int:
    """Walks on from `depth` until the effort is spent or `found` is full. Gives the depth, or -1 when it is done."""
    splits, template, memory, keys, snapshots, ahead, _ = walk
    tape, phase, effort = memory.tape, job.subtree.longest, 0
    while depth >= 0 and effort < job.effort and tally["listed"] < len(found) and tally["fit"] < MOST_COUNTED:
        split = splits[depth]
        length = s.next_part(rules, job.subtree, template, tape, keys, split)
        if not length:
            depth -= 1
            continue
        effort += 4
        need, verdict, steps, below = NO_NEED, split["verdict"], split["steps"], splits[depth + 1]
        if verdict == s.UNJUDGED:
            start, limit = restore(rules, template, memory, split, snapshots), time_limit(phase, length)
            result, need = run_template(rules, examples, template, memory, length, start, limit)
            end, steps = result.end, result.end.steps
            effort += result.effort
            # Any split but a replay costs less than looking ahead does.
            if need.kind == t.REPLAY and not may_fit(rules, ahead, template, memory, length, end):
                continue
            is_parent = end.status == p.CONTINUE and length < phase
            if is_parent or t.NOTHING < need.kind < t.REPLAY:
                save(template, memory, end, below, snapshots, depth + 1)
            if is_parent:
                depth += 1
                s.split_by_instruction(below, length, end.used, _aim_below(examples, walk, result))
            elif end.status > p.CONTINUE and end.written >= ahead.demands.fewest and is_new(end, length, phase, limit):
                verdict, need = _verdict(examples, template, memory, result)
                effort += len(memory.weights) // 4 * (verdict != s.UNJUDGED)  # a fit has all of its weights judged

        if verdict != s.UNJUDGED:
            fit = found[tally["listed"]]
            fit["length"], fit["steps"], fit["generalizes"] = length, steps, verdict == s.GENERALIZES
            need = _count(rules, job, splits[: depth + 1], template, tape, fit, tally)
        if need.kind and need.kind != t.IMPOSSIBLE:
            depth += 1
            s.split_by_need(below, template, tape, keys, length, need)
            below["verdict"], below["steps"] = verdict, steps
            if need.kind == t.REPLAY:
                below["snapshot"] = t.NO_SNAPSHOT
    tally["effort"] += effort
    return depth


@jitable
def _aim_below(examples: Examples, walk: PrunedWalk, parent: Outcome) -> int:
    """What a parent's children must do in order to fit; see `barren.py`."""
    if parent.end.written + 2 * walk.most_outputs < walk.ahead.demands.fewest:
        return LOOPS
    # After a slow parent, a child's time may run out at any earlier weights, which may fit.
    is_slow = parent.end.steps >= SHORTEST_LIMIT
    return ANYTHING if is_slow or not _judge_rest(examples, walk.template, walk.memory, parent)[0] else NEW_FITS


@jitable
def _judge_rest(examples: Examples, template: Template, memory: Memory, result: Outcome) -> tuple[bool, int]:
    """Does `judge_examples` for those that the run has not judged. If it left out a write, only the witness can be."""
    if result.wrong:
        return True, 0
    first, stop, left_out = first_unjudged(examples, result), len(examples.wanted), template.notes["left_out"]
    if left_out:
        first, stop = template.notes["witness"], template.notes["witness"] + 1
    weights, blames = memory.weights, template.weight_blame
    wrong, blame = judge_examples(examples, weights, blames, result.output, first, stop, repeats_weights(memory))
    return wrong, blame or t.LEFT_OUT * left_out * (not wrong)


@jitable
def _verdict(examples: Examples, template: Template, memory: Memory, result: Outcome) -> tuple[int, Need]:
    """Judges a run that has ended. A template that does not fit stays UNJUDGED and needs nothing, so it is dropped."""
    wrong, blame = _judge_rest(examples, template, memory, result)
    if wrong or blame:
        return s.UNJUDGED, replay_for(blame)
    if template.notes["unproved"]:
        return s.UNJUDGED, replay_for(template.notes["unproved"])
    differs, blame = judge_weights(examples, memory.weights, template.weight_blame, result.output)
    if blame:
        return s.UNJUDGED, replay_for(blame)
    return s.FITS if differs else s.GENERALIZES, NO_NEED


@jitable
def _describe(rules: Rules, splits: Records, tape: Ints, fit: Record) -> None:
    """Fills in the cells, the key and the odds of the template's first program."""
    for cell in range(fit["length"]):
        fit["cells"][cell] = fit["key"][cell] = tape[cell]
    fit["runs"], fit["odds"] = 0, 1.0
    for level in range(len(splits)):
        if splits[level]["kind"] == s.INSTRUCTION:
            start = splits[level]["length"]
            fit["key"][start] = rank_of(rules, tape[start])
            fit["odds"] *= instruction_odds(rules, tape[start], start, splits[level]["used"])


@jitable
def _count(
    rules: Rules, job: PrunedSlice, splits: Records, template: Template, tape: Ints, fit: Record, tally: Record
) -> Need:
    """Counts all the programs of a template that fits. If the first is to be listed, it must be split off first."""
    _describe(rules, splits, tape, fit)
    programs, first_open = 1, 0
    for cell in range(fit["length"]):
        values, first_open = len(t.choices_of(template, cell)), first_open or template.blame[cell]
        if values > 1 and programs > MOST_COUNTED // values:
            return t.value_of(template, tape, first_open)
        programs *= values
    key = fit["key"][: fit["length"]]
    if _comes_before(key, job.fit_cutoff) or (fit["generalizes"] and _comes_before(key, job.generalizing_cutoff)):
        if first_open:
            return t.value_of(template, tape, first_open)
        tally["listed"] += 1
    tally["fit"] += programs
    tally["generalize"] += programs * fit["generalizes"]
    return NO_NEED


@jitable
def _comes_before(key: Ints, cutoff: Ints) -> bool:
    for cell in range(min(len(key), len(cutoff))):
        if key[cell] != cutoff[cell]:
            return bool(key[cell] < cutoff[cell])
    return False
