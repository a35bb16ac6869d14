"""`levinscope slim wires`: whether paying for wire makes solutions use less of it."""

from argparse import Namespace

from levinscope.app.cli.console import finished, print_json, print_table
from levinscope.engine.slim.learning.wires import summary, wire_pairs

HEADS = ("task", "layout", "length_without_costs", "length_with_costs")


def command(arguments: Namespace) -> None:
    work = wire_pairs(arguments.layouts, arguments.seed, arguments.threads)
    with finished(work, lambda pairs: (None, f"{len(pairs)} pairs")) as pairs:
        rows = [(pair.task, pair.layout, *pair.lengths) for pair in pairs or []]
        if arguments.json:
            print_json({"table": [dict(zip(HEADS, row, strict=True)) for row in rows]})
        elif pairs:
            print_table(HEADS, rows, left=[0])
            print("\n" + summary(pairs))
