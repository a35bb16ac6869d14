"""The window never collects old cycles, so what is large must go with its last reference."""

import gc
import weakref

import pytest

from levinscope.engine import grow, predict
from levinscope.engine.core.replay import Replay
from levinscope.engine.debugger.laps import Laps
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.bank.enumerating import Bank


@pytest.fixture(autouse=True)
def without_the_collector():
    was_on = gc.isenabled()
    gc.disable()
    yield
    if was_on:
        gc.enable()


@pytest.mark.parametrize("method", [predict, grow])
def test_a_search_leaves_no_bank_behind(method, monkeypatch):
    banks, begin = [], Bank.__init__

    def noted(bank, *given, **named):
        banks.append(weakref.ref(bank))
        begin(bank, *given, **named)

    monkeypatch.setattr(Bank, "__init__", noted)
    for _ in range(2):  # the compiler may keep the frames that first called it
        banks.clear()
        method([2, 7, 1, 8, 2, 8], rounds=1)
    assert banks and not any(bank() for bank in banks)


def test_laps_do_not_keep_their_replay():
    run = Run([1, 0, 2, 0], Machine())
    laps = Laps(Replay(run), run)
    assert laps.count_on() and laps.lap(2).output == {1: 1}
    replay = weakref.ref(laps.replay)
    del laps
    assert replay() is None
