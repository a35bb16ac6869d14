"""The costs of operators and constants, learnt from the expressions that explain real sequences."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import log2

from levinscope.assets import FOLDER
from levinscope.engine.searches.propose.bank.operators import CONSTANTS, OPERATORS, Operator

FILE = FOLDER / "prior.json"
GUESSED_USES = 100  # the guessed costs count for as much as so many uses

Prior = Mapping[str, int]  # the cost of each operator and each constant, by its text

GUESSED: Prior = {each.text: each.cost for each in OPERATORS} | {str(value): cost for value, cost in CONSTANTS.items()}


@cache
def learnt_prior() -> Prior:
    """The prior that ships. An operator that the file lacks keeps its guessed cost."""
    return {**GUESSED, **json.loads(FILE.read_text(encoding="utf-8"))["costs"]}


def prior_from(uses: Counter[str]) -> Prior:
    """Each cost is the bits of that symbol's share of all uses of operators and constants."""
    guessed_total = sum(2.0**-cost for cost in GUESSED.values())
    total = sum(uses[text] for text in GUESSED) + GUESSED_USES
    shares = {text: (uses[text] + GUESSED_USES * 2.0**-cost / guessed_total) / total for text, cost in GUESSED.items()}
    return {text: max(1, round(-log2(share))) for text, share in shares.items()}


def operators_under(prior: Prior) -> list[Operator]:
    return [each._replace(cost=prior[each.text]) for each in OPERATORS]


def constants_under(prior: Prior) -> dict[int, int]:
    return {value: prior[str(value)] for value in CONSTANTS}
