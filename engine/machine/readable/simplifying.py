"""Takes dead code out of a flow graph, and says what is left in fewer blocks and statements."""

from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable.graph import Assign, Block, Graph, Statement
from levinscope.engine.machine.readable.inlining import inline
from levinscope.engine.machine.readable.terms import (
    Term,
    either,
    names_in,
    negated,
    split_offset,
    substituted,
    subterms,
)

MOST_ROUNDS = 8  # each round can only uncover more dead code, so to stop early is safe
LONGEST_CONDITION = 20  # terms


def without_silence(graph: Graph) -> Graph:
    """The run ends as soon as it can write no more weights, even where the machine would go round and round."""
    before = g.predecessors(graph)
    writers = [key for key, block in graph.items() if any(map(g.has_effect, block.statements))]
    heard = g.reached(writers, before.__getitem__)
    graph = {key: block for key, block in graph.items() if key in heard or key == g.START}
    for block in graph.values():
        block.successors = tuple(each if each in heard else g.END for each in block.successors)
        if set(block.successors) == {g.END}:
            block.lead_to(g.END)
            while block.statements and not g.has_effect(block.statements[-1]):
                block.statements.pop()
    return graph


def simplified(graph: Graph) -> Graph:
    size = None
    for _ in range(MOST_ROUNDS):
        graph = _merged(without_silence(graph))
        for key, live in _live_at_ends(graph).items():
            graph[key].statements = _needed(graph[key].statements, live)
        if size == (size := sum(len(block.statements) + len(block.successors) for block in graph.values())):
            break
    for key, live in _live_after(graph).items():
        inline(graph[key], live)
    for key, live in _live_at_ends(graph).items():
        if len(shorter := _needed(_with_offsets(graph[key].statements), live)) < len(graph[key].statements):
            graph[key].statements = shorter
    return graph


def _merged(graph: Graph) -> Graph:
    """Without empty blocks, and with each block joined to a successor that nothing else leads to."""
    for block in graph.values():
        block.successors = tuple(_past_empty_blocks(graph, each) for each in block.successors)
        if len(set(block.successors)) == 1:
            block.lead_to(block.successors[0])
    graph = {key: graph[key] for key in sorted(g.reached([g.START], lambda key: graph[key].successors))}
    entries = {key: len(before) for key, before in g.predecessors(graph).items()}
    for key in list(graph):
        while key in graph and (taken := _take_successor(graph, key, entries)) is not None:
            del graph[taken]
    return graph


def _past_empty_blocks(graph: Graph, key: int) -> int:
    passed: list[Block] = []
    while key != g.END and not graph[key].statements and len(graph[key].successors) == 1:
        passed.append(graph[key])
        key = graph[key].successors[0] if len(passed) <= len(graph) else g.END  # else they go in a circle
    for block in passed:
        block.lead_to(key)
    return key


def _take_successor(graph: Graph, key: int, entries: dict[int, int]) -> int | None:
    """Makes a successor part of this block, if one can be, and gives its key. Two tests become one with `or`."""
    block = graph[key]
    for way, successor in enumerate(block.successors):
        if successor in (g.END, key) or entries[successor] > 1:
            continue
        then = graph[successor]
        if len(block.successors) == 1:
            block.statements += then.statements
            block.successors, block.condition, block.addresses = then.successors, then.condition, then.addresses
            return successor
        shared = block.successors[1 - way]
        is_test = not then.statements and len(set(then.successors)) == 2 and shared in then.successors
        if is_test and len(subterms(block.condition) + subterms(then.condition)) < LONGEST_CONDITION:
            block.condition = either(_leads_to(block, shared), _leads_to(then, shared))
            block.successors = shared, then.successors[then.successors[0] == shared]
            block.addresses += then.addresses
            entries[shared] -= 1
            return successor
    return None


def _leads_to(block: Block, successor: int) -> Term:
    return block.condition if block.successors[0] == successor else negated(block.condition)


def _live_at_ends(graph: Graph) -> dict[int, set[str]]:
    """For each block, the variables whose values after its statements can reach a weight or steer the run."""
    before = g.predecessors(graph)
    live = {key: names_in(block.condition) for key, block in graph.items()}
    waiting = dict.fromkeys(graph)
    while waiting:
        key, _ = waiting.popitem()
        at_start = _sweep(graph[key].statements, live[key])[1]
        for earlier in before[key]:
            if not at_start <= live[earlier]:
                live[earlier] |= at_start
                waiting[earlier] = None
    return live


def _live_after(graph: Graph) -> dict[int, set[str]]:
    """The same after its condition as well."""
    at_start = {key: _sweep(graph[key].statements, live)[1] for key, live in _live_at_ends(graph).items()}
    return {key: {name for to in block.successors for name in at_start.get(to, ())} for key, block in graph.items()}


def _needed(statements: list[Statement], live: set[str]) -> list[Statement]:
    return _sweep(statements, live)[0]


def _sweep(statements: list[Statement], live: set[str]) -> tuple[list[Statement], set[str]]:
    """The statements that matter if these variables are live after them, and the variables live before them."""
    kept, live = [], set(live)
    for statement in reversed(statements):
        if isinstance(statement, Assign) and not g.has_effect(statement):
            if statement.name not in live:
                continue
            if isinstance(statement.target, str):
                live.remove(statement.target)
        live.update(*map(names_in, g.terms_read(statement)))
        kept.append(statement)
    return kept[::-1], live


def _with_offsets(statements: list[Statement]) -> list[Statement]:
    """Puts off each assignment of a variable plus a number, so that `a += 1; print(a); a += 1` is
    `print(a + 1); a += 2`. Where two such assignments wait for each other, the statements stay as they are."""
    done: list[Statement] = []
    put_off: dict[str, Assign] = {}

    def catch_up() -> bool:
        while put_off:
            read = {split_offset(each.value)[0] for name, each in put_off.items() if name not in names_in(each.value)}
            if not (free := [name for name in put_off if name not in read]):
                return False
            done.extend(each for each in map(put_off.pop, free) if each.value != each.target)
        return True

    def current(statement: Statement) -> Statement:
        values = {name: each.value for name, each in put_off.items()}
        return g.rewritten(statement, lambda term: substituted(term, values)) if values else statement

    for statement in statements:
        changed = current(statement)
        if isinstance(changed, Assign) and isinstance(name := changed.target, str):
            if isinstance(split_offset(changed.value)[0], str):
                earlier = put_off[name].addresses if name in put_off else ()
                put_off[name] = changed._replace(addresses=earlier + changed.addresses)
                continue
            if any(name in names_in(each.value) for other, each in put_off.items() if other != name):
                if not catch_up():
                    return statements
                changed = statement
            put_off.pop(name, None)
        done.append(_doing_the_work_of(changed, put_off))
    return done if catch_up() else statements


def _doing_the_work_of(statement: Statement, put_off: dict[str, Assign]) -> Statement:
    """The statement takes over the addresses of those that were put off, so that the line follows the pointer."""
    addresses = tuple(at for each in put_off.values() for at in each.addresses)
    if not addresses or not statement.addresses:
        return statement
    put_off.update({name: each._replace(addresses=()) for name, each in put_off.items()})
    return statement._replace(addresses=addresses + statement.addresses)
