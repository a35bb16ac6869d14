"""`levinscope slim run`: one episode of a net."""

import json
from argparse import Namespace
from collections.abc import Hashable

from levinscope.app.cli.console import existing, finished, no_such, print_fields
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import signed
from levinscope.engine.documents import open_net
from levinscope.engine.slim.episode import Circuit, Episode, EpisodeResult
from levinscope.engine.slim.net import Net, Vectors, read_vectors, vectors_text

BATCH = 1 << 14  # steps printed at a time, so that a long episode takes little memory and heeds Ctrl-C


def command(arguments: Namespace) -> None:
    net = chosen_net(arguments.net)
    episode = episode_of(net if arguments.seed is None else net.with_seed(arguments.seed), arguments)
    with finished(episode.results()) as result:
        if result and arguments.json:
            _print_json(result)
        elif result:
            _print(episode, result)


def episode_of(net: Net, arguments: Namespace, default: Vectors | None = None) -> Episode:
    if net.world and arguments.inputs is not None:
        raise InputError(f"this net takes its inputs from the {net.world}; leave out --inputs")
    if arguments.inputs is None and not (net.world or default) and (inputs := net.names(net.having("input"))):
        raise InputError(f"--inputs must give a value for each of {', '.join(inputs)}")
    vectors = default if default and arguments.inputs is None else read_vectors(arguments.inputs or "")
    return Episode(Circuit(net), vectors, arguments.time_limit)


def chosen_net(word: str) -> Net:
    if not (path := existing(word, "nets")):
        raise no_such(word, "nets")
    return open_net(path)


def _print(episode: Episode, result: EpisodeResult) -> None:
    names = episode.net.names(episode.circuit.outputs)
    seed = f", seed {episode.net.world_seed}" * episode.net.has_seeds
    print_fields(
        inputs=f"from the {episode.net.world}{seed}" if episode.net.world else vectors_text(episode.inputs),
        status=f"{result.status}. {result.ending}" if result.ending else result.status,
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


def _print_json(result: EpisodeResult) -> None:
    head = {name: value for name, value in vars(result).items() if name not in ("fired", "trace") and value != ""}
    print(f'{json.dumps(head)[:-1]}, "fired": [', end="")
    for start in range(0, result.steps, BATCH):
        print(", " * bool(start) + json.dumps(result.fired[start : start + BATCH])[1:-1], end="")
    print(f'], "trace": {json.dumps(result.trace)}}}')
