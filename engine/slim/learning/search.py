"""Universal SLIM search: phase i gives a candidate 2^i × its probability in time, for all examples together."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work, in_order, last, thread_count
from levinscope.engine.core.text import plain
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning import decide as d
from levinscope.engine.slim.learning.rewiring import lowest, unwired
from levinscope.engine.slim.learning.space import Space, in_search_order
from levinscope.engine.slim.learning.state import LAST_PHASE, Candidate, Division, Part, SearchState
from levinscope.engine.slim.net import MAX_TIME_LIMIT, Net
from levinscope.engine.slim.trials import trials
from levinscope.engine.slim.world import Survey, survey
from levinscope.engine.slim.worlds import WORLDS

SLICE = 200_000  # decisions between yields


class NetSearch:
    def __init__(
        self, space: Space, threads: int | None = None, shortcuts: bool = True, shorter_than: float | None = None
    ) -> None:
        """With `shorter_than`, it tries only candidates of fewer bits than that."""
        self.space, self.threads = space, thread_count(threads)
        self._bound = math.inf if shorter_than is None else shorter_than - 1e-6  # rounding makes no net shorter
        self.problem = _problem(space, shortcuts)
        self._blank = Net(tuple(space.neurons), (), world=space.task.world)
        self._activities: list[s.Activity] = []  # one for each walk; no walk ever sets its clock back

    @property
    def instructions(self) -> int:
        """How many Spread has carried out for this search, over all candidates."""
        return sum(int(activity.counts[s.TICK]) for activity in self._activities)

    def states(self, start: SearchState | None = None, effort: int | None = None) -> Work[SearchState]:
        """Goes on from a state. Each part yields after `effort` decisions."""
        next(self._walk(SearchState(parts=(Part(),)), [Part()], 0, 0))  # compiles
        check_state(self.space, state := start or SearchState())
        yield state
        while not (state.solved or state.exhausted):
            if all(part.ended and not part.solved for part in state.parts):
                count = state.division.parts_after(state.decisions - state.earlier_decisions)
                # Past the bound, phases would only try the same nets for longer, so one last phase stands for them all.
                following = state.phase + 1 if state.phase < self._bound else LAST_PHASE
                state = SearchState(following, state.decisions, (Part(),) * count, division=state.division)
            with closing(self._phase(state, effort or SLICE)) as phase:
                for state in phase:
                    yield state

    def slowly(self) -> Work[SearchState]:
        """One decision at a time."""
        return self.states(SearchState(division=Division(most_parts=1)), 1)

    def wire_by_wire(self) -> Work[SearchState]:
        """Each decision that gives the net other connections than it last had, and the end. Most only choose 0."""
        shown: list[tuple[int, int, int]] = []
        for state in self.slowly():
            decided = state.candidate.decided
            wires = [decision for decision in decided if self.space.values[decision[2]]]
            if state.solved or state.exhausted or (wires and wires[-1] == decided[-1] and wires != shown):
                shown = wires
                yield state

    def _phase(self, state: SearchState, effort: int) -> Work[SearchState]:
        """A solution counts once the parts before its own have ended, so that threads change nothing."""
        parts = list(state.parts)
        walks = [self._walk(state, parts, place, effort) for place in range(len(parts))]
        slices = ([place] for place in walks[0]) if len(walks) == 1 else in_order(walks, self.threads)
        with closing(slices):
            for _ in slices:
                now = tuple(parts)
                first = next((place for place, part in enumerate(now) if part.solved or not part.ended), 0)
                if now[first].solved:
                    yield replace(state, parts=now[: first + 1], solved=True)
                    return
                yield replace(state, parts=now)

    def _walk(self, state: SearchState, parts: list[Part], place: int, effort: int) -> Iterator[int]:
        """Takes one of the parts to its end, and keeps its entry in the list up to date."""
        if parts[place].ended:
            yield place
            return
        size, wiring = len(self.space.neurons), unwired(self._blank)
        activity, steps = s.quiet(wiring, size), d.MOST_STEPS + len(self.problem.vectors)
        self._activities.append(activity)
        walk = d.Walk(
            progress=np.zeros(1, d.PROGRESS),
            cursors=np.zeros(size * size + 2, d.CURSOR),
            steps=np.empty(steps, d.STEP),
            worlds=np.empty((steps, len(activity.world)), np.int64),
            choices=np.zeros((size, size), np.int64),
            weights=np.zeros((size, size)),
            out_cost=np.zeros(size),
            resumed=np.array(parts[place].latest.decided, np.int64).reshape(-1, 3),
        )
        progress, root = walk.progress[0], walk.cursors[0]
        progress["part"], progress["parts"], progress["dealt_at"] = place, len(parts), state.division.wires
        progress["decisions"], progress["dealt"] = parts[place].decisions, parts[place].dealt
        progress["depth"], progress["least_allowance"] = len(walk.resumed) - 1, 2.0 ** (state.phase - self._bound)
        root["allowance"], root["time"] = 2.0**state.phase, max(len(self.problem.vectors), self.problem.sure_steps)
        while not parts[place].ended:
            d.decide(self.problem, wiring, activity, walk, effort)
            parts[place] = self._part(walk)
            yield place

    def _part(self, walk: d.Walk) -> Part:
        status, depth, decisions, dealt = walk.progress[["status", "depth", "decisions", "dealt"]][0].item()
        if status == d.IMPOSSIBLE:
            raise InputError("these results are damaged: the search could not have reached their candidate")
        made = walk.cursors[: depth + 1][["pending", "target", "choice"]].tolist()
        decided = tuple((lowest(pending), target, choice) for pending, target, choice in made)
        bits = -sum(math.log2(self.space.chances[decision]) for decision in decided)
        latest = Candidate(decided, bits, float(walk.cursors[depth + 1]["time"]))
        return Part(latest, decisions, dealt, ended=status != d.WALKING, solved=status == d.SOLVED)


def net_at(space: Space, state: SearchState) -> Net:
    """The candidate's net. A solution gets the least time limit that it needs."""
    net = space.net((a, b, plain(space.values[choice])) for a, b, choice in state.candidate.decided)
    if not state.solved:
        return net
    done = last(trials(Circuit(replace(net, time_limit=MAX_TIME_LIMIT))))
    return replace(net, time_limit=math.ceil(max(trial.time for trial in done)))


