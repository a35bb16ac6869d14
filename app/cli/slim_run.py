"""`levinscope slim run`: one episode of a net."""

from argparse import Namespace

from levinscope.app.cli.console import existing, finished, no_such, print_fields, print_json, print_table
from levinscope.engine.documents import KINDS, open_document
from levinscope.engine.errors import InputError
from levinscope.engine.slim.episode import Circuit, Episode, EpisodeResult
from levinscope.engine.slim.net import Net, Vectors, read_vectors, vectors_text
from levinscope.engine.text import signed


def command(arguments: Namespace) -> None:
    episode = episode_of(chosen_net(arguments.net), arguments)
    with finished(episode.results()) as result:
        if result and arguments.json:
            print_json(vars(result))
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
    if not isinstance(net := open_document(path), Net):
        raise InputError(f"{path}: this is {KINDS[type(net)]}, not a SLIM net")
    return net


def _print(episode: Episode, result: EpisodeResult) -> None:
    names = episode.net.names(episode.circuit.outputs)
    print_fields(
        inputs=f"from the {episode.net.world}" if episode.net.world else vectors_text(episode.inputs),
        status=result.status,
        steps=result.steps,
        time=f"{signed(result.time)} of {signed(episode.time_limit)}",
        answer=", ".join(f"{name} = {bit}" for name, bit in zip(names, result.outputs, strict=True)) or "none",
        trace=", ".join(f"{source} → {target}" for source, target in result.trace) or "empty",
    )
    print()
    steps = [(step, ", ".join(map(str, fired)) or "-") for step, fired in enumerate(result.fired, 1)]
    print_table(["step", "fired"], steps, left=[1])
