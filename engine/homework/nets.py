"""Marks a net. Only its neurons and connections count: the examples, the world and the limits are the assignment's."""

from dataclasses import replace
from functools import partial

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.replay import COMPILED_TICKS
from levinscope.engine.core.text import counted, signed
from levinscope.engine.homework.assignment import NetAssignment, numbers
from levinscope.engine.homework.marks import PYTHON_SLICE, Mark, Pace
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Circuit, Episode, Status
from levinscope.engine.slim.net import Example, Net, NetOnInputs
from levinscope.engine.slim.net_rows import inputs_text, outputs_text
from levinscope.engine.slim.trials import Trial, episode_on, examples_of, judged

WATCHED = range(COMPILED_TICKS, COMPILED_TICKS + 512)  # the ticks of a long compiled run that go step by step


def size_of(net: Net) -> int:
    return int(np.count_nonzero(net.wires.weight))


def mark_net(assignment: NetAssignment, net: Net, pace: Pace, as_it_is: bool = False) -> Work[Mark | None]:
    """None until the mark is known. A net that is tested on its own examples keeps its costs `as_it_is`."""
    size = size_of(net)
    has = len(net.having("input")), len(net.having("output"))
    if has != (wants := (len(assignment.inputs), len(assignment.outputs))):
        shapes = [f"{counted(inputs, 'input')} and {counted(outputs, 'output')}" for inputs, outputs in (has, wants)]
        yield Mark(False, f"the net has {shapes[0]}, and the task has {shapes[1]}", size, posed=net)
        return
    if not as_it_is:
        net = _under_rules(assignment, net)
    circuit = Circuit(net)
    for place, case in enumerate(assignment.cases):
        if isinstance(case, int):
            circuit = Circuit(replace(net, world_seed=case))
        example = examples_of(circuit.net)[0] if isinstance(case, int) else case
        episode = episode_on(circuit, example)
        state = episode.start()
        yield from _settle(episode, state, pace)
        if not (trial := judged(example, episode, state)).solved:
            given = f"seed {case}" if isinstance(case, int) else f"inputs {inputs_text(circuit.net, example.inputs)}"
            reason = f"{assignment.name_of(place)} ({given}): {_mistake(episode, state, trial)}"
            posed = NetOnInputs(_with_examples(assignment, circuit.net), episode.inputs)
            yield Mark(False, reason, size, posed=posed, case=place, cleared=range(place), tick=episode.tick(state))
            return
    yield Mark(True, "", size, posed=_with_examples(assignment, net))


def _under_rules(assignment: NetAssignment, net: Net) -> Net:
    """No connection costs less than the usual 1, or a net could work for free under any time limit."""
    wires = replace(net.wires, cost=np.maximum(net.wires.cost, 1))
    return Net(net.neurons, wires, (), assignment.time_limit_for(size_of(net)), world=assignment.world)


def _with_examples(assignment: NetAssignment, net: Net) -> Net:
    return replace(net, examples=tuple(case for case in assignment.cases if isinstance(case, Example)))


def _settle(episode: Episode, state: s.Activity, pace: Pace) -> Work[None]:
    """Runs to the end, or until a step leaves all as an earlier one did, which proves that the net never halts."""
    seen: set[bytes] = set()
    while not episode.ended(state):
        tick, counts = episode.tick(state), state.counts
        if episode.compiled and tick not in WATCHED:
            episode.advance(state, tick + pace.slice_of(episode))
            yield None
            continue
        with np.errstate(all="ignore"):
            limit, until = float(episode.time_limit), tick + PYTHON_SLICE
            step_ended = s.proceed(episode.circuit.wiring, state, episode.vectors, limit, until)
        if step_ended and counts[s.STEP] >= len(episode.inputs):
            left = state.world.tobytes() + state.senses.tobytes() + state.fired[: counts[s.FIRED]].tobytes()
            if left in seen:
                break
            seen.add(left)
        pace.spend(episode, episode.tick(state) - tick)
        yield None
    yield None


def _mistake(episode: Episode, state: s.Activity, trial: Trial) -> str:
    if episode.status(state) in (Status.RUNNING, Status.TIME_LIMIT):
        return f"the net does not halt within the time limit of {signed(episode.time_limit)}"
    if episode.net.world:
        return episode.ending(state)
    if trial.excuse:
        return f"the net halts in step {state.counts[s.STEP]}, before it has seen the last input"
    told = partial(outputs_text, episode.net) if episode.net.encoding else numbers
    return f"the answer is {told(trial.answer)}, not {told(trial.example.outputs)}"