def check_state(space: Space, state: SearchState) -> None:
    """Refuses stored decisions that do not fit the space."""
    size = len(space.neurons)
    for decided in (part.latest.decided for part in state.parts):
        fits = all(0 <= a < size and space.halt <= b < size and 0 <= c < len(space.values) for a, b, c in decided)
        targets = {b for _, b, _ in decided}
        reached = all(a < space.first_hidden or a in targets for a, _, _ in decided)
        if not (fits and reached) or len({(a, b) for a, b, _ in decided}) < len(decided):
            raise InputError("these results are damaged: their decisions do not fit their task")


def _problem(space: Space, shortcuts: bool) -> d.Problem:
    task, halt = space.task, space.halt
    examples = in_search_order(task.examples)
    streams = [e.inputs for e in examples] or [((0.0,) * len(task.inputs),)]
    vectors = np.array([vector for stream in streams for vector in stream], float)
    wanted = [sum(bit << halt + 1 + i for i, bit in enumerate(e.outputs)) for e in examples] or [0]
    limits = [MAX_TIME_LIMIT if e.time_limit is None else e.time_limit for e in examples] or [MAX_TIME_LIMIT]
    prepaid = np.zeros(len(space.neurons))
    prepaid[0], prepaid[1:halt] = len(vectors), np.count_nonzero(vectors, axis=0)
    sure = Survey(0, 0, bool((vectors < 0).any()))
    if task.world:
        world, senses = WORLDS[task.world], np.zeros(len(task.inputs))
        world.step(world.start(), 0, senses)
        prepaid[1:halt], sure = senses != 0, survey(world)
    needed_sources = 0
    for i in range(len(task.inputs)):  # an input on which alone an answer depends
        answers: dict[bytes, int] = {}
        for example, outputs in zip(examples, wanted, strict=False):
            if answers.setdefault(np.delete(np.array(example.inputs, float), i, 1).tobytes(), outputs) != outputs:
                needed_sources |= 2 << i
    has_zero, chances = 0 in space.values, space.chances
    best = chances[:, :, space.values != 0].max(axis=2)
    in_turn = space.alike and has_zero
    return d.Problem(
        vectors=vectors,
        starts=np.cumsum([0, *map(len, streams)]),
        wanted=np.array(wanted, np.int64),
        limits=np.array(limits, float),
        values=space.values,
        chances=chances,
        costs=space.costs,
        prepaid=prepaid,
        best_out=best.max(axis=1) ** shortcuts,
        best_in=best.max(axis=0) ** shortcuts,
        sure_steps=sure.steps,
        halt=halt,
        first_hidden=space.first_hidden,
        outputs=(1 << space.first_hidden) - (2 << halt),
        needed_sources=needed_sources * shortcuts,
        needed_targets=int(np.bitwise_or.reduce(wanted)) | sure.outputs << halt + 1 | 1 << halt,
        in_turn=in_turn,
        sorted_twins=bool(shortcuts and in_turn and not space.shifting),
        no_idlers=bool(shortcuts and has_zero and not any(n.group for n in space.neurons[space.first_hidden :])),
        signed_inputs=sure.signed,
    )
