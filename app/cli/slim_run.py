"""`levinscope slim run`: one episode of a net, or the class of each row of a table."""

import json
from argparse import Namespace
from collections.abc import Hashable
from pathlib import Path

from levinscope.app.cli.console import existing, finished, no_such, print_fields, print_json, print_table
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import naming
from levinscope.engine.core.text import signed
from levinscope.engine.documents import open_net
from levinscope.engine.slim.classifying import classified
from levinscope.engine.slim.data_tables import open_data_table
from levinscope.engine.slim.episode import Circuit, EndedEpisode, Episode, EpisodeResult, Status
from levinscope.engine.slim.net import Net, Vectors
from levinscope.engine.slim.net_rows import NO_CLASS, class_of, encoding_of, inputs_text, read_levels, read_row

BATCH = 1 << 14  # steps printed at a time, so that a long episode takes little memory and heeds Ctrl-C


def command(arguments: Namespace) -> None:
    net = chosen_net(arguments.net)
    net = net if arguments.seed is None else net.with_seed(arguments.seed)
    if arguments.rows is not None:
        _classify(net, Path(arguments.rows), arguments)
        return
    row = None if arguments.row is None else read_row(net, arguments.row)
    episode = Episode(Circuit(net), row.inputs, arguments.time_limit) if row else episode_of(net, arguments)
    with finished(episode.results()) as result:
        if not result:
            return
        told: dict[str, str | None] = {}
        if net.encoding:
            told["class"] = class_of(net, result.outputs) if result.status is Status.HALTED else None
        if row and row.remark:
            told["reading"] = row.remark
        if arguments.json:
            _print_json(result, told)
        else:
            _print(episode, result, told)


def _classify(net: Net, path: Path, arguments: Namespace) -> None:
    predicted, table = encoding_of(net).predicted, open_data_table(path)
    with naming(path), finished(classified(net, table, arguments.time_limit)) as done:
        found = done
    if found and arguments.json:
        score = {"right": found.right, "labelled": found.labelled, "reading": found.remark}
        print_json({"classes": [row.answer for row in found.rows], "rows": [row.line for row in found.rows], **score})
    elif found:
        heads = ["row", predicted, "wanted"][: 3 if found.labelled else 2]
        rows = ((row.line, row.answer or NO_CLASS, row.wanted)[: len(heads)] for row in found.rows)
        print_table(heads, rows, left=(1, 2))
        score_text = f"{found.right:,} of {found.labelled:,} right." if found.labelled else ""
        if last_line := f"{score_text} {found.remark}".strip():
            print(f"\n{last_line}")


def episode_of(net: Net, arguments: Namespace, default: Vectors | None = None) -> Episode:
    if net.world and arguments.inputs is not None:
        raise InputError(f"this net takes its inputs from the {net.world}; leave out --inputs")
    if arguments.inputs is None and not (net.world or default) and (inputs := net.names(net.having("input"))):
        if net.encoding:
            raise InputError(f'give a row, as in --row "{inputs_text(net, net.first_inputs())[:200]}", or --rows FILE')
        raise InputError(f"--inputs must give a value for each of {', '.join(inputs)}")
    vectors = default if default and arguments.inputs is None else read_levels(net, arguments.inputs or "")
    return Episode(Circuit(net), vectors, arguments.time_limit)


def chosen_net(word: str) -> Net:
    if not (path := existing(word, "nets")):
        raise no_such(word, "nets")
    return open_net(path)


def _print(episode: Episode, result: EpisodeResult, told: dict[str, str | None]) -> None:
    names = episode.net.names(episode.circuit.outputs)
    seed = f", seed {episode.net.world_seed}" * episode.net.has_seeds
    print_fields(
        inputs=f"from the {episode.net.world}{seed}" if episode.net.world else inputs_text(episode.net, episode.inputs),
        **{name: text or NO_CLASS for name, text in told.items()},
        status=f"{result.status}. {result.ending}" if isinstance(result, EndedEpisode) else result.status,
        steps=result.steps,
        time=f"{signed(result.time)} of {signed(episode.time_limit)}",
        answer=", ".join(f"{name} = {bit}" for name, bit in zip(names, result.outputs, strict=True)) or "none",
        trace=", ".join(f"{source} → {target}" for source, target in result.trace) or "empty",
    )
    print()
    width = max(len("step"), len(f"{result.steps:,}"))
    print(f"{'step':>{width}}  fired")
    for start in range(0, result.steps, BATCH):
        steps = enumerate(result.fired[start : start + BATCH], start + 1)
        print("\n".join([f"{step:{width},}  {_names(fired)}" for step, fired in steps]))


def _names(fired: list[Hashable]) -> str:
    return ", ".join(map(str, fired)) if fired else "-"


def _print_json(result: EpisodeResult, told: dict[str, str | None]) -> None:
    head = {
        name: value for name, value in vars(result).items() if name not in ("fired", "trace") and value != ""
    } | told
    print(f'{json.dumps(head)[:-1]}, "fired": [', end="")
    for start in range(0, result.steps, BATCH):
        print(", " * bool(start) + json.dumps(result.fired[start : start + BATCH])[1:-1], end="")
    print(f'], "trace": {json.dumps(result.trace)}}}')
