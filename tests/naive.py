"""Slow, obvious twins of the engine, written from the rules alone. They share no code with it."""

import math
from itertools import product

OPERANDS = {
    "output": ["rrj", "r", "j", "", "rrw", "iw", "rw", "a", "w", "w", "rrw", "rrw", "f"],
    "indexed": ["rrj", "rr", "j", "", "rrw", "rr", "rw", "a", "w", "w", "rrw", "rrw", "f"],
}


class Ended(Exception):
    pass


class Machine:
    def __init__(self, program, primitives="output", work_tape=1000, weight_count=100, max_steps=2**20, inputs=()):
        self.n, self.primitives, self.work_tape, self.max_steps = len(program), primitives, work_tape, max_steps
        self.cells, self.inputs = dict(enumerate(program)), dict(enumerate(inputs))
        self.weights = [0] * weight_count
        self.ip = self.steps = self.used = self.outputs = 0
        self.cell_writes, self.weight_writes = [], []  # (step, place)

    def read(self, address):
        if address not in self.cells:
            raise Ended("illegal_read")
        return self.cells[address]

    def write(self, address, value):
        if not -self.used <= address <= -1:
            raise Ended("illegal_write")
        self.cells[address] = min(max(value, -10_000), 10_000)
        self.cell_writes.append((self.steps, address))

    def slot(self, number):
        if not -len(self.weights) < number <= len(self.weights):
            raise Ended("weight_index")
        return (number - 1) % len(self.weights)

    def set_weight(self, value, number):
        if abs(value) > 10_000:
            raise Ended("weight_size")
        self.weights[self.slot(number)] = value
        self.weight_writes.append((self.steps, self.slot(number)))

    def step(self):
        if self.ip == self.n:
            raise Ended("continue")
        opcode = self.read(self.ip)
        if self.steps >= self.max_steps:
            raise Ended("time_limit")
        if opcode not in range(13):
            raise Ended("unknown_opcode")
        after = self.ip + 1 + len(OPERANDS[self.primitives][opcode])
        if after > self.n:
            raise Ended("cut_off")
        self.steps += 1
        target = self.do(opcode, *(self.cells[address] for address in range(self.ip + 1, after)))
        if target is not None and not -self.used <= target <= self.n:
            raise Ended("illegal_jump")
        self.ip = after if target is None else target

    def do(self, opcode, a=None, b=None, c=None):
        read, write = self.read, self.write
        match opcode, self.primitives:
            case 0, _:
                return c if read(a) <= read(b) else None
            case 1, "output":
                self.set_weight(read(a), self.outputs + 1)
                self.outputs += 1
            case 1, "indexed":
                self.set_weight(read(a), read(b))
            case 2, _:
                return a
            case 3, _:
                raise Ended("stop")
            case 4, _:
                write(c, read(a) + read(b))
            case 5, "output":
                if a >= 20:
                    raise Ended("input_index")
                write(b, self.inputs.get(a, 0))
            case 5, "indexed":
                write(read(a), self.weights[self.slot(read(b))])
            case 6, _:
                write(b, read(a))
            case 7, _:
                if not 1 <= a <= 5 or self.used + a > self.work_tape:
                    raise Ended("allocate")
                for _ in range(a):
                    self.used += 1
                    write(-self.used, 0)
            case 8 | 9, _:
                write(a, read(a) + (1 if opcode == 8 else -1))
            case 10, _:
                write(c, -read(a) + read(b))
            case 11, _:
                write(c, read(a) * read(b))
            case 12, _:
                if not 1 <= a <= min(5, self.used):
                    raise Ended("free")
                for _ in range(a):
                    self.cell_writes.append((self.steps, -self.used))
                    del self.cells[-self.used]
                    self.used -= 1
        return None

    def run(self):
        try:
            while True:
                self.step()
        except Ended as end:
            work = [self.cells[-i] for i in range(1, self.used + 1)]
            return {"status": str(end), "steps": self.steps, "ip": self.ip, "work": work, "weights": self.weights}


def run(program, **settings):
    return Machine(program, **settings).run()


def operand_ranges(kinds, n, used, work_tape):
    ranges = {
        "r": range(-used, n),
        "j": range(-used, n + 1),
        "w": range(-used, 0),
        "i": range(20),
        "a": range(1, min(5, work_tape - used) + 1),
        "f": range(1, min(5, used) + 1),
    }
    return [ranges[kind] for kind in kinds]


