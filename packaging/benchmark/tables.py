"""The lossy climb on tables, beside scikit-learn's default MLP on the same rows."""

import statistics
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.climb.method import CLIMB

SEEDS, FOLDS = range(5), 5
MONKS = {1: "100% with 14", 2: "100% with 18", 3: "97.2% with 8"}


class Trial(NamedTuple):
    accuracy: float  # on rows that it has not seen
    connections: int


class Table(NamedTuple):
    name: str
    rows: tuple[Floats, Ints]
    seconds: float
    folds: int  # how many of the five are run
    target: str = ""


def _tables() -> Iterator[Table]:
    for name in ("iris", "wine", "breast_cancer"):
        rows = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield Table(name, rows, 5, FOLDS, "within 2 points, with a twentieth of the weights")
    yield Table("digits", datasets.load_digits(return_X_y=True), 60, 1, "93% with 300")
    yield Table("10,000 by 100", datasets.make_classification(12_500, 100, n_informative=10, random_state=0), 10, 1)
    yield Table("moons", datasets.make_moons(1000, noise=0.15, random_state=0), 5, 1)
    rare = datasets.make_classification(2000, n_informative=4, weights=[0.9], random_state=0)
    yield Table("one class in ten", rare, 5, 1)
    random = np.random.default_rng(0)
    corners = random.choice([-1, 1], (1000, 6))
    yield Table("XOR of blobs", (corners + random.normal(0, 0.4, (1000, 6)), corners[:, 0] * corners[:, 1]), 5, 1)
    yield Table("pure noise", (random.normal(size=(1000, 20)), random.integers(0, 2, 1000)), 5, 1)


def _climbed(train: Path | str, test: Path | str, seconds: float, seed: int) -> Trial:
    settings = {"task": train, "predict": "class", "test": test, "seconds": seconds, "seed": seed}
    result = last(CLIMB.work(CLIMB.read_settings(settings)))
    assert result.test is not None and result.connections is not None
    return Trial(result.test, result.connections)


def _climbed_on(table: Table, train: Ints, test: Ints, seed: int) -> Trial:
    """Through CSV files, as a user would, so that the scaling comes from the training rows alone."""
    rows = np.column_stack(table.rows)
    header = ",".join([*(f"column {place}" for place in range(1, rows.shape[1])), "class"])
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("train.csv", "test.csv")]
        for path, chosen in zip(paths, (train, test), strict=True):
            np.savetxt(path, rows[chosen], "%.10g", ",", header=header, comments="")
        return _climbed(paths[0], paths[1], table.seconds, seed)


def _mlp_on(table: Table, train: Ints, test: Ints, seed: int) -> Trial:
    """Its biases are not counted, though the climb's are."""
    (numbers, classes), mlp = table.rows, MLPClassifier(random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = make_pipeline(StandardScaler(), mlp).fit(numbers[train], classes[train])
    return Trial(model.score(numbers[test], classes[test]), sum(layer.size for layer in mlp.coefs_))


def _summary(trials: Sequence[Trial], middle: Callable[[Sequence[float]], float]) -> str:
    def spread(values: Sequence[float], form: str) -> str:
        ends = f" ({min(values):{form}} to {max(values):{form}})"
        return f"{middle(values):{form}}" + ends * (min(values) < max(values))

    accuracies, connections = zip(*trials, strict=True)
    return f"{spread(accuracies, '.1%')} with {spread(connections, ',.0f')}"


def measure() -> None:
    _climbed("monks1-train", "monks1-test", 0.1, 0)
    print("Test accuracy and connections. MONK's: the median of five seeds. Others: the mean over held-out fifths.")
    for number, target in MONKS.items():
        trials = [_climbed(f"monks{number}-train", f"monks{number}-test", 10, seed) for seed in SEEDS]
        print(f"MONK's {number}, 10 s: {_summary(trials, statistics.median)}; target {target}", flush=True)
    for table in _tables():
        folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(*table.rows))[: table.folds]
        ours, theirs = (
            _summary([learn(table, train, test, seed) for seed, (train, test) in enumerate(folds)], statistics.mean)
            for learn in (_climbed_on, _mlp_on)
        )
        heading = f"{table.name}, {table.seconds:g} s, {table.folds} of {FOLDS} folds"
        print(f"{heading}: {ours}; MLP {theirs}" + f"; target {table.target}" * bool(table.target), flush=True)
