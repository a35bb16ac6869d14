"""Levin search as a method."""

from levinscope.engine.core.method import Json, Method
from levinscope.engine.searches.levin.phases import run_phases
from levinscope.engine.searches.levin.results import SearchResult, SearchSettings
from levinscope.engine.searches.levin.walkthrough import told_candidates
from levinscope.engine.searches.targets import settings_in_format_1


def _from_format_1(data: Json) -> Json | None:
    if "phases" not in data:
        return None
    return data | {"settings": settings_in_format_1(data, "prune", "keep", "max_length")}


LEVIN_SEARCH = Method(
    "search",
    "Levin",
    "find the shortest self-delimiting programs for a target by Levin search",
    SearchSettings,
    SearchResult,
    run_phases,
    explanation="Press Start to try every self-delimiting program in turn, the shortest first.",
    examples={
        "Position, until one generalizes": {"target": "position"},
        "Count, to length 4": {"target": "count", "max_length": "4"},
        "Position with indexed primitives, to length 9": {
            "target": "position",
            "max_length": "9",
            "primitives": "indexed",
        },
        "Fizz: fits that do not generalize": {"target": "fizz", "max_length": "11"},
        "Buzz, to length 12": {"target": "buzz", "max_length": "12", "examples": "weights"},
        "Powers of two, from five numbers": {"target": "1,2,4,8,16"},
        "Position, to length 14: a long one": {"target": "position", "max_length": "14"},
        "Position, by probability": {"target": "position", "by": "probability"},
        "Position, by probability, with a good hint": {
            "target": "position",
            "by": "probability",
            "chances": "OUTPUT=4, JUMP=4, ALLOCATE=4, INCREMENT=4",
        },
    },
    walk=told_candidates,
    uses_cluster=True,
    from_format_1=_from_format_1,
)