def children(program, used, primitives, work_tape, longest):
    """Each with the chance of guessing its last instruction."""
    kinds = OPERANDS[primitives]
    for opcode in sorted(range(13), key=lambda opcode: (len(kinds[opcode]), opcode)):
        n = len(program) + 1 + len(kinds[opcode])
        if n <= longest:
            ranges = operand_ranges(kinds[opcode], n, used, work_tape)
            for operands in product(*ranges):
                yield [*program, opcode, *operands], 1 / 13 / math.prod(map(len, ranges))


def fits(weights, target, examples):
    return all(sum(weights[i] - target[i] for i in example) == 0 for example in examples)


def search(target, examples, max_length, primitives, work_tape):
    """The totals after each phase, and every fit."""
    totals = {"runs": 0, "steps": 0, "fit": 0, "generalize": 0}
    phases, solutions, finished = [], [], set()

    def walk(parent, used, chance, phase):
        for program, last_chance in children(parent, used, primitives, work_tape, phase):
            if tuple(program) in finished:
                continue
            limit = 2 ** (phase - len(program) + 9)
            end = run(program, primitives=primitives, work_tape=work_tape, weight_count=len(target), max_steps=limit)
            if end["status"] == "continue":
                walk(program, len(end["work"]), chance * last_chance, phase)
                continue
            if end["status"] != "time_limit":
                finished.add(tuple(program))
            totals["runs"] += 1
            totals["steps"] += end["steps"]
            if fits(end["weights"], target, examples):
                exact = end["weights"] == list(target)
                totals["fit"] += 1
                totals["generalize"] += exact
                solutions.append((program, phase, totals["runs"], end["steps"], exact, chance * last_chance))

    for phase in range(1, max_length + 1):
        walk([], 0, 1, phase)
        phases.append({"phase": phase, **totals})
    return phases, solutions


def spread(graph, inputs, time_limit):
    nodes, order = graph.nodes, list(graph.nodes)
    input_names = [n for n in order if nodes[n]["role"] == "input"]
    fired, history, trace, time = [], [], set(), 0
    while True:
        levels = dict(zip(input_names, inputs[min(len(history), len(inputs) - 1)], strict=True))
        levels |= {n: 1 for n in order if nodes[n]["role"] == "bias" or n in fired}
        time += 1
        arrived = {}
        for source in order:
            for target, edge in graph[source].items():
                if levels.get(source) and edge["weight"]:
                    arrived.setdefault(target, []).append(levels[source] * edge["weight"])
                    time += edge.get("cost", 1)
                    trace.add((source, target))
        totals = {n: (math.prod if nodes[n].get("kind") == "multiplicative" else sum)(x) for n, x in arrived.items()}
        excited = [n for n in order if totals.get(n, 0) >= 0.5 - 1e-9]
        rivals = {
            n: [m for m in excited if nodes[m].get("group", (m,)) == nodes[n].get("group", (n,))] for n in excited
        }
        fired = [n for n in excited if n == max(rivals[n], key=totals.get)]
        history.append(fired)
        if time > time_limit or any(nodes[n]["role"] == "halt" for n in fired):
            return {
                "status": "time_limit" if time > time_limit else "halted",
                "steps": len(history),
                "time": time,
                "outputs": [int(n in fired) for n in order if nodes[n]["role"] == "output"],
                "fired": history,
                "trace": sorted(map(list, trace)),
            }


def solves(graph, example, time_limit):
    result = spread(graph, example.inputs, time_limit)
    return (result["status"], result["outputs"]) == ("halted", list(example.outputs)) and result["steps"] >= len(
        example.inputs
    )


def consulted(graph, example, time_limit):
    """The time, the neurons that were sources, and those that were so in a step that did not halt."""
    result, names = spread(graph, example.inputs, time_limit), [n for n in graph if graph.nodes[n]["role"] == "input"]
    steps = []
    for step, fired in enumerate([[], *result["fired"][:-1]]):
        vector = example.inputs[min(step, len(example.inputs) - 1)]
        steps.append({"one", *fired, *(name for name, x in zip(names, vector, strict=True) if x)})
    return result["time"], set().union(*steps), set().union(*steps[:-1])


def mass(sequence, max_length, work_tape, max_steps, parent=(), used=0):
    total = 0
    for program, chance in children(parent, used, "output", work_tape, max_length):
        machine = Machine(program, "output", work_tape, len(sequence), max_steps)
        end = machine.run()
        if end["weights"][: machine.outputs] != sequence[: machine.outputs]:
            continue
        if machine.outputs == len(sequence):
            total += chance
        elif end["status"] == "continue":
            total += chance * mass(sequence, max_length, work_tape, max_steps, program, machine.used)
    return total
