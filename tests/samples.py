"""Test data: the stored rows, and seeded random programs and nets."""

import json
from pathlib import Path

import naive
import networkx as nx

DATA = Path(__file__).parent / "data"


def rows(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def random_program(rng, primitives, wild=0.04):
    """Mostly valid, mostly with a work tape and a loop, so that it runs for a while."""
    used = rng.randint(1, 3)
    program = [7, used] if rng.random() < 0.9 else []
    for opcode in [
        *rng.choices([0, 0, 1, 1, 1, 4, 5, 6, 7, 8, 8, 8, 9, 9, 10, 11, 12], k=rng.randint(1, 5)),
        rng.choice([0, 2, 2, 2, 2, 3]),
    ]:
        kinds = naive.OPERANDS[primitives][opcode]
        ranges = naive.operand_ranges(kinds, len(program) + 1 + len(kinds), used, used + 1)
        program += [
            opcode,
            *(
                -rng.randint(1, used) if k == "r" and rng.random() < 0.5 else rng.choice(r)
                for k, r in zip(kinds, ranges, strict=True)
            ),
        ]
    return [rng.choice([-9, -1, 0, 6, 13, 20, 10**9, -20_000]) if rng.random() < wild else cell for cell in program]


def random_settings(rng):
    return {
        "primitives": rng.choice(["output", "indexed"]),
        "work_tape": rng.choice([2, 3, 5, 70]),
        "weight_count": rng.choice([1, 4, 12, 100]),
        "max_steps": rng.choice([0, 3, 40, 700]),
        "inputs": [rng.randint(-20_000, 20_000) for _ in range(rng.choice([0, 20]))],
    }


def random_net(rng, hidden=6, density=0.35):
    roles = ["bias"] * rng.randint(0, 2) + ["input"] * 3 + ["hidden"] * hidden + ["output"] * 2 + ["halt"]
    rng.shuffle(roles)
    graph = nx.DiGraph()
    for i, role in enumerate(roles):
        group = {"group": rng.choice("ab")} if rng.random() < 0.3 else {}
        graph.add_node(f"n{i}", role=role, kind=rng.choice(["additive"] * 3 + ["multiplicative"]), **group)
    pairs = [(a, b) for a in graph for b in graph if graph.nodes[b]["role"] not in ("bias", "input")]
    for a, b in rng.sample(pairs, round(density * len(pairs))):
        if graph.nodes[b]["role"] != "halt" or rng.random() < 0.4:
            graph.add_edge(a, b, weight=rng.choice([-1, -0.25, 0, 0.25, 0.5, 1, 1, 2]), cost=rng.choice([0, 0.5, 1, 3]))
    return graph


def random_inputs(rng):
    return [[rng.choice([0, 1, 1, 0.5, -1]) for _ in range(3)] for _ in range(rng.randint(1, 4))]
