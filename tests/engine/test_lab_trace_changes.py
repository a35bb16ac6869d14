"""The lab on changing only the trace, with other seeds than the manual's."""

import random

from levinscope import engine
from levinscope.engine.labs import trace_changes
from levinscope.engine.labs.trace_changes import CONNECTIONS, COST, FAMILIES, INSTRUCTIONS

IN_TURN, IDLE, CONTROL = FAMILIES


def test_the_trace_gains_as_the_net_grows_unless_every_example_uses_all_of_it():
    report = engine.lab_trace_changes(largest=16, largest_control=8, seed=20).report
    in_turn, idle, control = (report.points(INSTRUCTIONS, family.name) for family in FAMILIES)
    assert in_turn[16] > 1.5 * in_turn[4] and idle[16] > 1.5 * idle[4]
    assert min(in_turn[8], idle[8]) > 1.5 * control[8]
    connections = report.points(CONNECTIONS, IN_TURN.name)
    assert connections[16] > 2 * connections[4]
    assert report.points(COST, IDLE.name)[16] < 2 * report.points(COST, IDLE.name)[4]


def test_the_claim_is_reported_as_failing_when_both_climbs_are_the_same(monkeypatch):
    climbed = trace_changes.climbed
    monkeypatch.setattr(trace_changes, "climbed", lambda task, _, *rest: climbed(task, True, *rest))
    result = engine.lab_trace_changes(largest=8, largest_control=8, mended=30, seeds=1)
    assert set(result.report.points(INSTRUCTIONS, IN_TURN.name).values()) == {1}
    assert [finding.count("fails") for finding in result.findings] == [2, 2, 0]


def test_the_control_differs_only_in_how_many_parts_an_example_uses():
    def parts_used(example):
        return len({place // trace_changes.WIDTH for place, level in enumerate(example.inputs[0]) if level})

    in_turn, at_once = (family.examples(8, random.Random(0)) for family in (IN_TURN, CONTROL))
    assert (len(in_turn), len(in_turn[0].outputs)) == (len(at_once), len(at_once[0].outputs)) == (56, 8)
    assert (set(map(parts_used, in_turn)), set(map(parts_used, at_once))) == ({1}, {8})


def test_a_climb_that_is_given_up_leaves_no_point():
    result = engine.lab_trace_changes(most_work=1000, seeds=2)
    assert {row.kind for row in result.table} == {"theory"}
    assert "At 4 parts, 2 of 2 seeds were given up" in result.findings[0]
