"""What each row works on. `times` is 1 or 10. The work is counted in runs, rounds and steps, never in seconds."""

import random
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmark.targets import KINDS
from levinscope.engine.slim.formats import net_text
from levinscope.engine.slim.net import Connection, Net, Neuron

NO_HURRY = 100_000  # seconds, so that the rounds end the work
NEVER_MET, CHANGE, SEEKS = "[-1] > 600", "cell -1 set to 5", 100

# A method's settings, as they would be typed. A `Path` names a file that `written` makes.
OF_METHODS: dict[str, Callable[[int], dict[str, object]]] = {
    "search": lambda times: {
        "target": _listed([3] * 10 * times),
        "examples": "first:2",
        "max_length": 9,
        "keep": 1000 * times,
    },
    "tree": lambda times: {"target": _sequence("pattern", 10 * times), "length": 8},
    "sample": lambda times: {"target": "negative_one", "runs": 3_000_000 * times, "keep": 1000 * times},
    "adapt": lambda times: {"tasks": "odd, count, even", "runs": 150_000, "seeds": times},
    "grow": lambda times: {"target": _sequence("pattern", 12 * times), "rounds": 3, "seconds": NO_HURRY},
    "predict": lambda times: {"sequence": _sequence("interleaved", 8 * times), "rounds": 3, "seconds": NO_HURRY},
    "slim search": lambda times: {"task": Path("bits.csv")},
    "slim climb": lambda times: {"task": Path("table.csv"), "predict": "ripe", "rounds": 2, "seconds": NO_HURRY},
    "slim bias": lambda times: {"tasks": _listed(["nand", "xor"] * times)},
    "slim wires": lambda times: {"layouts": times, "subtasks": 2, "rounds": 2, "seed": 11},
    "slim powerplay": lambda times: {"tasks": 5 * times, "seed": 11},
    "slim scale": lambda times: {"fan_out": 1000 * times, "seed": 11},
}

# It writes a weight in each lap of about a thousand steps.
COUNTING = """
.inputs 498
      ALLOCATE 2
      GET_INPUT 0 -2
lap:  SUBTRACT -1 -1 -1
turn: INCREMENT -1
      JUMPLEQ -1 -2 turn
      OUTPUT -1
      JUMP lap
"""
TRIANGLES = "ALLOCATE {}\nloop: INCREMENT -1\nADD -1 -2 -2\nOUTPUT -2\nJUMP loop"


def settings(command: str, times: int, folder: Path) -> dict[str, object]:
    given = OF_METHODS[command](times).items()
    return {name: folder / value if isinstance(value, Path) else str(value) for name, value in given}


def written(folder: Path, times: int) -> Path:
    rng = random.Random(11)
    texts = {
        "long.lsp": _counting(10**6 * times),
        "traced.lsp": _counting(10**4 * times),
        "filmed.lsp": _counting(30 * times),
        "wide.lsp": wide_program(100 * times),
        "net.json": net_text(random_net(1000 * times, time_limit=10**5 * times)),
        "bits.csv": _bits(rng, 12 * times),
        "table.csv": _table(rng, 100 * times),
        **{f"class/{student}.lsp": TRIANGLES.format(rng.randint(2, 5)) for student in range(30 * times)},
    }
    (folder / "class").mkdir(parents=True)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder


def ticks_to_seek(length: int) -> list[int]:
    return random.Random(11).sample(range(length), SEEKS)


def wide_program(cells: int) -> str:
    """One loop of about that many cells, which changes and outputs five work cells at random."""
    rng = random.Random(11)
    forms = ("INCREMENT {0}", "DECREMENT {0}", "MOVE {0} {1}", "OUTPUT {0}")
    body = (rng.choice(forms).format(*rng.sample(range(-5, 0), 2)) for _ in range(cells * 4 // 9))
    return "\n".join([f".weight_count {cells}", "ALLOCATE 5", "loop: INCREMENT -1", *body, "JUMP loop"])


def random_net(connections: int, time_limit: int) -> Net:
    """Twenty connections leave each neuron, and none reaches the halt neuron."""
    rng, hidden = random.Random(0), range(connections // 20 - 1)
    neurons = (Neuron("one", "bias"), *map(Neuron, hidden), Neuron("halt", "halt"))
    wires = (Connection(n.id, to, rng.choice([1, 1, -1])) for n in neurons[:-1] for to in rng.sample(hidden, 20))
    return Net(neurons, tuple(wires), (), time_limit)


def _counting(steps: int) -> str:
    return f".max_steps {steps}\n.weight_count {max(100, steps // 1000)}{COUNTING}"


def _listed(values: Iterable[object]) -> str:
    return ",".join(map(str, values))


def _sequence(kind: str, count: int) -> str:
    return _listed(KINDS[kind](random.Random(11), count))


def _bits(rng: random.Random, rows: int) -> str:
    """Some rows of a truth table of seven inputs, of which two matter."""
    lines = (f"{_listed(f'{row:07b}')},{row >> 6 & ~row >> 4 & 1}" for row in rng.sample(range(128), rows))
    return "\n".join(["a,b,c,d,e,f,g,y", *lines])


def _table(rng: random.Random, rows: int) -> str:
    def line() -> str:
        colour, size, weight = rng.choice(["red", "green", "blue"]), rng.randint(1, 50), round(rng.random(), 2)
        return _listed([colour, size, weight, "yes" if (colour == "red") != (size > 30) else "no"])

    return "\n".join(["colour,size,weight,ripe", *(line() for _ in range(rows))])
