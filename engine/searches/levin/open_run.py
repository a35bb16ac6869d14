"""Runs a template and judges its weights, as `outcome.py` does for one program, for as long as blame allows."""

from levinscope.engine.core.jit import jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine import step
from levinscope.engine.machine.step import Registers, Rules
from levinscope.engine.searches import laps
from levinscope.engine.searches.judge import Examples, Output
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.open_judge import judge_examples
from levinscope.engine.searches.levin.open_laps import after_backward_jump
from levinscope.engine.searches.levin.open_step import open_step
from levinscope.engine.searches.levin.template import NO_NEED, Need, Template
from levinscope.engine.searches.outcome import Memory, Outcome, output_of, wrote_final_weights
from levinscope.engine.searches.tree import SHORTEST_LIMIT


@jitable
def run_template(
    rules: Rules, examples: Examples, template: Template, memory: Memory, length: int, start: Registers, limit: int
) -> tuple[Outcome, Need]:
    """Runs on from `start`. Unless the run stops for a need, its outcome holds for every program of the template."""
    tape, weights, lap, _ = memory
    now, need, wrong = start, NO_NEED, False
    laps.forget_laps(lap, now, len(weights))
    while True:
        status = step.fetch(rules, tape, length, limit, now)
        if status != p.RUNNING:
            if (status == p.UNKNOWN_OPCODE or status == p.CUT_OFF) and template.blame[now.ip]:
                need = t.opcode_at(rules, template, now.ip)
            now = step.with_status(now, p.RUNNING if need.kind else status)
            break
        before = now
        now, need = open_step(rules, examples, template, memory, length, step.instruction_at(rules, tape, now.ip), now)
        if not wrong and wrote_final_weights(lap, before, now):
            so_far = Output(now.written, now.written, 1)
            first, stop = examples.settled[before.written], examples.settled[now.written]
            wrong, blame = judge_examples(examples, weights, template.weight_blame, so_far, first, stop, False)
            # No descendant's time ends within SHORTEST_LIMIT steps, so none can stop short of the mistake.
            if blame or (wrong and now.steps <= SHORTEST_LIMIT):
                now, need = step.with_status(now, p.RUNNING), t.replay_for(blame)
                break
        if need.kind or now.status != p.RUNNING:
            break
        if now.ip <= before.ip:
            now = after_backward_jump(template, memory, now, wrong, limit)
    effort = now.steps - start.steps - lap["skipped"]
    return Outcome(now, output_of(rules, lap, now, len(weights)), wrong, False, effort), need
