"""Wire cost: the nets found with and without paying for length, side by side."""

from functools import partial

from PySide6.QtWidgets import QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.widgets import Panel, Split
from levinscope.app.views.learning.lattice import Lattice
from levinscope.app.views.slim.canvas import Canvas
from levinscope.app.views.slim.painter import LIT, Overlay
from levinscope.engine.slim.learning.subtasks import PlacedNet
from levinscope.engine.slim.learning.wire_pairs import WirePair
from levinscope.engine.slim.learning.wires import SCORES, WIRE_COST, WiresResult, WiresSettings
from levinscope.engine.slim.net import Net, Neuron

NO_NET = Net((Neuron("halt", "halt", pos=(3, 3)),), ())


class WiresView(JobView[WiresSettings, WiresResult]):
    """Each side has a lattice, and a canvas in its stead for files that hold pairs of flat nets."""

    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(WIRE_COST)
        self._pair: WirePair | None = None
        self.lattices = [Lattice(f"The net scored by {score}") for score in SCORES]
        self.canvases = [Canvas(editable=False) for _ in SCORES]
        self.nets = self.table_for("Nets")
        self.nets.chosen.connect(self._show_row)
        self._sides = [Panel("", *pictures) for pictures in zip(self.lattices, self.canvases, strict=True)]
        for side, (lattice, canvas) in enumerate(zip(self.lattices, self.canvases, strict=True)):
            lattice.activated.connect(partial(self._open_placed, lattice))
            canvas.activated.connect(partial(self._open_flat, side))
        self.arrange((Split(True, *((panel, 1) for panel in self._sides)), 370), (Panel("Nets", self.nets), 170))

    def presented(self) -> list[QWidget]:
        return [self.progress, *self._sides]

    def show_result(self, result: WiresResult, fresh: bool) -> None:
        if fresh:
            self.nets.show_records([])
            flat = result.has_pairs
            titles = ("Every use costs 1", "A use costs its length") if flat else [f"Scored by {s}" for s in SCORES]
            for panel, title, lattice, canvas in zip(self._sides, titles, self.lattices, self.canvases, strict=True):
                panel.title.setText(title)
                lattice.setVisible(not flat)
                canvas.setVisible(flat)
        self.nets.show_table(result.tables()[0])
        if self.nets.currentIndex().isValid():
            return
        if result.has_pairs:
            self._show_pair(max(result.pairs, key=_difference, default=None))
        else:
            self._show_seed(_seed_to_show(result))

    def _show_row(self, row: PlacedNet | WirePair | None) -> None:
        if isinstance(row, PlacedNet):
            self._show_seed(row.seed)
        elif row:
            self._show_pair(row)

    def _show_seed(self, seed: int) -> None:
        nets = {net.pays: net for net in (*self.result.nets, self.result.climbing) if net and net.seed == seed}
        for side, lattice in enumerate(self.lattices):
            lattice.show_net(nets.get(bool(side)))

    def _show_pair(self, pair: WirePair | None) -> None:
        self._pair = pair
        for side, canvas in enumerate(self.canvases):
            if pair and pair.nets:
                _draw(canvas, pair, side)
            else:
                canvas.show_still(NO_NET, lambda circuit: Overlay("There is no net to show.", circuit.source))

    def _open_placed(self, lattice: Lattice) -> None:
        if lattice.placed:
            self.opening.emit(lattice.placed.net, f"Net for seed {lattice.placed.seed}")

    def _open_flat(self, side: int) -> None:
        if self._pair and self._pair.nets:
            self.opening.emit(self._pair.nets[side], f"Net for {self._pair.task}")


def _seed_to_show(result: WiresResult) -> int:
    """That of the usual case: the median of the layouts so far."""
    paid = sorted((net for _, net in result.compared), key=lambda net: net.relative_spread)
    return paid[len(paid) // 2].seed if paid else result.settings.seed


def _difference(pair: WirePair) -> float:
    return abs(pair.length_with_costs - pair.length_without_costs)


def _draw(canvas: Canvas, pair: WirePair, side: int) -> None:
    length = (pair.length_without_costs, pair.length_with_costs)[side]
    sentence = f"{pair.task}, layout {pair.layout}: {length:.1f} of wire."
    canvas.only_trace = True
    canvas.show_still(pair.nets[side], lambda circuit: Overlay(sentence, LIT * (circuit.wiring.weight != 0)))
    canvas.fit([neuron.pos or () for each in pair.nets for neuron in each.neurons])
