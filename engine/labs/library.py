"""A fragment of the solutions so far becomes a primitive. Some tasks come within reach, and the others pay for it."""

import math
from dataclasses import dataclass, field, replace
from statistics import median

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.seeds import seeds_of, seeds_setting
from levinscope.engine.labs.shortest import (
    Found,
    Reporting,
    Searches,
    TargetLists,
    check_writable,
    name_of,
    unused_name,
)
from levinscope.engine.machine.assembly import instructions
from levinscope.engine.machine.definitions import read_definition
from levinscope.engine.machine.library import best_fragment
from levinscope.engine.machine.primitives import Primitive
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.sets import MOST_PRIMITIVES, InstructionSet, instruction_set
from levinscope.engine.searches.targets import Target, primitives_setting, work_tape_setting

BEFORE, LEARNT, CONTROL = SETS = "before", "learnt", "control"
BEYOND = "beyond the search"
CELLS = Plot("The shortest program found", "cells", "", listed=True, series=(*SETS, BEYOND))
PRICE = Plot("What one more choice costs", "instructions of an unchanged program", "more bits", series=SETS)
BITS = Plot("Bits to guess it", "more than before", "", listed=True, series=SETS)
RUNS = Plot("Runs to find it", "times as many as before", "", log_x=True, listed=True, series=SETS)
SHIFTS = {BEFORE: 0.22, LEARNT: 0.0, CONTROL: -0.22}  # within a task's row, so that no point hides another
TASKS = ("position", (1, 0, 2, 0, 3, 0, 4, 0), "fizz_complete")
OTHERS = ("count", "odd", "even", "negative_one", "position0", "fizz")


@dataclass(frozen=True)
class Settings:
    tasks: tuple[Target, ...] = setting(TASKS, about="to learn from, as in count, odd; 1,4,9", domain=TargetLists())
    others: tuple[Target, ...] = setting(OTHERS, about="tasks that are only measured", domain=TargetLists())
    primitives: str = primitives_setting()
    fragments: int = setting(1, 1, 8, "the most to learn, one after another")
    longest: int = setting(12, 4, 16, "program of each complete search")
    counted: int = setting(9, 0, 14, "the longest program whose runs a census counts")
    rounds: int = setting(4, 0, 100, "of incremental search, for a task that no complete search reaches")
    work_tape: int = work_tape_setting(1)
    seeds: int = seeds_setting()
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        if not self.tasks:
            raise InputError("give at least one task to learn from")
        for target in self.targets:
            check_writable(target, self.primitives)

    @property
    def targets(self) -> tuple[Target, ...]:
        return tuple(dict.fromkeys(self.tasks + self.others))


@dataclass
class Survey:
    """What is known of each task under one set."""

    instructions: InstructionSet
    reached: dict[Target, Found] = field(default_factory=dict)  # by the complete search
    programs: dict[Target, Program] = field(default_factory=dict)  # those, and any that were found in another way


def useless_like(primitive: Primitive, name: str) -> Primitive:
    """It has the same kinds of operand. It changes nothing, or, with no cell to leave unchanged, it ends the run."""
    written = [letter for letter, kind in zip(primitive.letters, primitive.operands, strict=True) if kind == "w"]
    body = " then ".join(f"{letter} = {letter}" for letter in written) or "output 1 // 0"
    return read_definition(f"{name} {' '.join(primitive.letters)}: {body}")


