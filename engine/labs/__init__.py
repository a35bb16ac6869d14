"""Experiments on why simple programs generalize. A lab is a file here that defines `LAB`, and a name below."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from levinscope.engine.core.errors import one_of
from levinscope.engine.labs.lab import Lab

TOPICS = {
    "Codes and priors": ("gradient", "occam", "kraft", "function-map"),
    "Bayesian prediction": ("regret", "adversary", "learning-coefficient", "pac-bayes"),
    "What nets learn": ("random-labels", "grokking", "parity", "circuit-prior", "hierarchy", "depth"),
    "Finding programs": ("library", "invariance", "oeis"),
    "SLIM nets": ("search-cost", "prefix-code", "wires", "label-noise", "trace-changes"),
}
NAMES = tuple(name for names in TOPICS.values() for name in names)


def lab_named(name: str) -> Lab:
    return _loaded(one_of(name, "lab", NAMES))


@cache
def _loaded(name: str) -> Lab:
    lab: Lab = import_module(f"{__name__}.{name.replace('-', '_')}").LAB
    return replace(lab, name=name)
