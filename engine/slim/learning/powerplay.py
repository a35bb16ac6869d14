"""PowerPlay: again and again, the simplest task that the net cannot solve yet, with a change that solves it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Json, Method, Resources
from levinscope.engine.core.text import plain
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.formats import read_examples
from levinscope.engine.slim.learning import invent as k
from levinscope.engine.slim.learning.powerplay_prior import Draws, novelty, packed
from levinscope.engine.slim.learning.powerplay_results import PowerPlayResult, PowerPlaySettings
from levinscope.engine.slim.learning.repertoire import (
    DRAWS,
    NEURONS,
    NUDGES,
    PLACES,
    Change,
    Invention,
    Position,
    Task,
    Vectors,
)
from levinscope.engine.slim.learning.rewiring import unwired
from levinscope.engine.slim.net import Net

SLICE = 20_000  # candidates between yields
CALL = 20  # a call of the kernel takes about as long as this many
SINGLE_VECTORS = {"length": 1, "novelty": 0}  # the settings of files that name neither


class PowerPlay:
    """The net and its tasks in the form that the kernel takes, and a Levin search for each invention."""

    def __init__(self, result: PowerPlayResult) -> None:
        self._result = result
        wiring, room = unwired(Net(NEURONS, ())), k.MOST_CHANGES + 1
        self._work = k.Workspace(
            wiring=wiring,
            activity=s.quiet(wiring, k.SIZE),
            weights=np.zeros((k.SIZE, k.SIZE)),
            vectors=np.zeros((k.MOST_VECTORS, k.INPUTS)),
            nudges=np.array(list(NUDGES)),
            chances=np.array(list(NUDGES.values())),
            answer_novelty=np.ones(1 << k.OUTPUTS),
            trace_novelty=np.ones(1 << k.TARGETS),
            recheck_time=np.zeros(k.SIZE),
            moves=np.zeros(room, np.int64),
            before=np.zeros(room),
            open_to=np.zeros(room, np.int64),
            allowed_time=np.zeros(room),
        )
        self._tallies = np.array([(result.candidates, result.rechecks, result.rechecks_without_lists, 0)], k.TALLY)
        self._tasks = np.array([_record(task) for task in result.repertoire], k.TASK)
        for change in (change for invention in result.inventions for change in invention.changes):
            k.set_weight(self._work, PLACES[change.source], PLACES[change.target], change.weight)
        self._take_stock(range(len(self._tasks)))

    def results(self) -> Work[PowerPlayResult]:
        k.invent(self._work, self._tasks, 1, -1, 0.0, np.zeros(1, k.TALLY), 0)  # compiles
        yield self._result
        while len(self._tasks) < self._result.settings.tasks:
            for position in self._invent(self._result.position):
                candidates, rechecks, without_lists, _ = self._tallies[0].item()
                self._result = replace(
                    self._result,
                    candidates=candidates,
                    rechecks=rechecks,
                    rechecks_without_lists=without_lists,
                    position=position,
                )
                yield self._result

    def _invent(self, start: Position) -> Iterator[Position]:
        """One Levin search. It yields where it stands now and then, and last after the invention."""
        settings, tally = self._result.settings, self._tallies[0]
        owners = {task.vectors: index for index, task in enumerate(self._result.repertoire)}
        draws = Draws(f"{settings.seed} {len(self._result.inventions)}", settings.length, list(owners))
        least = 2 * k.TARGETS * (k.SHORTEST + self._work.recheck_time[: k.INPUTS].min())  # for a single change
        due = int(tally["candidates"]) + SLICE
        for phase in count(start.phase):
            for place in range(start.place if phase == start.phase else 0, DRAWS):
                if (allowance := 2.0**phase * draws.chance(place)) < least:
                    break
                tally["changes"], self._work.moves[0], outcome = 0, -1, k.UNFINISHED
                if start.moves and (phase, place) == (start.phase, start.place):
                    self._take_up(start)
                sequence, own = packed(draws[place]), owners.get(draws[place], -1)
                while outcome == k.UNFINISHED:
                    if tally["candidates"] > due:
                        due = int(tally["candidates"]) + SLICE
                        yield self._position(phase, place)
                    outcome = k.invent(self._work, self._tasks, sequence, own, allowance, self._tallies, SLICE)
                    due -= CALL
                if outcome == k.INVENTED:
                    self._adopt(draws[place], own)
                    yield Position()
                    return

    def _position(self, phase: int, place: int) -> Position:
        work = self._work
        levels = 0 if work.moves[0] < 0 else self._tallies[0]["changes"] + 1
        moves, open_to, allowed = (tuple(a[:levels].tolist()) for a in (work.moves, work.open_to, work.allowed_time))
        return Position(phase, place, moves, open_to, allowed)

    def _take_up(self, position: Position) -> None:
        work, levels = self._work, len(position.moves)
        work.moves[:levels], work.open_to[:levels] = position.moves, position.open_to
        work.allowed_time[:levels], self._tallies[0]["changes"] = position.allowed_time, levels - 1
        for level in range(levels - 1):
            k.apply_change(work, level)

    def _adopt(self, vectors: Vectors, own: int) -> None:
        work, tasks = self._work, self._result.repertoire
        moves = [k.move_of(move) for move in work.moves[: self._tallies[0]["changes"]].tolist()]
        changes = tuple(Change(NEURONS[a].name, NEURONS[b].name, plain(work.weights[a, b])) for a, b, _ in moves)
        if own >= 0:  # the loosest limit that the old net misses, since every new wire takes time
            task = replace(tasks[own], time_limit=plain(self._tasks[own]["time"] - 1))
            self._tasks[own]["limit"] = task.time_limit
        else:
            own, ending = len(tasks), k.episode(work, packed(vectors), k.LONGEST)
            limit = min(k.LONGEST, max(32, 2 ** math.ceil(math.log2(k.SLACK * ending.time))))
            task = Task(vectors, int(ending.answer), plain(limit))
            self._tasks = np.append(self._tasks, np.array(_record(task), k.TASK))
        changed = sum({1 << source for source, _, _ in moves})
        self._take_stock({own, *np.flatnonzero(self._tasks["consulted"] & changed).tolist()})
        self._result = replace(
            self._result,
            repertoire=(*tasks[:own], task, *tasks[own + 1 :]),
            inventions=(*self._result.inventions, Invention(own, task.time_limit, changes)),
        )

    def _take_stock(self, affected: Iterable[int]) -> None:
        """Puts those tasks on the lists of the connections that they consult, and brings the prior up to date."""
        work, tasks, power = self._work, self._tasks, self._result.settings.novelty
        for task in (tasks[place] for place in affected):
            _, task["time"], task["consulted"] = k.episode(work, int(task["sequence"]), task["limit"])
        work.recheck_time[:] = tasks["time"] @ (tasks["consulted"][:, None] >> np.arange(k.SIZE) & 1)
        work.answer_novelty[1:] = novelty(tasks["answer"] - 1, len(work.answer_novelty) - 1, power)  # 0 is no answer
        work.trace_novelty[:] = novelty(tasks["consulted"] >> k.INPUTS, len(work.trace_novelty), power)


def _record(task: Task) -> tuple[int, int, float, float, int]:
    return packed(task.vectors), task.answer, task.time_limit, 0.0, 0


def _play(result: PowerPlayResult, resources: Resources) -> Work[PowerPlayResult]:
    yield from PowerPlay(result).results()


def _from_format_1(data: Json) -> Json | None:
    """It holds neither the seed nor the position, so it cannot go on."""
    if "inventions" not in data:
        return None
    examples = [(read_examples(task["examples"])[0], task["time_limit"]) for task in data["tasks"]]
    repertoire = [Task((_number(each.inputs[0]),), _number(each.outputs), limit) for each, limit in examples]
    settings = {"tasks": len(repertoire) or None} | SINGLE_VECTORS
    return data | {"settings": settings, "repertoire": repertoire, "finished": True, "resumable": False}


def _from_single_vectors(data: Json) -> Json:
    """A file from before tasks were sequences keeps its kind of task, and begins its next invention afresh."""
    if "length" in data["settings"]:
        return data
    repertoire = [task | {"vectors": [task["vector"]]} for task in data["repertoire"]]
    return data | {"settings": data["settings"] | SINGLE_VECTORS, "repertoire": repertoire, "position": {}}


def _number(bits: tuple[float, ...]) -> int:
    return sum(int(bit) << place for place, bit in enumerate(bits))


POWERPLAY = Method(
    "slim powerplay",
    "PowerPlay",
    "let a net invent its own tasks",
    PowerPlaySettings,
    PowerPlayResult,
    _play,
    explanation=(
        "The net looks for the simplest task that it fails, together with a change that solves it and keeps every "
        "earlier one. It pays for its re-checks, and favours answers and traces that it has not seen. A task is a "
        "sequence of input vectors, so it may need memory. Double-click a task to step through it."
    ),
    from_format_1=_from_format_1,
    from_other_kinds={"slim powerplay": _from_single_vectors},
)