class _Experiment:
    def __init__(self, settings: Settings, earlier: Report) -> None:
        self.settings, self.searches = settings, Searches(earlier, settings.work_tape)
        self.before = Survey(instruction_set(settings.primitives))

    def run(self) -> Work[Report]:
        settings, searches, before = self.settings, self.searches, self.before
        size = len(before.instructions.primitives)
        price, series = math.log2((size + 1) / size), f"log₂({size + 1}/{size}) each"
        searches.report = searches.report.plus(PRICE, series, "theory", [0, 6], [0, 6 * price])
        yield from self._survey(before, BEFORE)
        by_seed = []
        for seed in seeds_of(settings):
            by_seed.append(before.programs | (yield from self._grown(seed)))
        self._tell_seeds(by_seed)
        before.programs = by_seed[0]
        learnt, control, rows = before, Survey(before.instructions), searches.report.rows
        for _ in range(settings.fragments):
            if not (larger := self._learn(learnt)):
                break
            learnt, new = larger, larger.instructions.primitives[-1]
            control = Survey(control.instructions.adding(useless_like(new, unused_name("IDLE", control.instructions))))
            searches.report = replace(searches.report, rows=rows)  # without the points of a smaller library
            yield from self._survey(learnt, LEARNT)
        if learnt is not before:
            yield from self._survey(control, CONTROL)
            self._tell_reach(learnt, control)
            self._tell_price(learnt, control)
        yield searches.report

    def _survey(self, survey: Survey, series: str) -> Reporting[None]:
        searches, text = self.searches, survey.instructions.text
        for target in self.settings.targets:
            found = yield from searches.shortest(target, text, self.settings.longest)
            if found and len(found.cells) <= self.settings.counted:
                found = (yield from searches.shortest(target, text, self.settings.longest, census=True)) or found
            if found:
                survey.reached[target], survey.programs[target] = found, searches.program(found, target, text)
                self._draw(CELLS, series, target, len(found.cells), survey)
                self._draw_price(series, target, survey)
            elif target in survey.programs:
                self._draw(CELLS, series, target, len(survey.programs[target].listing().cells), survey, beyond=True)

    def _grown(self, seed: int) -> Reporting[dict[Target, Program]]:
        """Solutions of the tasks that the complete search does not reach. Chance enters nowhere else."""
        settings, grown = self.settings, Survey(self.before.instructions)
        for target in settings.tasks if settings.rounds else ():
            if target not in self.before.reached and (
                found := (yield from self.searches.grown(target, settings.primitives, settings.rounds, seed))
            ):
                grown.programs[target] = self.searches.program(found, target, settings.primitives)
                self._draw(CELLS, BEFORE, target, len(found.cells), grown, beyond=True)
        return grown.programs

    def _tell_seeds(self, by_seed: list[dict[Target, Program]]) -> None:
        unreached = [target for target in self.settings.tasks if target not in self.before.reached]
        if not (self.settings.rounds and unreached) or len(self.before.instructions.primitives) == MOST_PRIMITIVES:
            return
        name, chosen = unused_name("NEW", self.before.instructions), []
        for programs in by_seed:
            best = best_fragment([programs[target] for target in self.settings.tasks if target in programs], name)
            chosen.append(best and best.primitive.definition)
        self._say(
            f"Solutions beyond the complete search were sought with {counted(len(chosen), 'seed')}. "
            f"The first seed's are used, and {chosen.count(chosen[0])} of the {len(chosen)} lead to the same choice."
        )

    def _learn(self, survey: Survey) -> Survey | None:
        if len(survey.instructions.primitives) == MOST_PRIMITIVES:
            self._say(f"The set has {MOST_PRIMITIVES} primitives, and no room for another.")
            return None
        solved = [target for target in self.settings.tasks if target in survey.programs]
        best = best_fragment([survey.programs[target] for target in solved], unused_name("NEW", survey.instructions))
        solutions = counted(len(solved), "solution")
        if not best:
            self._say(f"No fragment of the {solutions} saves more cells than it has itself, so nothing is added.")
            return None
        self._say(
            f"Learnt {best.primitive.heading}: {best.primitive.definition}. "
            f"Its {best.cost} cells save {best.saved} in {solutions}."
        )
        return Survey(survey.instructions.adding(best.primitive), {}, dict(zip(solved, best.programs, strict=True)))

    def _draw(self, plot: Plot, series: str, target: Target, x: float, survey: Survey, beyond: bool = False) -> None:
        y = SHIFTS[series] - self.settings.targets.index(target)
        row = Row(plot.title, BEYOND if beyond else series, "scatter", float(x), y, label=name_of(target))
        self.searches.report = self.searches.report.with_rows([row.standing_for(survey.programs[target])])

    def _draw_price(self, series: str, target: Target, survey: Survey) -> None:
        bits, runs = self._more_bits(target, survey), self._times_the_runs(target, survey)
        if bits is not None:
            self._draw(BITS, series, target, bits, survey)
        if runs is not None:
            self._draw(RUNS, series, target, runs, survey)
        if bits is not None and survey.reached[target].cells == self.before.reached[target].cells:
            program = survey.programs[target]
            count = len(list(instructions(program.listing().cells, program.machine.primitives)))
            row = Row(PRICE.title, series, "scatter", float(count), bits, label=name_of(target))
            self.searches.report = self.searches.report.with_rows([row.standing_for(program)])

    def _more_bits(self, target: Target, survey: Survey) -> float | None:
        old, new = self.before.reached.get(target), survey.reached.get(target)
        return (
            math.log2(old.probability / new.probability)
            if old and new and old.probability and new.probability
            else None
        )

    def _times_the_runs(self, target: Target, survey: Survey) -> float | None:
        old, new = self.before.reached.get(target), survey.reached.get(target)
        return new.runs / old.runs if old and new and old.runs and new.runs else None

    def _tell_reach(self, learnt: Survey, control: Survey) -> None:
        def gained(survey: Survey) -> str:
            told = []
            for target, found in survey.reached.items():
                known = self.before.programs.get(target)
                was = len(known.listing().cells) if known else None
                if target not in self.before.reached:
                    told.append(f"{name_of(target)} ({f'from {was} to ' if was else ''}{len(found.cells)} cells)")
            return ", ".join(told) or "nothing new"

        self._say(
            f"A complete search to {self.settings.longest} cells then reaches {gained(learnt)}; "
            f"with a useless primitive in its place, {gained(control)}."
        )

    def _tell_price(self, learnt: Survey, control: Survey) -> None:
        def price(survey: Survey) -> str:
            bits = [each for target in paying if (each := self._more_bits(target, survey)) is not None]
            runs = [each for target in paying if (each := self._times_the_runs(target, survey)) is not None]
            told = [f"{median(bits):+.2f} bits"] if bits else []
            if runs:
                told.append(f"{median(runs):.2f} times the runs ({min(runs):.2f} to {max(runs):.2f})")
            return " and ".join(told) or "what was not measured"

        both = [target for target in self.before.reached if target in learnt.reached]
        paying = [t for t in both if len(learnt.reached[t].cells) >= len(self.before.reached[t].cells)]
        if paying:
            self._say(
                f"Of {counted(len(both), 'task')} in reach before, {len(paying)} got no shorter. "
                f"Their median price is {price(learnt)}; with the control, {price(control)}."
            )

    def _say(self, finding: str) -> None:
        self.searches.report = self.searches.report.saying(finding)


def experiment(settings: Settings, earlier: Report) -> Work[Report]:
    return _Experiment(settings, earlier).run()


LAB = Lab(
    "A library of subprograms",
    "The fragment that saves most in the solutions becomes a primitive, which can bring a task within reach of a "
    "complete search. The other tasks pay, since every instruction is one choice among more. The control adds a "
    "primitive with the same operands that is of no use. Points beyond the search were grown, or rewritten from "
    "grown ones, and may not be the shortest.",
    Settings,
    (CELLS, PRICE, BITS, RUNS),
    experiment,
    resumes=True,
)
