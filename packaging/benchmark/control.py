"""Nets climbed in worlds, judged outside Levinscope: poles in Gymnasium beside neat-python, and other mazes."""

import math
import random
import statistics
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path

import gymnasium
import neat
import networkx as nx

from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.net import Net

SEEDS, SECONDS = range(5), 10
WANTED, EPISODES = 475, range(100)  # Gymnasium's own mark for CartPole-v1, and seeds that neither side trains on
NEAT_SECONDS, NEAT_EPISODES = 60, 3  # the most for a run, and the episodes that score a genome
OBSERVED = {"cartpole": [0, 1, 2, 3], "cartpole_blind": [0, 2]}
WAYS = ((-1, 0), (0, 1), (1, 0), (0, -1))

Policy = Callable[[Sequence[float]], bool | None]  # whether to push right, or None once a net has stopped
NewPolicy = Callable[[], Policy]


class PlainEpisode:
    """A net under the plain rules of Spread, sharing no code with it."""

    def __init__(self, net: Net) -> None:
        self.net, self.time, self.halted = net, 0.0, False
        self.connections = list(net.connections)
        self.fired: list[Hashable] = []

    def step(self, inputs: Sequence[float]) -> list[bool] | None:
        """Which outputs fire, or None if the net has halted before, or is out of time."""
        if self.halted:
            return None
        neurons, having = self.net.neurons, self.net.having
        levels = dict.fromkeys([*self.fired, *(neurons[n].id for n in having("bias"))], 1.0)
        levels |= {neurons[n].id: value for n, value in zip(having("input"), inputs, strict=True) if value}
        totals: dict[Hashable, float] = {}
        self.time += 1
        for each in self.connections:
            if each.source in levels and each.weight:
                totals[each.target] = totals.get(each.target, 0) + levels[each.source] * each.weight
                self.time += each.cost
        excited = [neuron for neuron in neurons if totals.get(neuron.id, 0) >= 0.5 - 1e-9]
        leaders = {neuron.group: neuron for neuron in sorted(excited, key=lambda each: -totals[each.id])[::-1]}
        self.fired = [neuron.id for neuron in excited if neuron.group is None or leaders[neuron.group] is neuron]
        self.halted = neurons[having("halt")[0]].id in self.fired
        return None if self.time > self.net.time_limit else [neurons[n].id in self.fired for n in having("output")]


def measure(seeds: Sequence[int] = SEEDS) -> None:
    print(f"The median of {len(seeds)} seeds, and their range. Races are in processor time, on one thread.")
    for world in OBSERVED:
        ours, theirs = (
            [_race(world, rival(world, seed), most) for seed in seeds]
            for rival, most in ((_climbed, 2 * SECONDS), (_evolved, NEAT_SECONDS))
        )
        _row(f"{world}: seconds to a mean of {WANTED}", ours)
        _row(f"{world}: the same for neat-python, given {NEAT_SECONDS}", theirs)
        _row(f"{world}: times as soon", [statistics.median(theirs) / statistics.median(ours)])
        nets = [_net(world, seed) for seed in seeds]
        _row(f"{world}: mean reward after {SECONDS} s", [_mean_reward(world, partial(_policy, net)) for net in nets])
        _row(f"{world}: connections", [len(net.connections) for net in nets])
    nets = [_net("mazes", seed) for seed in seeds]
    shares = [sum(solves_maze(net, random.Random(maze)) for maze in range(500)) / 5 for net in nets]
    _row(f"mazes: % solved of 500 from another generator, after {SECONDS} s", shares)
    _row("mazes: connections", [len(net.connections) for net in nets])


def _row(what: str, values: Sequence[float]) -> None:
    spread = f"({min(values):.4g} to {max(values):.4g})" if len(values) > 1 else ""
    print(f"{what:<66} {statistics.median(values):>9.4g} {spread}".rstrip(), flush=True)


def _net(world: str, seed: int) -> Net:
    net = last(CLIMB.work(CLIMB.read_settings({"task": world, "seed": str(seed), "seconds": str(SECONDS)}))).net
    assert net
    return net


