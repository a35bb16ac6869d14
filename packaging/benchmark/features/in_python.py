"""Each feature through the engine. A function prepares what the feature needs, and gives the work that is timed."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmark.features import FEATURES, inputs, load_kernels
from benchmark.timing import peak_megabytes, process_clock
from levinscope import engine
from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.function import python_name
from levinscope.engine.core.jobs import last
from levinscope.engine.core.replay import Replay
from levinscope.engine.debugger.condition_search import ConditionSearch
from levinscope.engine.debugger.conditions import read_condition
from levinscope.engine.debugger.first_difference import Comparison
from levinscope.engine.debugger.laps import Laps
from levinscope.engine.debugger.side_by_side import run_of
from levinscope.engine.documents import open_net
from levinscope.engine.machine.changes import read_change
from levinscope.engine.machine.moment import moment_at, told_steps
from levinscope.engine.machine.program import Program, read_program
from levinscope.engine.machine.readable.code import readable
from levinscope.engine.machine.run import MachineState
from levinscope.engine.slim import why as reasons
from levinscope.engine.slim.episode import Circuit, Episode

Timed = Callable[[], object]
THE_END = 1 << 62


def run(folder: Path) -> Timed:
    return lambda: last(_program(folder / "long.lsp").run().results())


def trace(folder: Path) -> Timed:
    traced = _program(folder / "traced.lsp").run()
    return lambda: [told.sentence for told in told_steps(traced, 1, traced.machine.max_steps)]


def seek(folder: Path) -> Timed:
    replay = _recorded(folder)
    return lambda: [moment_at(replay, run_of(replay), tick) for tick in inputs.ticks_to_seek(replay.recorded)]


def explain(folder: Path) -> Timed:
    wide = _program(folder / "wide.lsp").run()
    return lambda: readable(wide.cells, wide.machine)


def laps(folder: Path) -> Timed:
    replay = _recorded(folder)

    def count() -> None:
        counted = Laps(replay, run_of(replay))
        while counted.count_on():
            pass
        counted.lap(counted.numbers[-1])

    return count


def fork(folder: Path) -> Timed:
    replay = _recorded(folder)
    change = read_change(inputs.CHANGE, run_of(replay))
    return lambda: last(replay.forked(replay.recorded // 2, change, str(change), [change.mark]).record(THE_END))


def condition(folder: Path) -> Timed:
    replay = _recorded(folder)

    def look() -> None:
        search = ConditionSearch(replay, run_of(replay), {}, [read_condition(inputs.NEVER_MET, run_of(replay))])
        last(search.compiling())
        tick = 0
        while tick < replay.recorded:
            tick, _ = search.toward(tick, replay.recorded)

    return look


def side_by_side(folder: Path) -> Timed:
    program = _program(folder / "long.lsp")
    return lambda: last(Comparison(Replay(program.run()), Replay(program.run())).follow(THE_END))


def episode(folder: Path) -> Timed:
    return lambda: _episode(folder).result()


def why(folder: Path) -> Timed:
    spreading = _episode(folder)
    replay = Replay(spreading)
    last(replay.record(THE_END))
    return lambda: reasons.why(replay, spreading, replay.recorded, 1)


def check(folder: Path) -> Timed:
    assignment = marking.open_assignment(examples("assignments")["triangles"])
    return lambda: last(marking.mark_files(assignment, marking.submissions_in([folder / "class"])))


def export(folder: Path) -> Timed:
    """The engine draws nothing, so this is the exporter that the notebook uses too."""
    from levinscope.app.cli.export import start_qt
    from levinscope.app.export.plan import Export

    start_qt()
    program = _program(folder / "filmed.lsp")
    replay = Replay(program.run())
    film = Export(folder / "run.gif", run_of(replay), replay, range(replay.recorded + 1), program)
    return lambda: (list(film.drawn()), last(film.written()))


def _program(path: Path) -> Program:
    return read_program(path.read_text())


def _episode(folder: Path) -> Episode:
    net = open_net(folder / "net.json")
    return Episode(Circuit(net), net.first_inputs())


def _recorded(folder: Path) -> Replay[MachineState]:
    replay = Replay(_program(folder / "long.lsp").run())
    last(replay.record(THE_END))
    return replay


if __name__ == "__main__":
    row, times, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    load_kernels(row)
    if row in FEATURES:
        work = globals()[python_name(row)](folder)
    else:
        work = partial(getattr(engine, python_name(row)), **inputs.settings(row, times, folder))
    start = process_clock()
    work()
    print(process_clock() - start, peak_megabytes())
