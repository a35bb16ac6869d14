"""The lossy climb on tables, beside scikit-learn's default MLP on the same rows."""

import statistics
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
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
    folds: int = 1  # how many of the five are run
    target: str = ""


def _other_tables() -> Iterator[Table]:
    made = partial(datasets.make_classification, random_state=0)
    yield Table("10,000 by 100", made(12_500, 100, n_informative=10))
    yield Table("26 classes", made(4000, n_informative=12, n_classes=26, n_clusters_per_class=1, class_sep=2))
    yield Table("one class in ten", made(2000, n_informative=4, weights=[0.9]))
    yield Table("moons", datasets.make_moons(1000, noise=0.15, random_state=0))
    random = np.random.default_rng(0)
    corners = random.choice([-1, 1], (1000, 6))
    yield Table("XOR of blobs", (corners + random.normal(0, 0.4, (1000, 6)), corners[:, 0] * corners[:, 1]))
    yield Table("pure noise", (random.normal(size=(1000, 20)), random.integers(0, 2, 1000)))


def _climbed(train: Path | str, test: Path | str, seconds: float, seed: int) -> Trial:
    settings = {"task": train, "predict": "class", "test": test, "seconds": seconds, "seed": seed}
    result = last(CLIMB.work(CLIMB.read_settings(settings)))
    assert result.test is not None and result.connections is not None
    return Trial(result.test, result.connections)


def _climbed_on(table: Table, train: Ints, test: Ints, seed: int, seconds: float) -> Trial:
    """Through CSV files, as a user would, so that the scaling comes from the training rows alone."""
    rows = np.column_stack(table.rows)
    header = ",".join([*(f"column {place}" for place in range(1, rows.shape[1])), "class"])
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("train.csv", "test.csv")]
        for path, chosen in zip(paths, (train, test), strict=True):
            np.savetxt(path, rows[chosen], "%.10g", ",", header=header, comments="")
        return _climbed(paths[0], paths[1], seconds, seed)


def _mlp_on(table: Table, train: Ints, test: Ints, seed: int) -> Trial:
    """Its biases are not counted, though the climb's are."""
    (numbers, classes), mlp = table.rows, MLPClassifier(random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = make_pipeline(StandardScaler(), mlp).fit(numbers[train], classes[train])
    return Trial(model.score(numbers[test], classes[test]), sum(layer.size for layer in mlp.coefs_))


def _summary(trials: Sequence[Trial], middle: Callable[[Sequence[float]], float] = statistics.mean) -> str:
    def spread(values: Sequence[float], form: str) -> str:
        ends = f" ({min(values):{form}} to {max(values):{form}})"
        return f"{middle(values):{form}}" + ends * (min(values) < max(values))

    accuracies, connections = zip(*trials, strict=True)
    return f"{spread(accuracies, '.1%')} with {spread(connections, ',.0f')}"


def measure_monks(seconds: float) -> None:
    print(f"Test accuracy and connections: the median of {len(SEEDS)} seeds, and their range.")
    for number, target in MONKS.items():
        trials = [_climbed(f"monks{number}-train", f"monks{number}-test", seconds, seed) for seed in SEEDS]
        print(f"MONK's {number}, {seconds:g} s: {_summary(trials, statistics.median)}; target {target}", flush=True)


def measure_small(seconds: float) -> None:
    target = "within 2 points, with a twentieth of the weights"
    loaded = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in ("iris", "wine", "breast_cancer")}
    _compare([Table(name, rows, FOLDS, target) for name, rows in loaded.items()], seconds)


def measure_digits(seconds: float) -> None:
    _compare([Table("digits", datasets.load_digits(return_X_y=True), FOLDS, "93% with 300")], seconds)


def measure_others(seconds: float) -> None:
    _compare(list(_other_tables()), seconds)


def _compare(tables: Sequence[Table], seconds: float) -> None:
    print("Test accuracy and connections: the mean over held-out fifths, and their range.")
    for table in tables:
        folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(*table.rows))[: table.folds]
        ours = [_climbed_on(table, train, test, seed, seconds) for seed, (train, test) in enumerate(folds)]
        theirs = [_mlp_on(table, train, test, seed) for seed, (train, test) in enumerate(folds)]
        heading = f"{table.name}, {seconds:g} s, {table.folds} of {FOLDS} folds"
        target = f"; target {table.target}" * bool(table.target)
        print(f"{heading}: {_summary(ours)}; MLP {_summary(theirs)}{target}", flush=True)