def _race(world: str, champions: Iterator[NewPolicy | None], most: float) -> float:
    """The time until a champion has the wanted mean, without the time to judge it. Infinite if none has in time."""
    spent, start = 0.0, time.process_time()
    for champion in champions:
        spent += time.process_time() - start
        if champion and _mean_reward(world, champion, WANTED) >= WANTED:
            return spent
        if spent > most:
            break
        start = time.process_time()
    return math.inf


def _climbed(world: str, seed: int) -> Iterator[NewPolicy | None]:
    """Each new best net. The kernels are compiled before the race begins."""
    settings = CLIMB.read_settings({"task": world, "seed": str(seed), "rounds": str(10**6)})
    next(CLIMB.work(settings))

    def champions() -> Iterator[NewPolicy | None]:
        best = None
        for result in CLIMB.work(settings, Resources(threads=1)):
            yield partial(_policy, result.net) if result.best is not best and result.net else None
            best = result.best

    return champions()


def _policy(net: Net) -> Policy:
    episode = PlainEpisode(net)
    return lambda inputs: outputs[0] if (outputs := episode.step(inputs)) else None


def _evolved(world: str, seed: int) -> Iterator[NewPolicy]:
    """Each generation's fittest. Without velocities, the nets may be recurrent."""
    parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*parts, str(Path(__file__).with_name("neat.ini")))
    genomes, inputs, blind = config.genome_config, len(OBSERVED[world]), world == "cartpole_blind"
    genomes.num_inputs, genomes.input_keys, genomes.feed_forward = inputs, genomes.input_keys[:inputs], not blind
    kind = neat.nn.RecurrentNetwork if blind else neat.nn.FeedForwardNetwork
    population, chance, pole = neat.Population(config, seed=seed), random.Random(seed), gymnasium.make("CartPole-v1")
    fittest: list[object] = []

    def policy(genome: object) -> Policy:
        net = kind.create(genome, config)
        return lambda observed: bool(net.activate(observed)[0] > 0.5)

    def score(generation: list[tuple[int, neat.DefaultGenome]], _: object) -> None:
        episodes = chance.sample(range(10**9, 2 * 10**9), NEAT_EPISODES)
        for _, genome in generation:
            genome.fitness = statistics.fmean(_reward(pole, world, policy(genome), each) for each in episodes)
        fittest.append(max((genome for _, genome in generation), key=lambda genome: genome.fitness))

    while True:
        population.run(score, 1)
        yield partial(policy, fittest.pop())


def _mean_reward(world: str, new_policy: NewPolicy, wanted: float = 0) -> float:
    """0 as soon as the wanted mean is out of reach."""
    pole, lost = gymnasium.make("CartPole-v1"), 0.0
    for seed in EPISODES:
        if 500 - (lost := lost + 500 - _reward(pole, world, new_policy(), seed)) / len(EPISODES) < wanted:
            return 0
    return 500 - lost / len(EPISODES)


def _reward(pole: gymnasium.Env, world: str, policy: Policy, seed: int) -> float:
    observation, total, over = pole.reset(seed=seed)[0], 0.0, False
    while not over and (right := policy(observation[OBSERVED[world]].tolist())) is not None:
        observation, reward, fallen, survived, _ = pole.step(int(right))
        total, over = total + float(reward), fallen or survived
    return total


def solves_maze(net: Net, chance: random.Random) -> bool:
    """A maze by Kruskal's method, which the world does not use, from one random room to another."""
    rooms = nx.grid_2d_graph(range(0, 16, 2), range(0, 16, 2))
    nx.set_edge_attributes(rooms, {door: chance.random() for door in rooms.edges}, "weight")
    doors = nx.minimum_spanning_tree(rooms).edges
    cells = {*rooms, *(((a + c) // 2, (b + d) // 2) for (a, b), (c, d) in doors)}
    (place, goal), episode = chance.sample(list(rooms), 2), PlainEpisode(net)
    while not episode.halted:
        beside = [(place[0] + down, place[1] + right) for down, right in WAYS]
        if (outputs := episode.step([*(cell in cells for cell in beside), place == goal])) is None:
            return False
        if sum(outputs) == 1 and beside[outputs.index(True)] in cells:
            place = beside[outputs.index(True)]
    return bool(place == goal)
