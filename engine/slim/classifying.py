"""Runs a net on new rows, and gives the class of each."""

from dataclasses import dataclass
from typing import NamedTuple

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.replay import played
from levinscope.engine.slim.cells import is_missing
from levinscope.engine.slim.data_tables import DataTable, place_of
from levinscope.engine.slim.encoding import places_among
from levinscope.engine.slim.episode import Circuit, Episode, Status
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.net_rows import class_of, encoding_of, in_net_order
from levinscope.engine.slim.table_tasks import levels_of, unread_in
from levinscope.engine.slim.trials import WORTH_COMPILING


class ClassifiedRow(NamedTuple):
    line: int
    answer: str | None  # None if the net did not halt, or no one class fired
    wanted: str | None  # None if the table does not say


@dataclass(frozen=True)
class Classified:
    rows: list[ClassifiedRow]
    remark: str

    @property
    def labelled(self) -> int:
        return sum(row.wanted is not None for row in self.rows)

    @property
    def right(self) -> int:
        return sum(row.wanted is not None and row.answer == row.wanted for row in self.rows)


def answered_class(episode: Episode) -> Work[str | None]:
    """None until the episode has ended, and then too if it gave no class."""
    state = episode.start()
    for _ in played(episode, state):
        yield None
    yield class_of(episode.net, episode.answer(state)) if episode.status(state) is Status.HALTED else None


def classified(net: Net, table: DataTable, time_limit: float | None = None) -> Work[Classified]:
    """The table's columns are matched by name, and it need not have that of the classes. The list of rows grows."""
    encoding, grid, circuit = encoding_of(net), table.grid, Circuit(net)
    levels, done = in_net_order(net, levels_of(grid, encoding)), Classified([], unread_in(grid, encoding))
    limit = net.time_limit if time_limit is None else time_limit
    if len(levels) * len(net.neurons) > WORTH_COMPILING:
        Episode(circuit, net.first_inputs()).compile()
    target = place_of(encoding.predicted, grid.heads)
    cells = ("",) * len(grid.lines) if target is None else grid.columns[target]
    for line, vector, cell, place in zip(grid.lines, levels, cells, places_among(encoding.classes, cells), strict=True):
        answers = []
        for answer in answered_class(Episode(circuit, [vector.tolist()], limit)):
            answers.append(answer)
            yield done
        wanted = encoding.classes[place] if place >= 0 else None if is_missing(cell) else cell
        done.rows.append(ClassifiedRow(line, answers[-1], wanted))
    yield done
