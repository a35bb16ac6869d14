"""What `slim wires` stores in files of its earlier experiment: a task, searched for with and without wire costs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from levinscope.engine.core.tables import Column, Table, words
from levinscope.engine.slim.learning.search import check_state, net_at
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.learning.state import SearchState
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.tasks import net_task

COSTS: tuple[float | str, ...] = (1, "distance")
HIDDEN = 3


@dataclass(frozen=True)
class WirePair:
    task: str
    layout: int
    length_without_costs: float
    length_with_costs: float
    places: dict[str, tuple[float, ...]] = field(default_factory=dict)  # by neuron
    searches: tuple[SearchState, ...] = ()  # one for each of `COSTS`, unless its file kept only the lengths

    def __post_init__(self) -> None:
        if self.searches:
            for cost, search in zip(COSTS, self.searches, strict=True):
                check_state(self._space(cost), search)

    @cached_property
    def nets(self) -> list[Net]:
        """The one found with every wire costing 1, and the one with each costing its length."""
        return [net_at(self._space(cost), search) for cost, search in zip(COSTS, self.searches, strict=False)]

    def _space(self, cost: float | str) -> Space:
        return Space(net_task(self.task), HIDDEN, cost=cost, places=self.places)


def pairs_summary(pairs: Sequence[WirePair]) -> str:
    if not pairs:
        return "No pair of nets yet."
    free = sum(pair.length_without_costs for pair in pairs) / len(pairs)
    paid = sum(pair.length_with_costs for pair in pairs) / len(pairs)
    shorter = sum(pair.length_with_costs < pair.length_without_costs for pair in pairs)
    longer = sum(pair.length_with_costs > pair.length_without_costs for pair in pairs)
    return (
        f"Mean wire length {paid:.1f} with costs from distance, {free:.1f} without. "
        f"Of {len(pairs)} pairs, {shorter} came out shorter and {longer} longer."
    )


def pairs_table(pairs: Sequence[WirePair]) -> Table[WirePair]:
    columns: list[Column[WirePair]] = [
        words("Task", lambda pair: pair.task),
        Column("Layout", lambda pair: pair.layout),
        Column("Length without costs", lambda pair: pair.length_without_costs, "{:.2f}"),
        Column("Length with costs", lambda pair: pair.length_with_costs, "{:.2f}"),
    ]
    return Table("Pairs", pairs, columns, lambda pair: pair.nets[1] if pair.nets else None)
