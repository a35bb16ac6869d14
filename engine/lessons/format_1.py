"""Brings the scenes of a format 1 lesson up to format 2. They named the controls of a view, and not its settings."""

import re

OWN = "your own"
ON_TARGETS = ("levin", "tree", "guess", "grow")
RENAMED = {
    "levin": {"longest_program": "max_length", "mode": "prune"},
    "guess": {"mode": "adaptive"},
    "net_search": {"wire_cost": "cost"},
    "simpler": {"first_sequence": "first", "second_sequence": "second"},
}
COMPARED = {"first_sequence": "01010101", "second_sequence": "00101101"}  # as the Predict view began


def upgraded(state: dict[str, str]) -> list[dict[str, str]]:
    """Two scenes where one view has since become two, and otherwise one."""
    view = plain_name(state["view"])
    state = {plain_name(name): text for name, text in state.items()}
    if view in ON_TARGETS:
        task, weights = state.pop("task", None), state.pop("weights", None)
        if weights:  # in this field, a lone word was always one number
            state["target"] = f"{int(weights)}," if re.fullmatch(r"[01]{3,30}", weights) else weights
        elif task and task.lower() != OWN:
            state["target"] = task
    if view == "guess":
        state.setdefault("runs", "55,000,000")  # as that view began
    if view == "guess" and plain_name(state.get("mode", "")) == "task_list":
        state = {name: text for name, text in state.items() if name not in ("mode", "target")} | {"view": "Adapt"}
    if view == "bias_shift":
        state.pop("show", None)  # which rule is on show is no setting
    if view == "scale":
        state["compare"] = "yes"
    if view == "predict":
        state |= {name: _sequence(state[name]) for name in ("sequence", *COMPARED) if name in state}
        compared = {name: state.pop(name, usual) for name, usual in COMPARED.items()}
        if compared != COMPARED:
            return [state, _renamed("simpler", {"view": "Simpler", **compared})]
    return [_renamed(view, state)]


def _sequence(text: str) -> str:
    """A lone word was bits only from six digits up, or with a leading 0."""
    if re.fullmatch(r"0[01]", text):
        return ",".join(text)
    return f"{text}," if re.fullmatch(r"1[01]{2,4}", text) else text


def _renamed(view: str, state: dict[str, str]) -> dict[str, str]:
    return {RENAMED.get(view, {}).get(name, name): text for name, text in state.items()}


def plain_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_").replace("-", "_")
