"""A lower bound on Solomonoff's prior, and prediction with it: every short program that writes a sequence votes."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

import numpy as np

from levinscope.engine.core.jobs import Work, in_order, last
from levinscope.engine.core.method import Resources
from levinscope.engine.core.settings import read_settings
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.chunk_size import scaled_tail
from levinscope.engine.searches.judge import examples_of
from levinscope.engine.searches.predict.enumeration import Cut, Enumeration, Next, Voter
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.settings import QUICK_LENGTH, PredictSettings, Scope
from levinscope.engine.searches.predict.votes import LISTED, NO_VOTE, collect_votes, new_votes, with_room
from levinscope.engine.searches.stack import new_stack
from levinscope.engine.searches.tree import Stem, children, opcodes, stems

TAILS = range(4, 7)  # how many cells a chunk may leave open: enough to be worth a thread, and done within seconds
MOST_UNCUT = 11  # up to this length, all that follows a first weight is one chunk


def count_votes(result: Prediction, resources: Resources) -> Work[Prediction]:
    settings, done = result.settings, [each for each in result.enumerations if each.complete]
    last(_Enumerator(settings, Scope(1, 1)).chunk(()))  # compiles
    yield result
    for scope in settings.scopes[len(done) :]:
        start = result.enumerations[-1] if len(result.enumerations) > len(done) else Enumeration(*scope)
        with closing(_Enumerator(settings, scope).go_on(start, resources.threads)) as work:
            for enumeration in work:
                result = replace(result, enumerations=(*done, enumeration))
                yield result
        done.append(enumeration)


def predict(sequence: Iterable[int]) -> Enumeration:
    """By the enumeration alone, with its usual settings."""
    settings = read_settings(PredictSettings, {"sequence": tuple(sequence), "max_length": QUICK_LENGTH})
    return last(count_votes(Prediction(settings), Resources())).enumerated.answer


class _Enumerator:
    """Walks the programs of one scope, a chunk at a time."""

    def __init__(self, settings: PredictSettings, scope: Scope) -> None:
        self.scope, self.machine = scope, settings.machine_for(scope.known)
        self.examples = examples_of(task([*settings.sequence[: scope.known], 0], f"first:{scope.known}"))

    def go_on(self, total: Enumeration, threads: int) -> Work[Enumeration]:
        length = self.scope.length
        # Most programs die at their first weight, so it pays to cut below one only where the rest would take long.
        tail = scaled_tail(self.machine, length, max(TAILS[0], min(length - 5, TAILS[-1])))
        cut = total.cut or Cut(tail, mute=length <= MOST_UNCUT)
        total = replace(total, cut=cut)
        left = stems(self.machine, length, cut.tail, mute=cut.mute, after=total.last_stem)
        with closing(in_order(map(self.chunk, left), threads)) as slices:
            for pieces in slices:
                for piece in pieces:
                    if isinstance(piece, Enumeration):
                        total = _merged(total, piece)
                yield total
        yield replace(total, complete=True, last_stem=(), cut=None)

    def chunk(self, stem: Stem) -> Iterator[Enumeration | bool]:
        """False after each slice, and at last the votes of the programs that begin with the stem."""
        machine, longest = self.machine, self.scope.length
        rules, cells, depth = machine.rules, np.array(stem, np.int64), 0
        stack = new_stack(rules, machine.weight_count, longest)
        votes, best = new_votes(longest)
        while True:
            depth = collect_votes(rules, self.examples, stack, cells, longest, machine.max_steps, depth, votes, best)
            if depth < 0:
                break
            votes, best = with_room(votes, best)
            yield False
        if self._counted_earlier(stem, self.scope.known):
            votes["mass"][NO_VOTE] = 0
        if self._counted_earlier(stem, self.scope.known + 1):
            votes["mass"][:NO_VOTE] = 0
        values = []
        for row in np.flatnonzero(votes["mass"][:NO_VOTE]).tolist():
            value, mass, count, chances = votes[row].item()
            listed = zip(chances.tolist(), best[row].tolist(), strict=True)
            voters = [Voter(chance, program[:length]) for chance, (length, *program) in listed if chance]
            values.append(_next(value, mass, count, voters))
        yield Enumeration(*self.scope, float(votes[NO_VOTE]["mass"]), values, last_stem=stem)

    def _counted_earlier(self, stem: Stem, weights: int) -> bool:
        """Whether a program above the stem has written that many weights, and this is not its first chunk.

        Every chunk below such a program passes through it. In the first, each later instruction is the first possible.
        """
        machine, length = self.machine, 0
        while length < len(stem):
            above = stem[:length]
            end = _end_of(above, machine)
            if end.written >= weights:
                opcode, _ = next(opcodes(machine, above, end.used, self.scope.length))
                first = next(children(machine, above, end.used, opcode))
                if first[: len(stem)] != stem[: len(first)]:
                    return True
            length += 1 + len(machine.instructions.primitives[stem[length]].operands)
        return False


@lru_cache(256)
def _end_of(program: Stem, machine: Machine) -> Registers:
    return Run(program, machine).glance().now


def _next(value: int, mass: float, votes: int, voters: list[Voter]) -> Next:
    """Its probability stays 0 until it has been compared with the other values."""
    likeliest = sorted(voters, key=lambda voter: (-voter.probability, voter.program))[:LISTED]
    return Next(value, 0.0, likeliest[0].program, min(1.0, mass), votes, likeliest)  # rounding may take a sum past 1


def _merged(total: Enumeration, piece: Enumeration) -> Enumeration:
    total = replace(total, mass=total.mass + piece.mass, last_stem=piece.last_stem)
    if not piece.next:
        return total
    by_value = {each.value: each for each in total.next}
    for new in piece.next:
        old = by_value.get(new.value)
        by_value[new.value] = (
            _next(new.value, old.mass + new.mass, old.votes + new.votes, old.voters + new.voters) if old else new
        )
    ranked = sorted(by_value.values(), key=lambda each: (-each.mass, each.value))
    mass = sum(each.mass for each in ranked)
    return replace(total, next=[replace(each, probability=each.mass / mass) for each in ranked])
