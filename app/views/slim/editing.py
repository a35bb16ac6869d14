"""The forms and gestures that edit a net."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from levinscope.app.ui.form import Fields, Form
from levinscope.app.ui.widgets import Choice
from levinscope.app.views.slim.canvas import Canvas
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.text import plain, read_number
from levinscope.engine.debugger.net import NetDebugger
from levinscope.engine.slim import edits
from levinscope.engine.slim.moment import listed
from levinscope.engine.slim.net import KINDS, ROLES, Connection, Net, Neuron, read_vectors, vectors_text
from levinscope.engine.slim.worlds import WORLDS


class Editing(QObject):
    edited = Signal()
    refused = Signal(str)
    picked = Signal(object, object)  # a neuron or None, a wire or None
    inputs_chosen = Signal(object)

    def __init__(self, debugger: NetDebugger, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._debugger, self._canvas = debugger, canvas
        canvas.activated.connect(lambda place: self.change() if debugger.selection else self.add_neuron(place))
        canvas.dragged.connect(self.move)
        canvas.joined.connect(self.join)

    def apply(self, net: Net) -> None:
        self._debugger.edit(net)
        self.edited.emit()

    def attempt(self, edit: Callable[[Net], Net]) -> None:
        try:
            self.apply(edit(self._debugger.net))
        except InputError as error:
            self.refused.emit(str(error))

    def choices(
        self, place: tuple[float, float], toggle_break: Callable[[], None], forks: list[Choice]
    ) -> list[Choice]:
        """The menu of whatever is selected, or else of that place in the net."""
        choices: list[Choice] = [("Add a neuron here…", partial(self.add_neuron, place))]
        if chosen := self._debugger.selection:
            event = f"{chosen.name} fires" if isinstance(chosen, Neuron) else f"{chosen} is used"
            breaking = "Clear the breakpoint" if self._debugger.breaks_at_selection else f"Break when {event}"
            choices = [(breaking, toggle_break), *forks, ("Change…", self.change), ("Delete", self.delete)]
        return [*choices, ("Connect…", self.ask_connection)]

    def add_example(self, inputs: str) -> None:
        """Asks what the typed inputs should give, since the net's own answer may be wrong."""
        net = self._debugger.net
        outputs = net.names(net.having("output"))

        def accept(typed: dict[str, str]) -> None:
            self.apply(edits.with_example(net, typed["Inputs"], typed["Wanted"]))
            self.inputs_chosen.emit(self._debugger.net.examples[-1].inputs)

        hint = f"one of {listed(list(net.encoding.classes))}" if net.encoding else f"0 or 1 for {listed(outputs)}"
        fields: Fields = {"Inputs": (inputs, ""), "Wanted": ("", hint)}
        Form(self._canvas, "New example", fields, accept).fields["Wanted"].setFocus()

    def move(self, index: int, by: tuple[float, float]) -> None:
        self.attempt(lambda net: edits.with_neuron_moved(net, index, by))

    def join(self, source: int, target: int) -> None:
        debugger = self._debugger
        ends = debugger.net.neurons[source].id, debugger.net.neurons[target].id
        if debugger.circuit.wire_between(*ends) is None:
            self.attempt(lambda net: edits.with_connection(net, Connection(*ends, 1)))
        self.picked.emit(None, debugger.circuit.wire_between(*ends))

    def delete(self) -> None:
        if isinstance(chosen := self._debugger.selection, Neuron):
            self.attempt(lambda net: edits.without_neuron(net, chosen.id))
        elif chosen:
            self.attempt(lambda net: edits.without_connection(net, chosen))

    def change(self) -> None:
        if isinstance(chosen := self._debugger.selection, Neuron):
            self._ask_neuron(
                edits.pinned(self._debugger.net).neurons[self._debugger.net.index[chosen.id]], is_new=False
            )
        elif chosen:
            self._ask_connection(chosen)

    def add_neuron(self, at: tuple[float, float] | None = None) -> None:
        canvas = self._canvas
        at = at or canvas.painter.geometry.frame.to_net(canvas.stage.center())
        name = edits.free_name(self._debugger.net, "h")
        self._ask_neuron(Neuron(name, pos=(round(at[0], 2), round(at[1], 2))), is_new=True)

    def ask_connection(self) -> None:
        chosen = self._debugger.selection
        self._ask_connection(Connection(chosen.id if isinstance(chosen, Neuron) else "", "", 1))

    def ask_settings(self) -> None:
        net = self._debugger.net

        def accept(typed: dict[str, str]) -> None:
            world = None if typed["World"] == "none" else typed["World"]
            new = replace(net, time_limit=read_number(typed["Time limit"]), world=world)
            follow = typed["Costs"] == "by distance"
            self.apply(new if follow == net.costs_follow_distance else edits.with_distance_costs(new, follow))

        costs = "as set", "by distance"
        fields: Fields = {
            "Time limit": (plain(net.time_limit), ""),
            "Costs": (costs[net.costs_follow_distance], costs),
            "World": (net.world or "none", ("none", *WORLDS)),
        }
        Form(self._canvas, "Net settings", fields, accept)

    def _ask_neuron(self, neuron: Neuron, is_new: bool) -> None:
        group = "" if neuron.group is None else str(neuron.group)

        def accept(typed: dict[str, str]) -> None:
            groups = {str(each.group): each.group for each in self._debugger.net.neurons if each.group is not None}
            new = replace(
                neuron,
                id=neuron.id if typed["Name"] == neuron.name else typed["Name"],
                role=typed["Role"],
                kind=typed["Kind"],
                group=groups.get(typed["Group"], typed["Group"] or None),
                pos=read_vectors(typed["Position"])[0],
            )
            self.apply(edits.with_neuron(self._debugger.net, new, None if is_new else neuron.id))
            self.picked.emit(self._debugger.net.index[new.id], None)

        fields: Fields = {
            "Name": (neuron.name, ""),
            "Role": (neuron.role, ROLES),
            "Kind": (neuron.kind, KINDS),
            "Group": (group, "of a winner-take-all group, only one neuron fires"),
            "Position": (vectors_text((neuron.pos or (),)), "x, y and perhaps z"),
        }
        Form(self._canvas, "New neuron" if is_new else "Neuron", fields, accept)

    def _ask_connection(self, connection: Connection) -> None:
        net = self._debugger.net
        exists = self._debugger.circuit.wire_between(connection.source, connection.target) is not None

        def accept(typed: dict[str, str]) -> None:
            new = replace(connection, weight=read_number(typed["Weight"]), cost=read_number(typed.get("Cost", "1")))
            if not exists:
                new = replace(new, source=_named(net, typed["From"]).id, target=_named(net, typed["To"]).id)
            self.apply(edits.with_connection(net, new))

        fields: Fields = {} if exists else {"From": (connection.source, "a neuron's name"), "To": ("", "")}
        fields["Weight"] = plain(connection.weight), "0 is decided, but unused"
        if not net.costs_follow_distance:
            fields["Cost"] = plain(connection.cost), "time for each use"
        Form(self._canvas, str(connection) if exists else "New connection", fields, accept)


def _named(net: Net, name: str) -> Neuron:
    for neuron in net.neurons:
        if neuron.name == name:
            return neuron
    raise InputError(f"there is no neuron {quoted(name)}")
