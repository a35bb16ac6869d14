"""The SLIM net view: a net, and one moment of an episode."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from levinscope.app.slim.canvas import Canvas
from levinscope.app.slim.examples import Examples
from levinscope.app.slim.lists import Lists
from levinscope.app.window.form import Form
from levinscope.app.window.timeline import Timeline
from levinscope.app.window.transport import Transport
from levinscope.app.window.view import View, title_of
from levinscope.app.window.widgets import Complaint, Label, Panel, Split, button, field, row
from levinscope.assets import examples
from levinscope.engine.documents import open_document
from levinscope.engine.errors import InputError
from levinscope.engine.replay import Lane
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.moment import Moment, lanes, moment_at
from levinscope.engine.slim.net import Net, Vectors, plain, read_number, read_vectors, vectors_text
from levinscope.engine.text import signed


class SlimView(View):
    buttons = ("reset", "unspread", "back", "step", "spread", "play", "run")
    file_filter, suffix = "Nets (*.json)", ".json"
    transport: Transport
    episode: Episode
    moment: Moment

    def __init__(self) -> None:
        super().__init__()
        self.transport = Transport(self, lambda: ())
        self.canvas, self.lists, self.table = Canvas(), Lists(), Examples()
        self.timeline = Timeline(self.transport, self._lanes)
        self.inputs, self.complaint = field("Inputs", hint="0,1; 1,1"), Complaint()
        self.only_trace = button("Trace only", name="Hide everything that the episode has not used")
        self.only_trace.setCheckable(True)
        self._arrange()
        self.only_trace.toggled.connect(self.canvas.show_only_trace)
        self.inputs.textEdited.connect(self._typed)
        self.inputs.returnPressed.connect(self.canvas.setFocus)
        self.table.chosen.connect(self._choose)
        self.table.tried.connect(lambda: self._examples.note.setText(self.table.summary))
        self.transport.moved.connect(self._show_moment)
        self.transport.changed.connect(self._show_position)
        self.setFocusProxy(self.canvas)
        self.name = "XOR"
        self.show_document(open_document(examples("nets")["xor"]))

    def _arrange(self) -> None:
        self.stage = Panel("Net", self.canvas, tools=[self.only_trace, button("Fit", self.canvas.fit)])
        self._lists = Panel("Spread", self.lists)
        self._examples = Panel("Examples", self.table, row(Label("Inputs"), self.inputs), self.complaint)
        timeline = Panel("Timeline", self.timeline)
        timeline.note.setText("a column is one use of a connection · a bar ends each step")
        right = Split(False, (self._lists, 220), (self._examples, 270))
        self.fill(Split(False, (Split(True, (self.stage, 900), (right, 380)), 490), (timeline, 135)))

    @property
    def net(self) -> Net:
        return self.episode.net

    @property
    def modified(self) -> bool:
        return self.net is not self._saved

    def status(self) -> str:
        return " · ".join(filter(None, [str(self.net), str(self.net.extra.get("about", ""))]))

    def examples(self) -> dict[str, Callable[[], Any]]:
        return {title_of(name): partial(open_document, path) for name, path in examples("nets").items()}

    def show_document(self, document: Any) -> None:
        self._saved: Net = document
        self._show_net(document, document.first_inputs())
        self.canvas.fit()

    def saved_text(self) -> str:
        return json.dumps(as_node_link(self.net), indent=1, ensure_ascii=False) + "\n"

    def mark_saved(self) -> None:
        self._saved = self.net

    def shut_down(self) -> None:
        super().shut_down()
        self.table.shut_down()

    def edit_settings(self) -> None:
        def accept(typed: dict[str, str]) -> None:
            self._show_net(replace(self.net, time_limit=read_number(typed["Time limit"])), self.episode.inputs)

        Form(self, "Net settings", {"Time limit": (plain(self.net.time_limit), "")}, accept)

    def spread(self) -> None:
        self.transport.run([self.episode.circuit.step_mark])

    def unspread(self) -> None:
        self.transport.reverse([self.episode.circuit.step_mark])

    def _show_net(self, net: Net, inputs: Vectors) -> None:
        circuit = Circuit(net)
        self.canvas.show_circuit(circuit)
        self.table.show_circuit(circuit)
        self._load(Episode(circuit, inputs))
        self.inputs.setText(vectors_text(inputs))

    def _choose(self, inputs: Vectors) -> None:
        if inputs != self.episode.inputs:
            self._load(Episode(self.episode.circuit, inputs))
            self.inputs.setText(vectors_text(inputs))

    def _typed(self, text: str) -> None:
        try:
            self._load(Episode(self.episode.circuit, read_vectors(text)))
        except InputError as error:
            self.complaint.say(f"{error} ({', '.join(self.net.names(self.net.having('input'))[:8])})")

    def _load(self, episode: Episode) -> None:
        self.episode = episode
        self.complaint.say()
        self.table.mark(episode.inputs)
        self.transport.load(episode)

    def _lanes(self) -> list[Lane]:
        return lanes(self.transport.replay, self.episode) if self.transport.replay else []

    def _show_moment(self) -> None:
        assert self.transport.replay
        moment = self.moment = moment_at(self.transport.replay, self.episode, self.transport.tick)
        self.canvas.show_moment(moment)
        self.lists.show_moment(moment)
        used = int((moment.uses > 0).sum())
        self._lists.note.setText(f"the program so far: {used:,} of {len(moment.uses):,} connections")

    def _show_position(self) -> None:
        time = f"time {signed(self.moment.time)} of {signed(self.episode.time_limit)}"
        self.stage.note.setText(f"{self.transport.position('instruction')} · step {self.moment.step:,} · {time}")
        self.changed.emit()
