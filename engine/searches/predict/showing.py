"""Explained sequences in words, in tables, and for a terminal."""

from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted, signed
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.predict.explanations import Explained, Explanation, NextValue, percent
from levinscope.engine.searches.predict.settings import PredictSettings
from levinscope.engine.searches.solutions import program_column
from levinscope.engine.searches.targets import machine_json

ORDINALS = ("first", "second")
MOST_PRINTED = 3  # explanations, on a terminal
FAR_BEHIND = 20  # bits
MOST_LINES = 40  # of the code of each
MOST_NUMBERS = 12  # of a sequence, in a title


class Row(NamedTuple):
    side: Explained
    explanation: Explanation


def summary(sides: Sequence[Explained]) -> str:
    if len(sides) > 1:
        return _comparison(sides)
    side = sides[0]
    if not side.rule or not side.next:
        return sentence(side.verdict())
    likeliest = side.next[0]
    odds = f"{signed(likeliest.value)} comes next with probability {percent(likeliest.probability)}."
    return f"{odds} {sentence('found ' + side.verdict())}"


def _comparison(sides: Sequence[Explained]) -> str:
    bits = [round(side.bits, 1) for side in sides if side.bits]
    if len(bits) < len(sides):
        return "No program has been found for one of the sequences yet."
    if bits[0] == bits[1]:
        return f"They look equally simple: the shortest program found for each has {bits[0]:,.1f} bits."
    return (
        f"The {ORDINALS[bits[1] < bits[0]]} looks simpler: "
        f"its shortest program found has {min(bits):,.1f} bits, against {max(bits):,.1f}."
    )


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def opened(side: Explained, cells: Sequence[int], settings: PredictSettings) -> Program:
    return Program.of_cells(cells, settings.machine_for(len(side.sequence)), task(side.sequence))


def tables(sides: Sequence[Explained], settings: PredictSettings) -> list[AnyTable]:
    """The explanations of all the sequences, and then the odds for each."""
    columns: list[Column[Row]] = [words("Sequence", lambda row: ORDINALS[row.side is not sides[0]])] * (len(sides) > 1)
    columns += [
        Column("Bits", lambda row: row.explanation.bits, "{:,.1f}"),
        Column("Saved", lambda row: row.explanation.saved, "{:,.1f}", about="Bits, against listing the numbers"),
        words("Kind", lambda row: _kind(row.explanation)),
        words("Goes on", lambda row: row.explanation.goes_on),
        Column("Programs", lambda row: row.explanation.programs, about="How many were found that go on alike"),
        program_column(lambda row: row.explanation.program),
    ]
    rows = [Row(side, each) for side in sides for each in side.explanations]
    shared = machine_json(settings.machine_for(max(map(len, settings.sequences))))
    explanations = Table(
        "Explanations", rows, columns, lambda row: opened(row.side, row.explanation.program, settings), shared
    )
    titles = ("Next values", "Next values of the second")
    return [explanations, *(_odds(title, side, settings) for title, side in zip(titles, sides, strict=False))]


def _kind(explanation: Explanation) -> str:
    return "listing" if explanation.is_listing else "rule" if explanation.is_rule else "no better than a list"


def _odds(title: str, side: Explained, settings: PredictSettings) -> Table[NextValue]:
    columns: list[Column[NextValue]] = [
        Column("Next", lambda each: each.value),
        Column("Probability", lambda each: each.probability, lambda each: percent(each.probability)),
        program_column(lambda each: each.program, "The likeliest"),
    ]
    return Table(title, side.next, columns, lambda each: opened(side, each.program, settings))


def for_terminal(sides: Sequence[Explained]) -> str:
    """What a terminal shows below the summary."""
    parts = []
    for ordinal, side in zip(ORDINALS, sides, strict=False):
        if len(sides) > 1:
            numbers = as_cells(side.sequence[:MOST_NUMBERS]) + ",…" * (len(side.sequence) > MOST_NUMBERS)
            parts.append(f"The {ordinal}, {numbers}: {side.verdict()}.")
        numbered = enumerate(side.explanations, 1 + (side is not sides[0]) * len(sides[0].explanations))
        parts += [_paragraph(number, each) for number, each in numbered if each in _worth_printing(side)]
        odds = [f"{signed(each.value)} ({percent(each.probability)})" for each in side.next]
        rest = f"any {'other ' * bool(odds)}value" + f" ({percent(side.other)})" * bool(odds)
        searched = f"{counted(side.programs, 'program')} found. {side.coverage.sentence()}"
        parts.append(f"Next: {', '.join([*odds, rest])}\n{searched}")
    return "\n\n".join(parts)


def _worth_printing(side: Explained) -> list[Explanation]:
    """The listing, the best other program, and the next few unless they are far behind it and lose to the listing."""
    listed = [each for each in side.explanations if each.is_listing]
    others = [each for each in side.explanations if not each.is_listing][:MOST_PRINTED]
    return listed + [each for each in others if each.bits <= max(others[0].bits + FAR_BEHIND, side.listing_bits or 0)]


def _paragraph(number: int, explanation: Explanation) -> str:
    title = f"{number}. " + ", ".join(filter(None, [f"{explanation.bits:,.1f} bits", explanation.saving]))
    if explanation.is_listing:
        return title
    lines = explanation.code.splitlines()
    lines = [line for line in lines if not line.startswith("#")] or lines  # the title says where saturation sets in
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"# and {counted(len(lines) - MOST_LINES, 'more line')}"]
    title += f". Goes on: {explanation.goes_on}" * bool(explanation.goes_on)
    return "\n".join([title, indent("\n".join(lines), "    ")])
