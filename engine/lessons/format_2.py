"""Brings the scenes of a format 2 lesson up to date. Predict only enumerated, and Simpler was a view of its own."""

from levinscope.engine.lessons.format_1 import plain_name

PREDICT = {"sequence": "1, 2", "max_length": "11", "gradual": "yes"}  # what a scene had unless it said otherwise
SIMPLER = {"first": "01010101", "second": "00101101", "primitives": "output"}
RENAMED = {"first": "sequence", "second": "versus"}


def upgraded(state: dict[str, str]) -> dict[str, str]:
    view = plain_name(state["view"])
    if view not in ("predict", "simpler"):
        return state
    state = {plain_name(name): text for name, text in state.items()}
    if view == "predict":
        state = PREDICT | state
        return state | {"max_length": state["max_length"] or "8"}
    state = SIMPLER | {name: text for name, text in state.items() if text} | {"view": "Predict", "work_tape": "1"}
    return {RENAMED.get(name, name): text for name, text in state.items()}
