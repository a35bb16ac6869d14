"""Tables as CSV, Markdown and LaTeX. Whatever a user named stays plain text in each."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from levinscope.engine.labs.lab import Report, Row
from levinscope.engine.machine import moment as machine_moment
from levinscope.engine.machine.assembly import as_cells, instructions
from levinscope.engine.machine.run import Run
from levinscope.engine.replay import Replay
from levinscope.engine.searches.results import SearchResult, Solution
from levinscope.engine.slim import moment as net_moment
from levinscope.engine.slim.episode import Episode
from levinscope.engine.text import plain

TEX = {
    **{char: "\\" + char for char in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "−": "$-$", "¬": r"$\neg$", "→": r"$\to$"},
}


class Table(NamedTuple):
    heads: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""


def as_csv(table: Table) -> str:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in (table.heads, *table.rows))
    return "\ufeff" + out.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would take such text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+@-]|[\t\r]", cell) else cell


def as_markdown(table: Table) -> str:
    def escaped(cell: object) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~#!])", r"\\\1", _one_line(cell))

    lines = [table.heads, ["---"] * len(table.heads), *table.rows]
    return f"{escaped(table.caption)}\n\n" + "".join(f"| {' | '.join(map(escaped, line))} |\n" for line in lines)


def as_latex(table: Table) -> str:
    def line(cells: Sequence[object]) -> str:
        return " & ".join("".join(TEX.get(char, char) for char in _one_line(cell)) for cell in cells) + r" \\"

    body = [line(table.heads), r"\hline", *map(line, table.rows)]
    columns = "l" * len(table.heads)
    return "\n".join([f"% {_one_line(table.caption)}", rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])


def _one_line(cell: object) -> str:
    return " ".join(str("" if cell is None else cell).splitlines())


def listing(process: Run | Episode) -> Table:
    if isinstance(process, Episode):
        rows = [(str(c.source), str(c.target), plain(c.weight), plain(c.cost)) for c in process.net.connections]
        return Table(("From", "To", "Weight", "Cost"), rows, str(process.net))
    lines = []
    for address, size, primitive in instructions(process.cells, process.machine.primitives):
        cells = process.cells[address : address + size]
        words = [primitive.name, *cells[1:]] if primitive else ["DATA", *cells]
        lines.append((address, as_cells(cells), " ".join(map(str, words))))
    return Table(("Address", "Cells", "Instruction"), lines, str(process.machine))


def trace(process: Run | Episode, replay: Replay[Any], ticks: range) -> Iterator[Table]:
    """A row for each instruction. The table grows."""
    rows: list[Sequence[object]] = []
    heads: Sequence[str] = ("step", "address", "instruction", "weight", "sentence")
    if isinstance(process, Episode):
        heads = ("instruction", "step", "source", "target", "time", "sentence")
    table = Table(heads, rows)
    yield table
    for tick in filter(None, ticks):
        if isinstance(process, Run):
            moment = machine_moment.moment_at(replay, process, tick)
            assert moment.ran
            weight = None if moment.weight_written is None else moment.weight_written + 1
            rows.append((tick, moment.ran.address, str(moment.ran), weight, moment.sentence))
        else:
            now = net_moment.moment_at(replay, process, tick)
            wire = None if now.wire is None else process.circuit.connection(now.wire)
            ends = (str(wire.source), str(wire.target)) if wire else (None, None)
            rows.append((tick, now.step, *ends, plain(now.time), now.sentence))
        yield table


def solutions(result: SearchResult) -> Table:
    names = [field.name for field in fields(Solution)][1:]
    machine = result.primitives, result.work_tape, result.weight_count
    rows = [(as_cells(s.program), *(getattr(s, name) for name in names), *machine) for s in result.solutions]
    return Table(("program", *names, "primitives", "work_tape", "weight_count"), rows, str(result))


def lab_table(report: Report) -> Table:
    rows = [(*row[:5], *(row.to or (None, None)), row.label) for row in report.rows]
    return Table((*Row._fields[:5], "to_x", "to_y", "label"), rows)


WRITERS = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex}
