"""Universal SLIM search as a method."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from levinscope.engine.core.domains import Real, Whole
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work, last
from levinscope.engine.core.method import Json, Method, Resources, Result
from levinscope.engine.core.settings import REQUIRED, seconds_setting, setting, texts_of
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted, signed
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.formats import as_node_link, from_node_link
from levinscope.engine.slim.learning.search import NetSearch, check_state, net_at
from levinscope.engine.slim.learning.space import DEFAULT_WEIGHTS, MOST_NEURONS, Space
from levinscope.engine.slim.learning.space_settings import CostDomain, Groups, GroupsDomain, Weights, WeightsDomain
from levinscope.engine.slim.learning.state import LAST_PHASE, Candidate, Part, SearchState
from levinscope.engine.slim.net import MAX_TIME_LIMIT, Connection, Net
from levinscope.engine.slim.task_setting import NetTaskDomain, task_of
from levinscope.engine.slim.tasks import BUILT_IN, NetTask, net_task, recall_among_zeros
from levinscope.engine.slim.trials import trials

SECONDS_FOR_SHORTER = 60  # after which the search says how far it got, and can go on


@dataclass(frozen=True)
class NetSearchSettings:
    task: NetTask = setting(
        REQUIRED, about="a name such as xor or maze, or a file of examples", domain=NetTaskDomain(), positional=True
    )
    hidden: int | None = setting(
        None, about="the most hidden neurons, if not 16", domain=Whole(0, MOST_NEURONS), unset="as needed"
    )
    weights: Weights = setting(
        tuple(DEFAULT_WEIGHTS.items()), about="weight values and their probabilities", domain=WeightsDomain()
    )
    groups: Groups = setting((), about="winner-take-all: h0,h1; y0,y1", domain=GroupsDomain())
    cost: float | str = setting(1, about="the time that a use costs", domain=CostDomain(), label="Wire cost")
    shorter_than: float | None = setting(None, about="bits that the net must stay under", domain=Real(0, 1e12))
    seconds: float | None = seconds_setting()

    def __post_init__(self) -> None:
        _ = self.space  # which checks that they agree

    @cached_property
    def space(self) -> Space:
        return Space(self.task, self.hidden, dict(self.weights), self.groups, self.cost)


@dataclass(frozen=True)
class NetSearchResult(Result[NetSearchSettings]):
    state: SearchState = field(default_factory=SearchState)

    def __post_init__(self) -> None:
        check_state(self.settings.space, self.state)

    @property
    def solved(self) -> bool:
        return self.state.solved

    @property
    def phase(self) -> int:
        return self.state.phase

    @property
    def phase_name(self) -> str:
        return "the last phase" if self.phase == LAST_PHASE else f"phase {self.phase}"

    @property
    def decisions(self) -> int:
        return self.state.decisions

    @cached_property
    def candidate_net(self) -> Net:
        """The solution, or else a candidate that was being tried."""
        return net_at(self.settings.space, self.state)

    @property
    def net(self) -> Net | None:
        return self.candidate_net if self.solved else None

    @property
    def bits(self) -> float | None:
        return self.state.candidate.bits if self.solved else None

    @property
    def time_limit(self) -> float | None:
        return self.net.time_limit if self.net else None

    @property
    def longer_sequences(self) -> dict[str, int] | None:
        """How many the found net solves, and of how many."""
        if not (self.net and (longer := self.settings.task.longer)):
            return None
        return {"solved": _longer_solved(self.settings, self.state), "examples": len(longer)}

    def derived(self) -> Json:
        keys = ("solved", "bits", "time_limit", "phase", "decisions", "longer_sequences")
        return {"net": self.net and as_node_link(self.net)} | {key: getattr(self, key) for key in keys}

    def heading(self) -> str:
        task = self.settings.task
        size = counted(len(task.examples), "example") if task.examples else "halt on the goal"
        return " · ".join(filter(None, (task.name, size, task.reading)))

    def summary(self) -> str:
        bound = self.settings.shorter_than
        if self.state.exhausted and bound is not None:
            return f"There is no net shorter than {bound:,.1f} bits in the space searched: {self._space_in_words()}."
        if self.state.exhausted:
            return f"No net in {self.phase} phases. Allow more time for each example, hidden neurons or weights."
        if not (net := self.net):
            wanted = "net" if bound is None else f"net shorter than {bound:,.1f} bits"
            return f"No {wanted} yet, after {counted(self.decisions, 'decision')}, in {self.phase_name}."
        live = [connection for connection in net.connections if connection.weight]
        hidden = {each.target for each in live if net.neurons[net.index[each.target]].role == "hidden"}
        zeros = len(net.connections) - len(live)
        text = (
            f"{self._verdict()} in {self.phase_name}: {counted(len(live), 'connection')} and "
            f"{counted(len(hidden), 'hidden neuron')}, {self.bits:.1f} bits. "
            + f"{zeros} more {'is' if zeros == 1 else 'are'} decided as 0. " * bool(zeros)
            + f"A time limit of {net.time_limit:,} suffices."
        )
        if longer := self.longer_sequences:
            return f"{text} Of {longer['examples']} longer sequences, of 5 to 8 bits, it solves {longer['solved']}."
        if any(len(example.inputs) > 1 for example in net.examples):
            return f"{text} The task's rule is not known, so add longer examples in the debugger to test it."
        return text

    def _verdict(self) -> str:
        if (bound := self.settings.shorter_than) is None:
            return "Solved"
        gain = bound - self.state.candidate.bits
        return f"Found a net {gain:,.{1 if gain >= 0.1 else 3}f} bits shorter than {bound:,.1f},"

    def _space_in_words(self) -> str:
        space = self.settings.space
        hidden = counted(len(space.neurons) - space.first_hidden, "hidden neuron")
        return f"weights {', '.join(map(signed, space.values))}, and at most {hidden}, all additive"

    def tables(self) -> Sequence[AnyTable]:
        live = [connection for connection in self.net.connections if connection.weight] if self.net else []
        columns: list[Column[Connection]] = [
            words("Connection", str),
            Column("Weight", lambda each: each.weight, lambda each: signed(each.weight)),
            Column("Cost", lambda each: each.cost, lambda each: signed(each.cost)),
        ]
        return [Table("Connections", live, columns, lambda _: self.net)]

    def found(self) -> Sequence[object]:
        return [self.net] if self.net else []


@lru_cache(4)
def _longer_solved(settings: NetSearchSettings, state: SearchState) -> int:
    """The net gets time in proportion."""
    net = net_at(settings.space, state)
    tested = replace(net, examples=settings.task.longer, time_limit=min(MAX_TIME_LIMIT, 4 * net.time_limit))
    return sum(trial.solved for trial in last(trials(Circuit(tested))))


def _search(result: NetSearchResult, resources: Resources) -> Work[NetSearchResult]:
    search = NetSearch(result.settings.space, resources.threads, shorter_than=result.settings.shorter_than)
    for state in search.states(result.state):
        yield replace(result, state=state)


def _from_format_1(data: Json) -> Json | None:
    """It holds no settings, so they are taken from the net. Other weights than the usual count as equally likely."""
    if not {"solved", "decisions", "net"} <= data.keys():
        return None
    if not data["net"]:
        raise InputError("this net search found no net, and its file holds neither its task nor its settings")
    net = from_node_link(data["net"])
    known = *map(net_task, BUILT_IN), recall_among_zeros()
    same = (task for task in known if (task.examples, task.world) == (net.examples, net.world))
    values = {0, 1, *net.wires.weight.tolist()}
    members = [[n.name for n in net.neurons if n.group == g] for g in dict.fromkeys(n.group for n in net.neurons) if g]
    given = {
        "task": next(same, None) or task_of(net, "your task"),
        "hidden": max((int(name[1:]) + 1 for name in net.names(net.having("hidden"))), default=0),
        "weights": None if values <= DEFAULT_WEIGHTS.keys() else dict.fromkeys(values, 1 / len(values)),
        "groups": members,
        "cost": "distance" if net.costs_follow_distance else net.connections[0].cost,
    }
    space = NET_SEARCH.read_settings(given).space
    places, choices = {n.id: i for i, n in enumerate(space.neurons)}, space.values.tolist()
    decided = tuple((places[c.source], places[c.target], choices.index(c.weight)) for c in net.connections)
    candidate = Candidate(decided, data["bits"], sum(trial.time for trial in last(trials(Circuit(net)))))
    state = SearchState(int(data["phase"]), int(data["decisions"]), (Part(candidate, ended=True, solved=True),), True)
    return {"settings": given, "state": state, "finished": True, "resumable": False}


def settings_for_shorter(net: Net, name: str, bits: float | None) -> dict[str, str]:
    """For a search on the net's examples, with its groups of outputs, and the cost of its cheapest wire."""
    task, groups = task_of(net, name), defaultdict(list)
    for place, output in zip(net.having("output"), task.outputs, strict=True):
        groups[net.neurons[place].group].append(output)
    given = {
        "task": task,
        "groups": [members for group, members in groups.items() if group is not None],
        "cost": min(net.wires.cost[net.wires.weight != 0].tolist(), default=None),
        "shorter_than": bits and round(bits, 6),
        "seconds": SECONDS_FOR_SHORTER,
    }
    return texts_of(NET_SEARCH.read_settings(given))


NET_SEARCH: Method[NetSearchSettings, NetSearchResult] = Method(
    "slim search",
    "Net search",
    "grow a net for a task by universal search",
    NetSearchSettings,
    NetSearchResult,
    _search,
    explanation=(
        "A weight is decided when its source first fires. Dotted connections are decided as 0; undecided ones are "
        "not drawn. Step takes one decision. Open a JSON task or a truth table to search for it."
    ),
    examples={"XOR": {"task": "xor"}},
    from_format_1=_from_format_1,
)
