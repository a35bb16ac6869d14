import pytest

from levinscope.assets import examples
from levinscope.engine.debugger.net import NetDebugger
from levinscope.engine.documents import open_document
from levinscope.engine.slim.moment import moment_at
from levinscope.engine.slim.net import Connection, Net, Neuron
from levinscope.engine.slim.rasters import spike_lanes, step_rows, use_lanes


def at_the_end(net):
    debugger = NetDebugger(net)
    while not debugger.episode.ended(debugger.replay.at(debugger.tick)) and debugger.tick < 250:
        debugger.go_to(debugger.tick + 1)
    return debugger


@pytest.mark.parametrize("name", ["adder", "xor", "winner_take_all", "maze"])
def test_the_table_of_steps_holds_what_each_step_ends_with(name):
    debugger = at_the_end(open_document(examples("nets")[name]))
    replay, episode, ends = debugger.replay, debugger.episode, []
    for tick in range(debugger.tick + 1):
        if (moment := moment_at(replay, episode, tick)).wire is None and tick:
            ends = [*ends, moment][-3:]
        rows = step_rows(replay, episode, tick, 3)
        assert [row.name for row in rows if row.is_output] == episode.net.names(episode.circuit.outputs)
        for row in rows:
            neuron = episode.net.index[row.name]
            assert row.levels == {
                end.step: neuron in end.fired if row.is_output else end.old.get(neuron, 0) for end in ends
            }


@pytest.mark.parametrize("lanes", [use_lanes, spike_lanes])
def test_outputs_have_rows_of_their_own_among_many_neurons_even_if_silent(lanes):
    hidden = [Neuron(f"h{number}", "hidden") for number in range(60)]
    ends = Neuron("loud", "output"), Neuron("silent", "output"), Neuron("halt", "halt")
    wires = [Connection("one", each.id, 1) for each in hidden] + [Connection("h0", to, 1) for to in ("loud", "halt")]
    debugger = at_the_end(Net((Neuron("one", "bias"), *hidden, *ends), tuple(wires)))
    rows = lanes(debugger.replay, debugger.episode)
    assert [row.label for row in rows[:2]] == ["loud", "silent"]
    assert debugger.replay.raster(rows, 0, debugger.tick, 1)[:2, 0].tolist() == [True, False]
